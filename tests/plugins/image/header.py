"""`lodge header`: its text compiles without a warning, and opens the file that it was made from."""

import os

import random_images
import toolchain
from commanding import RICH, SAMPLE, CommandTest
from toolchain import BUILD, CLANG, GCC, GXX, NVCC, SETTINGS, add_test, succeed

SEEDS = int(os.environ.get("LODGE_SEEDS", "4"))
WARNINGS = "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"

# The random files' ids are zeros that point nowhere, so their payloads are trusted.
PROGRAM = """#include "tables.h"
int main(int argc, char **argv) {
    Mine_sealed sealed;
    const lodge_image_options options = {true, 0, {NULL, NULL}};
    const lodge_status status = lodge_open(Mine, &sealed, argv[argc - 1], &options);
    return puts(status.message) < 0 || lodge_free(&sealed).code || status.code;
}
"""


class Header(CommandTest):
    def opens_its_file(self, compiler, flags, chosen):
        if SETTINGS["sanitize"]:
            self.skipTest("a plain program cannot link a sanitized library")
        folder = self.file_of(b"").parent
        checked = next(word for word in SETTINGS["definitions"].split(";") if "CHECKED" in word)
        libraries = f"-L{BUILD}/lib", "-llodge_image", "-llodge_soa", "-llodge"
        (folder / "main.c").write_text(PROGRAM)
        for path in [SAMPLE, RICH, *map(self.file_of, random_images.images(SEEDS))][chosen]:
            (folder / "tables.h").write_text(self.lodge("header", path, "--name=Mine"))
            succeed(*compiler.command(*flags, f"-D{checked}", "main.c", *libraries), cwd=folder)
            succeed(folder / "a.out", path, LD_LIBRARY_PATH=f"{BUILD}/lib")


for each, *arguments in [
    (GCC, WARNINGS, slice(None)),
    (CLANG, WARNINGS, slice(1, 3)),
    (GXX, WARNINGS, slice(3, None, 4)),
    (NVCC, ["-Werror=all-warnings"], slice(1, 2)),
]:
    add_test(Header, f"it opens its file: {each.name}", Header.opens_its_file, each, *arguments)

if __name__ == "__main__":
    toolchain.main()
