"""Gives each member of a draft its array and its notes: its own, its model's and those declared."""

import contextlib
import enum
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._array import Array
from ._draft import Node
from ._exact import cast
from ._fields import DType, Enumerators, Names, decode, encode, field_at, is_range, printable
from ._items import Items, table
from ._notes import Declared, amend, declare
from ._origin import Origin
from ._sources import to_array, to_items
from ._to_numpy import layout, layout_of
from ._to_schema import can_have_unit


@dataclass
class Need:
    """The pool that the ranges at `names` in `holder` point into, yet to be placed in the file."""

    holder: Node
    names: Names
    items: Items | None = None  # if it is new
    source: Origin | None = None  # if it is the text of an open file
    declared: Declared = Declared(None)  # noqa: RUF009 - it is frozen


def fill(node: Node) -> list[Need]:
    values = node.declared.values
    model = Origin(node.model) if node.model else None
    needs = []
    if isinstance(values, Array):
        needs = [Need(node, names, source=pool) for names, pool in values._text_fields().items()]
        values = values._source().array
    elif isinstance(values, enum.IntEnum) and node.declared.enum is None:
        node.declared = declare(node.declared, enum=type(values))
    items = _as_model_has_it(values, model, node.path) or to_items(values, node.path)
    items = _with_enum_values(items, node)
    node.array = items.array
    _take_place(node, model)
    _take_notes(node, model)
    if items.is_text:
        amend(node.notes, (), is_text=True)
    for names, unit in items.units.items():
        amend(node.notes, names, unit=unit)
    for names in items.pools:
        if names in node.notes and node.notes[names].id_bytes:  # lists have replaced ids
            amend(node.notes, names, into="", id_bytes=0)
    new = {names: Need(node, names, pool) for names, pool in items.pools.items()}
    _apply_declaration(node, new)
    return [*needs, *new.values()]


def _as_model_has_it(values: Any, model: Origin | None, path: str) -> Items | None:
    """Python's own values have no width, so they take their model's if they fit in it."""
    stored = model.notes[()].stored if model else None
    if stored is None or type(values) not in (int, float, complex, str, bytes, list, tuple):
        return None
    dtype = layout(stored)[0]
    with contextlib.suppress(TypeError, ValueError):
        array = to_array(values, path)
        kinds = {array.dtype.kind, dtype.kind}
        if array.size == 0 and array.ndim == 1 and model:
            return Items(np.empty((0, *layout_of(model.member)[1][1:]), dtype))
        if kinds <= set("iufc") or kinds <= set("SU"):
            return Items(cast(array, dtype, path, are_literals=True))
    return None


def _take_place(node: Node, model: Origin | None) -> None:
    """Whether it is a scalar, and if not, its key and planes."""
    own = node.origin if node.origin and not node.origin.names else None
    like, shape = own or model, node.array.shape
    node.is_scalar = not shape or bool(
        like and like.member.is_scalar and shape == layout_of(like.member)[1]
    )
    if node.is_scalar:
        return
    node.planes = like.planes if like else ()
    # A part of a collection, under another name, must not narrow what the key's ids may be.
    if own and own.member.name != encode(node.name) and own.member.size != len(node.array):
        own = None
    if keyed := next((each for each in (model, own) if each and each.key), None):
        node.key, node.id_bytes = keyed.key, keyed.field.size
    elif like and not like.member.is_scalar:
        node.id_bytes = like.field.size


def _take_notes(node: Node, model: Origin | None) -> None:
    source = node.origin or model
    node.notes = dict(source.notes) if source else {}
    if node.origin is None or model is None or model.member.identity == node.origin.member.identity:
        return
    for names, said in model.notes.items():
        own = node.notes.get(names)
        if own and not (own.unit or own.into or own.enumerators):
            amend(node.notes, names, **{each: getattr(said, each) for each in _INHERITED})


_INHERITED = ("unit", "into", "id_bytes", "enumerators")


def _by_field(given: Any, aspect: str) -> Iterator[tuple[str, Any]]:
    """Each path that `declare` was given, and what it says; "" is the item itself."""
    if isinstance(given, Mapping) and given and not _is_enum(given, aspect):
        yield from given.items()
    elif given is not None:
        yield "", given


def _is_enum(given: Mapping[str, Any], aspect: str) -> bool:
    return aspect == "enum" and all(isinstance(each, int | np.integer) for each in given.values())


