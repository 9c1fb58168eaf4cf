"""What a group on the host and one on a device have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from . import _core
from ._fields import DType, Shape, decode, printable
from ._to_numpy import layout_of

_MOST_LINES = 40


class Members(Mapping[str, Any]):
    """A read-only mapping from a group's names. It makes nothing until it is asked, so that a file
    reaches a device with no work for each member."""

    def __init__(self, member: _core.Member) -> None:
        self._member = member

    @cached_property
    def _children(self) -> dict[str, _core.Member]:
        member = self._member
        if not member.is_group:  # C can save one collection alone
            return {decode(member.path): member}
        return {decode(name): child for name, child in member.children()}

    @abstractmethod
    def _wrap(self, child: _core.Member) -> Any: ...

    def __getitem__(self, name: str) -> Any:
        return self._wrap(self._children[name])

    def __contains__(self, name: object) -> bool:
        return name in self._children

    def __iter__(self) -> Iterator[str]:
        return iter(self._children)

    def __len__(self) -> int:
        return len(self._children)

    # A mapping compares its values, which arrays cannot answer with one bool.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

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
            text = "empty group" if member.is_group else summary(*layout_of(member))
            lines.append(f"  {path:{width}}  {text}")
        if len(rows) > len(shown):
            lines.append(f"  ... and {len(rows) - len(shown)} more")
        return "\n".join(lines)


def summary(dtype: DType, shape: Shape) -> str:
    """Such as `float32[10, 3]`, or `{mass: float64, tint: uint8[3]}[10]`."""
    axes = str(list(shape)) if shape else ""
    if dtype.names is None:
        return f"{dtype.str[1:] if dtype.kind in 'SUV' else dtype.name}{axes}"
    fields = (
        f"{printable(name)}: {summary(dtype[name].base, dtype[name].shape)}" for name in dtype.names
    )
    return f"{{{', '.join(fields)}}}{axes}"
