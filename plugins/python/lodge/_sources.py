"""Whatever a user may save, as Items. A library is looked for only among those already imported."""

import itertools
import operator
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._exact import as_array, flatten, join, missing
from ._fields import printable
from ._from_arrow import from_arrow, from_awkward, is_arrow
from ._items import Items, column_names, lists, strings, table


def to_items(value: Any, path: str) -> Items:
    if (items := value if isinstance(value, Items) else from_library(value, path)) is not None:
        return items
    if isinstance(value, list | tuple | str) and not isinstance(value, np.generic):
        values, shape = ([value], ()) if isinstance(value, str) else flatten(value, path)
        if values and _are_all(values, str):
            return strings(values, path).shaped(shape)
    return _from_numpy(to_array(value, path), path)


def to_array(value: Any, path: str) -> NDArray[Any]:
    """The same for values that need no pool."""
    return as_array(value, path, _array_from_library)


def _array_from_library(value: Any, path: str) -> NDArray[Any] | None:
    items = None if isinstance(value, np.ndarray | list) else from_library(value, path)
    return None if items is None else plain_array(items, path)


def from_library(value: Any, path: str) -> Items | None:
    """None unless the value is of pandas, Arrow or Awkward."""
    pandas, awkward = sys.modules.get("pandas"), sys.modules.get("awkward")
    if pandas and isinstance(value, pandas.DataFrame):
        return _from_frame(pandas, value, path)
    if pandas and isinstance(value, pandas.Series | pandas.Index):
        return _from_series(pandas, value, path)
    if pandas and isinstance(value, pandas.api.extensions.ExtensionArray):
        return _from_series(pandas, pandas.Series(value), path)
    if awkward and isinstance(value, awkward.Array):
        return from_awkward(awkward.to_backend(value, "cpu").layout, path)
    if awkward and isinstance(value, awkward.Record):
        records, at = value.layout.array, value.layout.at
        return from_awkward(records[at : at + 1], path).shaped(())
    return from_arrow(value, path) if is_arrow(value) else None


def plain_array(items: Items, path: str) -> NDArray[Any]:
    if items.pools:
        raise TypeError(
            f"{printable(path)}: its strings or lists need pools of their own; "
            "give it to lodge.save as one member"
        )
    return items.array


def _are_all(values: list[Any], *kinds: type) -> bool:
    return all(issubclass(kind, kinds) for kind in set(map(type, values)))


def _from_numpy(array: NDArray[Any], path: str) -> Items:
    if not array.dtype.hasobject:
        return Items(array)
    if array.dtype.names is not None:
        records = array.reshape(-1)
        columns = {name: _from_numpy(records[name], f"{path}.{name}") for name in array.dtype.names}
        return table(columns, (array.size,)).shaped(array.shape)
    values = array.reshape(-1).tolist()
    if array.dtype.kind == "O" and values and not any(map(_is_text_or_list, values)):
        raise TypeError(
            f"{printable(path)}: dtype object is saved only if it holds strings or lists; "
            "convert it with astype()"
        )
    return (_from_objects(values, path) if values else strings([], path)).shaped(array.shape)


def _is_text_or_list(value: Any) -> bool:
    return isinstance(value, str | list | tuple | np.ndarray)


