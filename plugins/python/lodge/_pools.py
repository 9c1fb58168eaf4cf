"""Finds a place in a draft for the items of each list and the bytes of each string.

A new pool becomes a member beside its ranges, with a key of its own. If the ranges replace some
that pointed into a pool, they go on doing so, so that the program's declaration still matches.
"""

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
            pool.array = np.concatenate([pool.array, *tail])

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
        holds_text = pool is not None and pool.notes.get((), Note()).is_text
        if pool and pool.origin and pool not in self.made and self.users[key] <= 0:
            pool.model, pool.origin = pool.origin.member, None  # nothing needs its old items
            self.users.subtract(_keys_used_by(pool))
            self._fill(pool, replace(need.declared, values=need.items))
            if holds_text != need.items.is_text:
                amend(pool.notes, (), is_text=need.items.is_text)
        elif pool and holds_text and need.items.is_text:
            self._shift(need, self._append(pool, need.items.array))
        else:
            self._add(need, replace(need.declared, values=need.items), "" if targets else key)
        self.users[_key_of(need)] += 1

    def _place_text_of_file(self, need: Need) -> None:
        assert need.source is not None
        source, targets = need.source.member, self._targets(need)
        files = {each.origin.member.root.identity if each.origin else None for each in targets}
        is_there = files == {source.root.identity} and any(
            each.origin and each.origin.member.identity == source.identity for each in targets
        )
        if is_there or (files == {None} and self.made.isdisjoint(targets)):
            return  # in the second case the user has put other text in its place
        if len(targets) == 1 and targets[0].notes.get((), Note()).is_text:
            place = (targets[0], source.identity)
            if place not in self.starts:
                self.starts[place] = self._append(targets[0], array_over(source))
            self._shift(need, self.starts[place])
        else:
            key = "" if targets else need.source.key
            self._add(need, Declared(read(source)), key, decode(source.name)).origin = need.source

    def _add(self, need: Need, declared: Declared, key: str, name: str = "") -> Node:
        holder = need.holder
        groups = [group for group in holder.lineage() if not group.is_columns]
        if not groups:
            raise ValueError(
                f"{printable(holder.path)}: columns have no room for the pool of its strings or "
                "lists; put them in a mapping, as {'name': columns}"
            )
        group = groups[-1]
        assert group.children is not None
        is_text = need.items is None or need.items.is_text
        inner = [each.name for each in holder.lineage()[len(group.lineage()) + 1 :]]
        ending = ["text"] if is_text else [] if need.names or inner else ["items"]
        name = name or "_".join([*inner, holder.name, *need.names, *ending])
        pool = Node(_unused(name.replace(".", "_"), group.children), group, declared)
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

    def _append(self, pool: Node, text: NDArray[Any]) -> int:
        start = self.sizes.get(pool, len(pool.array))
        self.sizes[pool] = start + len(text)
        self.tails[pool].append(text)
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
