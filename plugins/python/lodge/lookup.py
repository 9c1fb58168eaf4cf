"""Grids, curves, fields, distributions and maps, built and read by the lookup plugin's C code.

Each class is a group of any number of tables. `add` gives a table's id, counting from 0, and
`lodge.save` takes the group as a member. Ids and arguments are broadcast against each other.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core, _lookup
from ._exact import as_array, cast
from ._fields import printable
from ._group import Group
from ._notes import Declared, declare

__all__ = ["NULL", "Choices", "Curves", "Distributions", "Fields", "Grids", "Maps", "TextMaps"]

NULL = 2**32 - 1  # the id of an absent key

_LAWS = {"histogram": 1, "linear": 2, "log-x": 3, "log-y": 4, "log-log": 5}
_RULES_FOR_OUTSIDE = {"clamp": 0, "extrapolate": 1}
_GIVEN_VALUE = 2

_Self = TypeVar("_Self", bound="_Tables")


def _exactly(values: ArrayLike, dtype: DTypeLike, name: str) -> NDArray[Any]:
    array = as_array(values, name)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name}: they must be real numbers, not {array.dtype}")
    return cast(array, np.dtype(dtype), name)


def _row(values: ArrayLike, name: str, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    array = _exactly(values, dtype, name)
    if array.ndim != 1:
        raise ValueError(f"{name}: they must have one axis, not the shape {array.shape}")
    return np.ascontiguousarray(array)


def _number_of(name: str, choices: Mapping[str, int], ending: str = "") -> int:
    if name not in choices:
        raise ValueError(f"{name!r} is not one of {', '.join(map(repr, choices))}{ending}")
    return choices[name]


def _options(law: str, outside: str | float, width: int) -> tuple[int, int, float, int]:
    if isinstance(outside, str):
        rule = _number_of(outside, _RULES_FOR_OUTSIDE, ", or a number such as NaN")
        return _number_of(law, _LAWS), rule, 0.0, width
    return _number_of(law, _LAWS), _GIVEN_VALUE, float(outside), width


def _values_on(axes: Sequence[NDArray[Any]], values: ArrayLike) -> tuple[NDArray[Any], int]:
    """The values in C order, and how many there are at a point."""
    array, shape = _exactly(values, np.float64, "values"), tuple(map(len, axes))
    if (
        array.shape[: len(shape)] != shape
        or array.shape[len(shape) :] == (0,)
        or array.ndim > len(shape) + 1
    ):
        raise ValueError(
            f"values: their shape is {array.shape}; make it {shape}, with one more axis for vectors"
        )
    return np.ascontiguousarray(array), array.shape[-1] if array.ndim > len(shape) else 1


class _Tables:
    """Any number of tables of one kind. `len` gives that number."""

    _KIND: ClassVar[str]
    _DTYPES: ClassVar[tuple[str, ...]] = ("float64", "float32")
    _GIVES_IDS: ClassVar[bool] = False

    def __init__(self, dtype: DTypeLike | None = None) -> None:
        self.dtype = np.dtype(self._DTYPES[0] if dtype is None else dtype)
        if self.dtype not in map(np.dtype, self._DTYPES):
            raise TypeError(f"{self._KIND}: the dtype must be one of {', '.join(self._DTYPES)}")
        name = f"{self._KIND}_{self.dtype.name}" if len(self._DTYPES) > 1 else self._KIND
        self._native = getattr(_lookup, name)()
        self._copy: Group | None = None

    @classmethod
    def from_group(cls: type[_Self], group: Mapping[str, Any]) -> _Self:
        """A checked copy of a group of this kind from an open file, saved by C or Python."""
        arrays = {name: np.asarray(group[name]) for name in group}
        for dtype in cls._DTYPES:
            tables = cls(dtype)
            layout = {name: (each.dtype, each.ndim) for name, each in tables._arrays().items()}
            if layout == {name: (each.dtype, each.ndim) for name, each in arrays.items()}:
                tables._native.load(
                    [np.frombuffer(arrays[name].tobytes(), np.uint8) for name in layout]
                )
                tables._copy = None
                return tables
        raise TypeError(f"a group of {', '.join(arrays)} with these types is not {cls.__name__}")

    def __len__(self) -> int:
        return int(self._native.count())

    def _add(self, *arguments: Any) -> int:
        self._copy = None
        return int(self._native.add(*arguments))

    def _flatten(
        self, table: ArrayLike, *arguments: NDArray[Any]
    ) -> tuple[tuple[int, ...], list[NDArray[Any]]]:
        """The broadcast shape, and the ids and arguments as rows."""
        ids = _exactly(table, np.uint32, "ids")
        if ids.size and ids.max() >= len(self):
            raise IndexError(f"{self._KIND}[{ids.max()}]: there are {len(self)} tables")
        arrays = np.broadcast_arrays(ids, *arguments)
        return arrays[0].shape, [np.require(each.reshape(-1), requirements="A") for each in arrays]

    def _read(self, method: str, dtype: DTypeLike, table: ArrayLike, argument: NDArray[Any]) -> Any:
        shape, rows = self._flatten(table, argument)
        results = np.empty(shape, dtype)
        getattr(self._native, method)(results.reshape(-1), *rows)
        return results[()]

    def _members(self) -> Group:
        if self._copy is None:
            self._copy = Group(_core.open_copy(self._native.image()))
        return self._copy

    def _arrays(self) -> dict[str, NDArray[Any]]:
        # A plain array has no keys, and so matches whatever a C program calls the group.
        return {name: np.asarray(member) for name, member in self._members().items()}

    def _as_group(self, declared: Declared, path: str) -> Declared:
        """What `save` writes: the private members, with `key` and `into` moved onto them."""
        if declared.unit or declared.enum or declared.columns:
            raise TypeError(
                f"{printable(path)}: a look-up has no unit, enum or columns; say what its numbers "
                "are with attrs"
            )
        members: dict[str, Any] = self._arrays()
        members[self._KIND] = declare(members[self._KIND], key=declared.key)
        if declared.into is not None:
            if not self._GIVES_IDS or not isinstance(declared.into, str):
                raise TypeError(f"{printable(path)}: into is for a map, and is the key of its ids")
            members["buckets"] = declare(members["buckets"], into={"ids": declared.into})
        return replace(declared, values=members, key=None, into=None)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_group, (self._members(),)

    def __repr__(self) -> str:
        return f"<lodge.lookup.{type(self).__name__} of {self.dtype}: {len(self)}>"


class Grids(_Tables):
    """Grids to find bins in, of float64 or float32: LODGE_GRIDS in C."""

    _KIND = "grids"

    def add(self, points: ArrayLike, *, outside: str | float = "clamp") -> int:
        """`outside` is "clamp", "extrapolate" or a number, and applies to the fraction."""
        return self._add(_row(points, "points"), _options("linear", outside, 0))

    def find(self, grid: ArrayLike, x: ArrayLike) -> tuple[Any, Any]:
        """The bin of each value, and how far through that bin it lies."""
        shape, rows = self._flatten(grid, _exactly(x, np.float64, "x"))
        bins, fractions = np.empty(shape, np.uint32), np.empty(shape, self.dtype)
        self._native.find(bins.reshape(-1), fractions.reshape(-1), *rows)
        return bins[()], fractions[()]


class _Interpolated(_Tables):
    def _evaluate(self, table: ArrayLike, coordinates: Sequence[ArrayLike]) -> Any:
        shape, (ids, *rows) = self._flatten(
            table, *(_exactly(each, np.float64, "x") for each in coordinates)
        )
        layouts = [self._native.layout(int(each)) for each in np.unique(np.asarray(table))]
        for axes, _ in layouts:
            if axes != len(rows):
                raise ValueError(f"this table takes {axes} coordinates, not {len(rows)}")
        width = max((width for _, width in layouts), default=1)
        results = np.empty((len(ids), width), self.dtype)
        self._native.evaluate(results, ids, rows)
        return results.reshape((*shape, width) if width > 1 else shape)[()]


class Curves(_Interpolated):
    """Interpolated functions of one number, of float64 or float32: LODGE_CURVES in C."""

    _KIND = "curves"

    def add(
        self,
        points: ArrayLike,
        values: ArrayLike,
        *,
        law: str = "linear",
        outside: str | float = "clamp",
    ) -> int:
        """`law` is "linear", "histogram", "log-x", "log-y" or "log-log".

        `outside` is "clamp", "extrapolate" or a number. A last axis of `values` makes vectors.
        """
        axis = _row(points, "points")
        array, width = _values_on([axis], values)
        return self._add(axis, array, _options(law, outside, width))

    def evaluate(self, curve: ArrayLike, x: ArrayLike) -> Any:
        """Several values at a point add a last axis, which narrower curves fill with NaN."""
        return self._evaluate(curve, [x])


class Fields(_Interpolated):
    """Interpolated functions of 2 to 4 numbers, of float64 or float32: LODGE_FIELDS in C."""

    _KIND = "fields"

    def add(
        self, axes: Sequence[ArrayLike], values: ArrayLike, *, outside: str | float = "clamp"
    ) -> int:
        """`values` has an axis for each of `axes`, and one more for vectors."""
        points = [_row(each, f"axis {number}") for number, each in enumerate(axes)]
        array, width = _values_on(points, values)
        return self._add(points, array, _options("linear", outside, width))

    def evaluate(self, field: ArrayLike, *coordinates: ArrayLike) -> Any:
        """As for a curve, with an array of coordinates for each axis."""
        return self._evaluate(field, coordinates)


class Choices(_Tables):
    """Discrete distributions: LODGE_CHOICES in C."""

    _KIND = "choices"
    _DTYPES = ("uint32",)

    def add(self, weights: ArrayLike) -> int:
        """The weights need not add up to 1, and one of 0 is never drawn."""
        return self._add(_row(weights, "weights"))

    def draw(self, choice: ArrayLike, random: ArrayLike) -> Any:
        """The position of a weight for each random number from 0 up to 1."""
        return self._read("draw", np.uint32, choice, _exactly(random, np.float64, "random"))


class Distributions(_Tables):
    """Continuous distributions, of float64 or float32: LODGE_DISTRIBUTIONS in C."""

    _KIND = "distributions"

    def add(self, points: ArrayLike, densities: ArrayLike, *, law: str = "linear") -> int:
        """A "histogram" has a density for each bin, and a "linear" one for each point."""
        axis, weights = _row(points, "points"), _row(densities, "densities")
        number = _number_of(law, {name: _LAWS[name] for name in ("linear", "histogram")})
        needed = len(axis) - (law == "histogram")
        if len(weights) != needed:
            raise ValueError(f"densities: there are {len(weights)}; the law {law!r} needs {needed}")
        return self._add(axis, weights, number)

    def draw(self, distribution: ArrayLike, random: ArrayLike) -> Any:
        """The inverse of the CDF at each random number."""
        return self._read("draw", self.dtype, distribution, _exactly(random, np.float64, "random"))


def _ids_for(count: int, ids: ArrayLike | None) -> NDArray[Any]:
    targets = np.arange(count, dtype=np.uint32) if ids is None else _row(ids, "ids", np.uint32)
    if len(targets) != count:
        raise ValueError(f"ids: there are {len(targets)} for {count} keys")
    return targets


class Maps(_Tables):
    """Maps to ids from int64, uint64, int32 or uint32: LODGE_MAPS in C."""

    _KIND = "maps"
    _DTYPES = ("int64", "uint64", "int32", "uint32")
    _GIVES_IDS = True

    def add(self, keys: ArrayLike, ids: ArrayLike | None = None) -> int:
        """Without `ids`, the keys are numbered from 0."""
        row = _row(keys, "keys", self.dtype)
        return self._add(row, _ids_for(len(row), ids))

    def find(self, table: ArrayLike, keys: ArrayLike) -> Any:
        """The id of each key, or NULL. A key that the dtype cannot hold is absent, as in C."""
        given = as_array(keys, "keys")
        if given.dtype.kind not in "iu":
            given = _exactly(given, np.int64, "keys")
        held = given.astype(self.dtype)
        fits = (held.astype(given.dtype) == given) & ((held < 0) == (given < 0))
        return np.where(fits, self._read("find", np.uint32, table, held), np.uint32(NULL))[()]


def _as_bytes(keys: Any) -> NDArray[np.object_]:
    array = np.array(keys, dtype=object)
    for place, key in enumerate(array.flat):
        if not isinstance(key, str | bytes):
            raise TypeError(f"key {place} is {type(key).__name__}, not str or bytes")
        array.flat[place] = key.encode() if isinstance(key, str) else bytes(key)
    return array


class TextMaps(_Tables):
    """Maps to ids from text: LODGE_TEXT_MAPS in C. A `str` is stored as UTF-8."""

    _KIND = "text_maps"
    _DTYPES = ("object",)
    _GIVES_IDS = True

    def add(self, keys: Sequence[str | bytes], ids: ArrayLike | None = None) -> int:
        """Without `ids`, the keys are numbered from 0."""
        if isinstance(keys, Mapping):
            raise TypeError("keys: they are a mapping; give a list of its keys, and one of its ids")
        row = _as_bytes(keys)
        if row.ndim != 1:
            raise ValueError("keys: they must be a list")
        return self._add(row.tolist(), _ids_for(len(row), ids))

    def find(self, table: ArrayLike, keys: Any) -> Any:
        """The id of each key, or NULL."""
        shape, (ids, texts) = self._flatten(table, _as_bytes(keys))
        results = np.empty(shape, np.uint32)
        self._native.find(results.reshape(-1), ids, texts.tolist())
        return results[()]
