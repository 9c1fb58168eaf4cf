"""No value changes on the way in."""

import itertools

import numpy as np
import pytest

import lodge

NUMBERS = ["?", "i1", "u1", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8"]
EDGES = [0, 1, -1, 127, 128, 255, 2049, 2**24 + 1, -(2**31), 2**31, 2**32 - 1, 2**32, 2**53 + 1]
EDGES += [2**63 - 1, -(2**63), 2**63, 2**64 - 1, 2.0**64, -1e19, 0.5, 0.1, 1e300, 1e-300, 1j]
EDGES += [float("inf"), float("-inf")]


def holding(value, dtype):
    """An array of the value, or None. Python compares its own numbers exactly."""
    try:
        with np.errstate(all="ignore"):
            array = np.array([value], dtype)
    except (OverflowError, TypeError):
        return None
    return array if array.item() == value else None


def test_a_cast_is_made_if_and_only_if_it_is_exact():
    for value, old, new in itertools.product(EDGES, NUMBERS, NUMBERS):
        if (array := holding(value, old)) is None:
            continue
        if holding(value, new) is None:
            with pytest.raises(ValueError, match=r"list 1: value 0, .* choose a dtype"):
                lodge.ragged([[], array], new)
        else:
            assert lodge.ragged([array], new)[0].item() == value, (old, new)


def test_a_literal_may_become_the_float_that_prints_like_it():
    pool, _ = lodge.ragged([[0.1, float("nan")]], "f4")
    assert pool.astype(str).tolist() == ["0.1", "nan"]
    for value in (1 / 3, 1e300, 1e-300, 2**24 + 1):
        with pytest.raises(ValueError, match="list 1: value 0"):
            lodge.ragged([[1.0], [value]], "f4")


def test_fields_are_matched_by_name():
    first = np.array([(200, 2)], [("xs", "f8"), ("e", "f8")])
    second = np.array([(3, 300)], [("e", "f4"), ("xs", "i2")])
    for dtype in (None, [("e", "f8"), ("xs", "f8")]):
        pool, _ = lodge.ragged([first, second, list(first)], dtype)
        assert (pool["e"].tolist(), pool["xs"].tolist()) == ([2, 3, 2], [200, 300, 200])
    assert lodge.ragged([[(1, 0.1)], []], "u1,f4")[0].tolist() == [(1, np.float32(0.1))]


@pytest.mark.parametrize(
    ("lists", "dtype", "message"),
    [
        ([np.zeros(1, "f4,f4")], [("a", "f4"), ("b", "f4")], "list 0: it has the fields"),
        ([[(1.5, 2)]], "u1,f4", r"list 0\.f0: value 0, 1\.5"),
        ([[2**53 + 1], [0.5]], None, "list 0: value 0, 9007199254740993"),
        ([np.array([-1]), np.array([2**64 - 1], "u8")], None, "list 1: value 0"),
        ([[1], ["a"]], None, "it mixes int64 and <U1"),
        ([[b"iron"]], "S2", "list 0: value 0, b'iron'"),
        ([np.array([1500], "m8[ms]")], "m8[s]", "list 0: value 0"),
        ([[1], [np.ma.masked]], None, "list 1: a mask"),
        ([[1.0, None]], "f8", "list 0: value 1 is missing"),
    ],
)
def test_ragged_refuses_to_change_a_value(lists, dtype, message):
    with pytest.raises((TypeError, ValueError), match=message):
        lodge.ragged(lists, dtype)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ([np.ma.array([1, 2], mask=[0, 1])], "x: a mask"),
        ([[1.0, np.ma.masked]], "x: a mask"),
        ([2**53 + 1, 0.5], "x: value 0, 9007199254740993, would be rounded"),
        ([np.array([2**53 + 1]), np.array([0.5])], r"x\[0\]: value 0"),
        ([2**63, -1], "x: no integer type holds"),
        ([1, "a"], "it mixes"),
        (["a", None], "x: value 1 is missing"),
        ([b"a\0", b"bcd"], "x: a value ends in a null"),
    ],
)
def test_save_refuses_to_change_a_value(path, value, message):
    with pytest.raises((TypeError, ValueError), match=message):
        lodge.save(path, {"x": value})


def test_large_integers_stay_integers(reopened):
    assert reopened({"x": [2**64 - 1, 1]})["x"].tolist() == [2**64 - 1, 1]
