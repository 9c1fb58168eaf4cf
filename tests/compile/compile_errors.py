"""Each misuse in misuses.ini is an error, without -Werror, and its first error says why.

Starting a compiler costs more than any case does, so all the controls share one file, and so do
all the misuses. A misuse whose errors cannot be told apart there is then compiled alone.
"""

import configparser
import functools
import re
import tempfile
import unittest
from pathlib import Path

from toolchain import (
    CLANG,
    CLANG_CUDA,
    CLANGXX,
    GCC,
    GXX,
    HIPCC,
    NVCC,
    SETTINGS,
    add_test,
    main,
    run,
)

HERE = Path(__file__).parent
# The reason must come this early in the message. GCC may go on to print the whole expression.
READABLE_LENGTH = 180
RIGHT, WRONG = r"\1", r"\2"
CHOICE = re.compile(r"<<(?!<)([^<|]*?) \| (.*?)>>")
ERROR = re.compile(r"^(\S+?)[:(][\d:)]+:? (?:fatal )?error(?: #[\w-]+)?: (.*)", re.MULTILINE)
# Clang refuses a call across spaces in three ways, which are put into nvcc's words. In the first,
# the reason is in a note after the error.
CLANGS_WORDS = [
    (
        r"(error: )(?=.*(?:\n(?!.*error: ).*)*?not viable: call to (__\w+__) function from)",
        r"\1calling a \2 function: ",
    ),
    (r"reference to (__\w+__) function", r"calling a \1 function"),
    (r"call to .* declared with 'error' attribute: ", ""),
]
FRAMES = {
    "file": "{code}",
    "host": "void case_{number}(setting *the) {{ {code} }}",
    "kernel": "__global__ void case_{number}(setting *the) {{ {code} }}",
}
# nvcc finds some errors only on its way to an object file. The other flags lift each compiler's
# limit on errors, and have GCC report one where its macro was used.
FLAGS = {
    GCC: ["-fsyntax-only", "-ftrack-macro-expansion=0"],
    GXX: ["-fsyntax-only", "-ftrack-macro-expansion=0"],
    CLANG: ["-fsyntax-only", "-ferror-limit=0"],
    CLANGXX: ["-fsyntax-only", "-ferror-limit=0"],
    NVCC: ["-c", "-Xcudafe=--error_limit=10000"],
    CLANG_CUDA: ["-c", "-O0", "-ferror-limit=0"],
    HIPCC: ["-c", "-O0", "-ferror-limit=0"],
}

CASES = configparser.ConfigParser(interpolation=configparser.ExtendedInterpolation())
CASES.read(HERE / "misuses.ini")


def cases_for(compiler):
    return [
        name
        for name in CASES.sections()
        if compiler.language in CASES[name]["only"].split()
        and CASES[name]["needs"] in SETTINGS["targets"].split(";")
        and (compiler.language == "cuda" or CASES[name]["where"] != "kernel")
    ]


def file_of(name):
    return f"case_{CASES.sections().index(name)}"


def source_of(name, choice):
    case = CASES[name]
    code = CHOICE.sub(choice, case["code"])
    framed = FRAMES[case["where"]].format(code=code, number=CASES.sections().index(name))
    return f'#line 1 "{file_of(name)}"\n{framed}\n'


def compile_cases(compiler, names, choice):
    with tempfile.TemporaryDirectory() as folder:
        source = "".join(source_of(name, choice) for name in names)
        Path(folder, "cases").write_text(f'#include "{HERE}/setting.h"\n{source}')
        process = run(*compiler.command(*FLAGS[compiler], "cases"), cwd=folder)
    # In an assertion, GCC escapes apostrophes, and Clang puts the condition before the message.
    process.stdout = re.sub(r"\\(?=')| due to requirement '.*?'(?=[ :])", "", process.stdout)
    if compiler in (CLANG_CUDA, HIPCC):
        for pattern, replacement in CLANGS_WORDS:
            process.stdout = re.sub(pattern, replacement, process.stdout)
    return process


@functools.cache
def first_errors_together(compiler):
    """By file. An error in a header may be the next file's first, so that file gets None."""
    first_errors, follows_header = {}, False
    for file, message in ERROR.findall(compile_cases(compiler, cases_for(compiler), WRONG).stdout):
        first_errors.setdefault(file, None if follows_header else message)
        follows_header = not file.startswith("case_")
    return first_errors


class CompileErrors(unittest.TestCase):
    def controls_compile(self, compiler):
        process = compile_cases(compiler, cases_for(compiler), RIGHT)
        self.assertEqual(process.returncode, 0, process.stdout)

    def is_refused(self, compiler, name):
        expected = CASES[name]["says"]
        message = first_errors_together(compiler).get(file_of(name))
        if not message or not re.search(expected, message[:READABLE_LENGTH]):
            process = compile_cases(compiler, [name], WRONG)
            self.assertNotEqual(process.returncode, 0, "it compiles")
            self.assertRegex(process.stdout, ERROR)
            message = ERROR.search(process.stdout)[2]
        self.assertRegex(message[:READABLE_LENGTH], expected)


def add_tests(suite, compiler, misuses):
    add_test(suite, f"{compiler.name}: controls", CompileErrors.controls_compile, compiler)
    for misuse in misuses:
        add_test(suite, f"{compiler.name}: {misuse}", CompileErrors.is_refused, compiler, misuse)


for each in GCC, GXX, CLANG, CLANGXX, NVCC:
    add_tests(CompileErrors, each, cases_for(each))

if __name__ == "__main__":
    main()
