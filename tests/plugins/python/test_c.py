"""Python and C open each other's images. peer.c has the declaration."""

import struct

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lodge

# Packed and big-endian, so nothing about it is as C has it.
MATERIAL = np.dtype(
    [
        ("is_fissile", "?"),
        ("density", ">f8"),
        ("fractions", lodge.RANGE),
        ("parent", ">u4"),
        ("name", "S3"),
    ]
)


@pytest.fixture
def tables():
    reals, ranges = lodge.ragged([[0.25, 0.75], [], [1.0]])
    materials = np.zeros(3, MATERIAL)
    materials["is_fissile"] = [False, False, True]
    materials["density"] = [7.87, 0, 19.1]
    materials["fractions"] = ranges
    materials["parent"] = [2**32 - 1, 0, 1]
    materials["name"] = ["Fe", "gas", "U"]
    shapes = {
        "cubes": np.asfortranarray(np.arange(48, dtype="i2").reshape(2, 2, 3, 4)),
        "matrices": np.arange(12, dtype="f4").reshape(2, 2, 3),
        "level": np.int8(-3),
    }
    return {"shapes": shapes, "materials": materials, "reals": reals, "cutoff": np.float32(0.5)}


def test_c_opens_what_python_saved(peer, path, tables):
    lodge.save(path, {**tables, "extra": np.arange(3)})
    read = peer("read", path)
    assert read.stderr == ""
    assert read.stdout.splitlines() == [
        "Fe 0 7.87 -1 0.25 0.75",
        "gas 0 0 0",
        "U 1 19.1 1 1",
        "0.5 -3 8 39",
    ]


def test_c_checks_ranges_against_their_pool(peer, path, tables):
    lodge.save(path, {**tables, "reals": tables["reals"][:2]})
    assert "materials[2].fractions: range 2..3 exceeds reals (2)" in peer("read", path).stderr


def test_c_checks_ids_against_their_collection(peer, path, tables):
    tables["materials"]["parent"][1] = 3
    lodge.save(path, tables)
    assert "materials[1].parent: id 3 exceeds materials (3)" in peer("read", path).stderr


def test_c_refuses_another_dtype_by_name(peer, path, tables):
    lodge.save(path, {**tables, "reals": tables["reals"].astype("f4")})
    read = peer("read", path)
    assert read.returncode == 1
    assert "reals: it is" in read.stderr


def test_python_opens_what_c_saved(from_c):
    tables = from_c["tables"]
    assert list(tables) == ["reals", "cutoff", "materials", "shapes"]
    assert tables["reals"].tolist() == [0.25, 0.75]
    assert tables["cutoff"] == np.float32(0.5)
    materials = tables["materials"]
    assert materials["is_fissile"].tolist() == [False, True]
    assert materials["density"].tolist() == [7.87, 19.1]
    assert materials["fractions"].tolist() == [(0, 2), (1, 1)]
    assert materials["parent"].tolist() == [2**32 - 1, 0]
    assert materials["name"].tolist() == [b"Fe", b"U"]
    assert tables["shapes"]["matrices"].tolist() == [[[1, 2, 3], [4, 5, 6]]]
    assert tables["shapes"]["cubes"].shape == (0, 2, 3, 4)
    assert tables["shapes"]["level"] == -3


def test_columns_are_indexed_by_item_row_and_column(from_c):
    tracks = from_c["tracks"]
    assert tracks["energy"].tolist() == [0, 1, 2, 3, 4]
    expected = np.fromfunction(lambda item, row, column: 100 * item + 10 * row + column, (5, 2, 3))
    assert_array_equal(tracks["covariance"], expected)
    assert not tracks["covariance"].flags.owndata


def test_an_image_from_c_can_be_changed_and_sent_back(peer, from_c, tmp_path, tables):
    changed = {**from_c["tables"], "reals": [2.0, 4.0], "shapes": tables["shapes"]}
    lodge.save(tmp_path / "changed.lodge", changed)
    read = peer("read", tmp_path / "changed.lodge")
    assert read.stdout.splitlines()[:2] == ["Fe 0 7.87 -1 2 4", "U 1 19.1 0 4"]


def test_a_lone_collection_is_a_group_of_one(peer, path):
    assert peer("write-one", path).returncode == 0
    assert {name: array.tolist() for name, array in lodge.open(path).items()} == {
        "reals": [0.25, 0.75]
    }


def test_a_view_is_laid_out_as_in_c(peer, from_c, simulated):
    size, cutoff, materials, level, covariance = map(int, peer("view").stdout.split())
    mirror = from_c.to_device()
    view = mirror.view.tobytes()
    assert mirror.view.size == 1
    assert len(view) == size
    assert struct.unpack_from("f", view, cutoff) == (0.5,)
    assert struct.unpack_from("b", view, level) == (-3,)
    assert struct.unpack_from("PN", view, materials)[1] == 2
    assert view[materials:][:16] == mirror["tables"]["materials"].view.tobytes()
    assert struct.unpack_from("PNNN", view, covariance)[1:] == (5, 32, 6)
