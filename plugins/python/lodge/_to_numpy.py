"""From a schema's element to a NumPy dtype, and from a member to an array over its bytes."""

import functools
import importlib
import math
import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._fields import (
    ARRAY_FIELD,
    BFLOAT16_BITS,
    DTYPE_LABEL,
    NUMBER_KINDS,
    RANGE,
    RANGE64,
    DType,
    Field,
    Kind,
    Meaning,
    Shape,
    decode,
)

_LETTERS: dict[int, str] = {kind: letter for letter, kind in NUMBER_KINDS.items()} | {Kind.ID: "u"}

# A label comes from a file, and must never make a dtype that holds pointers.
_PLAIN_DTYPE = re.compile(DTYPE_LABEL + rb"([SUcf]\d{1,8}|[Mm]8(\[\w{1,12}\])?)")


class Bare(NamedTuple):
    """An element without the quantities and arrays that wrap it."""

    field: Field
    shape: Shape
    unit: bytes


def array_over(member: _core.Member) -> NDArray[Any]:
    """A collection's or a scalar's items: in place on the host, or copied from a device."""
    planes, element = planes_and_element(Field.from_tuple(member.field()))
    dtype = np.dtype(layout(element))
    if member.is_scalar:
        return np.ndarray((), dtype, member.items())
    strides = strides_of(member, planes, dtype.itemsize)
    return np.ndarray((member.size, *planes), dtype, member.items(), 0, strides)


def layout_of(member: _core.Member) -> tuple[DType, Shape]:
    """The dtype and shape that `array_over` would give, without reading the items."""
    planes, element = planes_and_element(Field.from_tuple(member.field()))
    dtype, shape = layout(element)
    return dtype, (shape if member.is_scalar else (member.size, *planes, *shape))


def planes_and_element(member: Field) -> tuple[Shape, Field]:
    """The shape of a matrix column's planes, which is () for other members, and the element."""
    if member.kind != Kind.COLLECTION:
        return (), member
    element = member.fields[0]
    if member.shape and element.dimensions and element.rows * element.columns == 1:
        return element.dimensions, element._replace(dimensions=())
    return member.shape, element


def strides_of(collection: _core.Member, planes: Shape, item_bytes: int) -> Shape:
    """The strides of the items and the planes. A plane's row varies fastest, then its last axis."""
    if not planes:
        return (item_bytes,)
    plane = collection.stride * item_bytes
    later = (plane * planes[0] * math.prod(planes[axis + 1 :]) for axis in range(1, len(planes)))
    return (item_bytes, plane, *later)


def unwrap(field: Field) -> Bare:
    shape, unit = field.shape, b""
    while (field.kind == Kind.QUANTITY or _is_array_wrapper(field)) and _labelled(field) is None:
        if field.kind == Kind.QUANTITY:
            unit = unit or field.label
        least_shape = () if field.kind == Kind.QUANTITY else (1,)
        field = field.fields[0]
        shape += field.shape or least_shape
    return Bare(field, shape, unit)


def layout(element: Field) -> tuple[DType, Shape]:
    field, shape, _ = unwrap(element)
    if field.meaning == Meaning.CHAR:
        return np.dtype(f"S{shape[-1] if shape else 1}"), shape[:-1]
    return _dtype_of(field), shape


def _dtype_of(field: Field) -> DType:
    if (field.kind == Kind.QUANTITY or _is_array_wrapper(field)) and (
        labelled := _labelled(field)
    ) is not None:
        return labelled
    if field.kind == Kind.RECORD:
        return _record(field)
    if field.kind == Kind.RANGE:
        return RANGE if field.size == RANGE.itemsize else RANGE64
    if field.meaning == Meaning.BFLOAT16:
        return _bfloat16()
    letter = "c" if field.meaning == Meaning.COMPLEX else _LETTERS.get(field.kind, "V")
    return np.dtype(f"{letter}{field.size}")


@functools.cache
def _bfloat16() -> DType:
    try:
        dtype: DType = np.dtype(importlib.import_module("ml_dtypes").bfloat16)
    except ImportError:
        return BFLOAT16_BITS
    return dtype


def _is_array_wrapper(field: Field) -> bool:
    return bool(field.label) and [inner.name for inner in field.fields] == [ARRAY_FIELD]


def _record(field: Field) -> DType:
    description: Any = {
        "names": [decode(inner.name) for inner in field.fields],
        "formats": [layout(inner) for inner in field.fields],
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
