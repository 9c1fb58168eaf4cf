"""Fails if source files of the libraries call each other in a circle: cycles.py BUILD_FOLDER...

It builds and reads the object files, so it sees what the linker sees: a file depends on another if
it uses a function or a variable that the other defines, also through a macro or an inline function.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Tests that compile the library's sources themselves keep their objects under tests/.
LIBRARY_OBJECT = re.compile(r" -o ((?:plugins/\w+/)?CMakeFiles/lodge\w*\.dir/\S+)")

# For each file, the files that it uses, with the names that it uses of each.
Uses = dict[str, dict[str, list[str]]]


def library_objects(build: Path) -> dict[Path, str]:
    """Each object file, with its source."""
    return {
        build / found[1]: entry["file"].removeprefix(f"{ROOT}/")
        for entry in json.loads((build / "compile_commands.json").read_text())
        if (found := LIBRARY_OBJECT.search(entry["command"]))
    }


def symbols(path: Path, kinds: str) -> list[str]:
    listing = subprocess.check_output(["nm", "--portability", path], text=True)
    return [name for name, kind, *_ in map(str.split, listing.splitlines()) if kind in kinds]


def find_uses(objects: dict[Path, str]) -> Uses:
    # Weak definitions, which are C++'s inline functions, belong to no one file.
    home = {name: source for path, source in objects.items() for name in symbols(path, "BCDRT")}
    uses: Uses = {source: defaultdict(list) for source in objects.values()}
    for path, source in objects.items():
        for name in symbols(path, "Uw"):
            if home.get(name, source) != source:
                uses[source][home[name]].append(name)
    return uses


def reachable(uses: Uses, start: str) -> set[str]:
    seen: set[str] = set()
    waiting = [start]
    while waiting:
        new = uses[waiting.pop()].keys() - seen
        seen |= new
        waiting += new
    return seen


def find_circles(uses: Uses) -> set[frozenset[str]]:
    """The sets of files in which each leads to every other."""
    reach = {source: reachable(uses, source) for source in uses}
    circles = {frozenset(far for far in reach[near] if near in reach[far]) for near in uses}
    return circles - {frozenset()}


def check(build: Path) -> bool:
    objects = library_objects(build)
    if objects and (build / "build.ninja").exists():
        targets = [path.relative_to(build) for path in objects]
        subprocess.run(["ninja", "-C", build, *targets], check=True, stdout=subprocess.DEVNULL)
    uses = find_uses(objects)
    circles = find_circles(uses)
    for circle in sorted(circles, key=min):
        print(f"{build}: these {len(circle)} files call each other in a circle")
        for source in sorted(circle):
            for used in sorted(circle & uses[source].keys()):
                print(f"  {source} -> {used}: {', '.join(uses[source][used])}")
    print(f"{build}: {len(uses)} files, {len(circles)} circles")
    return bool(uses) and not circles


if __name__ == "__main__":
    verdicts = [check(Path(folder)) for folder in sys.argv[1:]]
    sys.exit(not all(verdicts) if verdicts else __doc__)
