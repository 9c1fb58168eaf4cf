"""What the tests that drive compilers share. Each is a unittest script, which CTest runs."""

import functools
import json
import os
import shutil
import subprocess
import sys
import unittest
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["LODGE_BUILD"])
SETTINGS = json.loads((BUILD / "tests/settings.json").read_text())
EXIT_SKIPPED = 77


def run(*command, cwd=None, **environment):
    """The finished process, with both of its streams in `stdout`."""
    return subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env={**os.environ, "LC_ALL": "C", **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )


def succeed(*command, **options):
    """The output of a command that must not fail."""
    process = run(*command, **options)
    if process.returncode != 0:
        raise AssertionError(f"{' '.join(process.args)}\n{process.stdout[-6000:]}")
    return process.stdout


def need(program):
    """The path of `program`. Without it the test is skipped."""
    path = shutil.which(program)
    if not path:
        raise unittest.SkipTest(f"needs {program or 'nvcc'}")
    return path


@dataclass(frozen=True)
class Compiler:
    name: str
    program: str
    language: str
    flags: tuple

    def command(self, *arguments):
        return [need(self.program), *self.flags, f"-I{BUILD}/include", *arguments]


GCC = Compiler("gcc", "gcc", "c", ("-std=c11", "-xc"))
CLANG = Compiler("clang", "clang", "c", ("-std=c11", "-xc"))
GXX = Compiler("g++", "g++", "c++", ("-std=c++17", "-xc++"))
CLANGXX = Compiler("clang++", "clang++", "c++", ("-std=c++17", "-xc++"))
NVCC = Compiler(
    "nvcc",
    SETTINGS["nvcc"],
    "cuda",
    ("-std=c++17", "-x", "cu", "-arch=sm_90", *SETTINGS["exported_cuda_flags"].split(";")),
)
# Only .ci/compilers uses these two.
CLANG_CUDA = Compiler(
    "clang++ for CUDA",
    "clang++-22",
    "cuda",
    ("-std=c++17", "-xcuda", "--cuda-gpu-arch=sm_90", "-Wno-unknown-cuda-version"),
)
HIPCC = Compiler(
    "hipcc",
    "hipcc",
    "cuda",
    ("-std=c++17", "-xhip", "--offload-arch=gfx90a", "-Wno-unused-command-line-argument"),
)


def add_test(suite, name, check, *arguments):
    """Makes `check(self, *arguments)` a test of its own, so that it is counted as one."""
    setattr(suite, f"test {name}", functools.partialmethod(check, *arguments))


def main():
    result = unittest.main(exit=False).result
    failed, skipped = len(result.failures) + len(result.errors), len(result.skipped)
    passed = max(result.testsRun - failed - skipped, 0)
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    sys.exit(1 if failed else 0 if passed else EXIT_SKIPPED)
