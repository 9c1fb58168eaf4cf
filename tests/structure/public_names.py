"""Fails if the reference lacks a public header or name. Run by ./run docs, on Doxygen's XML.

Doxygen warns of most omissions itself. It says nothing of a header with no `@file` comment, of an
enumerator, of a name that an `#if` hid from it, or of the names that a declaration generates.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from tree import FOLDERS, ROOT, code_in, public_headers

NAME = re.compile(r"\b(?:lodge|LODGE)_(?!PRIVATE_)\w*[^\W_]\b")
GENERATED_NAME = re.compile(r"\bName_\w*[^\W_]\b")
# These are only preprocessed, so they can all declare one name.
DECLARATIONS = """
#include <lodge/lookup/lookup.h>
#include <lodge/soa/fixed.h>
#include <lodge/soa/soa.h>
#include <lodge/stack/stack.h>
#define ONE(X) X(Key, name)
#define ARRAY(X) X(int, field, [2])
LODGE_KEY64(Name) LODGE_COLLECTION(Name, int) LODGE_TEXT(Name) LODGE_GROUP(Name, ONE)
LODGE_RECORD(Name, ONE) LODGE_QUANTITY(Name, int, "") LODGE_ARRAY(Name, int, [1])
LODGE_ENUM(Name, int, ONE) LODGE_TAGGED_ID(Name, ONE) LODGE_GROUP_WITH_RULE(Name, ONE, view)
LODGE_TEMPLATE_GROUP(Name, ONE) LODGE_LDG_SPAN(Name, int) LODGE_SHAPE(Name, 1)
LODGE_GRIDS(Name, float) LODGE_CURVES(Name, float) LODGE_FIELDS(Name, float) LODGE_CHOICES(Name)
LODGE_DISTRIBUTIONS(Name, float) LODGE_MAPS(Name, int, Key) LODGE_TEXT_MAPS(Name, Key)
LODGE_SOA(Name, Record, ARRAY) LODGE_FIXED_SOA(Name, Soa, ARRAY, 1) LODGE_STACK(Name, Items)
"""


def description_of(node):
    parts = node.find("briefdescription"), node.find("detaileddescription")
    return " ".join(text for part in parts for text in part.itertext()).strip()


def descriptions_in(folder):
    """Each name that has one, with its text. A header is named by its path below `lodge/`."""
    for page in folder.glob("*.xml"):
        for node in ElementTree.parse(page).iter():
            if node.tag in ("compounddef", "memberdef", "enumvalue") and description_of(node):
                name = node.findtext("name") or node.findtext("compoundname")
                is_header = node.get("kind") == "file"
                yield node.find("location").get("file") if is_header else name, description_of(node)


def generated_names():
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "lodge").mkdir()
        for name, target in {**FOLDERS, "lodge.h": ROOT / "lodge.h"}.items():
            Path(scratch, "lodge", name).symlink_to(target)
        command = ["c++", "-E", "-std=c++17", "-I", scratch, "-xc++", "-"]
        return set(
            GENERATED_NAME.findall(subprocess.check_output(command, input=DECLARATIONS, text=True))
        )


def problems_in(folder):
    descriptions = list(descriptions_in(folder))
    described = dict(descriptions)
    for included, header in public_headers().items():
        path, name = header.relative_to(ROOT), included.removeprefix("lodge/")
        if name not in described:
            yield f"{path}: has no @file comment"
        if name not in re.findall(r"[\w/]+\.\w+", described["index"]):
            yield f"{path}: not on the start page, docs/reference/index.dox"
        code = code_in(header)
        guard = re.findall(r"#ifndef (\w+)", code)[:1]
        if missing := set(NAME.findall(code)).difference(described, guard):
            yield f"{path}: not in the reference: {' '.join(sorted(missing))}"
    mentioned = {name for _, text in descriptions for name in GENERATED_NAME.findall(text)}
    # A collection that a declaration makes for itself has the types of any other.
    mentioned |= {inner + name.removeprefix("Name") for inner in mentioned for name in mentioned}
    if missing := generated_names() - mentioned:
        yield f"generated, but in no comment: {' '.join(sorted(missing))}"


if __name__ == "__main__":
    sys.exit("\n".join(problems_in(Path(sys.argv[1]))) or None)
