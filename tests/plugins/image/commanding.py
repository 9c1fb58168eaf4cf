"""What the tests of the `lodge` command share."""

import csv
import io
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import image_format

SAMPLE = Path(__file__).with_name("version-1.lodge")
RICH = Path(__file__).with_name("version-2.lodge")
HOSTILE_NAMES = [
    b"=1+1", b"+x", b"-x", b"@SUM(A1)", b" =1", b"1e5", b"\t=1", b'a",=1', b"a;=1", b"a\r\n=1",
    b"\x1b[2J", b"\xc2\x9b2J", b"\x9b2J", b"%s%n", "a\u202eb".encode(), b"\xed\xa0\x80", b"a\\x1b",
]  # fmt: skip


class CommandTest(unittest.TestCase):
    def lodge(self, *arguments, code=0, stdout=subprocess.PIPE):
        """What it printed: to standard output on success, and otherwise to standard error."""
        command = [os.environ["LODGE_COMMAND"], *arguments]
        done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, check=False)
        self.assertEqual(done.returncode, code, done.stderr)
        self.assertFalse(done.stdout if code else done.stderr)
        return (done.stderr if code else done.stdout).decode()

    def dump(self, *arguments):
        return list(csv.reader(io.StringIO(self.lodge("dump", *arguments))))

    def file_of(self, data):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        path = Path(folder.name, "image")
        path.write_bytes(data)
        return path

    def image_of(self, element, data):
        return self.file_of(image_format.write({b"data": (element, data)}))
