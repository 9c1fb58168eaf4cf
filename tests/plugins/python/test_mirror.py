"""Mirrors on the simulated device, and DLPack with NumPy as the consumer."""

import types

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lodge
from lodge import _devices
from lodge._mirror import stream_handle

RECORD = np.dtype([("flag", "?"), ("place", [("x", "f4", 3), ("span", lodge.RANGE)])])


@pytest.fixture
def group(reopened):
    return reopened({"in": {"records": np.ones(4, RECORD), "level": 3}, "grid": np.eye(3)})


def test_a_whole_group_takes_one_copy(reopened, simulated):
    mirror = reopened({f"array{number}": np.arange(number) for number in range(256)}).to_device()
    assert simulated.copies == 1
    assert [len(collection) for collection in mirror.values()] == list(range(256))


def test_a_mirror_describes_its_members(group, simulated):
    mirror = group.to_device()
    assert mirror["in"]["level"] == 3
    assert repr(mirror).splitlines()[1:] == repr(group).splitlines()[1:]
    field = group["in"].to_device()["records"]["place"]["x"]
    assert (field.dtype, field.shape) == ("f4", (4, 3))
    assert repr(field).endswith("in.records.place.x on GPU -1: float32[4, 3]>")
    with pytest.raises(KeyError, match="grid has no field 'x'"):
        mirror["grid"]["x"]
    with pytest.raises(TypeError, match="grid: its items are on a GPU"):
        list(mirror["grid"])
    with pytest.raises(TypeError, match="grid: its items are on a GPU"):
        np.asarray(mirror["grid"])


@pytest.mark.parametrize(
    ("max_version", "name"),
    [(None, "dltensor"), ((0, 8), "dltensor"), ((2, 0), "dltensor_versioned")],
)
def test_a_capsule_keeps_the_mirror_until_it_is_dropped(group, simulated, max_version, name):
    capsule = group.to_device(stream=0)["grid"].__dlpack__(stream=-1, max_version=max_version)
    assert f'"{name}"' in repr(capsule)
    assert simulated.bytes_in_use > 0
    del capsule
    assert simulated.bytes_in_use == 0


@pytest.mark.parametrize("request_", [{"copy": True}, {"dl_device": (1, 0)}])
def test_a_copy_is_refused_as_the_protocol_says(group, simulated, request_):
    with pytest.raises(BufferError, match="grid: it is only lent in place"):
        group.to_device()["grid"].__dlpack__(**request_)
    assert simulated.bytes_in_use == 0


def through_dlpack(group, name, *fields):
    """What a device would export, but of the host's copy, which NumPy can read."""
    return np.from_dlpack(lodge.DeviceCollection(group._children[name], 0, fields))


def test_dlpack_gives_what_numpy_has(reopened):
    arrays = {
        f"{dtype} {shape}": np.arange(np.prod(shape)).reshape(shape).astype(dtype)
        for dtype in ["?", "i1", "u2", "i4", "u8", "f2", "f4", "f8"]
        for shape in [(0,), (3,), (3, 1), (3, 2, 5), (2, 3, 1, 2)]
    }
    group = reopened(arrays)
    for name, array in arrays.items():
        assert_array_equal(through_dlpack(group, name), array, strict=True)
    assert not through_dlpack(group, name).flags.writeable
    assert np.shares_memory(through_dlpack(group, name), group[name])


def test_dlpack_gives_records_as_bytes_and_their_fields_as_numbers(from_c):
    tables, tracks = from_c["tables"], from_c["tracks"]
    assert through_dlpack(tables, "materials").shape == (2, 32)
    assert through_dlpack(tables, "materials").tobytes() == tables["materials"].tobytes()
    assert through_dlpack(tables, "materials", "density").tolist() == [7.87, 19.1]
    assert through_dlpack(tables, "materials", "fractions").tolist() == [[0, 2], [1, 1]]
    assert through_dlpack(tables, "materials", "fractions", "count").tolist() == [2, 1]
    assert_array_equal(through_dlpack(tracks, "covariance"), tracks["covariance"], strict=True)


def test_a_stream_is_taken_from_any_library():
    streams = [
        7,
        types.SimpleNamespace(cuda_stream=7),
        types.SimpleNamespace(ptr=7),
        types.SimpleNamespace(__cuda_stream__=lambda: (0, 7)),
    ]
    assert [stream_handle(stream) for stream in streams] == [7] * 4


def test_a_bad_stream_or_device_is_refused(group):
    with pytest.raises(TypeError, match="a stream is a CUDA stream or its handle, not str"):
        group.to_device(stream="default")
    with pytest.raises(ValueError, match="-2 is not a stream"):
        group.to_device(stream=-2)
    with pytest.raises(TypeError, match="a device is a GPU's number, not str"):
        group.to_device("cuda:0")
    with pytest.raises(lodge.Error, match=r"no (usable )?GPU") as raised:
        group.to_device(device=1000)
    assert raised.value.code == lodge.Code.UNAVAILABLE


def test_the_cuda_array_interface_gives_what_numpy_has(from_c):
    """As in `through_dlpack`, it describes the host's copy, and NumPy's interface is alike."""
    places = [("tracks", "covariance"), ("tracks", "energy"), ("tables", "materials", "density")]
    places += [("tables", "materials", "fractions", "count"), ("tables.shapes", "matrices")]
    for group, name, *fields in [*places, ("tables.shapes", "cubes")]:
        collection = lodge.DeviceCollection(from_c[group]._children[name], 0, tuple(fields))
        interface = collection.__cuda_array_interface__
        assert (interface["version"], interface["data"][1], interface["stream"]) == (3, True, None)
        expected = from_c[".".join((group, name, *fields))]
        if expected.size:
            found = np.asarray(types.SimpleNamespace(__array_interface__=interface))
            assert_array_equal(found, expected, strict=True)
        else:
            assert (interface["shape"], interface["data"][0]) == (expected.shape, 0)


def test_anything_with_the_cuda_array_interface_is_saved(group, simulated, reopened, monkeypatch):
    monkeypatch.setattr(_devices, "open_device", lambda ordinal: simulated)
    numbers = np.arange(12).reshape(3, 4)
    collection = reopened({"numbers": numbers}).to_device()["numbers"]
    whole = collection.__cuda_array_interface__
    last_row = (whole["data"][0] + 64, True)
    turned = {**whole, "shape": (2, 3), "strides": (16, -32), "data": last_row}
    arrays = [types.SimpleNamespace(__cuda_array_interface__=each) for each in (whole, turned)]
    saved = reopened({"whole": arrays[0], "turned": arrays[1], "listed": [collection]})
    assert_array_equal(saved["whole"], numbers)
    assert_array_equal(saved["turned"], numbers[::-1, ::2].T)
    assert_array_equal(saved["listed"], [numbers])
