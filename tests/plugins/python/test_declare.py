"""Keys, units, enums, attributes and text, from Python."""

import enum

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lodge
from lodge import _to_numpy, declare


class Phase(enum.IntEnum):
    SOLID = 0
    GAS = 2


def test_a_mesh_with_faces_counted_from_one_is_refused(reopened):
    vertices = declare(np.eye(3), key="Vertices", unit="mm")
    with pytest.raises(lodge.Error, match=r"faces\[0\].*id 3 exceeds vertices \(3\).*count from 0"):
        reopened({"vertices": vertices, "faces": declare([[1, 2, 3]], into="Vertices")})
    mesh = reopened({"vertices": vertices, "faces": declare([[0, 1, 2]], into="Vertices")})
    assert (mesh["faces"].dtype, mesh["faces"].into) == ("u4", "Vertices")
    assert (mesh["vertices"].key, mesh["vertices"].unit) == ("Vertices", "mm")


def test_fields_are_declared_by_name(reopened):
    dtype = [("parent", "i8"), ("at", [("x", "f4", 3)]), ("phase", "u1"), ("lines", lodge.RANGE)]
    things = np.array([(0, ([1, 2, 3],), 2, (1, 1))], dtype)
    into = {"parent": "Things", "lines": "Lines"}
    declared = declare(things, key="Things", into=into, unit={"at.x": "cm"}, enum={"phase": Phase})
    found = reopened({"things": declared, "lines": declare([5, 6], key="Lines")})["things"]
    assert (found["at"]["x"].unit, found["phase"].enum) == ("cm", {"SOLID": 0, "GAS": 2})
    assert found.to_lists() == [{"parent": 0, "at": {"x": [1, 2, 3]}, "phase": 2, "lines": [6]}]


def test_names_become_the_values_of_an_enum(reopened, command, path):
    group = reopened({"phases": declare(["GAS", "SOLID"], enum=Phase), "one": Phase.GAS})
    assert (list(group), group["phases"].tolist()) == (["phases", "one"], [2, 0])
    assert group["one"].enum == group["phases"].enum == {"SOLID": 0, "GAS": 2}
    assert "GAS" in command("dump", path, "phases").stdout


def test_a_mapping_becomes_columns_with_planes(reopened, command, path):
    cubes = np.arange(48.0).reshape(2, 2, 3, 4)
    columns = {"energy": [1.0, 2.0], "cubes": cubes, "name": ["a", "bc"]}
    group = reopened({"tracks": declare(columns, columns=True, unit={"energy": "MeV"})})
    assert list(group) == ["tracks", "tracks_name_text"]
    assert_array_equal(group["tracks.cubes"], cubes, strict=True)
    assert group["tracks.cubes"].strides[0] == 8
    assert (group["tracks.energy"].unit, group["tracks.name"].tolist()) == ("MeV", ["a", "bc"])


def test_text_has_any_length_as_items_fields_and_scalars(reopened, command, path):
    words = ["Fe", "", "ñ\0", "x" * 100_000]
    records = np.array(list(enumerate(words)), [("z", "i4"), ("word", "O")])
    group = reopened({"words": words, "records": records, "title": "Eisen ⚛", "grid": [words] * 2})
    assert group["words"].tolist() == group["records"]["word"].tolist() == words
    assert group["records"][2]["word"] == "ñ\0"
    assert group["records"].tolist() == list(enumerate(words))
    assert (str(group["title"]), group["grid"].tolist()) == ("Eisen ⚛", [words] * 2)
    assert "Fe" in command("dump", path, "records", "--range", "0:1").stdout
    with pytest.raises(ValueError, match="read-only"):
        group["records"].copy()["word"][0] = "lost"


def test_bfloat16_is_itself_with_or_without_a_dtype_for_it(reopened, ml_dtypes, monkeypatch):
    numbers = np.array([1.5, -(2.0**100)], ml_dtypes.bfloat16)
    found = reopened({"numbers": numbers, "halves": np.ones(1, "f2")})
    assert (found["numbers"].dtype, found["halves"].dtype) == (numbers.dtype, "f2")
    with monkeypatch.context() as patch:
        patch.setattr(_to_numpy, "_bfloat16", lambda: _to_numpy.BFLOAT16_BITS)
        assert found["numbers"].to_lists() == [1.5, -(2.0**100)]
        again = reopened({"bits": np.array(found["numbers"])})
    assert again["bits"].tolist() == [1.5, -(2.0**100)]
    with pytest.raises(TypeError, match="tiny: dtype float8_e5m2"):
        reopened({"tiny": np.ones(1, ml_dtypes.float8_e5m2)})


def test_more_axes_than_a_field_has_are_kept(reopened):
    array = np.arange(8).reshape(2, 1, 1, 2, 1, 1, 1, 1, 1, 2, 1)
    assert_array_equal(reopened({"array": array})["array"], array, strict=True)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (declare([0], into="Typo"), "x: no collection has the key 'Typo'; give"),
        (declare([-1], into="X", key="X"), "x: value 0, -1, cannot be stored as uint32"),
        (declare([0.0], into="X", key="X"), "x: into is for integers or ranges"),
        (declare(np.zeros(1, "f4,f4"), unit="m"), "x: unit is for numbers"),
        (declare(np.zeros(1, "f4,f4"), unit={"f2": "m"}), "x: it has no field 'f2'"),
        (declare({"a": [1]}, unit={"b": "m"}), "x: it has no member 'b'"),
        (declare(["LIQUID"], enum=Phase), "x: its enum has no 'LIQUID'; add it"),
        (declare(1.0, key="X"), "x: a key is a str that names a collection"),
        (declare([1], attrs={"version": 3}), "x: attribute 'version' must be text"),
        (declare({"a": [1], "b": [1, 2]}, columns=True), "x: columns are arrays of one length"),
        (["\udc80"], "x: .* is not Unicode text"),
    ],
)
def test_a_wrong_declaration_is_refused_by_name(path, value, message):
    with pytest.raises((TypeError, ValueError), match=message):
        lodge.save(path, {"x": value})
