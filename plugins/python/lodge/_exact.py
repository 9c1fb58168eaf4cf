"""Conversions that change no value. NumPy's own wrap, round, and match fields by position."""

import itertools
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._fields import DType, Shape, is_bfloat16, printable
from ._tensors import on_host

_MOST_AXES = 32  # NumPy's own limit, which also stops a list that holds itself
_PYTHON_NUMBERS = {bool, int, float, complex}
_EXACT_FLOATS = 2**53  # a double holds every integer up to here

# Gives the array for a value of a library that `np.asarray` would misread, and otherwise None.
Reader = Callable[[Any, str], NDArray[Any] | None]


def missing(path: str, place: int, way_out: str) -> ValueError:
    return ValueError(
        f"{printable(path)}: value {place} is missing, which a file cannot say; {way_out}"
    )


def cast(array: NDArray[Any], dtype: DType, path: str, are_literals: bool = False) -> NDArray[Any]:
    """`array` as `dtype`, or a ValueError that names the first value that would change.

    Python's floats have no width of their own, so as literals they may become narrower floats that
    print as they do.
    """
    if array.dtype == dtype:
        return array
    result = np.zeros(array.shape, dtype)
    assign(result, array, path, are_literals)
    return result


def assign(to: NDArray[Any], array: NDArray[Any], path: str, are_literals: bool = False) -> None:
    """The same into an array that exists."""
    if to.shape != array.shape:
        raise ValueError(f"{printable(path)}: its shape is {array.shape}; make it {to.shape}")
    if is_bfloat16(to.dtype) and is_bfloat16(array.dtype):
        to.view(np.uint16)[...] = array.view(np.uint16)
    elif to.dtype == array.dtype or array.size == 0:
        to[...] = array if array.size else np.zeros((), to.dtype)
    elif to.dtype.names is not None or array.dtype.names is not None:
        if sorted(to.dtype.names or ()) != sorted(array.dtype.names or ()):
            raise ValueError(
                f"{printable(path)}: it has the fields {array.dtype.names or ()}, not "
                f"{to.dtype.names or ()}; select or rename them"
            )
        for name in to.dtype.names or ():
            assign(to[name], array[name], f"{path}.{name}", are_literals)
    elif array.dtype.hasobject:
        assign(to, as_array(array.tolist(), path), path, are_literals=True)
    elif np.can_cast(array.dtype, to.dtype, "equiv"):
        to[...] = array
    else:
        _convert(to, array, path, are_literals)


def _convert(to: NDArray[Any], array: NDArray[Any], path: str, are_literals: bool) -> None:
    refusal = f"cannot be stored as {to.dtype}; choose a dtype that holds it, or convert it first"
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the loss of an imaginary part is found below
            to[...] = array
            is_changed = _differ(to, array, are_literals)
    except (TypeError, ValueError, OverflowError) as cause:
        raise ValueError(f"{printable(path)}: {array.dtype} {refusal}") from cause
    if is_changed.any():
        place = int(is_changed.argmax())
        raise ValueError(f"{printable(path)}: value {place}, {array.flat[place]}, {refusal}")


def _differ(new: NDArray[Any], old: NDArray[Any], are_literals: bool) -> NDArray[np.bool_]:
    new, old = new.ravel(), old.ravel()
    back = new.astype(old.dtype)
    differ: NDArray[np.bool_] = (back != old) & ((back == back) | (old == old))  # NaN stays NaN
    if old.dtype.kind in "iuf" and new.dtype.kind in "iuf":
        # A value that wraps or saturates on the way there may do so again on the way back.
        for limits, other in ((new.dtype, old), (old.dtype, new)):
            if limits.kind != "f" and other.dtype.kind == "f":
                differ |= ~np.isfinite(other) | (other >= np.float64(np.iinfo(limits).max + 1))
        differ |= (new < 0) != (old < 0)
    if are_literals and old.dtype.kind in "fc" and new.dtype.kind in "fc":
        differ[differ] = new[differ].astype(str).astype(old.dtype) != old[differ]
    return differ


def join(arrays: Sequence[NDArray[Any]], paths: Sequence[str]) -> NDArray[Any]:
    """Concatenates arrays in a dtype that holds all their values."""
    dtype = _common_dtype(list(dict.fromkeys(array.dtype for array in arrays)), paths[0])
    for array, path in zip(arrays, paths, strict=True):
        if array.shape[1:] != arrays[0].shape[1:]:
            raise ValueError(
                f"{printable(path)}: its rows have the shape {array.shape[1:]}; make it "
                f"{arrays[0].shape[1:]}, as in the others"
            )
    parts = [cast(array, dtype, path) for array, path in zip(arrays, paths, strict=True)]
    return np.concatenate(parts, dtype=dtype)


