import subprocess
import sys

import h5py
import numpy as np
import pytest

import lodge


def test_the_tour_prints_what_the_manual_shows(repository, tmp_path):
    tour = repository / "docs/examples/python/tour.py"
    printed = subprocess.check_output([sys.executable, tour], cwd=tmp_path, text=True)
    assert printed.endswith("19.3\n")
    assert printed in (repository / "docs/plugins/python.md").read_text()


def test_the_raw_kernel_compiles_with_the_header_of_the_tours_file(repository, nvrtc, tmp_path):
    examples = repository / "docs/examples/python"
    subprocess.check_output([sys.executable, examples / "tour.py"], cwd=tmp_path)
    kernel = (examples / "on_gpu.py").read_text().split('"""')[3]
    header = lodge.open(tmp_path / "tables.lodge").header("Tables")
    assert "ld.global.nc.f64" in nvrtc(header + kernel)


def test_a_table_goes_from_hdf5_to_a_c_kernel(repository, compile_c, tmp_path, path):
    # A cross section of `slope` times the energy, from 1 to 3, has the average 2 `slope`.
    slopes, sizes = {"Fe56": 1.5, "H1": 10.0, "U235": 0.25}, {"Fe56": 9, "H1": 2, "U235": 1000}
    with h5py.File(tmp_path / "nuclides.h5", "w") as file:
        for name, slope in slopes.items():
            points = np.zeros(sizes[name], [("total", ">f8"), ("flag", "u1"), ("energy", ">f8")])
            points["energy"] = np.geomspace(1, 3, sizes[name])
            points["total"] = slope * points["energy"]
            file.create_dataset(f"{name}/points", data=points, compression="gzip")
            file[name].attrs["mass"] = 1.0

    example = repository / "docs/examples/hdf5"
    subprocess.check_call([sys.executable, example / "convert.py", tmp_path / "nuclides.h5", path])
    result = compile_c(example / "collapse.c", "-DLODGE_SIMULATE_DEVICE=1")(path)
    assert result.stderr == ""
    averages = {name: float(value) for name, value in map(str.split, result.stdout.splitlines())}
    assert averages == pytest.approx({name: 2 * slope for name, slope in slopes.items()})
