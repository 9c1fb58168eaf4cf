"""Ragged data on its way out: ranges are followed into their pools, as strings, lists or Arrow."""

import importlib
import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._fields import Shape, is_bfloat16, is_range, printable
from ._origin import Origin
from ._to_numpy import array_over


@dataclass(frozen=True)
class Source:
    """Stored values, and the way to the pools of their ranges."""

    array: NDArray[Any]
    origin: Origin | None
    pool: "Source | None" = None  # the user's choice, in place of the one with the key
    holders: tuple[int, ...] = ()  # the members whose ranges led here

    @property
    def path(self) -> str:
        return printable(self.origin.path if self.origin else "the array")

    @property
    def is_text_pool(self) -> bool:
        return self.origin is not None and self.origin.is_text_pool

    def having(self, array: NDArray[Any]) -> "Source":
        return Source(array, self.origin, self.pool, self.holders)

    def field(self, name: str) -> "Source":
        inner = self.origin.inner(name) if self.origin else None
        return Source(self.array[name], inner, None, self.holders)

    def follow(self) -> "tuple[NDArray[np.int64], Source] | None":
        """For a row of ranges: Arrow's offsets, and the items of one range after another."""
        if not is_range(self.array.dtype):
            if self.pool:
                raise TypeError(f"{self.path}: only ranges take a pool; choose their field first")
            return None
        holders = (*self.holders, *([self.origin.member.identity] if self.origin else []))
        pool = self.pool
        if pool is None:
            target = self.origin.target() if self.origin else None
            # Ranges that lead back, as a tree's do to its own nodes, stay ranges.
            if target is None or target.member.identity in holders:
                return None
            pool = Source(array_over(target.member), target)
        first, count = _bounds(self.array, len(pool.array), self.path)
        offsets = np.concatenate([[0], np.cumsum(count)])
        shifts = first - offsets[:-1]
        if len(used := shifts[count > 0]) and (used == used[0]).all():
            items = pool.array[used[0] : used[0] + offsets[-1]]
        else:
            items = pool.array[np.repeat(shifts, count) + np.arange(offsets[-1])]
        return offsets, Source(items, pool.origin, None, holders)


def _bounds(ranges: NDArray[Any], size: int, path: str) -> tuple[NDArray[Any], NDArray[Any]]:
    """Ranges have not been checked if they have no key, or if their file was not verified."""
    first, count = (ranges[name].ravel().astype(np.uint64) for name in ("first", "count"))
    is_outside = (count > 0) & ((first > size) | (count > np.uint64(size) - first))
    if is_outside.any():
        raise ValueError(
            f"{path}: range {is_outside.argmax()} exceeds its pool of {size}; "
            "give the pool that it was made for"
        )
    return first.astype(np.int64), count.astype(np.int64)


def strings(ranges: NDArray[Any], pool: Origin, path: str) -> NDArray[Any]:
    """A read-only array of `str`. It is a copy, so a change would never reach the ranges."""
    text = array_over(pool.member).data
    first, count = _bounds(ranges, len(text), printable(path))
    slices = map(slice, first.tolist(), (first + count).tolist())
    decoded = np.empty(ranges.shape, object)
    decoded.reshape(-1)[:] = [str(text[each], "utf-8") for each in slices]
    decoded.flags.writeable = False
    return decoded


def _as_float32(bfloat16s: NDArray[Any]) -> NDArray[np.float32]:
    return (bfloat16s.view(np.uint16).astype(np.uint32) << 16).view(np.float32)


def to_lists(source: Source) -> Any:
    array = source.array
    if array.ndim != 1:
        return _nest(to_lists(source.having(array.reshape(-1))), array.shape)
    if followed := source.follow():
        offsets, items = followed
        slices = list(itertools.starmap(slice, itertools.pairwise(offsets.tolist())))
        if items.is_text_pool:
            text = items.array.tobytes()
            return [text[each].decode() for each in slices]
        return list(map(to_lists(items).__getitem__, slices))
    if is_bfloat16(array.dtype):
        return _as_float32(array).tolist()
    if array.dtype.names is None or is_range(array.dtype):
        return array.tolist()
    columns = [to_lists(source.field(name)) for name in array.dtype.names]
    return [dict(zip(array.dtype.names, row, strict=True)) for row in zip(*columns, strict=True)]


def _nest(values: list[Any], shape: Shape) -> Any:
    for axis in reversed(range(1, len(shape))):
        length, count = shape[axis], math.prod(shape[:axis])
        values = [values[row * length : (row + 1) * length] for row in range(count)]
    return values if shape else values[0]


def to_arrow(source: Source) -> Any:
    arrow = importlib.import_module("pyarrow")
    array = _arrow_array(arrow, source)
    if source.array.ndim == 0:
        return array[0]
    is_table = arrow.types.is_struct(array.type) and source.array.dtype.names is not None
    return arrow.table(arrow.RecordBatch.from_struct_array(array)) if is_table else array


def _arrow_field(arrow: Any, name: str, array: Any, source: Source) -> Any:
    unit = source.origin.notes[()].unit if source.origin else ""
    return arrow.field(name, array.type, metadata={"unit": unit} if unit else None)


def _arrow_array(arrow: Any, source: Source) -> Any:
    array = source.array
    if array.ndim != 1:
        values = _arrow_array(arrow, source.having(array.reshape(-1)))
        for length in reversed(array.shape[1:]):
            values = arrow.FixedSizeListArray.from_arrays(values, length)
        return values
    if followed := source.follow():
        offsets, items = followed
        if items.is_text_pool:
            buffers = (
                arrow.py_buffer(np.ascontiguousarray(each)) for each in (offsets, items.array)
            )
            return arrow.LargeStringArray.from_buffers(len(array), *buffers)
        values = _arrow_array(arrow, items)
        list_type = arrow.large_list(_arrow_field(arrow, "item", values, items))
        return arrow.LargeListArray.from_arrays(offsets, values, list_type)
    if is_bfloat16(array.dtype):
        return arrow.array(_as_float32(array))
    if array.dtype.names is not None:
        sources = {name: source.field(name) for name in array.dtype.names}
        columns = {name: _arrow_array(arrow, each) for name, each in sources.items()}
        fields = [_arrow_field(arrow, name, columns[name], sources[name]) for name in columns]
        return arrow.StructArray.from_arrays(list(columns.values()), fields=fields)
    if array.dtype.kind in "SV":  # Arrow would end each at its first null
        return arrow.array(array.tolist(), arrow.large_binary())
    try:
        return arrow.array(array)
    except arrow.ArrowNotImplementedError as cause:
        raise TypeError(f"{source.path}: Arrow has no {array.dtype}; use to_lists()") from cause
