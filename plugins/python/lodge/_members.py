"""What a group on the host and one on a device have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from . import _core
from ._fields import DType, Shape, decode, encode, is_bfloat16, printable
from ._origin import Origin
from ._to_numpy import layout_of

_MOST_LINES = 40


class Members(Mapping[str, Any]):
    """A read-only mapping from a group's names. It makes nothing until it is asked, so that a file
    reaches a device with no work for each member."""

    def __init__(self, member: _core.Member) -> None:
        self._open_member: _core.Member | None = member

    @property
    def _member(self) -> _core.Member:
        if self._open_member is None:
            raise ValueError("the group is closed; open its file again")
        return self._open_member

    @cached_property
    def _children(self) -> dict[str, _core.Member]:
        member = self._member
        if not member.is_group:  # C can save one collection alone
            return {decode(member.path): member}
        return {decode(name): child for name, child in member.children()}

    @abstractmethod
    def _wrap(self, child: _core.Member) -> Any: ...

    def __getitem__(self, name: str) -> Any:
        """A member by its name, or by a path such as "physics.materials.density"."""
        first, *rest = name.split(".") if isinstance(name, str) else [name]
        if name in self._children:
            return self._wrap(self._children[name])
        if first not in self._children:
            raise KeyError(name)
        found = self._wrap(self._children[first])
        for part in rest:
            if part not in (found if isinstance(found, Members) else found.dtype.names or ()):
                raise KeyError(name)
            found = found[part]
        return found

    def __contains__(self, name: object) -> bool:
        is_path = isinstance(name, str) and "." in name
        return super().__contains__(name) if is_path else name in self._children

    def __iter__(self) -> Iterator[str]:
        return iter(self._children)

    def __len__(self) -> int:
        return len(self._children)

    # A mapping compares its values, which arrays cannot answer with one bool.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def header(self, name: str | None = None) -> str:
        """The C header that declares this group as `name`: what `lodge header` prints."""
        return decode(self._member.header(None if name is None else encode(name)))

    def _rows(self, prefix: str = "") -> Iterator[tuple[str, _core.Member]]:
        for name, child in self._children.items():
            if child.is_group and child.children():
                yield from self._wrap(child)._rows(f"{prefix}{name}.")
            else:
                yield printable(prefix + name), child

    def _table(self, title: str) -> str:
        rows = list(self._rows())
        shown = rows[:_MOST_LINES]
        width = max((len(path) for path, _ in shown), default=0)
        lines = [f"<{title}: {len(rows)} member{'' if len(rows) == 1 else 's'}>"]
        for path, member in shown:
            text = "empty group" if member.is_group else summary(*layout_of(member), Origin(member))
            lines.append(f"  {path:{width}}  {text}")
        if len(rows) > len(shown):
            lines.append(f"  ... and {len(rows) - len(shown)} more")
        return "\n".join(lines)


def summary(dtype: DType, shape: Shape, origin: Origin | None = None) -> str:
    """Such as `float32[10, 3] in mm`, or `{name: text, tint: uint8[3]}[10]`."""
    axes = str(list(shape)) if shape else ""
    unit = origin.notes[()].unit if origin else ""
    ending = f"{axes} in {printable(unit)}" if unit else axes
    if origin and () in origin.text_pools:
        return f"text{ending}"
    if is_bfloat16(dtype):
        return f"bfloat16{ending}"
    if dtype.names is None:
        return f"{dtype.str[1:] if dtype.kind in 'SUV' else dtype.name}{ending}"
    fields = (
        f"{printable(name)}: "
        + summary(dtype[name].base, dtype[name].shape, origin.inner(name) if origin else None)
        for name in dtype.names
    )
    return f"{{{', '.join(fields)}}}{ending}"
