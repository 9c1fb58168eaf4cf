"""From a NumPy dtype to the element that a C compiler would lay out for it."""

import contextlib

import numpy as np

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
    encode,
    printable,
)


def describe(dtype: DType, shape: Shape, path: str) -> Field:
    """The field for an array of `shape` values of `dtype`. Errors name `path`."""
    return _describe(_as_in_c(dtype, path), shape, path)


def _as_in_c(dtype: DType, path: str) -> DType:
    """`dtype` in this machine's byte order, with its fields where a C struct has them."""
    if dtype.subdtype:
        return np.dtype((_as_in_c(dtype.base, path), dtype.shape))
    if dtype.fields is None or dtype.names is None:
        if dtype.hasobject or dtype.kind not in "biufcSUVMm":
            raise TypeError(
                f"{printable(path)}: dtype {dtype} cannot be saved, as its items are references"
            )
        return dtype.newbyteorder("=")
    names = list(dtype.names)
    formats = [_as_in_c(dtype[name], f"{path}.{name}") for name in names]
    offsets = [dtype.fields[name][1] for name in names]
    keeps_sizes = [each.itemsize for each in formats] == [dtype[name].itemsize for name in names]
    # An aligned dtype already describes a C struct, and may know better: of alignas, for one.
    if dtype.isalignedstruct and keeps_sizes and offsets == sorted(offsets):
        with contextlib.suppress(ValueError):  # unless it holds a packed record
            return np.dtype(
                {
                    "names": names,
                    "formats": formats,
                    "offsets": offsets,
                    "itemsize": dtype.itemsize,
                },
                align=True,
            )
    return np.dtype({"names": names, "formats": formats}, align=True)


def _describe(dtype: DType, shape: Shape, path: str) -> Field:
    if dtype.subdtype:
        return _describe(dtype.base, shape + dtype.shape, path)
    if dtype.itemsize == 0 or 0 in shape:
        raise ValueError(f"{printable(path)}: an item cannot be empty; only its count can be 0")
    if dtype in (RANGE, RANGE64):
        return _array_of(Field(kind=Kind.RANGE, size=dtype.itemsize), shape)
    if dtype.names is not None:
        return _array_of(_record(dtype, path), shape)
    return _array_of(_plain(dtype), shape)


def _plain(dtype: DType) -> Field:
    number, count = _nearest_number(dtype)
    field = Field(kind=NUMBER_KINDS.get(number.kind, Kind.OPAQUE), size=number.itemsize)
    if number == dtype:
        return field
    values = field._replace(name=ARRAY_FIELD, rows=count or 1)
    return Field(
        label=DTYPE_LABEL + dtype.str[1:].encode(),
        kind=Kind.RECORD if count else Kind.QUANTITY,
        size=dtype.itemsize,
        fields=(values,),
    )


def _record(dtype: DType, path: str) -> Field:
    assert dtype.names is not None
    assert dtype.fields is not None
    fields = tuple(
        _describe(dtype[name], (), f"{path}.{name}")._replace(
            name=encode(name), offset=dtype.fields[name][1]
        )
        for name in dtype.names
    )
    return Field(kind=Kind.RECORD, size=dtype.itemsize, fields=fields)


def _nearest_number(dtype: DType) -> tuple[DType, int | None]:
    """What C would hold `dtype` in: a number or opaque bytes, and how many if it takes an array."""
    size = dtype.itemsize
    if dtype.kind == "S":
        return np.dtype(np.int8 if _core.CHAR_IS_SIGNED else np.uint8), size
    if dtype.kind == "U":
        return np.dtype(np.uint32), size // 4
    if dtype.kind == "c" and size <= 16:
        return np.dtype(f"f{size // 2}"), 2
    if dtype.kind in "Mm":
        return np.dtype(np.int64), None
    return (dtype if dtype.kind in NUMBER_KINDS and size <= 8 else np.dtype(f"V{size}")), None


def _array_of(field: Field, shape: Shape) -> Field:
    """A field has two axes, and cannot tell a last one of length 1 from none. Any other shape
    becomes one LODGE_ARRAY inside another."""
    if len(shape) <= 2 and shape[-1:] != (1,):
        rows, columns, *_ = (*shape, 1, 1)
        return field._replace(rows=rows, columns=columns)
    for length in reversed(shape):
        values = field._replace(name=ARRAY_FIELD, rows=length)
        field = Field(label=b"array", kind=Kind.RECORD, size=field.size * length, fields=(values,))
    return field
