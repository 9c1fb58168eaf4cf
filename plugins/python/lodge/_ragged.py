"""Lists of unequal lengths as a pool and its ranges."""

import contextlib
import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._exact import cast, join
from ._fields import DType
from ._items import ranges_for
from ._sources import from_library, plain_array, to_array


def ragged(
    lists: Iterable[ArrayLike], dtype: DTypeLike | None = None
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Joins lists of any lengths into one pool, and gives it with the range of each list.

    The ranges have the dtype `RANGE`, or `RANGE64` if the pool needs it. Fields are matched by
    name, and a value that `dtype` would change is refused.
    """
    wanted = None if dtype is None else np.dtype(dtype)
    whole = from_library(lists, "the lists")
    if whole is not None and () in whole.pools and whole.array.ndim == 1:
        if whole.pools[()].is_text:
            raise TypeError("the lists: ragged takes lists; give strings to lodge.save as they are")
        return _converted(
            plain_array(whole.pools[()], "the lists"), wanted, "the lists"
        ), whole.array
    rows: list[Any] = list(lists if whole is None else plain_array(whole, "the lists"))
    # Rows that are alike are converted together, for speed. A refusal is met again below, by name.
    with contextlib.suppress(TypeError, ValueError):
        if (joined := _joined_if_alike(rows)) is not None:
            return _as_list(joined, wanted, ""), ranges_for(list(map(len, rows)))
    paths = [f"list {number}" for number in range(len(rows))]
    arrays = [_as_list(row, wanted, path) for row, path in zip(rows, paths, strict=True)]
    counts = list(map(len, arrays))
    # NumPy takes `[]` for floats, which must not decide the pool's dtype or shape.
    if not any(counts):
        return (arrays[0].copy() if arrays else np.empty(0, wanted)), ranges_for(counts)
    filled = [list(itertools.compress(each, counts)) for each in (arrays, paths)]
    return join(*filled), ranges_for(counts)  # type: ignore[arg-type]


def _joined_if_alike(rows: list[Any]) -> Any:
    types = set(map(type, rows))
    if types == {list}:
        return list(itertools.chain.from_iterable(rows))
    is_one_dtype = types == {np.ndarray} and len({row.dtype for row in rows}) == 1
    return np.concatenate(rows, dtype=rows[0].dtype) if is_one_dtype else None


def _as_list(row: Any, dtype: DType | None, path: str) -> NDArray[Any]:
    is_python = isinstance(row, list | tuple)
    if type(row) is np.ndarray:
        array = row
    elif is_python and dtype is not None and dtype.names and _holds_tuples(row):
        try:
            array = np.array(list(row), _of_objects(dtype))
        except (TypeError, ValueError) as cause:
            raise ValueError(f"{path}: give each tuple the fields {dtype.names}") from cause
    else:
        array = to_array(row, path)
    if array.ndim == 0:
        raise TypeError(f"{path}: ragged takes lists, not single values; put it in a list")
    return _converted(array, dtype, path, is_python)


def _converted(
    array: NDArray[Any], dtype: DType | None, path: str, are_literals: bool = False
) -> NDArray[Any]:
    if dtype is None:
        return array
    if dtype.itemsize == 0 or dtype in (np.dtype("M8"), np.dtype("m8")):  # the values complete it
        dtype = array.astype(dtype).dtype
    return cast(array, dtype.base, path, are_literals)


def _holds_tuples(row: Any) -> bool:
    first = row[0] if row else None
    return isinstance(first, tuple) or (isinstance(first, list) and _holds_tuples(first))


def _of_objects(dtype: DType) -> DType:
    """The same fields, holding Python's values as they are."""
    if dtype.names is None:
        return np.dtype(object)
    return np.dtype(
        [(name, _of_objects(dtype[name].base), dtype[name].shape) for name in dtype.names]
    )
