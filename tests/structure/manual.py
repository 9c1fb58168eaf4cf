"""The manual's code is taken from files that the tests build or run, and its links resolve."""

import re
import textwrap
import unittest

from toolchain import add_test, main
from tree import ROOT, pages

BLOCK = re.compile(r"^(?:([^\n]*)\n)? *```([\w+]*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
CODE_LANGUAGES = {"c", "cpp", "c++", "cuda", "cu", "python", "py", "fortran"}
BUILT_FOLDERS = "docs/examples/", "tests/"
LINK = re.compile(r"\]\(([^)\s]+)\)|\bsrc=\"([^\"]+)\"")


def is_run_of_lines(block, text):
    lines, length = text.splitlines(keepends=True), len(block.splitlines())
    runs = ("".join(lines[first : first + length]) for first in range(len(lines)))
    return textwrap.dedent(block) in map(textwrap.dedent, runs)


def is_built(path):
    """Whether it is among the examples or tests, and a build file, test or source names it."""
    files = [file for folder in BUILT_FOLDERS for file in ROOT.glob(f"{folder}**/*.*")]
    texts = (file.read_text(errors="replace") for file in files if file.is_file() and file != path)
    return path in files and any(path.name in text for text in texts)


def prose_of(page):
    return BLOCK.sub(r"\1", page.read_text())


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def code_is_verbatim(self, page):
        for line_before, language, block in BLOCK.findall(page.read_text()):
            if language not in CODE_LANGUAGES:
                continue
            origin = re.fullmatch(r" *<!-- from (\S+) -->", line_before)
            self.assertTrue(origin, f"no <!-- from FILE --> line before:\n{block}")
            path = ROOT / origin[1]
            self.assertTrue(is_built(path), f"nothing builds or runs {path}")
            self.assertTrue(is_run_of_lines(block, path.read_text()), f"not in {path}:\n{block}")

    def links_resolve(self, page):
        for link in map("".join, LINK.findall(re.sub(r"`[^`\n]*`", "", prose_of(page)))):
            if re.match(r"\w+:", link):
                continue
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            self.assertTrue(target.exists(), link)
            if anchor and target.suffix == ".md":
                self.assertIn(anchor, anchors_in(target), link)

    def test_a_changed_or_spliced_block_is_noticed(self):
        text = "int f(void) {\n    one();\n    two();\n    three();\n}\n"
        self.assertTrue(is_run_of_lines("one();\ntwo();\n", text))
        self.assertFalse(is_run_of_lines("one();\nthree();\n", text))
        self.assertFalse(is_run_of_lines("ne();\n", text))


for each in pages():
    add_test(Manual, f"code: {each.relative_to(ROOT)}", Manual.code_is_verbatim, each)
    add_test(Manual, f"links: {each.relative_to(ROOT)}", Manual.links_resolve, each)

if __name__ == "__main__":
    main()
