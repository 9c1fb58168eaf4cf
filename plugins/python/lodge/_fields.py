"""The nodes of a schema, as collection/schema.h defines them, and the text in them."""

from __future__ import annotations

import enum
import os
from typing import Any, NamedTuple

import numpy as np

DType = np.dtype[Any]
Shape = tuple[int, ...]
Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]

RANGE: DType = np.dtype([("first", np.uint32), ("count", np.uint32)], align=True)
RANGE64: DType = np.dtype([("first", np.uint64), ("count", np.uint64)], align=True)
MOST_NARROW_ITEMS = 2**32 - 1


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


NUMBER_KINDS = {"b": Kind.BOOL, "i": Kind.SIGNED, "u": Kind.UNSIGNED, "f": Kind.FLOAT}

# The one field of a LODGE_ARRAY. A record of the user's with that one field has no label.
ARRAY_FIELD = b"values"

# A dtype that C has no name for, such as text, is a wrapper whose label is this and the dtype.
DTYPE_LABEL = b"numpy "


class Field(NamedTuple):
    """A lodge_field. src/fields.hpp relies on the order."""

    name: bytes = b""
    label: bytes = b""
    kind: int = Kind.OPAQUE
    offset: int = 0
    size: int = 0
    rows: int = 1
    columns: int = 1
    fields: tuple[Field, ...] = ()

    @staticmethod
    def from_tuple(plain: tuple[Any, ...]) -> Field:
        return Field._make((*plain[:-1], tuple(map(Field.from_tuple, plain[-1]))))

    @property
    def shape(self) -> Shape:
        if self.columns > 1:
            return (self.rows, self.columns)
        return (self.rows,) if self.rows > 1 else ()


def decode(text: bytes) -> str:
    return text.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r}: a name cannot hold a null character")
    return text.encode("utf-8", "surrogateescape")


def encode_path(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError(f"{path!r}: a path cannot hold a null character")
    return encoded


def printable(name: str) -> str:
    """A name from a user or a file must not drive a terminal."""
    return name if name.isprintable() else repr(name)
