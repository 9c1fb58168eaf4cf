"""Times 256 small arrays on their way from a saved file to the GPU, beside PyTorch and safetensors.

It needs the lodge package, PyTorch, safetensors and a GPU, and skips a row that lacks one.
"""

import argparse
import fnmatch
import importlib.util
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

ARRAY_COUNT, RUNS, TARGET = 256, 51, 10

# Blocks until the arrays are on the device, and gives them by name.
Job = Callable[[], Mapping[str, Any]]


def torch_job(arrays: dict[str, Any], folder: Path) -> Job:
    """It starts from memory, and so is spared the file."""
    import torch

    return lambda: {name: torch.from_numpy(array).cuda() for name, array in arrays.items()}


def safetensors_job(arrays: dict[str, Any], folder: Path) -> Job:
    import safetensors.numpy
    import safetensors.torch

    path = folder / "arrays.safetensors"
    safetensors.numpy.save_file(arrays, path)
    return lambda: safetensors.torch.load_file(path, device="cuda:0")


ROWS = {"python-vs-torch": torch_job, "python-vs-safetensors": safetensors_job}


def make_arrays() -> dict[str, Any]:
    """Sizes are log-uniform from 64 B to 16 KiB, as in the mirror rows."""
    import numpy as np

    random = np.random.default_rng(1)
    sizes = np.exp2(random.uniform(6, 14, ARRAY_COUNT)).astype(int) // 4
    return {f"table{number}": random.random(size, np.float32) for number, size in enumerate(sizes)}


def median_ms(jobs: list[Job], arrays: dict[str, Any]) -> list[float]:
    """Checks each job's results, then times them in turn. Freeing is not timed."""
    import torch

    for job in jobs:
        results = job()
        for name, array in arrays.items():
            if not torch.equal(torch.from_dlpack(results[name]).cpu(), torch.from_numpy(array)):
                raise ValueError(f"{name} arrived changed")
        del results
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(RUNS):
        for job, own_times in zip(jobs, times, strict=True):
            start = time.perf_counter()
            results = job()
            own_times.append((time.perf_counter() - start) * 1000)
            torch.cuda.synchronize()
            del results
    return [statistics.median(each) for each in times]


def measure(name: str, folder: Path) -> dict[str, Any]:
    import torch

    import lodge

    arrays, path = make_arrays(), folder / "arrays.lodge"
    lodge.save(path, arrays)

    def to_mirror() -> Mapping[str, Any]:
        return lodge.open(path).to_device()

    def to_tensors() -> Mapping[str, Any]:
        return {key: torch.from_dlpack(collection) for key, collection in to_mirror().items()}

    lodge_ms, baseline_ms = median_ms([to_mirror, ROWS[name](arrays, folder)], arrays)
    print(f"    with a PyTorch tensor made of each: {median_ms([to_tensors], arrays)[0]:.4f} ms")
    ratio = baseline_ms / lodge_ms
    verdict = "met" if ratio >= TARGET else "MISSED"
    print(f"{name:20} {lodge_ms:12.4f} {baseline_ms:12.4f} {ratio:8.3f} {TARGET:7}  {verdict}")
    return {"name": name, "lodge_ms": lodge_ms, "baseline_ms": baseline_ms, "ratio": ratio}


def what_is_missing(name: str) -> str | None:
    for package in ("lodge", "torch", name.removeprefix("python-vs-")):
        if importlib.util.find_spec(package) is None:
            return f"{package} is not installed"
    import torch

    import lodge

    return None if lodge.device_count() and torch.cuda.is_available() else "no GPU"


def append_json(path: Path, rows: list[dict[str, Any]]) -> None:
    text = path.read_text() if path.exists() else ""
    report: dict[str, Any] = json.loads(text) if text else {"device": "no GPU", "rows": []}
    if rows:
        import torch

        report["device"] = torch.cuda.get_device_name(0)
    report["rows"] += rows
    path.write_text(json.dumps(report, indent=1) + "\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", metavar="ROW", help="run that row, or ROW*")
    parser.add_argument("--json", type=Path, metavar="FILE", help="add the results to that file")
    parser.add_argument("--list", action="store_true", help="name the rows")
    options = parser.parse_args()
    if options.list:
        print(*ROWS, sep="\n")
        return 0
    patterns = options.only or ["*"]
    for pattern in patterns:
        if not fnmatch.filter(ROWS, pattern):
            parser.error(f"no row is named {pattern}; --list shows them")

    rows, exit_code = [], 0
    for name in ROWS:
        if not any(fnmatch.fnmatch(name, pattern) for pattern in patterns):
            continue
        if missing := what_is_missing(name):
            print(f"{name:20} skipped: {missing}")
            continue
        try:
            with tempfile.TemporaryDirectory() as folder:
                rows.append(measure(name, Path(folder)))
        except ValueError as failure:
            print(f"{name:20} FAILED: {failure}")
            exit_code = 1
    if options.json:
        append_json(options.json, rows)
    return exit_code


if __name__ == "__main__":
    sys.exit(main())
