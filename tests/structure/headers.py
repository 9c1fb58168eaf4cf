"""Every public header compiles alone, and twice, without a warning, as its suffix claims."""

import os
import tempfile
import unittest
from pathlib import Path

from toolchain import BUILD, CLANG, CLANGXX, GCC, GXX, NVCC, SETTINGS, add_test, main, succeed
from tree import PLUGINS, public_headers

COMPILERS = {".h": [GCC, CLANG, GXX, CLANGXX], ".hpp": [GXX, CLANGXX], ".cuh": [NVCC]}
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
# What the plugins' targets bring from other packages.
DIRECTORIES = set(SETTINGS["include_dirs"].split(";")) - {"", f"{BUILD}/include"}
DEFINITIONS = {each for each in SETTINGS["definitions"].split(";") if "LODGE_CHECKED" not in each}


def flags_for(compiler):
    if compiler is NVCC:
        return ["-Werror=all-warnings", "-ptx", "-o", os.devnull]
    # One family takes each mode, which halves the work.
    is_checked = compiler in (CLANG, CLANGXX)
    return [*WARNINGS, "-fsyntax-only", f"-DLODGE_CHECKED={is_checked:d}"]


class Headers(unittest.TestCase):
    def compiles_alone(self, name, compiler):
        folder = name.split("/")[1]
        if folder in PLUGINS and folder not in SETTINGS["targets"].split(";"):
            self.skipTest(f"{folder} is not in this build")
        flags = flags_for(compiler) + [f"-D{each}" for each in DEFINITIONS if each]
        for directory in DIRECTORIES:
            flags += ["-isystem", directory]
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch, "alone")
            source.write_text(f"#include <{name}>\n" * 2 + "extern int not_empty;\n")
            succeed(*compiler.command(*flags, source))


for header, path in public_headers().items():
    for each in COMPILERS[path.suffix]:
        add_test(Headers, f"{header}: {each.name}", Headers.compiles_alone, header, each)

if __name__ == "__main__":
    main()
