"""Writing images: a draft is filled, given its pools, described as a schema, and copied out."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from numpy.typing import NDArray

from . import _core
from ._contents import fill
from ._draft import Node, draft
from ._errors import Code, Error
from ._exact import assign
from ._fields import MOST_NARROW_ITEMS, Field, Kind, Path, encode, encode_path, printable
from ._notes import Declared
from ._pools import place_pools
from ._to_numpy import array_over
from ._to_schema import describe, with_shape
from .lookup import _Tables

# The library says what is wrong, and these what a Python program can do about it.
_WAYS_OUT = {
    Code.CONTENTS: "correct the values, in which ids count from 0, or save the whole collection "
    "that they point into",
    Code.LIMIT: "split it, or make it smaller",
}


def save(
    path: Path,
    members: Mapping[str, Any] | Declared | _Tables,
    *,
    attrs: Mapping[str, str | None] | None = None,
) -> None:
    """Writes an image, atomically and durably. No value is changed: what would be is refused.

    An array or a table becomes a collection of its rows, a number or a string a scalar, and a
    mapping a nested group. Strings and lists get a pool beside them. What came from an open file
    keeps its units, keys and attributes. `attrs` adds to the file's own, and None removes one.
    """
    encoded_path = encode_path(path)
    root = _complete(draft(members, attrs))
    try:
        _build(root).seal_and_save(encoded_path)
    except Error as refusal:
        if refusal.code not in _WAYS_OUT:
            raise
        raise Error(f"{refusal}; {_WAYS_OUT[refusal.code]}", refusal.code) from None


def _complete(root: Node) -> Node:
    needs = [need for node in root.depth_first() if node.children is None for need in fill(node)]
    for node in root.depth_first():
        _settle_columns(node, has_room_for_pools=node is not root or not needs)
        _take_declared_key(node)
    place_pools(root, needs)
    _check_keys(root)
    children = list((root.children or {}).values())
    if len(children) == 1 and not root.attributes and (origin := children[0].origin):
        is_alone = origin.member.parent is None and origin.member.name == encode(children[0].name)
        return children[0] if is_alone and not children[0].is_scalar else root  # as C saved it
    return root


def _settle_columns(group: Node, has_room_for_pools: bool) -> None:
    if group.children is None:
        return
    columns = list(group.children.values())
    lengths = {
        len(each.array) if each.children is None and not each.is_scalar else None
        for each in columns
    }
    are_alike = len(lengths) == 1 and None not in lengths
    if group.declared.columns is None:
        group.is_columns = (
            are_alike and has_room_for_pools and bool(group.model and group.model.is_columns)
        )
    elif group.declared.columns and not are_alike:
        raise ValueError(
            f"{printable(group.path)}: columns are arrays of one length; save the rest apart"
        )
    else:
        group.is_columns = group.declared.columns
    was_columns = bool(group.model and group.model.is_columns)
    for column in columns:
        shape = column.array.shape[1:]
        if not group.is_columns or shape[: len(column.planes)] != column.planes:
            column.planes = ()
        # A new matrix is stored as LODGE_SOA stores one: a plane for each of its places.
        is_new = not was_columns or column.model is None
        if group.is_columns and is_new and 0 not in shape and len(shape) <= _core.MAX_RANK:
            column.planes = shape


def _take_declared_key(node: Node) -> None:
    key = node.declared.key
    if key is None:
        return
    if (
        not isinstance(key, str)
        or node.is_scalar
        or (node.children is not None and not node.is_columns)
    ):
        raise TypeError(
            f"{printable(node.path)}: a key is a str that names a collection; give it to an array"
        )
    for collection in node.children.values() if node.children else [node]:
        collection.key = key


def _check_keys(root: Node) -> None:
    """A misspelt key would leave its ids unchecked."""
    keys = {node.key for node in root.depth_first()}
    for node in root.depth_first():
        for path, key in node.wanted_keys.items():
            if key not in keys:
                raise ValueError(
                    f"{path}: no collection has the key {key!r}; give one "
                    f"lodge.declare(..., key={key!r})"
                )


def _build(root: Node) -> _core.Member:
    nodes = list(root.depth_first())
    elements = {node: _element(node) for node in nodes if node.children is None}
    wide_keys = {key for element in elements.values() for key in _wide_keys(element)}
    schema = _field(root, elements, wide_keys)
    if root.children is not None and root.model:
        schema = schema._replace(name=root.model.name)
    value = _core.create(schema, list(map(_size, nodes)))
    for member, node in zip(_depth_first(value), nodes, strict=True):
        if node.children is None:
            _copy(node, array_over(member), elements[node].keeps_padding)
        for key, text in node.attributes.items():
            if text is not None:
                member.set_attribute(encode(key), encode(text))
    return value


def _size(node: Node) -> int:
    if node.children is not None:
        return _size(next(iter(node.children.values()))) if node.is_columns else 0
    return 0 if node.is_scalar else len(node.array)


def _copy(node: Node, items: NDArray[Any], keeps_padding: bool) -> None:
    if keeps_padding and items.dtype == node.array.dtype:
        raw = f"V{items.itemsize}"
        items.view(raw)[...] = node.array.view(raw)
    else:
        assign(items, node.array, node.path)


def _keeping_padding(field: Field) -> Field:
    inner = tuple(map(_keeping_padding, field.fields))
    return field._replace(fields=inner, keeps_padding=field.kind == Kind.RECORD)


def _element(node: Node) -> Field:
    shape = node.array.shape[0 if node.is_scalar else 1 + len(node.planes) :]
    element = describe(node.array.dtype, shape, node.notes, node.path)
    # A record may describe only a part of a C++ class, whose other members look like padding.
    is_in_file = node.origin is not None and not node.array.flags.writeable
    is_unchanged = is_in_file and node.array.dtype.names and element is node.notes[()].stored
    return _keeping_padding(element) if is_unchanged else element


def _wide_keys(element: Field) -> Iterator[bytes]:
    if (element.kind, element.size) in ((Kind.ID, 8), (Kind.RANGE, 16)) and element.label:
        yield element.label
    for inner in element.fields:
        yield from _wide_keys(inner)


def _field(node: Node, elements: dict[Node, Field], wide_keys: set[bytes]) -> Field:
    name = encode(node.name)
    if node.children is not None:
        return Field(
            name=name,
            label=node.model.label if node.model else b"",
            kind=Kind.COLUMNS if node.is_columns else Kind.GROUP,
            fields=tuple(_field(each, elements, wide_keys) for each in node.children.values()),
        )
    element, key = elements[node], encode(node.key)
    if node.is_scalar:
        return element._replace(name=name)
    is_wide = len(node.array) > MOST_NARROW_ITEMS or key in wide_keys
    collection = Field(name, key, Kind.COLLECTION, size=8 if is_wide else node.id_bytes)
    collection = with_shape(collection, node.planes)
    if collection.dimensions:  # a collection has no details of its own
        element = element._replace(dimensions=collection.dimensions)
    return collection._replace(dimensions=(), fields=(element,))


def _depth_first(member: _core.Member) -> Iterable[_core.Member]:
    yield member
    for _, child in member.children():
        yield from _depth_first(child)
