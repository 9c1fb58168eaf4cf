"""Under LODGE_WARN_DROPPED_STATUS each macro's dropped status is a warning, and nothing else is."""

import os
import re
import unittest
from pathlib import Path

from toolchain import CLANG, CLANGXX, GCC, GXX, NVCC, SETTINGS, add_test, main, succeed

SOURCE = Path(__file__).with_name("dropped.h")
WITH_IMAGE = "image" in SETTINGS["targets"].split(";")
WARNING = re.compile(r"^(?:\S*/)?(\S+?)[:(](\d+)[\d:)]*: warning", re.MULTILINE)


def lines_that_drop():
    text = SOURCE.read_text()
    built = text if WITH_IMAGE else text[: text.rindex("#if WITH_IMAGE")]
    return {number for number, line in enumerate(built.splitlines(), 1) if " DROP " in line}


def warnings(compiler, *flags):
    """Each one's file and line. GCC finds a dropped result only on its way to an object file."""
    at_the_call = ["-ftrack-macro-expansion=0"] if compiler in (GCC, GXX) else []
    command = [*flags, *at_the_call, f"-DWITH_IMAGE={WITH_IMAGE:d}", "-c", SOURCE, "-o", os.devnull]
    return {
        (file, int(line)) for file, line in WARNING.findall(succeed(*compiler.command(*command)))
    }


class DroppedStatus(unittest.TestCase):
    def warns_of_each(self, compiler):
        expected = {(SOURCE.name, line) for line in lines_that_drop()}
        self.assertEqual(warnings(compiler, "-DLODGE_WARN_DROPPED_STATUS=1", "-DDROP="), expected)

    def is_quiet(self, compiler, *flags):
        self.assertEqual(warnings(compiler, *flags), set())


for each in GCC, GXX, CLANG, CLANGXX, NVCC:
    add_test(DroppedStatus, f"warns: {each.name}", DroppedStatus.warns_of_each, each)
    add_test(DroppedStatus, f"off by default: {each.name}", DroppedStatus.is_quiet, each, "-DDROP=")
    cast = "-DLODGE_WARN_DROPPED_STATUS=1", "-DDROP=(void)"
    add_test(DroppedStatus, f"cast to void: {each.name}", DroppedStatus.is_quiet, each, *cast)

if __name__ == "__main__":
    main()
