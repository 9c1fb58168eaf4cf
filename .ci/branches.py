"""Reports branch coverage from gcovr's JSON: branches.py FILE [PATH_PATTERN]."""

import json
import re
import sys
from pathlib import Path

REQUIRED_PERCENT = 95


def main(report: str, pattern: str = "") -> int:
    taken_in_all, branches_in_all = 0, 0
    for file in json.loads(Path(report).read_text())["files"]:
        name = file["file"]
        lines = {
            line["line_number"]: [branch["count"] > 0 for branch in line["branches"]]
            for line in file["lines"]
        }
        taken, branches = sum(map(sum, lines.values())), sum(map(len, lines.values()))
        taken_in_all += taken
        branches_in_all += branches
        if not pattern and taken < branches:
            print(f"{name:44} {branches - taken:4} of {branches:4} branches never taken")
        elif pattern and re.search(pattern, name):
            text = Path(name).read_text().splitlines()
            for number, outcomes in lines.items():
                if not all(outcomes):
                    source = text[number - 1].strip()
                    print(f"{name}:{number}: {sum(outcomes)}/{len(outcomes)}  {source}")
    percent = 100 * taken_in_all / max(branches_in_all, 1)
    print(f"branch coverage: {percent:.2f}% ({taken_in_all} of {branches_in_all})")
    return percent < REQUIRED_PERCENT


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
