"""Arrays that remember what their file says about them, so that saving them again loses nothing."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _export
from ._fields import Names, decode, field_at, is_range, printable
from ._notes import Note
from ._origin import Origin
from ._to_numpy import array_over

# These put items from several arrays into one.
_JOINS = {np.append, np.concatenate, np.hstack, np.insert, np.stack, np.vstack, np.where}
# These multiply without a ufunc, and so would pass on a unit that no longer holds.
_PRODUCTS = {np.dot, np.inner, np.tensordot}


def read(member: _core.Member) -> "Array":
    """A member as the user sees it, which for ranges into text is as strings."""
    stored, origin = array_over(member), Origin(member)
    pool = origin.text_pools.get(()) if is_range(stored.dtype) else None
    return _present(stored, origin, _export.strings(stored, pool, origin.path) if pool else None)


def attributes_of(member: _core.Member) -> Mapping[str, str]:
    return MappingProxyType({decode(key): decode(value) for key, value in member.attributes()})


def _present(
    stored: NDArray[Any], origin: Origin | None, strings: NDArray[Any] | None = None
) -> "Array":
    array = (stored if strings is None else strings).view(Array)
    array._origin, array._ranges = origin, (None if strings is None else stored)
    return array


class Array(np.ndarray[Any, np.dtype[Any]]):
    """A NumPy array from a file. Its slices, fields and copies know their unit and keys too.

    The result of arithmetic is a plain array, since its unit may be another.
    """

    _origin: Origin | None = None
    _ranges: NDArray[Any] | None = None  # how an array of strings is stored
    _strings: dict[str, NDArray[Any]] | None = None  # the fields that have been decoded

    def _note(self) -> Note:
        return self._origin.notes[()] if self._origin else Note()

    @property
    def unit(self) -> str | None:
        """The unit of the numbers, if the file gives one."""
        return self._note().unit or None

    @property
    def key(self) -> str | None:
        """The name by which ids and ranges point into this collection."""
        return (self._origin.key or None) if self._origin else None

    @property
    def into(self) -> str | None:
        """The key of the collection that these ids or ranges point into."""
        return self._note().into or None

    @property
    def enum(self) -> dict[str, int] | None:
        """The value of each name, if these are the values of an enum."""
        return {decode(name): value for name, value in self._note().enumerators} or None

    @property
    def attrs(self) -> Mapping[str, str]:
        """The text attributes of the member."""
        return attributes_of(self._origin.member) if self._origin else {}

    def to_lists(self, pool: Any = None) -> Any:
        """The values as lists, with a dict for a record, and the items of a range in its place.

        Ranges lead to the collection that has their key, or to `pool` if that is given.
        """
        return _export.to_lists(self._source(pool))

    def to_arrow(self, pool: Any = None) -> Any:
        """The same as a `pyarrow.Array`, or as a `pyarrow.Table` if the items are records."""
        return _export.to_arrow(self._source(pool))

    def _source(self, pool: Any = None) -> _export.Source:
        stored = np.asarray(self) if self._ranges is None else self._ranges
        if pool is None:
            return _export.Source(stored, self._origin)
        given = pool if isinstance(pool, Array) else np.asarray(pool).view(Array)
        return _export.Source(stored, self._origin, given._source())

    def _text_fields(self) -> dict[Names, Origin]:
        """The fields that are still ranges into text, and their pools."""
        stored = self._source().array
        pools = self._origin.text_pools if self._origin else {}
        return {names: pool for names, pool in pools.items() if _has_range(stored, names)}

    def _has_text(self) -> bool:
        return self.dtype.kind in "VO" and bool(self._text_fields())

    def _decoded(self) -> NDArray[Any]:
        """A plain array, which has strings in place of the ranges into text."""
        plain = np.asarray(self)
        if plain.dtype.names is None or not self._has_text():
            return plain
        parts = {name: self._field(name) for name in plain.dtype.names}
        plains = {name: part._decoded() for name, part in parts.items()}
        layout = [(name, part.dtype, part.shape[self.ndim :]) for name, part in plains.items()]
        records = np.empty(self.shape, layout)
        for name, part in plains.items():
            records[name] = part
        return records

    def _field(self, name: str) -> "Array":
        stored = np.asarray(self)[name]
        origin = self._origin.inner(name) if self._origin else None
        if origin is None:
            return stored.view(Array)
        if () not in origin.text_pools or not is_range(stored.dtype):
            return _present(stored, origin)
        if self._strings is None or self.flags.writeable:
            self._strings = {}
        if name not in self._strings:
            self._strings[name] = _export.strings(stored, origin.text_pools[()], origin.path)
        return _present(stored, origin, self._strings[name])

    def __getitem__(self, index: Any) -> Any:
        is_row = self.ndim == 0 and self.dtype.names is not None and self._has_text()
        if is_row and isinstance(index, int):
            index = (self.dtype.names or ())[index]
        if isinstance(index, str) and self.dtype.names:
            field = self._field(index)
            return field[()] if is_row and field.ndim == 0 else field
        part = super().__getitem__(index)
        # NumPy's own row could not find its strings, so an array with no axes stands in for it.
        if isinstance(part, np.void) and self._origin and self._has_text():
            return _present(np.asarray(part), self._origin)
        return part

    def __iter__(self) -> Iterator[Any]:
        if self.ndim == 0 and self.dtype.names and self._has_text():
            return map(self.__getitem__, self.dtype.names)
        return super().__iter__()

    def __setitem__(self, index: Any, value: Any) -> None:
        if self._origin and self.dtype.names and (pools := self._text_fields()):
            if isinstance(index, str):
                sets_text = any(names[0] == index for names in pools)
            else:
                sets_text = not (isinstance(value, Array) and value._has_text())
                _check_one_file([self] if sets_text else [self, value])
            if sets_text:
                raise ValueError(
                    f"{printable(self._origin.path)}: its strings are ranges into the file's text; "
                    "change them in pandas.DataFrame(array) or array.to_arrow()"
                )
        super().__setitem__(index, value)

    def dot(self, other: Any, out: Any = None) -> Any:
        return np.dot(self, other, out)

    def tolist(self) -> Any:
        return self._decoded().tolist()

    def __array_finalize__(self, source: Any) -> None:
        if isinstance(source, Array) and source.dtype.kind == self.dtype.kind:
            self._origin = source._origin

    def __array_wrap__(self, result: Any, context: Any = None, return_scalar: Any = None) -> Any:
        if result is self:
            return result
        plain = np.asarray(result)
        return plain[()] if plain.ndim == 0 and return_scalar is not False else plain

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        parts = _arrays_among(arguments) if function in _JOINS else []
        _check_one_file(parts)
        result = super().__array_function__(function, types, arguments, options)
        if function in _PRODUCTS and isinstance(result, Array):
            return np.asarray(result)
        is_alike = isinstance(result, np.ndarray) and parts and _are_alike(parts, result)
        return _present(np.asarray(result), parts[0]._origin) if is_alike else result

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self._decoded().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return repr(self._decoded())

    def __str__(self) -> str:
        return str(self._decoded())


def _has_range(array: NDArray[Any], names: Names) -> bool:
    try:
        return is_range(field_at(array, names).dtype)
    except (IndexError, KeyError, ValueError):  # the field has been left out
        return False


def _arrays_among(arguments: tuple[Any, ...]) -> list[Array]:
    lists = (each if isinstance(each, list | tuple) else [each] for each in arguments)
    return [each for part in lists for each in part if isinstance(each, Array) and each._origin]


def _are_alike(parts: list[Array], joined: NDArray[Any]) -> bool:
    notes = [part._origin and part._origin.notes for part in parts]
    return parts[0].dtype.kind == joined.dtype.kind and notes.count(notes[0]) == len(notes)


def _check_one_file(arrays: list[Array]) -> None:
    """A record's string is a range into its own file's text, and would be wrong in another's."""
    pools: dict[Names, int] = {}
    for array in arrays:
        for names, pool in array._text_fields().items() if array.dtype.names else ():
            if pools.setdefault(names, pool.member.identity) != pool.member.identity:
                raise ValueError(
                    f"{printable(array._source().path)}: these records keep their strings in "
                    "different pools; join their to_arrow() tables instead"
                )
