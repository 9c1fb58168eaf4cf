"""Values on their way in, in the form that a file has: one array, and a pool for each range."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._fields import MOST_NARROW_ITEMS, RANGE, RANGE64, Names, Shape, printable


@dataclass
class Items:
    array: NDArray[Any]
    pools: dict[Names, "Items"] = field(default_factory=dict)
    units: dict[Names, str] = field(default_factory=dict)
    is_text: bool = False  # the array is UTF-8

    def shaped(self, shape: Shape) -> "Items":
        """The same with `shape` in place of the first axis."""
        return Items(self.array.reshape(shape + self.array.shape[1:]), self.pools, self.units)

    def column(self, name: str) -> "Items":
        pools = {names[1:]: pool for names, pool in self.pools.items() if names[0] == name}
        units = {names[1:]: unit for names, unit in self.units.items() if names[0] == name}
        return Items(self.array[name], pools, units)


def ranges_for(counts: Any) -> NDArray[Any]:
    """Ranges of these lengths, one after another."""
    ends = np.cumsum(counts, dtype=np.int64)
    is_narrow = len(ends) == 0 or ends[-1] <= MOST_NARROW_ITEMS
    ranges = np.zeros(len(ends), RANGE if is_narrow else RANGE64)
    ranges["count"] = counts
    ranges["first"][1:] = ends[:-1]
    return ranges


def lists(counts: Any, pool: Items) -> Items:
    return Items(ranges_for(counts), {(): pool})


def text(counts: Any, utf8: Any) -> Items:
    return lists(counts, Items(np.frombuffer(utf8, np.uint8), is_text=True))


def strings(values: Sequence[str], path: str) -> Items:
    try:
        encoded = list(map(str.encode, values))
    except UnicodeEncodeError as cause:
        raise ValueError(
            f"{printable(path)}: {cause.object!r} is not Unicode text; save it as bytes"
        ) from cause
    return text(np.fromiter(map(len, encoded), np.int64, len(encoded)), b"".join(encoded))


def table(columns: Mapping[str, Items], shape: Shape) -> Items:
    """Records that have a field for each column."""
    formats = [
        (column.array.dtype, column.array.shape[len(shape) :]) for column in columns.values()
    ]
    description: Any = {"names": list(columns), "formats": formats}
    records = Items(np.zeros(shape, np.dtype(description)))
    for name, column in columns.items():
        records.array[name] = column.array
        records.pools |= {(name, *names): pool for names, pool in column.pools.items()}
        records.units |= {(name, *names): unit for names, unit in column.units.items()}
    return records


def column_names(labels: Sequence[Any], path: str) -> list[str]:
    names = [str(label) for label in labels]
    seen: set[str] = set()
    for name in names:
        if not name or name in seen:
            problem = f"two columns are named {name!r}" if name else "a column has no name"
            raise ValueError(f"{printable(path)}: {problem}; rename it")
        seen.add(name)
    return names