def _common_dtype(dtypes: list[DType], path: str) -> DType:
    first = dtypes[0]
    if len(dtypes) == 1:
        return first
    if first.names and all(set(each.names or ()) == set(first.names) for each in dtypes):
        bases = {name: [each[name].base for each in dtypes] for name in first.names}
        return np.dtype(
            [(name, _common_dtype(bases[name], path), first[name].shape) for name in bases]
        )
    families = {"number" if each.kind in "biufc" else each.kind for each in dtypes}
    if len(families) > 1 or (first.kind == "V" and len(set(dtypes)) > 1):
        raise TypeError(f"{printable(path)}: it mixes {first} and {dtypes[1]}; give all one type")
    return np.result_type(*dtypes)


def flatten(nested: Sequence[Any], path: str) -> tuple[list[Any], Shape]:
    """The values inside evenly nested lists, and their shape."""
    values, shape = list(nested), [len(nested)]
    while values and set(map(type, values)) <= {list, tuple}:
        lengths = set(map(len, values))
        if len(lengths) > 1 or len(shape) == _MOST_AXES:
            raise _uneven(path)
        shape.append(lengths.pop())
        values = list(itertools.chain.from_iterable(values))
    return values, tuple(shape)


def _uneven(path: str) -> ValueError:
    return ValueError(
        f"{printable(path)}: it is not an array; lodge.ragged takes lists of unequal lengths"
    )


def as_array(value: Any, path: str, read: Reader | None = None) -> NDArray[Any]:
    """`np.asarray`, for values on any device, that refuses to drop a mask or to change a value."""
    if isinstance(value, np.ma.MaskedArray):
        raise TypeError(f"{printable(path)}: a mask cannot be saved; use the array's filled()")
    if read and (array := read(value, path)) is not None:
        return array
    if type(value) is int:
        return _from_numbers([value], {int}, path).reshape(())
    if isinstance(value, Sequence) and not isinstance(value, str | bytes) and _is_boxed(value):
        values, shape = flatten(value, path)
        array = _from_values(values, path, read)
        return array.reshape(shape + array.shape[1:])
    try:
        return np.asarray(on_host(value))
    except (TypeError, ValueError, RuntimeError) as cause:
        raise ValueError(
            f"{printable(path)}: it is not an array ({cause}); convert it to one of NumPy's"
        ) from cause


def _is_boxed(sequence: Sequence[Any]) -> bool:
    """Whether it holds Python's objects, as a list does, and not a buffer with a type."""
    try:
        memoryview(sequence)  # type: ignore[arg-type]
    except TypeError:
        return not hasattr(sequence, "__array__")
    return False


def _from_values(values: list[Any], path: str, read: Reader | None) -> NDArray[Any]:
    types = set(map(type, values))
    if types <= _PYTHON_NUMBERS:
        return _from_numbers(values, types, path)
    if type(None) in types:
        place = next(place for place, value in enumerate(values) if value is None)
        raise missing(path, place, "put a value of your choice in place of None")
    if types in ({str}, {bytes}):
        array = np.array(values)
        if types == {bytes} and set(map(len, values)) == {array.itemsize}:
            return array
        if array.tolist() != values:  # NumPy pads with nulls, and so cannot keep one at the end
            raise ValueError(f"{printable(path)}: a value ends in a null character; remove it")
        return array
    if len(types) == 1 and issubclass(types.pop(), np.number | np.bool_):
        return np.array(values)
    parts = [as_array(value, path, read)[np.newaxis] for value in values]
    if len({part.shape for part in parts}) > 1:
        raise _uneven(path)
    return join(parts, [f"{path}[{place}]" for place in range(len(parts))])


def _from_numbers(values: list[Any], types: set[type], path: str) -> NDArray[Any]:
    if int in types and types <= {bool, int}:
        least, most = min(values), max(values)
        for dtype in (np.int64, np.uint64):
            if np.iinfo(dtype).min <= least and most <= np.iinfo(dtype).max:
                return np.array(values, dtype)
        raise ValueError(
            f"{printable(path)}: no integer type holds {least} and {most}; convert them to floats"
        )
    array = np.array(values)
    for place in np.flatnonzero(abs(array) >= _EXACT_FLOATS) if int in types else ():
        if array.dtype.hasobject or array[place].item() != values[place]:
            raise ValueError(
                f"{printable(path)}: value {place}, {values[place]}, would be rounded among "
                "floats; give all one type"
            )
    return array
