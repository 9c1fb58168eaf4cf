import errno
import gc
import os
import pickle
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pytest

import lodge
from lodge import _core
from lodge._fields import Field, Kind


def mapped_addresses(path):
    lines = Path("/proc/self/maps").read_text().splitlines()
    bounds = [line.split()[0].split("-") for line in lines if str(path) in line]
    return [range(int(start, 16), int(end, 16)) for start, end in bounds]


def test_an_array_lies_in_the_mapped_file_and_keeps_it_mapped(reopened, path):
    array = reopened({"in": {"numbers": np.arange(1000)}})["in"]["numbers"][10:]
    gc.collect()
    assert any(array.ctypes.data in addresses for addresses in mapped_addresses(path))
    assert array.sum() == 999 * 1000 // 2 - 45
    del array
    assert mapped_addresses(path) == []


def test_arrays_cannot_be_made_writable(reopened):
    for array in reopened({"numbers": [1, 2], "scalar": 3}).values():
        with pytest.raises(ValueError, match="read-only"):
            array[...] = 0
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True


def test_saving_over_an_open_file_leaves_it_as_it_was(reopened):
    old = reopened({"numbers": [1, 2]})
    assert reopened({**old, "more": [3]})["numbers"].tolist() == [1, 2]
    assert reopened({"numbers": [5, 6]})["numbers"].tolist() == [5, 6]
    assert old["numbers"].tolist() == [1, 2]


def test_a_group_is_a_mapping(reopened, path):
    group = reopened({"b": [1], "a": [2]})
    assert isinstance(group, Mapping)
    assert (list(group), "a" in group, "c" in group, group.get(3)) == (
        ["b", "a"],
        True,
        False,
        None,
    )
    assert group != lodge.open(os.fsencode(path))
    with pytest.raises(KeyError, match="c"):
        group["c"]


def test_repr_lists_the_members_and_keeps_names_as_text(reopened):
    records = np.zeros(2, [("name", "S4"), ("tint", "u1", 3)])
    group = reopened({"grid": np.zeros((5, 3), "f4"), "in": {"records": records}, "\x1b[2J": 1.0})
    assert repr(group).splitlines() == [
        "<lodge.Group: 3 members>",
        "  grid        float32[5, 3]",
        "  in.records  {name: S4, tint: uint8[3]}[2]",
        r"  '\x1b[2J'   float64",
    ]
    assert repr(reopened({f"n{number}": 0 for number in range(50)})).endswith("... and 10 more")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda image: image[:-1], "truncated"),
        (lambda image: b"", "truncated"),
        (lambda image: b"\x93NUMPY" + image, "not a Lodge image"),
        (lambda image: image.replace(b"payload!", b"Payload!"), "checksum, in text"),
    ],
)
def test_a_bad_file_raises_the_librarys_message(path, damage, message):
    lodge.save(path, {"text": [b"payload!"]})
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(lodge.Error, match=rf"tables\.lodge: .*{message}") as raised:
        lodge.open(path)
    assert raised.value.code == lodge.Code.FORMAT


def test_the_payload_can_be_trusted(path):
    lodge.save(path, {"text": [b"payload!"]})
    path.write_bytes(path.read_bytes().replace(b"payload!", b"Payload!"))
    assert lodge.open(path, verify=False)["text"][0] == b"Payload!"


def test_an_error_can_cross_to_another_process(path):
    with pytest.raises(lodge.Error, match="No such file") as raised:
        lodge.open(path)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), copy.code) == (str(raised.value), lodge.Code.SYSTEM)


def test_a_path_is_not_cut_at_a_null(reopened, path):
    reopened({})
    with pytest.raises(ValueError, match="null character"):
        lodge.open(f"{path}\0.old")


@pytest.mark.parametrize("label", [b"numpy O", b"numpy S9", b"numpy M8[eons]", b"numpy f3"])
def test_a_label_that_does_not_fit_its_bytes_is_ignored(path, label):
    number = Field(name=b"value", kind=Kind.SIGNED, size=8)
    scalar = Field(name=b"\xff", label=label, kind=Kind.QUANTITY, size=8, fields=(number,))
    _core.create(Field(kind=Kind.GROUP, fields=(scalar,)), [0, 0]).seal_and_save(bytes(path))
    assert [array.dtype for array in lodge.open(path).values()] == ["i8"]


def test_the_codes_are_those_of_the_header():
    header = (Path(lodge.include_dir()) / "lodge/arena/status.h").read_text()
    words = [line.split()[0].rstrip(",") for line in header.splitlines() if " LODGE_ERROR_" in line]
    assert [f"LODGE_ERROR_{code.name}" for code in lodge.Code] == words


def test_with_lets_go_of_the_file_but_not_of_what_was_taken(reopened, path):
    with reopened({"numbers": [1, 2], "name": "x"}) as group:
        numbers, name = group["numbers"], str(group["name"])
    assert (numbers.tolist(), name, repr(group)) == ([1, 2], "x", "<lodge.Group: closed>")
    with pytest.raises(ValueError, match="the group is closed"):
        group["numbers"]
    del numbers
    assert mapped_addresses(path) == []


def test_a_pickle_holds_the_values_and_not_the_path(reopened):
    group = reopened({"in": {"mass": lodge.declare([1.5], unit="u")}, "names": ["Fe"]})
    pickled = pickle.dumps((group, group["in"], group["names"], group["in.mass"]))
    reopened({})
    whole, inner, names, masses = pickle.loads(pickled)
    assert (whole["in.mass"].tolist(), inner["mass"].unit) == ([1.5], "u")
    assert (names.tolist(), masses.tolist()) == (["Fe"], [1.5])


def test_a_path_leads_through_groups_and_fields(reopened):
    group = reopened({"a": {"b": np.array([(1, 2)], [("x", "i4"), ("y", "i4")])}})
    assert (group["a.b"].tolist(), group["a.b.y"].tolist()) == ([(1, 2)], [2])
    assert [path in group for path in ("a.b", "a.c", "a.b.z", "a.", "b.a")] == [True] + [False] * 4
    with pytest.raises(KeyError, match=r"a\.b\.y\.z"):
        group["a.b.y.z"]


def test_a_missing_file_is_an_os_error_too(path):
    for attempt in (lambda: lodge.open(path), lambda: lodge.save(path / "below", {})):
        with pytest.raises(FileNotFoundError) as raised:
            attempt()
        copy = pickle.loads(pickle.dumps(raised.value))
        assert isinstance(copy, lodge.Error)
        assert isinstance(copy, FileNotFoundError)
        assert copy.errno == errno.ENOENT
