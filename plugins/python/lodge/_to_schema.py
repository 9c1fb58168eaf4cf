"""From a NumPy dtype, and the notes on it, to the element that a C compiler would lay out."""

import contextlib
import math

import numpy as np

from . import _core
from ._fields import (
    ARRAY_FIELD,
    DTYPE_LABEL,
    NUMBER_KINDS,
    DType,
    Field,
    Kind,
    Meaning,
    Names,
    Shape,
    encode,
    is_bfloat16,
    is_range,
    printable,
)
from ._notes import Note, Notes
from ._to_numpy import layout

_NO_NOTE = Note()
_ADDED_TYPE = 2  # `dtype.isbuiltin` for a type that another package gave NumPy, such as a float8


def describe(dtype: DType, shape: Shape, notes: Notes, path: str) -> Field:
    """The field for an array of `shape` values of `dtype`. Errors name `path`."""
    if (stored := _stored_type(dtype, shape, notes.get((), _NO_NOTE))) is not None:
        return stored
    return _describe(_as_in_c(dtype, notes, (), path), shape, notes, (), path)


def with_shape(field: Field, shape: Shape) -> Field:
    """An array of single values. Past the schema's rank, it is one LODGE_ARRAY inside another."""
    if len(shape) > _core.MAX_RANK:
        values = with_shape(field, shape[1:])._replace(name=ARRAY_FIELD)
        size = field.size * math.prod(shape[1:])
        field = Field(label=b"array", kind=Kind.RECORD, size=size, fields=(values,))
        shape = shape[:1]
    field = field._replace(rows=math.prod(shape[:1]), columns=math.prod(shape[1:]))
    return field if field.shape == shape else field._replace(dimensions=shape)


def _stored_type(dtype: DType, shape: Shape, note: Note) -> Field | None:
    """The type that the values had in their file, if they are still laid out as it says."""
    return note.stored if note.stored and layout(note.stored) == (dtype, shape) else None


def _as_in_c(dtype: DType, notes: Notes, names: Names, path: str) -> DType:
    """`dtype` in this machine's byte order, with its fields where a C struct has them."""
    if dtype.subdtype:
        return np.dtype((_as_in_c(dtype.base, notes, names, path), dtype.shape))
    if dtype.fields is None or dtype.names is None:
        return _leaf_as_in_c(dtype, notes.get(names, _NO_NOTE), path)
    fields = list(dtype.names)
    formats = [_as_in_c(dtype[name], notes, (*names, name), f"{path}.{name}") for name in fields]
    offsets = [dtype.fields[name][1] for name in fields]
    keeps_sizes = [each.itemsize for each in formats] == [dtype[name].itemsize for name in fields]
    # An aligned dtype already describes a C struct, and may know better: of alignas, for one.
    if dtype.isalignedstruct and keeps_sizes and offsets == sorted(offsets):
        with contextlib.suppress(ValueError):  # unless it holds a packed record
            return np.dtype(
                {
                    "names": fields,
                    "formats": formats,
                    "offsets": offsets,
                    "itemsize": dtype.itemsize,
                },
                align=True,
            )
    return np.dtype({"names": fields, "formats": formats}, align=True)


def _leaf_as_in_c(dtype: DType, note: Note, path: str) -> DType:
    if is_bfloat16(dtype):
        return dtype
    if dtype.kind not in "biufcSUVMm" or dtype.isbuiltin == _ADDED_TYPE:
        raise TypeError(
            f"{printable(path)}: dtype {dtype} cannot be saved; convert it with astype()"
        )
    if note.into and note.id_bytes and dtype.kind in "iu":
        return np.dtype(f"u{note.id_bytes}")
    return dtype.newbyteorder("=")


def _describe(dtype: DType, shape: Shape, notes: Notes, names: Names, path: str) -> Field:
    if dtype.subdtype:
        return _describe(dtype.base, shape + dtype.shape, notes, names, path)
    if dtype.itemsize == 0 or 0 in shape:
        raise ValueError(
            f"{printable(path)}: an item cannot be empty; only its count can be 0, so leave it out"
        )
    note = notes.get(names, _NO_NOTE)
    if (stored := _stored_type(dtype, shape, note)) is not None:
        return stored
    if dtype.kind == "S":
        letters = Field(kind=Kind.UNSIGNED, size=1, meaning=Meaning.CHAR)
        return with_shape(letters, (*shape, dtype.itemsize) if shape or dtype.itemsize > 1 else ())
    if is_range(dtype):
        field = Field(label=encode(note.into), kind=Kind.RANGE, size=dtype.itemsize)
    elif dtype.names is not None and not is_bfloat16(dtype):
        field = _record(dtype, notes, names, path)
    else:
        field = _plain(dtype, note)
    if note.unit and can_have_unit(dtype):
        value = field._replace(name=b"value")
        field = Field(label=encode(note.unit), kind=Kind.QUANTITY, size=field.size, fields=(value,))
    return with_shape(field, shape)


def can_have_unit(dtype: DType) -> bool:
    return dtype.kind in "iufc" or is_bfloat16(dtype)


def _plain(dtype: DType, note: Note) -> Field:
    size = dtype.itemsize
    if is_bfloat16(dtype):
        return Field(size=size, meaning=Meaning.BFLOAT16)
    if dtype.kind == "c" and size <= 16:
        return Field(size=size, meaning=Meaning.COMPLEX)
    if dtype.kind not in NUMBER_KINDS or size > 8:
        return Field(size=size) if dtype.kind == "V" else _labelled(dtype)
    number = Field(kind=NUMBER_KINDS[dtype.kind], size=size)
    if note.into and note.id_bytes and dtype.kind == "u":
        return number._replace(kind=Kind.ID, label=encode(note.into))
    if note.enumerators and dtype.kind in "iu":
        return number._replace(meaning=Meaning.ENUM, enumerators=note.enumerators)
    return number._replace(meaning=Meaning.TEXT) if note.is_text and dtype == np.uint8 else number


def _labelled(dtype: DType) -> Field:
    """A dtype that C has no name for: what C would hold it in, under a label that names it."""
    if dtype.kind == "U":
        kind, values = Kind.RECORD, Field(kind=Kind.UNSIGNED, size=4, rows=dtype.itemsize // 4)
    else:
        inner_kind = Kind.SIGNED if dtype.kind in "Mm" else Kind.OPAQUE
        kind, values = Kind.QUANTITY, Field(kind=inner_kind, size=dtype.itemsize)
    return Field(
        label=DTYPE_LABEL + dtype.str[1:].encode(),
        kind=kind,
        size=dtype.itemsize,
        fields=(values._replace(name=ARRAY_FIELD),),
    )


def _record(dtype: DType, notes: Notes, names: Names, path: str) -> Field:
    assert dtype.names is not None
    assert dtype.fields is not None
    fields = tuple(
        _describe(dtype[name], (), notes, (*names, name), f"{path}.{name}")._replace(
            name=encode(name), offset=dtype.fields[name][1]
        )
        for name in dtype.names
    )
    # With a label, a record whose one field is `values` would be taken for an array.
    is_like_array = [field.name for field in fields] == [ARRAY_FIELD]
    label = b"" if is_like_array else notes.get(names, _NO_NOTE).type_name
    return Field(label=label, kind=Kind.RECORD, size=dtype.itemsize, fields=fields)
