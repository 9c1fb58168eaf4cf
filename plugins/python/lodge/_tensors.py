"""Other libraries' arrays, which may be on a GPU, as something that NumPy can read."""

import contextlib
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _devices
from ._fields import BFLOAT16_BITS


def on_host(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic | int | float):
        return value
    torch = sys.modules.get("torch")
    if torch and isinstance(value, torch.Tensor):
        tensor = value.detach().cpu()
        if tensor.dtype == torch.bfloat16:
            return tensor.view(torch.int16).numpy().view(BFLOAT16_BITS)
        return tensor.numpy(force=True)
    if hasattr(value, "__array__"):
        with contextlib.suppress(TypeError):  # CuPy refuses to copy; JAX and Numba do it
            return np.asarray(value)
    if hasattr(value, "__cuda_array_interface__"):
        return _download(value)
    if hasattr(value, "__dlpack__"):
        is_on_host = value.__dlpack_device__()[0] == _devices.DLPACK_CPU
        return np.from_dlpack(value) if is_on_host else np.from_dlpack(value, device="cpu")
    return value


def _download(value: Any) -> NDArray[Any]:
    """Copies the bytes that the array spans, once the GPU's queued work is done."""
    interface = value.__cuda_array_interface__
    if interface.get("mask") is not None:
        raise TypeError("it has a mask")
    dtype = getattr(value, "dtype", None)
    if not isinstance(dtype, np.dtype):
        dtype = np.dtype(interface["typestr"])
    shape, strides = tuple(interface["shape"]), interface.get("strides")
    if 0 in shape:
        return np.empty(shape, dtype)
    if strides is None:
        strides = [dtype.itemsize * int(np.prod(shape[axis + 1 :])) for axis in range(len(shape))]
    reaches = [(length - 1) * stride for length, stride in zip(shape, strides, strict=True)]
    before = -sum(reach for reach in reaches if reach < 0)
    size = sum(map(abs, reaches)) + dtype.itemsize
    ordinal = value.__dlpack_device__()[1] if hasattr(value, "__dlpack_device__") else 0
    span = _devices.open_device(ordinal).download(interface["data"][0] - before, size)
    return np.ndarray(shape, dtype, span, before, strides)
