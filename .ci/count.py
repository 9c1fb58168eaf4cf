"""Adds up a test run: count.py FILE..., each CTest's results.xml or the log of pytest.

A program that closes with its own counts is counted by them, and any other as one test.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

OUTCOMES = ("passed", "failed", "skipped")
CLOSING_LINE = re.compile(r"^[= ]*(\d+ (?:passed|failed|skipped|error).*)$", re.MULTILINE)


def closing_counts(output: str) -> Counter[str]:
    lines = CLOSING_LINE.findall(output)
    counts: Counter[str] = Counter()
    for number, word in re.findall(r"(\d+) ([a-z]+)", lines[-1] if lines else ""):
        counts["failed" if word.startswith("error") else word] += int(number)
    return counts


def count_program(case: ElementTree.Element) -> Counter[str]:
    counts = closing_counts(case.findtext("system-out", ""))
    skipped = case.find("skipped")
    # CTest also calls a test skipped when its program is missing.
    was_skipped = skipped is not None and skipped.get("message", "").startswith("SKIP_")
    outcome = "passed" if case.get("status") == "run" else "skipped" if was_skipped else "failed"
    counts[outcome] = max(counts[outcome], 1)
    return counts


def count_file(path: Path) -> Counter[str]:
    if path.suffix == ".xml":
        return sum(map(count_program, ElementTree.parse(path).iter("testcase")), Counter())
    return closing_counts(path.read_text(errors="replace")) or Counter(failed=1)


def main(*names: str) -> int:
    paths = [Path(name) for name in names]
    if not all(path.exists() for path in paths):
        return 1
    total: Counter[str] = sum(map(count_file, paths), Counter())
    print(", ".join(f"{total[outcome]} {outcome}" for outcome in OUTCOMES))
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
