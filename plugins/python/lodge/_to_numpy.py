"""From a schema's element to a NumPy dtype, and from a member to an array over its bytes."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._fields import (
    ARRAY_FIELD,
    DTYPE_LABEL,
    NUMBER_KINDS,
    RANGE,
    RANGE64,
    DType,
    Field,
    Kind,
    Shape,
    decode,
)

_LETTERS: dict[int, str] = {kind: letter for letter, kind in NUMBER_KINDS.items()} | {Kind.ID: "u"}

# A label comes from a file, and must never make a dtype that holds pointers.
_PLAIN_DTYPE = re.compile(DTYPE_LABEL + rb"([SUcf]\d{1,8}|[Mm]8(\[\w{1,12}\])?)")


def array_over(member: _core.Member) -> NDArray[Any]:
    """A collection's or a scalar's items, in place."""
    field = Field.from_tuple(member.field())
    element = field if member.is_scalar else field.fields[0]
    dtype = np.dtype(_layout(element))
    if member.is_scalar:
        return np.ndarray((), dtype, member.items())
    plane = member.stride * dtype.itemsize
    strides = (dtype.itemsize, plane, field.rows * plane)[: 1 + len(field.shape)]
    return np.ndarray((member.size, *field.shape), dtype, member.items(), 0, strides)


def layout_of(member: _core.Member) -> tuple[DType, Shape]:
    """The dtype and shape that `array_over` would give, wherever the items are."""
    field = Field.from_tuple(member.field())
    if member.is_scalar:
        return _layout(field)
    dtype, shape = _layout(field.fields[0])
    return dtype, (member.size, *field.shape, *shape)


def _layout(field: Field) -> tuple[DType, Shape]:
    shape = field.shape
    while field.kind == Kind.QUANTITY or _is_array_wrapper(field):
        if (labelled := _labelled(field)) is not None:
            return labelled, shape
        least_shape = () if field.kind == Kind.QUANTITY else (1,)
        field = field.fields[0]
        shape += field.shape or least_shape
    if field.kind == Kind.RECORD:
        return _record(field), shape
    if field.kind == Kind.RANGE:
        return (RANGE if field.size == RANGE.itemsize else RANGE64), shape
    return np.dtype(f"{_LETTERS.get(field.kind, 'V')}{field.size}"), shape


def _is_array_wrapper(field: Field) -> bool:
    return bool(field.label) and [inner.name for inner in field.fields] == [ARRAY_FIELD]


def _record(field: Field) -> DType:
    description: Any = {
        "names": [decode(inner.name) for inner in field.fields],
        "formats": [_layout(inner) for inner in field.fields],
        "offsets": [inner.offset for inner in field.fields],
        "itemsize": field.size,
    }
    try:
        aligned: DType = np.dtype(description, align=True)
    except ValueError:  # a packed record
        packed: DType = np.dtype(description)
        return packed
    return aligned


def _labelled(wrapper: Field) -> DType | None:
    """The dtype that `save` left in a label, if there is one and it suits the bytes."""
    match = _PLAIN_DTYPE.fullmatch(wrapper.label)
    try:
        dtype = np.dtype(match[1].decode()) if match else None
    except (TypeError, ValueError):
        return None
    return dtype if dtype is not None and dtype.itemsize == wrapper.size else None
