"""What a file says about values that a dtype cannot: units, the keys of ids, and enums' names."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ._fields import Enumerators, Field, Kind, Meaning, Names, decode
from ._to_numpy import layout, unwrap

EnumLike = type[enum.Enum] | Mapping[str, int]


@dataclass(frozen=True)
class Note:
    """What is known of an item, or of one of its fields."""

    unit: str = ""
    into: str = ""  # the key of the collection that an id or a range points into
    enumerators: Enumerators = ()
    id_bytes: int = 0  # 0 unless it is an id
    is_text: bool = False  # it is a byte in a pool of UTF-8
    type_name: bytes = b""
    stored: Field | None = None  # its whole type in the file that it came from


Notes = dict[Names, Note]


def notes_of(element: Field, names: Names = ()) -> Notes:
    field, _, unit = unwrap(element)
    is_record = field.kind == Kind.RECORD and layout(field)[0].names is not None
    note = Note(
        unit=decode(unit),
        into=decode(field.label) if field.kind in (Kind.ID, Kind.RANGE) else "",
        enumerators=field.enumerators,
        id_bytes=field.size if field.kind == Kind.ID else 0,
        is_text=field.meaning == Meaning.TEXT,
        type_name=field.label if is_record else b"",
        stored=element._replace(name=b"", offset=0),
    )
    notes = {names: note}
    for inner in field.fields if is_record else ():
        notes |= notes_of(inner, (*names, decode(inner.name)))
    return notes


def amend(notes: Notes, names: Names, **changes: Any) -> None:
    """Changes one note. The stored types of the field and the records around it no longer hold."""
    old = notes.get(names, Note())
    new = replace(old, **changes)
    if new == old:
        return
    notes[names] = new
    for length in range(len(names) + 1):
        if names[:length] in notes:
            notes[names[:length]] = replace(notes[names[:length]], stored=None)


@dataclass(frozen=True)
class Declared:
    """Values and what `declare` was told of them, for `save`."""

    values: Any
    unit: str | Mapping[str, str] | None = None
    key: str | None = None
    into: str | Mapping[str, str] | None = None
    enum: EnumLike | Mapping[str, EnumLike] | None = None
    attrs: Mapping[str, str | None] | None = None
    columns: bool | None = None


def declare(
    values: Any,
    *,
    unit: str | Mapping[str, str] | None = None,
    key: str | None = None,
    into: str | Mapping[str, str] | None = None,
    enum: EnumLike | Mapping[str, EnumLike] | None = None,
    attrs: Mapping[str, str | None] | None = None,
    columns: bool | None = None,
) -> Declared:
    """Says what a member's values are. Give the result to `save`, which checks it.

    `key` names a collection, and `into` makes integers or ranges point into the one with that key.
    For a table, `unit`, `into` and `enum` map the names of fields, such as "shells.energy", to
    what each has. An empty one removes what the values had. `columns=True` stores a table or a
    mapping as a structure of arrays. A look-up takes `key` for its tables, and a map also `into`.
    """
    given: dict[str, Any] = {
        "unit": unit,
        "key": key,
        "into": into,
        "enum": enum,
        "attrs": attrs,
        "columns": columns,
    }
    earlier = values if isinstance(values, Declared) else Declared(values)
    for name, new in given.items():
        old = getattr(earlier, name)
        if isinstance(old, Mapping) and isinstance(new, Mapping) and new:
            given[name] = {**old, **new}
    return replace(earlier, **{name: new for name, new in given.items() if new is not None})
