"""Fails if the reference lacks a public header or name. Run by ./run docs, on Doxygen's XML.

Doxygen warns of most omissions itself. It says nothing of a header with no `@file` comment, of an
enumerator, or of a name that it never saw because a macro or an `#if` hid it.
"""

import re
import sys
from pathlib import Path
from xml.etree import ElementTree

from tree import ROOT, code_in, public_headers

NAME = re.compile(r"\b(?:lodge|LODGE)_(?!PRIVATE_)\w*[^\W_]\b")


def has_description(node):
    parts = node.find("briefdescription"), node.find("detaileddescription")
    return any("".join(part.itertext()).strip() for part in parts)


def described_in(folder):
    """The names that have a description, and the paths of the headers that have one."""
    for page in folder.glob("*.xml"):
        for node in ElementTree.parse(page).iter():
            if node.tag in ("compounddef", "memberdef", "enumvalue") and has_description(node):
                if node.get("kind") == "file":
                    yield node.find("location").get("file")
                else:
                    yield node.findtext("name") or node.findtext("compoundname")


def main(folder):
    described = set(described_in(Path(folder)))
    problems = []
    for header in public_headers().values():
        path, code = str(header.relative_to(ROOT)), code_in(header)
        if path not in described:
            problems.append(f"{path}: has no @file comment")
        guard = re.findall(r"#ifndef (\w+)", code)[:1]
        if missing := set(NAME.findall(code)).difference(described, guard):
            problems.append(f"{path}: not in the reference: {' '.join(sorted(missing))}")
    return "\n".join(problems) or None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