def _from_objects(values: list[Any], path: str, depth: int = 0) -> Items:
    """One item for each of Python's objects, in which lists may have any lengths."""
    if depth > _core.MAX_DEPTH:
        raise ValueError(f"{path:.64}: nesting is past the limit of {_core.MAX_DEPTH}; flatten it")
    if not values:
        return Items(np.empty(0))
    if _are_all(values, str):
        return strings(values, path)
    if _are_all(values, list, tuple, np.ndarray):
        try:
            counts = list(map(len, values))
        except TypeError as cause:
            raise TypeError(
                f"{printable(path)}: it holds an array with no axes; use its item()"
            ) from cause
        return lists(counts, _from_lists(values, path, depth + 1))
    if _are_all(values, Mapping):
        if any(map(values[0].keys().__ne__, map(operator.methodcaller("keys"), values))):
            raise ValueError(f"{printable(path)}: its dicts have different keys; give all the same")
        columns = {
            name: _from_objects(
                list(map(operator.itemgetter(key), values)), f"{path}.{name}", depth + 1
            )
            for name, key in zip(column_names(list(values[0]), path), values[0], strict=True)
        }
        return table(columns, (len(values),))
    if _are_all(values, int, float, complex, bytes, np.generic):
        return Items(as_array(values, path))
    for place, value in enumerate(values):
        if value is None or (isinstance(value, float) and np.isnan(value)):
            raise missing(path, place, "put a value of your choice in its place")
    kinds = " and ".join(sorted({type(value).__name__ for value in values}))
    raise TypeError(f"{printable(path)}: it holds {kinds}; make all numbers, strings or lists")


def _from_lists(values: list[Any], path: str, depth: int) -> Items:
    """The items of one list after another."""
    if any(issubclass(kind, np.ma.MaskedArray) for kind in set(map(type, values))):
        raise TypeError(f"{printable(path)}: a mask cannot be saved; use each array's filled()")
    if _are_all(values, np.ndarray):
        filled = list(filter(len, values)) or values[:1]
        if not any(dtype.hasobject for dtype in set(map(operator.attrgetter("dtype"), filled))):
            return Items(join(filled, [path] * len(filled)))
    return _from_objects(list(itertools.chain.from_iterable(values)), path, depth)


def _from_frame(pandas: Any, frame: Any, path: str) -> Items:
    if isinstance(frame.columns, pandas.RangeIndex) and frame.dtypes.nunique() == 1:
        dtype = frame.dtypes.iloc[0]
        if isinstance(dtype, np.dtype) and not dtype.hasobject:  # a matrix, as it has no names
            return Items(frame.to_numpy())
    # An index of integers with no name only numbers the rows. Any other is data.
    if any(name is not None for name in frame.index.names) or (
        len(frame) and frame.index.dtype.kind not in "iu"
    ):
        is_repeated = [
            name in frame.columns
            and frame.index.get_level_values(name).equals(pandas.Index(frame[name]))
            for name in frame.index.names
        ]
        frame = frame.reset_index(drop=all(is_repeated), allow_duplicates=True)
    names = column_names(list(frame.columns), path)
    columns = {
        name: _from_series(pandas, frame.iloc[:, place], f"{path}.{name}")
        for place, name in enumerate(names)
    }
    return table(columns, (len(frame),))


def _from_series(pandas: Any, series: Any, path: str) -> Items:
    dtype = series.dtype
    if isinstance(dtype, np.dtype) and not dtype.hasobject:
        return Items(series.to_numpy())
    if isinstance(dtype, pandas.SparseDtype):
        return _from_numpy(np.asarray(series), path)
    is_missing = np.asarray(series.isna())
    if is_missing.any():
        raise missing(path, int(is_missing.argmax()), "use fillna() or dropna()")
    if isinstance(dtype, pandas.CategoricalDtype):
        return _from_series(pandas, dtype.categories.take(series.array.codes), path)
    if isinstance(series.array, pandas.arrays.ArrowExtensionArray):
        return from_arrow(series.array.__arrow_array__(), path)
    if hasattr(dtype, "numpy_dtype"):  # numbers that could have been missing
        return Items(series.to_numpy(dtype.numpy_dtype))
    if not isinstance(dtype, np.dtype | pandas.StringDtype):
        raise TypeError(
            f"{printable(path)}: pandas's {dtype} cannot be saved; convert it to numbers or "
            "strings, or drop a time zone with tz_convert(None)"
        )
    values = series.to_numpy(object).tolist()
    return _from_objects(values, path) if values else strings([], path)
