"""The place in an open file that an array's values came from."""

from functools import cached_property

from . import _core
from ._fields import Field, Kind, Meaning, Names, Shape, decode, encode
from ._notes import Notes, notes_of
from ._to_numpy import planes_and_element


class Origin:
    """A collection or a scalar, or the field `names` of each of its items."""

    def __init__(self, member: _core.Member, names: Names = ()) -> None:
        self.member, self.names = member, names

    @cached_property
    def field(self) -> Field:
        """The whole member's."""
        return Field.from_tuple(self.member.field())

    @property
    def key(self) -> str:
        return decode(self.field.label) if self.field.kind == Kind.COLLECTION else ""

    @property
    def planes(self) -> Shape:
        return planes_and_element(self.field)[0]

    @property
    def path(self) -> str:
        return ".".join((decode(self.member.path), *self.names))

    @cached_property
    def notes(self) -> Notes:
        return notes_of(planes_and_element(self.field)[1])

    def inner(self, name: str) -> "Origin | None":
        """The origin of one field, unless the file has none of that name, as in a range."""
        if (name,) not in self.notes:
            return None
        inner = Origin(self.member, (*self.names, name))
        inner.field = self.field
        inner.notes = {
            names[1:]: note for names, note in self.notes.items() if names[:1] == (name,)
        }
        return inner

    def target(self, names: Names = ()) -> "Origin | None":
        """The collection that the ids or ranges at `names` point into, if the file has it."""
        note = self.notes.get(names)
        member = self.member.target(encode(note.into)) if note and note.into else None
        return Origin(member) if member else None

    @property
    def is_text_pool(self) -> bool:
        return [field.meaning for field in self.field.fields] == [Meaning.TEXT]

    @cached_property
    def text_pools(self) -> dict[Names, "Origin"]:
        """For each field that is a string, the pool that holds its bytes."""
        ranges = (names for names, note in self.notes.items() if note.into and not note.id_bytes)
        targets = {names: self.target(names) for names in ranges}
        return {names: pool for names, pool in targets.items() if pool and pool.is_text_pool}
