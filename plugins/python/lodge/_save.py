"""Writing images from arrays."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._fields import (
    MOST_NARROW_ITEMS,
    RANGE,
    RANGE64,
    Field,
    Kind,
    Path,
    encode,
    encode_path,
    printable,
)
from ._to_numpy import array_over
from ._to_schema import describe

# One for each member, depth first as in a schema; a group has None.
_Sources = list[NDArray[Any] | None]


def save(path: Path, members: Mapping[str, Any]) -> None:
    """Writes an image, atomically and durably.

    An array becomes a collection of its rows, a number a scalar, and a mapping a nested group.
    Arrays are stored by their values, whatever their order, strides or byte order.
    """
    if not isinstance(members, Mapping):
        raise TypeError(f"save takes a mapping from names to arrays, not {type(members).__name__}")
    encoded_path = encode_path(path)
    sources: _Sources = []
    root = _describe_group(members, (), sources)._replace(name=b"group")
    sizes = [0 if source is None or source.ndim == 0 else len(source) for source in sources]
    value = _core.create(root, sizes)
    for member, source in zip(_depth_first(value), sources, strict=True):
        if source is not None:
            array_over(member)[...] = source
    value.seal_and_save(encoded_path)


def ragged(
    lists: Iterable[ArrayLike], dtype: DTypeLike | None = None
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Joins lists of any lengths into one pool, and gives it with the range of each list.

    The ranges have the dtype `RANGE`, or `RANGE64` if the pool needs it.
    """
    arrays = [_as_array(each, f"list {number}", dtype) for number, each in enumerate(lists)]
    for number, array in enumerate(arrays):
        if array.ndim == 0:
            raise TypeError(f"list {number}: ragged takes lists, not single values")
    # NumPy takes `[]` for floats, which must not decide the pool's dtype or shape.
    filled = [array for array in arrays if len(array)] or arrays[:1] or [np.empty(0, dtype)]
    pool = np.concatenate(filled)
    ranges = np.zeros(len(arrays), RANGE if len(pool) <= MOST_NARROW_ITEMS else RANGE64)
    ranges["count"] = [len(array) for array in arrays]
    ranges["first"][1:] = np.cumsum(ranges["count"][:-1])
    return pool, ranges


def _as_array(value: Any, path: str, dtype: DTypeLike | None = None) -> NDArray[Any]:
    if isinstance(value, np.ma.MaskedArray):
        raise TypeError(f"{printable(path)}: a mask cannot be saved; use the array's filled()")
    try:
        return np.asarray(value, dtype)
    except (TypeError, ValueError) as cause:
        hint = "; lodge.ragged takes lists of unequal lengths" if "inhomog" in str(cause) else ""
        raise ValueError(f"{printable(path)}: it is not an array{hint}") from cause


def _describe_group(members: Mapping[str, Any], names: tuple[str, ...], sources: _Sources) -> Field:
    if len(names) > _core.MAX_DEPTH:
        raise ValueError(f"{printable(names[0])}: nesting is past the limit of {_core.MAX_DEPTH}")
    sources.append(None)
    fields = []
    for name, value in members.items():
        if not isinstance(name, str):
            raise TypeError(f"{name!r}: a name must be a str")
        describe_member = _describe_group if isinstance(value, Mapping) else _describe_array
        fields.append(describe_member(value, (*names, name), sources)._replace(name=encode(name)))
    return Field(kind=Kind.GROUP, fields=tuple(fields))


def _describe_array(value: Any, names: tuple[str, ...], sources: _Sources) -> Field:
    path = ".".join(names)
    array = _as_array(value, path)
    sources.append(array)
    element = describe(array.dtype, array.shape[1:], path)
    if array.ndim == 0:
        return element
    id_size = 4 if len(array) <= MOST_NARROW_ITEMS else 8
    return Field(kind=Kind.COLLECTION, size=id_size, fields=(element,))


def _depth_first(member: _core.Member) -> Iterable[_core.Member]:
    yield member
    for _, child in member.children():
        yield from _depth_first(child)