def _find(dtype: DType, path: str, pools: Mapping[Names, Any]) -> tuple[Names, str]:
    """Follows a dotted path through fields as far as it can, and gives what is left of it too."""
    names: Names = ()
    while path and names not in pools:
        name = path if path in (dtype.names or ()) else path.partition(".")[0]
        if name not in (dtype.names or ()):
            break
        names, dtype, path = (*names, name), dtype[name].base, path[len(name) + 1 :]
    return names, path


def _apply_declaration(node: Node, needs: dict[Names, Need]) -> None:
    for aspect in ("unit", "into", "enum"):
        for path, said in _by_field(getattr(node.declared, aspect), aspect):
            names, rest = _find(node.array.dtype, path, needs)
            if names in needs:  # what is said of lists is said of their items
                share: dict[str, Any] = {aspect: {rest: said} if rest else said}
                needs[names].declared = declare(needs[names].declared, **share)
            elif rest:
                raise ValueError(
                    f"{printable(node.path)}: it has no field {path!r} to take its {aspect}; "
                    f"choose one of {node.array.dtype.names or ()}"
                )
            else:
                _apply(node, names, aspect, said)


def _apply(node: Node, names: Names, aspect: str, said: Any) -> None:
    path, dtype = printable(".".join((node.path, *names))), field_at(node.array, names).dtype
    if aspect != "enum" and not isinstance(said, str):
        raise TypeError(f"{path}: give its {aspect} as a str, not {type(said).__name__}")
    suits = can_have_unit(dtype) if aspect == "unit" else dtype.kind in "iu"
    if said and not (suits or (aspect == "into" and is_range(dtype))):
        wanted = {"unit": "numbers", "into": "integers or ranges", "enum": "integers"}[aspect]
        raise TypeError(
            f"{path}: {aspect} is for {wanted}, not {dtype}; convert it, or name a field as in "
            f"{aspect}={{'field': ...}}"
        )
    if aspect == "enum":
        amend(node.notes, names, enumerators=_enumerators(said, path))
    else:
        amend(node.notes, names, **{aspect: said})
    if aspect == "into" and said:
        node.wanted_keys[path] = said
        if not is_range(dtype) and not node.notes[names].id_bytes:
            amend(node.notes, names, id_bytes=8 if dtype.str[1:] == "u8" else 4)


def _enumerators(said: Any, path: str) -> Enumerators:
    if isinstance(said, enum.EnumMeta):
        members: Mapping[str, enum.Enum] = said.__members__
        said = {name: member.value for name, member in members.items()}
    if not isinstance(said, Mapping) or not all(
        isinstance(name, str) and isinstance(value, int | np.integer) and -(2**63) <= value < 2**63
        for name, value in said.items()
    ):
        raise TypeError(f"{path}: give its enum as an IntEnum, or a mapping from names to integers")
    pairs = ((encode(name), int(value)) for name, value in said.items())
    return tuple(sorted(pairs, key=lambda pair: pair[::-1]))


def _with_enum_values(items: Items, node: Node) -> Items:
    """Strings that are declared as an enum become the values of those names."""
    for path, said in _by_field(node.declared.enum, "enum"):
        names, rest = _find(items.array.dtype, path, items.pools)
        if names in items.pools and items.pools[names].is_text and not rest:
            place = printable(".".join((node.path, *names)))
            ranges, pool = field_at(items.array, names), items.pools[names].array
            values = _look_up(ranges, pool.tobytes(), dict(_enumerators(said, place)), place)
            items = _replacing(items, names, values)
    return items


def _look_up(
    ranges: NDArray[Any], text: bytes, values: dict[bytes, int], path: str
) -> NDArray[Any]:
    first = ranges["first"].ravel()
    slices = map(slice, first.tolist(), (first + ranges["count"].ravel()).tolist())
    try:
        found = np.fromiter(map(values.__getitem__, map(text.__getitem__, slices)), np.int64)
    except KeyError as cause:
        raise ValueError(f"{path}: its enum has no {decode(cause.args[0])!r}; add it") from None
    return cast(found, np.dtype(np.intc), path).reshape(ranges.shape)


def _replacing(items: Items, names: Names, array: NDArray[Any]) -> Items:
    if not names:
        return Items(array)
    columns = {name: items.column(name) for name in items.array.dtype.names or ()}
    columns[names[0]] = _replacing(columns[names[0]], names[1:], array)
    return table(columns, items.array.shape)
