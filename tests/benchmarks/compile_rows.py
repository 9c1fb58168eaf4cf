"""Times the compiling of a large group against today's headers, beside release 1's, in CPU time.

Release 1's headers come from git's history. A row is skipped without them, or without its compiler.
"""

import argparse
import fnmatch
import json
import resource
import shutil
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RELEASE_1 = "e3e72b6"
HEADERS = ["arena", "collection", "ldg", "lodge.h", "plugins/const_device_view"]
C = ("cc", "-std=c11", "-O2", "-x", "c")
NVCC = ("nvcc", "-std=c++17", "-O2", "-arch=sm_90", "-x", "cu")


@dataclass(frozen=True)
class Row:
    compiler: tuple[str, ...]
    collections: int
    runs: int
    target: float


ROWS = {
    "compile-c-30": Row(C, 30, 9, 1),
    "compile-c-300": Row(C, 300, 5, 2),
    "compile-nvcc-30": Row(NVCC, 30, 3, 1),
    "compile-nvcc-300": Row(NVCC, 300, 3, 1.4),
}

PROGRAM = """
LODGE_GROUP(Tables, TABLES);

#ifdef __CUDACC__
__global__
#endif
void look_up(double *result, Tables_native_const_reference tables) {
    const Record1 record = lodge_at(tables.table1, lodge_id(Table1, 0));
    *result = record.weight * lodge_at(tables.table0, record.values.first);
}

lodge_status build(Tables_mirror *mirror, lodge_stream stream) {
    Tables_host_value building;
    Tables_sealed sealed;
    LODGE_TRY(lodge_create(Tables, &building, NULL));
    lodge_push(building.table0, 1.0);
    LODGE_TRY(lodge_seal(&sealed, &building));
    LODGE_TRY(lodge_mirror(mirror, sealed, stream));
    return lodge_free(&sealed);
}
"""


def generate(collections: int) -> str:
    """Every second collection holds a record of its own, which points into the one before."""
    lines = ["#include <lodge/lodge.h>"]
    for number in range(collections):
        element = f"Record{number}" if number % 2 else "double"
        if number % 2:
            fields = f"X(double, weight) X(int, kind) X(Table{number - 1}_range, values)"
            lines.append(f"#define FIELDS{number}(X) {fields}")
            lines.append(f"LODGE_RECORD({element}, FIELDS{number});")
        lines.append(f"LODGE_COLLECTION(Table{number}, {element});")
    members = " ".join(f"X(Table{number}, table{number})" for number in range(collections))
    return "\n".join([*lines, f"#define TABLES(X) {members}", PROGRAM])


def link_headers(include: Path, tree: Path) -> Path:
    (include / "lodge").mkdir(parents=True)
    for name in HEADERS:
        (include / "lodge" / Path(name).name).symlink_to(tree / name)
    return include


def extract_release_1(tree: Path) -> bool:
    if not shutil.which("git"):
        return False
    command = ["git", "-C", str(ROOT), "archive", RELEASE_1, *HEADERS]
    archive = subprocess.run(command, capture_output=True, check=False)
    if archive.returncode == 0:
        tree.mkdir()
        subprocess.run(["tar", "-x", "-C", tree], input=archive.stdout, check=True)
    return archive.returncode == 0


def compile_ms(row: Row, source: Path, include: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*row.compiler, f"-I{include}", "-c", source], cwd=source.parent, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000


def measure(name: str, source: Path, includes: list[Path]) -> dict[str, str | float]:
    row = ROWS[name]
    source.write_text(generate(row.collections))
    runs = [[compile_ms(row, source, include) for include in includes] for _ in range(row.runs)]
    today, release_1 = map(statistics.median, zip(*runs, strict=True))
    ratio = release_1 / today
    verdict = "met" if ratio >= row.target else "MISSED"
    print(f"{name:20} {today:12.4f} {release_1:12.4f} {ratio:8.3f} {row.target:7}  {verdict}")
    return {"name": name, "lodge_ms": today, "baseline_ms": release_1, "ratio": ratio}


def measure_all(names: list[str], folder: Path) -> list[dict[str, str | float]]:
    trees = {"today": ROOT, "release": folder / "tree"}
    has_history = extract_release_1(trees["release"])
    includes = [link_headers(folder / name, tree) for name, tree in trees.items()]
    results = []
    for name in names:
        if not has_history:
            print(f"{name:20} skipped: git's history lacks release 1")
        elif not shutil.which(ROWS[name].compiler[0]):
            print(f"{name:20} skipped: no {ROWS[name].compiler[0]}")
        else:
            results.append(measure(name, folder / "group", includes))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", default=[], metavar="ROW", help="or ROW*")
    parser.add_argument("--json", type=Path, metavar="FILE", help="add the results to that file")
    parser.add_argument("--list", action="store_true", help="name the rows")
    parser.add_argument("--source", type=int, metavar="COLLECTIONS", help="print such a program")
    options = parser.parse_args()
    if options.list or options.source:
        print("\n".join(ROWS) if options.list else generate(options.source))
        return
    chosen = [fnmatch.filter(ROWS, pattern) for pattern in options.only or ["*"]]
    if not all(chosen):
        parser.error("no such row; --list shows them")

    with tempfile.TemporaryDirectory() as folder:
        results = measure_all(
            [name for name in ROWS if any(name in each for each in chosen)], Path(folder)
        )
    if options.json:
        earlier = options.json.read_text() if options.json.exists() else ""
        report = json.loads(earlier or '{"device": "no GPU", "rows": []}')
        report["rows"] += results
        options.json.write_text(json.dumps(report, indent=1) + "\n")


if __name__ == "__main__":
    main()
