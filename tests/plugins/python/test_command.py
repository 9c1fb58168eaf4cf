"""The `lodge` command that pip installs, and the header of a mirror."""

import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import lodge

COMMANDS = [[sys.executable, "-m", "lodge"], [Path(sys.executable).with_name("lodge")]]


@pytest.mark.parametrize("start", COMMANDS, ids=["module", "script"])
def test_it_is_the_command_written_in_c(start, path):
    lodge.save(path, {"symbols": np.array([b"Fe"])})
    assert subprocess.check_output([*start, "dump", path, "symbols"], text=True).endswith("Fe\n")
    assert subprocess.run([*start, "polish"], capture_output=True, check=False).returncode == 2


def test_a_closed_pipe_ends_it_quietly(path):
    lodge.save(path, {"numbers": np.arange(10**5)})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMANDS[0], "dump", path, "numbers"], **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", -signal.SIGPIPE)


def test_a_mirror_gives_the_header_that_the_command_does(from_c, simulated, command, path):
    mirror = from_c.to_device()
    assert mirror.header() == from_c.header() == command("header", path).stdout
    assert mirror.header("Mine") == command("header", path, "--name", "Mine").stdout


def test_a_header_follows_the_order_of_the_members(reopened, simulated, compile_c, tmp_path):
    source = tmp_path / "places.c"
    main = """int main(void) {
        typedef Tables_device_const_reference View;
        printf("%zu %zu", sizeof(View), offsetof(View, b));
    }"""
    members = {"a": [1.0], "title": "text", "z": np.complex64(1), "b": [2.0, 3.0]}
    for order in (members, dict(reversed(members.items()))):
        mirror = reopened(order).to_device()
        source.write_text(mirror.header("Tables") + main)
        size, place = map(int, compile_c(source)().stdout.split())
        assert size == mirror.view.nbytes
        assert mirror.view.tobytes()[place:][:16] == mirror["b"].view.tobytes()
