"""The nodes of a schema, as collection/schema.h defines them, and the text in them."""

from __future__ import annotations

import enum
import os
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

DType = np.dtype[Any]
Shape = tuple[int, ...]
Names = tuple[str, ...]  # the way from an item down to one of its fields
Enumerators = tuple[tuple[bytes, int], ...]
Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]

RANGE: DType = np.dtype([("first", np.uint32), ("count", np.uint32)], align=True)
RANGE64: DType = np.dtype([("first", np.uint64), ("count", np.uint64)], align=True)
MOST_NARROW_ITEMS = 2**32 - 1

# NumPy has no bfloat16 of its own. This holds the bits, and cannot be mistaken for numbers.
BFLOAT16_BITS: DType = np.dtype([("bfloat16", np.uint16)], align=True)


class Kind(enum.IntEnum):
    OPAQUE = 0
    BOOL = 1
    SIGNED = 2
    UNSIGNED = 3
    FLOAT = 4
    ID = 5
    RANGE = 6
    QUANTITY = 7
    RECORD = 8
    COLLECTION = 9
    GROUP = 10
    COLUMNS = 11


class Meaning(enum.IntEnum):
    """What a value is beyond its kind, as collection/schema.h defines it."""

    NO_MORE = 0
    CHAR = 1
    TEXT = 2
    BFLOAT16 = 3
    COMPLEX = 4
    ENUM = 5


NUMBER_KINDS = {"b": Kind.BOOL, "i": Kind.SIGNED, "u": Kind.UNSIGNED, "f": Kind.FLOAT}

# The one field of a LODGE_ARRAY. A record of the user's with that one field has no label.
ARRAY_FIELD = b"values"

# A dtype that C has no name for, such as a date, is a wrapper whose label is this and the dtype.
DTYPE_LABEL = b"numpy "


class Field(NamedTuple):
    """A lodge_field and its details. src/fields.hpp relies on the order."""

    name: bytes = b""
    label: bytes = b""
    kind: int = Kind.OPAQUE
    offset: int = 0
    size: int = 0
    rows: int = 1
    columns: int = 1
    fields: tuple[Field, ...] = ()
    meaning: int = Meaning.NO_MORE
    dimensions: Shape = ()  # given where `rows` and `columns` cannot tell them
    enumerators: Enumerators = ()
    keeps_padding: bool = False

    @staticmethod
    def from_tuple(plain: tuple[Any, ...]) -> Field:
        field = Field._make(plain)
        return field._replace(fields=tuple(map(Field.from_tuple, map(tuple, field.fields))))

    @property
    def shape(self) -> Shape:
        if self.dimensions:
            return self.dimensions
        if self.columns > 1:
            return (self.rows, self.columns)
        return (self.rows,) if self.rows > 1 else ()


def is_range(dtype: DType) -> bool:
    return dtype in (RANGE, RANGE64)


def is_bfloat16(dtype: DType) -> bool:
    return dtype.kind == "V" and (dtype == BFLOAT16_BITS or dtype.type.__name__ == "bfloat16")


def field_at(array: NDArray[Any], names: Names) -> NDArray[Any]:
    for name in names:
        array = array[name]
    return array


def decode(text: bytes) -> str:
    return text.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r}: a name cannot hold a null character; remove it")
    return text.encode("utf-8", "surrogateescape")


def encode_path(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError(f"{path!r}: a path cannot hold a null character")
    return encoded


def printable(name: str) -> str:
    """A name from a user or a file must not drive a terminal."""
    return name if name.isprintable() else repr(name)
