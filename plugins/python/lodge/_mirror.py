"""Groups and collections on a device, and the protocols that lend them."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._array import Array, read
from ._devices import DLPACK_CUDA, DLPACK_OTHER_DEVICE, DLPACK_ROCM
from ._devices import open_device as open_device
from ._errors import Error
from ._fields import DType, Field, Shape, decode, encode, field_at, printable
from ._members import Members, summary
from ._to_numpy import layout, layout_of, planes_and_element, strides_of

_NO_ORDERING, _DEFAULT_STREAM = -1, 0


def stream_handle(stream: Any) -> int:
    """The cudaStream_t of any library's stream."""
    if hasattr(stream, "__cuda_stream__"):
        protocol = stream.__cuda_stream__
        stream = (protocol() if callable(protocol) else protocol)[1]
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not isinstance(handle, int) or isinstance(handle, bool):
        raise TypeError(f"a stream is a CUDA stream or its handle, not {type(stream).__name__}")
    if handle < 0:
        raise ValueError(f"{handle} is not a stream's handle")
    return handle


def _kernel_argument(member: _core.Member) -> NDArray[Any]:
    view = member.view()
    return np.frombuffer(view, np.dtype([("bytes", np.uint8, (len(view),))]))


class Mirror(Members):
    """A group on a GPU: a mapping from names to DeviceCollections, nested Mirrors and scalars.

    Its memory lasts as long as it, any member, or any tensor made from one.
    """

    def __init__(self, member: _core.Member, device: int) -> None:
        super().__init__(member)
        self.device = device

    def _wrap(self, child: _core.Member) -> Any:
        if child.is_scalar:
            return read(child)
        return (Mirror if child.is_group else DeviceCollection)(child, self.device)

    @property
    def view(self) -> NDArray[Any]:
        """The group's `Name_device_const_reference`, to pass by value to a raw kernel.

        It borrows: keep the mirror until the kernel is launched.
        """
        return _kernel_argument(self._member)

    def __repr__(self) -> str:
        return self._table(f"lodge.Mirror on GPU {self.device}")


class DeviceCollection:
    """A collection on a GPU, or one field of its records, for `from_dlpack`, CuPy and Numba."""

    def __init__(self, member: _core.Member, device: int, names: tuple[str, ...] = ()) -> None:
        self._member, self._names = member, names
        self.device = device

    def _layout(self) -> tuple[DType, Shape]:
        dtype, shape = layout_of(self._member)
        for name in self._names:
            dtype, shape = dtype[name].base, shape + dtype[name].shape
        return dtype, shape

    def _path(self) -> str:
        return printable(".".join((decode(self._member.path), *self._names)))

    @property
    def dtype(self) -> DType:
        """As on the host. DLPack gives a record as a row of bytes."""
        return self._layout()[0]

    @property
    def shape(self) -> Shape:
        return self._layout()[1]

    @property
    def view(self) -> NDArray[Any]:
        """The collection's view, as `Mirror.view` is a group's."""
        if self._names:
            raise TypeError(f"{self._path()}: a field has no view; take its collection's")
        return _kernel_argument(self._member)

    def __len__(self) -> int:
        return self._member.size

    def __getitem__(self, name: str) -> "DeviceCollection":
        """One field of every record, with no copy."""
        if not isinstance(name, str):
            self.__array__()
        if name not in (self.dtype.names or ()):
            raise KeyError(f"{self._path()} has no field {name!r}; see its dtype")
        return DeviceCollection(self._member, self.device, (*self._names, name))

    def __array__(self, *arguments: object, **options: object) -> NoReturn:
        raise TypeError(f"{self._path()}: its items are on a GPU; use from_dlpack to read them")

    def _download(self) -> Array:
        array: Array = read(self._member)
        for name in self._names:
            array = array[name]
        return array

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        planes, element = planes_and_element(Field.from_tuple(self._member.field()))
        item = np.empty(1, np.dtype(layout(element)))  # shows where the field lies in every item
        part = field_at(item, self._names)
        is_compact = not planes and part.nbytes == item.nbytes
        strides = (*strides_of(self._member, planes, item.nbytes), *part.strides[1:])
        address = self._member.lend() + part.ctypes.data - item.ctypes.data
        return {
            "version": 3,
            "shape": self.shape,
            "typestr": part.dtype.str,
            "descr": part.dtype.descr,
            "data": (address if len(self) else 0, True),
            "strides": None if is_compact else strides,
            "stream": self._member.copying_stream or None,
        }

    def __dlpack_device__(self) -> tuple[int, int]:
        if self.device < 0:
            return DLPACK_OTHER_DEVICE, 0
        return DLPACK_ROCM if open_device(self.device).is_amd else DLPACK_CUDA, self.device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if copy or (dl_device is not None and tuple(dl_device) != self.__dlpack_device__()):
            raise BufferError(f"{self._path()}: it is only lent in place; copy the tensor instead")
        is_versioned = max_version is not None and max_version[0] >= 1
        try:
            capsule = self._member.capsule(encode(".".join(self._names)), is_versioned)
        except Error as refusal:
            raise BufferError(str(refusal)) from refusal
        if stream != _NO_ORDERING:
            handle = _DEFAULT_STREAM if stream is None else stream_handle(stream)
            self._member.order_before(handle)
        return capsule

    def __repr__(self) -> str:
        layout = summary(*self._layout())
        return f"<lodge.DeviceCollection {self._path()} on GPU {self.device}: {layout}>"
