"""Finds a place in a draft for the items of each list and the bytes of each string.

A new pool becomes a member beside its ranges, with a key of its own. If the ranges replace some
that pointed into a pool, they go on doing so, so that the program's declaration still matches.
"""

import contextlib
from collections import Counter, defaultdict, deque
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._array import read
from ._contents import Need, fill
from ._draft import Node
from ._exact import cast
from ._fields import decode, encode, field_at, printable
from ._notes import Declared, Note, amend
from ._to_numpy import array_over

_ROOM_FOR_NUMBER = 8  # bytes of a name, for the number that tells namesakes apart


def place_pools(root: Node, needs: list[Need]) -> None:
    if needs:
        _Placer(root, needs).run()


def _key_of(need: Need) -> str:
    return need.holder.notes.get(need.names, Note()).into


def _keys_used_by(node: Node) -> list[str]:
    return [note.into for note in node.notes.values() if note.into]


def _holds_text(node: Node) -> bool:
    return node.notes.get((), Note()).is_text


def _home_of(need: Need) -> tuple[Node, str]:
    """The group that a new pool joins, and its name there."""
    holder, lineage = need.holder, need.holder.lineage()
    groups = [group for group in lineage if not group.is_columns]
    if not groups:
        raise ValueError(
            f"{printable(holder.path)}: columns have no room for the pool of its strings or "
            "lists; put them in a mapping, as {'name': columns}"
        )
    words = [*(each.name for each in lineage[len(groups) :]), holder.name, *need.names]
    if need.items is None or need.items.is_text:
        words.append("text")
    elif len(words) == 1:
        words.append("items")
    return groups[-1], "_".join(words).replace(".", "_")


def _as_tail_of(pool: Node, need: Need) -> NDArray[Any] | None:
    """The new items in the pool's dtype, if they can follow its own and mean the same there."""
    items = need.items
    assert items is not None
    is_plain = not items.pools and not items.units and need.declared == Declared(None)
    is_free = not (pool.parent and pool.parent.is_columns) and not _keys_used_by(pool)
    if is_plain and is_free and _holds_text(pool) == items.is_text:
        with contextlib.suppress(ValueError):
            if items.array.shape[1:] == pool.array.shape[1:]:
                return cast(items.array, pool.array.dtype, pool.path)
    return None


class _Placer:
    def __init__(self, root: Node, needs: list[Need]) -> None:
        self.queue = deque(needs)
        self.keyed: defaultdict[str, list[Node]] = defaultdict(list)
        self.users: Counter[str] = Counter()  # of what each key's collection holds so far
        self.made: set[Node] = set()  # the pools whose items the user did not give as a member
        self.tails: defaultdict[Node, list[NDArray[Any]]] = defaultdict(list)
        self.sizes: dict[Node, int] = {}
        self.starts: dict[tuple[Node, int], int] = {}  # where a file's text was put in a pool
        self.copied: set[Node] = set()
        for node in root.depth_first():
            self.keyed[node.key].append(node)
            self.users.update(_keys_used_by(node))
        self.users.subtract(_key_of(need) for need in needs if need.items)

    def run(self) -> None:
        while self.queue:
            need = self.queue.popleft()
            (self._place_new if need.items else self._place_text_of_file)(need)
        for pool, tail in self.tails.items():
            pool.array = np.concatenate([pool.array, *tail], dtype=pool.array.dtype)

    def _targets(self, need: Need) -> list[Node]:
        """As in C: the collections with the key, in the nearest enclosing group that has any."""
        key = _key_of(need)
        for group in reversed(need.holder.lineage() if key else []):
            if found := [each for each in self.keyed[key] if group in each.lineage()]:
                return found
        return []

    def _place_new(self, need: Need) -> None:
        assert need.items is not None
        key, targets = _key_of(need), self._targets(need)
        pool = targets[0] if len(targets) == 1 else None
        declared = replace(need.declared, values=need.items)
        if pool and pool.origin and self.users[key] <= 0 and self._is_only_a_pool(pool, need):
            pool.model, pool.origin = pool.origin.member, None  # nothing needs its old items
            self.users.subtract(_keys_used_by(pool))
            self._fill(pool, declared)
        elif pool and (tail := _as_tail_of(pool, need)) is not None:
            self._shift(need, self._append(pool, tail))
        else:
            self._add(need, declared, "" if targets else key)
        self.users[_key_of(need)] += 1

    def _is_only_a_pool(self, pool: Node, need: Need) -> bool:
        """Any other collection that ranges point into has a use of its own, and must stay whole."""
        assert need.items is not None
        if pool in self.made or _holds_text(pool) != need.items.is_text:
            return False
        return _holds_text(pool) or (pool.parent, pool.name) == _home_of(need)

    def _place_text_of_file(self, need: Need) -> None:
        assert need.source is not None
        source, targets = need.source.member, self._targets(need)
        files = {each.origin.member.root.identity if each.origin else None for each in targets}
        is_there = files == {source.root.identity} and any(
            each.origin and each.origin.member.identity == source.identity for each in targets
        )
        if is_there or (files == {None} and self.made.isdisjoint(targets)):
            return  # in the second case the user has put other text in its place
        if len(targets) == 1 and _holds_text(targets[0]):
            place = (targets[0], source.identity)
            if place not in self.starts:
                self.starts[place] = self._append(targets[0], array_over(source))
            self._shift(need, self.starts[place])
        else:
            key = "" if targets else need.source.key
            self._add(need, Declared(read(source)), key, decode(source.name)).origin = need.source

    def _add(self, need: Need, declared: Declared, key: str, name: str = "") -> Node:
        holder, (group, own_name) = need.holder, _home_of(need)
        assert group.children is not None
        pool = Node(_unused(name or own_name, group.children), group, declared)
        group.children[pool.name] = pool
        self._fill(pool, declared)
        pool.key = key or _unused(pool.path.replace(".", "_"), self.keyed)
        pool.notes = pool.notes if need.source is None else dict(need.source.notes)
        pool.id_bytes = field_at(holder.array, need.names).itemsize // 2
        self.keyed[pool.key].append(pool)
        amend(holder.notes, need.names, into=pool.key)
        return pool

    def _fill(self, pool: Node, declared: Declared) -> None:
        pool.declared = declared
        needs = fill(pool)
        self.made.add(pool)
        self.users.update(_keys_used_by(pool))
        self.users.subtract(map(_key_of, needs))
        self.queue.extend(needs)

    def _append(self, pool: Node, items: NDArray[Any]) -> int:
        start = self.sizes.get(pool, len(pool.array))
        self.sizes[pool] = start + len(items)
        self.tails[pool].append(items)
        return start

    def _shift(self, need: Need, start: int) -> None:
        holder = need.holder
        if holder not in self.copied:  # the array may be the user's own
            self.copied.add(holder)
            holder.array = holder.array.copy()
        first = field_at(holder.array, need.names)["first"]
        shifted = np.asarray(first.astype(np.uint64) + np.uint64(start))
        first[...] = cast(shifted, first.dtype, holder.path)


def _unused(name: str, taken: Any) -> str:
    stem = encode(name)[: _core.MAX_NAME - _ROOM_FOR_NUMBER].decode(errors="ignore")
    name, number = stem, 1
    while taken.get(name):
        number += 1
        name = f"{stem}_{number}"
    return name
