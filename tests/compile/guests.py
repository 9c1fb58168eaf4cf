"""The headers inside someone else's program: among its macros, its linkage and its libraries."""

import itertools
import re
import string
import sys
import tempfile
import unittest
from pathlib import Path

from toolchain import (
    BUILD,
    CLANG,
    CLANGXX,
    GCC,
    GXX,
    SETTINGS,
    SOURCE,
    add_test,
    main,
    run,
    succeed,
)

sys.path.append(str(SOURCE / "tests/structure"))
from tree import FOLDERS, code_in, public_headers

HERE = Path(__file__).parent
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
# A public name, keywords, and the components of CUDA's vectors.
NOT_FOR_MACROS = {"id", "do", "if", "or", "x", "y", "z", "w"}
SHORT_NAMES = {
    "".join(letters)
    for length in (1, 2)
    for letters in itertools.product(string.ascii_letters, repeat=length)
} - NOT_FOR_MACROS
COMMON_NAMES = {"PLAIN", "MATRIX", "HOST", "DEVICE", "aligned", "unused", "constructor"}
COMMON_CALLS = {"check", "min", "max", "likely"}
# The standard library must come before such macros, as it does in a program that has them.
STANDARD = re.compile(r"#include <[a-z_]+(?:\.h)?>")
SLIPS = {
    "has a comma": "#define LIST(X) X(std::array<int, 2>, pair, [3])\nLODGE_RECORD(Pairs, LIST);",
    "outside any class": "template <class Real> struct Tables { LODGE_COLLECTION(Reals, Real); };",
}
NEEDS_OTHERS = ("mpi", "cccl", "eigen", ".cuh")


def headers_for(compiler):
    built = {*SETTINGS["targets"].split(";"), "arena", "collection", "ldg", "lodge.h", "lodge.hpp"}
    return [
        name
        for name in public_headers()
        if name.split("/")[1] in built
        and not any(word in name for word in NEEDS_OTHERS)
        and (name.endswith(".h") or compiler.language == "c++")
    ]


def includes(names):
    return "".join(f"#include <{name}>\n" for name in names)


def installed_headers():
    details = [path for folder in FOLDERS.values() for path in folder.glob("detail/*")]
    return [*public_headers().values(), *details]


def compile_text(compiler, text, *flags):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "guest")
        source.write_text(text)
        return run(*compiler.command(*WARNINGS, *flags, f"-I{HERE}", "-fsyntax-only", source))


class Guests(unittest.TestCase):
    def compiles(self, compiler, text, *flags):
        process = compile_text(compiler, text, *flags)
        self.assertEqual(process.returncode, 0, process.stdout[:4000])

    def survives_macros(self, compiler):
        standard = {
            line for path in installed_headers() for line in STANDARD.findall(code_in(path))
        }
        text = "".join(
            f"#if __has_include({line.split()[1]})\n{line}\n#endif\n"
            for line in sorted(standard)
            if "mpi" not in line
        )
        text += "".join(f"#define {name} @\n" for name in sorted(SHORT_NAMES | COMMON_NAMES))
        text += "".join(f"#define {name}(...) @\n" for name in sorted(COMMON_CALLS))
        text += includes(headers_for(compiler))
        # These are names in the headers, but a declaration must not pass them through a macro.
        text += "".join(f"#define {name} @\n" for name in ("host", "device", "sealed", "mirror"))
        is_checked = compiler in (CLANG, CLANGXX)
        self.compiles(
            compiler, text + includes(["every_macro.h"]), f"-DLODGE_CHECKED={is_checked:d}"
        )

    def survives_c_linkage(self, compiler, first):
        headers = includes([first, *headers_for(compiler)])
        self.compiles(compiler, f'extern "C" {{\n{headers}{includes(["every_macro.h"])}}}\n')

    def namesakes_keep_their_layouts(self, compiler, is_shared):
        if SETTINGS["sanitize"]:
            self.skipTest("the libraries need a sanitizer's runtime")
        mode = [
            f"-D{each}" for each in set(SETTINGS["definitions"].split(";")) if "CHECKED" in each
        ]
        lodge = [f"-L{BUILD}/lib", "-llodge_soa", "-llodge", f"-Wl,-rpath,{BUILD}/lib"]
        with tempfile.TemporaryDirectory() as folder:
            for name, number, extra in ("narrow", "short", 1), ("wide", "double", 5):
                names = [f"-DFUNCTION={name}", f"-DNUMBER={number}", f"-DEXTRA={extra}", *mode]
                kind = ["-shared", "-fPIC", *lodge] if is_shared else ["-c"]
                output = ["-o", f"{folder}/{name}"]
                succeed(*compiler.command(*names, HERE / "namesake.hpp", *kind, *output))
            program = "int narrow(), wide(); int main() { return narrow() != 24 || wide() != 24; }"
            Path(folder, "main").write_text(program)
            parts = ["-xnone", f"{folder}/narrow", f"{folder}/wide"]
            succeed(*compiler.command("main", *parts, *lodge), cwd=folder)
            succeed(f"{folder}/a.out")

    def says_briefly(self, compiler, code, reason):
        process = compile_text(compiler, f"#include <lodge/lodge.h>\n{code}\n")
        self.assertNotEqual(process.returncode, 0)
        self.assertIn(reason, process.stdout)
        self.assertLessEqual(process.stdout.count("error: "), 2, process.stdout)

    def test_no_header_has_a_short_name(self):
        """This reaches the headers that need CUDA, Eigen or MPI too. A macro's body is left to the
        compilers, since its parameters may be short."""
        for path in installed_headers():
            code = re.sub(
                r"^\s*#(?:.*\\\n)*.*|\"(?:\\.|[^\"\\])*\"|'.*?'", "", code_in(path), flags=re.M
            )
            words = set(re.findall(r"(?<![\w.])\w+", code))
            self.assertEqual(words & SHORT_NAMES, set(), path)

    def test_short_enums_are_refused(self):
        process = compile_text(GCC, includes(["lodge/lodge.h"]), "-fshort-enums")
        self.assertIn("compile without -fshort-enums", process.stdout)
        self.compiles(GCC, includes(["lodge/ldg/ldg.h"]), "-fshort-enums")


for each in GCC, CLANG, GXX, CLANGXX:
    add_test(Guests, f"macros: {each.name}", Guests.survives_macros, each)
for each, header in (GXX, "lodge/lodge.h"), (CLANGXX, "lodge/lodge.hpp"):
    add_test(Guests, f'extern "C": {each.name}', Guests.survives_c_linkage, each, header)
for each, shared in (GXX, True), (GXX, False), (CLANGXX, False):
    how = f"{each.name}, {'shared' if shared else 'static'}"
    add_test(Guests, f"namesakes: {how}", Guests.namesakes_keep_their_layouts, each, shared)
for each, (reason, code) in itertools.product((GXX, CLANGXX), SLIPS.items()):
    add_test(Guests, f"{reason}: {each.name}", Guests.says_briefly, each, code, reason)

if __name__ == "__main__":
    main()
