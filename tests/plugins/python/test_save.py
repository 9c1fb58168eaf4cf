import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lodge

NUMBERS = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]
OTHERS = ["c8", "c16", "g", "G", "S1", "S5", "U3", "M8[s]", "m8[10us]"]
SHAPES = [
    (4,),
    (0,),
    (1,),
    (0, 3),
    (4, 1),
    (4, 3),
    (4, 1, 3),
    (4, 3, 1),
    (2, 5, 3),
    (2, 3, 1, 4, 2),
]


def counted(shape, dtype):
    return np.arange(np.prod(shape)).reshape(shape).astype(dtype)


def assert_same(found, expected):
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    assert_array_equal(found, expected)


@pytest.mark.parametrize("dtype", NUMBERS + OTHERS)
def test_every_dtype_and_shape_reads_back(reopened, dtype):
    arrays = {str(shape): counted(shape, dtype) for shape in SHAPES}
    arrays["scalar"] = counted((1,), dtype).reshape(())
    group = reopened(arrays)
    assert list(group) == list(arrays)
    for name, array in arrays.items():
        assert_same(group[name], array)


def test_raw_bytes_and_odd_floats_read_back_bit_for_bit(reopened):
    bits = np.array([0x7FF8_0000_0000_0001, 0x7FF0_0000_0000_0001, 1 << 63], "u8")
    group = reopened({"floats": bits.view("f8"), "raw": bits.view("V4")})
    assert group["floats"].tobytes() == group["raw"].tobytes() == bits.tobytes()
    assert group["raw"].dtype == "V4"


def test_order_strides_and_byte_order_do_not_change_the_file(tmp_path):
    plain = counted((4, 5, 3), "f8")
    variants = [
        plain,
        np.asfortranarray(plain),
        plain.astype(">f8"),
        plain[::-1].copy()[::-1],
        np.repeat(plain, 2, axis=1)[:, ::2],
        plain.tolist(),
    ]
    for number, variant in enumerate(variants):
        lodge.save(tmp_path / str(number), {"array": variant})
    assert len({file.read_bytes() for file in tmp_path.iterdir()}) == 1


def random_dtype(random, depth):
    if depth == 0 or random.random() < 0.4:
        return np.dtype(random.choice([*NUMBERS[1:], "S3", "c8"])).newbyteorder(
            random.choice([*"<>"])
        )
    shapes = [(), (), (1,), (3,), (2, 2), (2, 1), (2, 1, 2)]
    return np.dtype(
        [
            (
                f"field{number}",
                random_dtype(random, depth - 1),
                shapes[random.integers(len(shapes))],
            )
            for number in range(random.integers(1, 4))
        ],
        align=bool(random.integers(2)),
    )


def leaves(array):
    if array.dtype.names is None:
        return [array]
    return [leaf for name in array.dtype.names for leaf in leaves(array[name])]


def test_any_record_reads_back_aligned(reopened):
    random = np.random.default_rng(7)
    arrays = {f"array{number}": np.zeros(3, random_dtype(random, 3)) for number in range(200)}
    for array in arrays.values():
        for leaf in leaves(array):
            leaf[...] = random.integers(100, size=leaf.shape)
    group = reopened(arrays)
    for name, array in arrays.items():
        assert group[name].dtype.names == array.dtype.names
        for found, expected in zip(leaves(group[name]), leaves(array), strict=True):
            assert found.flags.aligned
            assert_same(found, expected.astype(expected.dtype.newbyteorder("=")))


def test_a_selection_of_fields_loses_its_holes(reopened):
    records = np.array([(1, 2.0, 3)], [("a", "u1"), ("b", "f8"), ("c", "u2")])
    found = reopened({"records": records[["c", "a"]]})["records"]
    assert (found.tolist(), found.itemsize) == ([(3, 1)], 4)


def test_an_aligned_dtype_keeps_its_own_padding(reopened):
    padded = {"names": ["a", "b"], "formats": ["u1", "f4"], "offsets": [0, 16], "itemsize": 32}
    records = np.ones(2, np.dtype(padded, align=True))
    assert_same(reopened({"records": records})["records"], records)


def test_a_field_called_values_stays_a_field(reopened):
    records = np.ones(2, [("values", "f4", (3,))])
    assert_same(reopened({"records": records})["records"], records)


def test_groups_nest_and_hold_scalars(reopened):
    group = reopened({"a": {"b": {"count": 3, "on": True}, "none": {}}, "héllo": 0.5})
    assert_same(group["a"]["b"]["count"], np.array(3))
    assert_same(group["a"]["b"]["on"], np.array(True))
    assert len(group["a"]["none"]) == 0
    assert group["héllo"] == 0.5
    assert len(reopened({})) == 0


def cyclic():
    members = {}
    members["self"] = members
    return members


@pytest.mark.parametrize(
    ("members", "error", "message"),
    [
        ({"in": {"things": np.array([{}])}}, TypeError, r"in\.things: dtype object"),
        ({"rows": np.zeros(1, [("a", "f4"), ("b", "O", 2)])}, TypeError, r"rows\.b: dtype object"),
        ({"nothing": None}, TypeError, "nothing: dtype object"),
        ({"uneven": [[1], [2, 3]]}, ValueError, "uneven: .*lodge.ragged"),
        ({"masked": np.ma.array([1], mask=[True])}, TypeError, "masked: a mask"),
        ({"flat": np.zeros((3, 0))}, ValueError, "flat: an item cannot be empty"),
        ({"wide": np.broadcast_to(0.0, (1, 2**21 + 1))}, lodge.Error, "wide: .*limit of 16777216"),
        ({"flags": np.array([2], "u1").view("?")}, lodge.Error, r"flags\[0\]: 2 is not a bool"),
        ({"a.b": [1]}, lodge.Error, "has a dot"),
        ({"": [1]}, lodge.Error, "name is empty"),
        ({"a\0b": [1]}, ValueError, "null character"),
        ({"n" * 256: [1]}, lodge.Error, "limit of 255"),
        ({1: [1]}, TypeError, "1: a name must be a str"),
        (cyclic(), ValueError, "self: nesting is past the limit of 32"),
        (np.zeros(3), TypeError, "mapping from names to arrays"),
    ],
)
def test_bad_input_is_refused_by_name_and_the_old_file_stays(path, members, error, message):
    lodge.save(path, {"old": [1]})
    with pytest.raises(error, match=message):
        lodge.save(path, members)
    assert list(lodge.open(path)) == ["old"]
    assert list(path.parent.iterdir()) == [path]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(lodge.Error, match=r"absent.*No such file"):
        lodge.save(tmp_path / "absent" / "tables.lodge", {})


def test_ragged_gives_a_pool_and_its_ranges():
    pool, ranges = lodge.ragged(iter([[1, 2], [], [3], []]))
    assert_same(pool, np.array([1, 2, 3]))
    assert ranges.dtype == lodge.RANGE
    assert ranges.tolist() == [(0, 2), (2, 0), (2, 1), (3, 0)]


def test_ragged_takes_rows_a_dtype_and_nothing():
    assert_same(lodge.ragged([[], [[1, 2]], [[3, 4]]], "f4")[0], np.array([[1, 2], [3, 4]], "f4"))
    assert [len(part) for part in lodge.ragged([])] == [0, 0]
    assert lodge.ragged([[]], "u2")[0].dtype == "u2"
    with pytest.raises(TypeError, match="list 1: ragged takes lists"):
        lodge.ragged([[1], 2])
