"""What the tests of Lodge as a package share: an install, and a user's files beside it."""

import atexit
import functools
import shlex
import shutil
import tempfile
import unittest
from pathlib import Path

from toolchain import BUILD, SETTINGS, SOURCE, need, succeed

GREETING = "6 g/cm3\n2 g/cm3\n"
CMAKE = SETTINGS["cmake"]
PLUGINS = SETTINGS["targets"].split(";")[1:]
SCRATCH = Path(tempfile.mkdtemp(prefix="lodge-package-"))
atexit.register(shutil.rmtree, SCRATCH)
CONSUMER = shutil.copytree(Path(__file__).parent / "consumer", SCRATCH / "consumer")
for example in ("hello.c", "hello.cu"):
    shutil.copy(SOURCE / "docs/examples/hello" / example, CONSUMER)


@functools.cache
def installed():
    """An install that has since been moved, to a path with a space in it."""
    succeed(CMAKE, "--install", BUILD, "--prefix", SCRATCH / "first")
    return (SCRATCH / "first").rename(SCRATCH / "moved here")


def library_dir():
    return next(installed().rglob("liblodge.so")).parent


def pkg_config(*options, package="lodge"):
    command = need("pkg-config"), *options, package
    return shlex.split(succeed(*command, PKG_CONFIG_PATH=str(library_dir() / "pkgconfig")))


def compile_with_pkg_config(source, *flags, package="lodge"):
    """Gives the path of what it made."""
    made = Path(tempfile.mkdtemp(dir=SCRATCH)) / Path(source).stem
    lodge = *pkg_config("--cflags", "--libs", package=package), f"-Wl,-rpath,{library_dir()}"
    succeed(need("cc"), CONSUMER / source, "-o", made, *lodge, *flags, "-ldl")
    return made


class UsersTest(unittest.TestCase):
    def setUp(self):
        if SETTINGS["sanitize"]:
            self.skipTest("a plain program cannot link a sanitized library")
