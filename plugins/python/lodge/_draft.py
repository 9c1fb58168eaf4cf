"""A file before it is written: the tree of what `save` was given, and what is known of each part.

A mapping that has a member of an open group, under its own name, is taken for a new version of
that group, as `{**group, "cutoff": 2.0}` is. The group is its *model*, and says whatever the new
values do not: the attributes, and the unit and keys of a member that was replaced.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._array import Array, attributes_of
from ._errors import Code, Error
from ._fields import Shape, decode, encode, printable
from ._members import Members
from ._mirror import DeviceCollection
from ._notes import Declared, Notes, declare
from ._origin import Origin
from ._sources import from_library
from .lookup import _Tables


@dataclass(eq=False)
class Node:
    """A group, a collection or a scalar."""

    name: str
    parent: Node | None
    declared: Declared
    model: _core.Member | None = None
    attributes: dict[str, str | None] = field(default_factory=dict)
    # A group's:
    children: dict[str, Node] | None = None
    is_columns: bool = False
    # A collection's or a scalar's:
    array: NDArray[Any] = field(default_factory=lambda: np.empty(0))
    origin: Origin | None = None
    notes: Notes = field(default_factory=dict)
    key: str = ""
    id_bytes: int = 4
    planes: Shape = ()
    is_scalar: bool = False
    wanted_keys: dict[str, str] = field(default_factory=dict)  # declared as `into`, by path

    @property
    def path(self) -> str:
        has_prefix = self.parent is not None and self.parent.parent is not None
        return f"{self.parent.path}.{self.name}" if self.parent and has_prefix else self.name

    def depth_first(self) -> Iterator[Node]:
        yield self
        for child in (self.children or {}).values():
            yield from child.depth_first()

    def lineage(self) -> list[Node]:
        """The groups around it, the outermost first."""
        return [*self.parent.lineage(), self.parent] if self.parent else []


def draft(members: Any, attrs: Mapping[str, str | None] | None) -> Node:
    """The tree of groups, with each member's model and attributes."""
    root = _node("group", None, declare(members, attrs=attrs))
    if root.children is None:
        raise TypeError(
            "save takes a mapping from names to arrays, or a table, not "
            f"{type(root.declared.values).__name__}; write it as {{'name': values}}"
        )
    _hand_down(root)
    return root


def _node(name: str, parent: Node | None, declared: Declared) -> Node:
    node = Node(name, parent, declared)
    values = declared.values
    if isinstance(values, DeviceCollection):
        values = values._download()
        node.declared = Declared(**{**vars(declared), "values": values})
    elif isinstance(values, _Tables):
        node.declared = values._as_group(declared, node.path)
        values = node.declared.values
    if isinstance(values, Array) and values._origin:
        node.origin = values._origin
    elif isinstance(values, Members) and values._member.is_group:
        node.model = values._member
    if parent is None or declared.columns:
        values = _as_columns(values, node.path)
    if isinstance(values, Mapping):
        _add_children(node, values)
    elif declared.columns:
        raise TypeError(f"{printable(node.path)}: only a table or a mapping can be columns")
    return node


def _as_columns(values: Any, path: str) -> Any:
    """A table as a mapping from the names of its columns. Anything else is left as it is."""
    if isinstance(values, np.ndarray) and values.dtype.names and values.ndim == 1:
        return {name: values[name] for name in values.dtype.names}
    items = from_library(values, path)
    if items is None or items.array.dtype.names is None or () in items.pools:
        return values
    return {name: items.column(name) for name in items.array.dtype.names}


def _add_children(group: Node, members: Mapping[str, Any]) -> None:
    lineage = group.lineage()
    if len(lineage) > _core.MAX_DEPTH:
        raise ValueError(
            f"{printable(lineage[1].name)}: nesting is past the limit of {_core.MAX_DEPTH}; "
            "flatten it"
        )
    group.children = {}
    for name, value in members.items():
        _check_name(name, group)
        declared = value if isinstance(value, Declared) else Declared(value)
        child = group.children[name] = _node(name, group, _with_share(declared, group, name))
        source = child.origin.member if child.origin and not child.origin.names else child.model
        if group.model is None and source and source.name == encode(name):
            group.model = source.parent
    _check_shares(group)


def _check_name(name: Any, group: Node) -> None:
    if not isinstance(name, str):
        raise TypeError(f"{name!r}: a name must be a str; convert it with str()")
    path = printable(f"{group.path}.{name}" if group.parent else name)
    if not name:
        raise Error(f"{group.path}: a member's name is empty; give it one", Code.ARGUMENT)
    if "." in name:
        raise Error(f"{path}: its name has a dot; rename it, or nest a mapping", Code.ARGUMENT)
    if len(encode(name)) > _core.MAX_NAME:
        problem = f"its name is past the limit of {_core.MAX_NAME} bytes; shorten it"
        raise Error(f"{path:.64}: {problem}", Code.LIMIT)


_BY_FIELD = ("unit", "into", "enum")


def _with_share(declared: Declared, group: Node, name: str) -> Declared:
    """Adds what was declared of the member on its group, as in `unit={"energy": "MeV"}`."""
    for aspect in _BY_FIELD:
        given = getattr(group.declared, aspect)
        for path, said in given.items() if isinstance(given, Mapping) else ():
            first, _, rest = path.partition(".")
            if first == name:
                share: dict[str, Any] = {aspect: {rest: said} if rest else said}
                declared = declare(declared, **share)
    return declared


def _check_shares(group: Node) -> None:
    for aspect in _BY_FIELD:
        given = getattr(group.declared, aspect) or {}
        for path in given if isinstance(given, Mapping) else [""]:
            if path.partition(".")[0] not in (group.children or {}):
                raise ValueError(
                    f"{printable(group.path)}: it has no member {path!r}; give {aspect} as a "
                    "mapping from the names of its members"
                )


def _hand_down(node: Node) -> None:
    """A member with no model of its own gets its namesake in the group's."""
    sources = [node.model] if node.children is not None else []
    for child in (node.children or {}).values():
        # Of several groups merged into one mapping, the later has the last word, as in a dict.
        if (
            child.origin
            and not child.origin.names
            and child.origin.member.name == encode(child.name)
        ):
            sources.append(child.origin.member.parent)
    if node.children is None:
        is_whole = node.origin is not None and not node.origin.names
        sources = [node.origin.member if node.origin and is_whole else node.model]
    for source in {each.identity: each for each in sources if each}.values():
        node.attributes |= attributes_of(source)
    node.attributes |= _checked_attributes(node)
    if node.children is None:
        return
    namesakes = {decode(name): each for name, each in node.model.children()} if node.model else {}
    for name, child in node.children.items():
        namesake = namesakes.get(name)
        if child.model is None and namesake and namesake.is_group == (child.children is not None):
            child.model = namesake
        _hand_down(child)


def _checked_attributes(node: Node) -> Mapping[str, str | None]:
    attributes = node.declared.attrs or {}
    if not isinstance(attributes, Mapping):
        raise TypeError(f"{printable(node.path)}: give attrs as a mapping from names to texts")
    for key, value in attributes.items():
        if (
            not isinstance(key, str)
            or not isinstance(value, str | None)
            or "\0" in key + (value or "")
        ):
            raise TypeError(
                f"{printable(node.path)}: attribute {key!r} must be text with no null character; "
                "convert it with repr()"
            )
    return attributes
