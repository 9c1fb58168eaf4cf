"""The GPUs that the package has opened."""

import functools
import operator

from . import _core

DLPACK_CPU, DLPACK_CUDA, DLPACK_ROCM, DLPACK_OTHER_DEVICE = 1, 2, 10, 12


@functools.cache
def open_device(ordinal: int) -> _core.Device:
    """Each GPU is opened once, so that its pool and its stream serve every mirror."""
    if not hasattr(ordinal, "__index__"):
        raise TypeError(f"a device is a GPU's number, not {type(ordinal).__name__}")
    return _core.Device.gpu(operator.index(ordinal))
