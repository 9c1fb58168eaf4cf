"""CI's check for files that call each other in a circle, on small libraries made for it."""

import json
import sys
import tempfile
import unittest
from pathlib import Path

from toolchain import SOURCE, main, need, run, succeed


def check(**calls):
    """Checks a library in which each named file has one function, which calls those listed."""
    with tempfile.TemporaryDirectory() as name:
        build, entries = Path(name), []
        (build / "CMakeFiles/lodge.dir").mkdir(parents=True)
        for caller, callees in calls.items():
            body = "".join(f"void {callee}(void); {callee}();" for callee in callees)
            (build / f"{caller}.c").write_text(f"void {caller}(void) {{ {body} }}")
            command = f"{need('cc')} -o CMakeFiles/lodge.dir/{caller}.o -c {caller}.c"
            succeed(*command.split(), cwd=build)
            entries.append({"file": f"{caller}.c", "command": command})
        (build / "compile_commands.json").write_text(json.dumps(entries))
        return run(sys.executable, SOURCE / ".ci/cycles.py", build)


class Circles(unittest.TestCase):
    def test_calls_that_go_one_way_pass(self):
        self.assertEqual(check(a="bc", b="d", c="d", d="d").returncode, 0)

    def test_a_circle_of_three_is_named_without_its_neighbours(self):
        process = check(a="b", b="c", c="d", d="be", e="")
        self.assertEqual(process.returncode, 1)
        steps = [line.strip() for line in process.stdout.splitlines() if "->" in line]
        self.assertEqual(steps, ["b.c -> c.c: c", "c.c -> d.c: d", "d.c -> b.c: b"])

    def test_a_build_with_no_objects_does_not_pass(self):
        self.assertEqual(check().returncode, 1)


if __name__ == "__main__":
    main()
