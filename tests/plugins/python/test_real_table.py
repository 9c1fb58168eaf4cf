"""xraydb's tables go from pandas, through `lodge header`, to a kernel that declares nothing."""

import os
import subprocess
import sys

import numpy as np
import pytest

import lodge

ENERGY = 10_000.0  # eV


@pytest.fixture(scope="module")
def examples(repository):
    return repository / "docs/examples/python"


@pytest.fixture(scope="module")
def image(request, examples, tmp_path_factory):
    """A machine with a GPU may lack the packages, and can be given the file instead."""
    if given := os.environ.get("LODGE_XRAY_IMAGE"):
        return given
    request.getfixturevalue("pd")
    request.getfixturevalue("xraydb")
    path = tmp_path_factory.mktemp("xray") / "xray.lodge"
    subprocess.check_call([sys.executable, examples / "xray_tables.py", path])
    return path


def test_the_file_holds_what_xraydb_does(image, xraydb):
    iron = lodge.open(image)["elements"][25].to_lists()
    assert (iron["symbol"], iron["name"]) == ("Fe", "iron")
    assert iron["energies"] == xraydb.chantler_energies("Fe", 1e3, 1e5).tolist()
    assert iron["edges"][0] == {"shell": "K", "energy": 7112.0}


def test_the_kernel_compiles_against_the_header(image, command, examples, nvrtc):
    header = command("header", image, "--name", "Xray").stdout
    source = (examples / "xray_kernel.cu").read_text().replace('#include "xray.h"', header)
    assert "ld.global.nc" in nvrtc(source)


@pytest.mark.gpu
def test_the_kernel_agrees_with_numpy_and_with_xraydb(image, command, cupy, examples):
    tables = lodge.open(image)
    assert tables.to_device().header("Xray") == command("header", image, "--name", "Xray").stdout
    script = [sys.executable, examples / "xray_on_gpu.py", image, str(ENERGY)]
    lines = subprocess.check_output(script, text=True).splitlines()
    found = {name: (float(value), shell) for name, value, shell in map(str.split, lines)}

    assert len(found) == 92
    for element in tables["elements"].to_lists():
        logs = np.log(element["energies"]), np.log(element["absorption"])
        edges = [edge for edge in element["edges"] if edge["energy"] <= ENERGY]
        assert found[element["name"]] == (
            pytest.approx(np.exp(np.interp(np.log(ENERGY), *logs)), rel=1e-12),
            max(edges, key=lambda edge: edge["energy"])["shell"],
        )
    # xraydb.mu_chantler("Fe", 10_000, photo=True) is 168.15. Lead's L edges are above 13 keV.
    assert found["iron"] == (pytest.approx(168.15, rel=1e-3), "K")
    assert found["lead"][1] == "M1"
