"""Arrow's arrays and tables, and Awkward's, which are laid out alike. Both go in by offsets."""

import importlib
from typing import Any

import numpy as np

from ._exact import missing
from ._fields import printable
from ._items import Items, column_names, lists, table, text


def is_arrow(value: Any) -> bool:
    """Whether it is PyArrow's, or of a library such as Polars that speaks Arrow's protocol."""
    kind = type(value)
    speaks_it = hasattr(kind, "__arrow_c_array__") or hasattr(kind, "__arrow_c_stream__")
    return speaks_it or kind.__module__.startswith("pyarrow")


def from_arrow(value: Any, path: str) -> Items:
    try:
        arrow = importlib.import_module("pyarrow")
    except ImportError as cause:
        raise TypeError(
            f"{printable(path)}: reading Arrow's data needs pyarrow; install it"
        ) from cause
    try:
        return _from_any(arrow, value, path)
    except arrow.ArrowException as cause:
        raise ValueError(f"{printable(path)}: {cause}; cast it to a plainer type") from cause


def _from_any(arrow: Any, value: Any, path: str) -> Items:
    if isinstance(value, arrow.Scalar):
        return _from_array(arrow, arrow.repeat(value, 1), path).shaped(())
    if isinstance(value, arrow.Tensor):
        return Items(value.to_numpy())
    if isinstance(value, arrow.Table | arrow.RecordBatch):
        return _from_columns(arrow, list(value.schema), value.columns, len(value), path)
    if not isinstance(value, arrow.Array | arrow.ChunkedArray):
        is_stream = hasattr(value, "__arrow_c_stream__")
        value = arrow.chunked_array(value) if is_stream else arrow.array(value)
    return _from_array(arrow, value, path)


def _from_columns(arrow: Any, fields: list[Any], arrays: Any, length: int, path: str) -> Items:
    names = column_names([field.name for field in fields], path)
    columns = {
        name: _with_unit(_from_array(arrow, array, f"{path}.{name}"), field)
        for name, field, array in zip(names, fields, arrays, strict=True)
    }
    return table(columns, (length,))


def _with_unit(items: Items, field: Any) -> Items:
    if unit := (field.metadata or {}).get(b"unit"):
        innermost = items
        while () in innermost.pools:
            innermost = innermost.pools[()]
        innermost.units[()] = unit.decode()
    return items


def _from_array(arrow: Any, array: Any, path: str) -> Items:
    kind, types = array.type, arrow.types
    if types.is_dictionary(kind):
        return _from_array(arrow, array.cast(kind.value_type), path)
    is_string = str(kind) in ("string", "large_string", "string_view")
    is_binary = str(kind) in ("binary", "large_binary", "binary_view")
    if is_string or is_binary:
        array = array.cast(arrow.large_binary())  # whose offsets have room for all the chunks
    if isinstance(array, arrow.ChunkedArray):
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    if array.null_count:
        place = int(array.is_null().to_numpy(zero_copy_only=False).argmax())
        raise missing(path, place, "use fill_null() or drop_null()")
    if is_string or is_binary:
        return _from_bytes(array, is_string)
    if types.is_struct(kind):
        return _from_columns(arrow, list(kind), array.flatten(), len(array), path)
    if types.is_map(kind):
        entry = arrow.struct([kind.key_field, kind.item_field])
        return _from_array(arrow, array.cast(arrow.list_(entry)), path)
    if hasattr(kind, "value_field"):  # one of Arrow's five kinds of list
        items = _with_unit(_from_array(arrow, array.flatten(), path), kind.value_field)
        if types.is_fixed_size_list(kind):
            return items.shaped((len(array), kind.list_size))
        return lists(array.value_lengths().to_numpy(), items)
    return Items(_from_plain(arrow, array, path))


def _from_bytes(array: Any, is_string: bool) -> Items:
    _, offset_buffer, data = array.buffers()
    offsets = np.zeros(1, np.int64)
    if len(array):
        offsets = np.frombuffer(offset_buffer, np.int64, len(array) + 1, 8 * array.offset)
    pool = np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]]
    return text(np.diff(offsets), pool) if is_string else lists(np.diff(offsets), Items(pool))


def _from_plain(arrow: Any, array: Any, path: str) -> Any:
    kind, types = array.type, arrow.types
    if types.is_null(kind):  # the items of lists that are all empty
        return np.empty(0)
    if hasattr(array, "to_numpy_ndarray"):  # a tensor in each row
        _from_array(arrow, array.storage, path)  # refuses missing values
        return array.to_numpy_ndarray()
    if types.is_fixed_size_binary(kind):
        dtype = np.dtype(f"V{kind.byte_width}")
        data = array.buffers()[1] or b""
        return np.frombuffer(data, dtype, len(array), dtype.itemsize * array.offset)
    is_number = types.is_boolean(kind) or types.is_integer(kind) or types.is_floating(kind)
    is_naive_time = types.is_timestamp(kind) and kind.tz is None
    if is_number or is_naive_time or types.is_duration(kind) or types.is_date(kind):
        return array.to_numpy(zero_copy_only=False)
    raise TypeError(
        f"{printable(path)}: Arrow's {kind} cannot be saved; cast() it to numbers or strings"
    )


def from_awkward(layout: Any, path: str) -> Items:
    content = layout.parameter("__array__")
    if layout.is_option:
        is_missing = np.asarray(layout.mask_as_bool(valid_when=False))
        if is_missing.any():
            raise missing(path, int(is_missing.argmax()), "use ak.fill_none() or ak.drop_none()")
    if layout.is_option or layout.is_indexed:
        return from_awkward(layout.project(), path)
    if layout.is_unknown:  # the items of lists that are all empty
        return Items(np.empty(0))
    if layout.is_numpy:
        return Items(np.asarray(layout.data))
    if layout.is_regular and content != "string":
        items = from_awkward(layout.content[: layout.length * layout.size], path)
        return items.shaped((layout.length, layout.size))
    if layout.is_list:
        packed = layout.to_ListOffsetArray64(True)
        offsets = np.asarray(packed.offsets)
        items = from_awkward(packed.content[offsets[0] : offsets[-1]], path)
        items.is_text = content == "string"
        return lists(np.diff(offsets), items)
    if layout.is_record:
        columns = {
            name: from_awkward(layout.content(name)[: layout.length], f"{path}.{name}")
            for name in column_names(layout.fields, path)
        }
        return table(columns, (layout.length,))
    raise TypeError(
        f"{printable(path)}: it mixes types ({layout.form.type}); use ak.enforce_type()"
    )
