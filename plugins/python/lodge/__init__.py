"""NumPy arrays in and out of Lodge's images, and from there to a GPU in one copy.

lodge.save("tables.lodge", {"energies": energies})
mirror = lodge.open("tables.lodge").to_device()
tensor = torch.from_dlpack(mirror["energies"])
"""

from pathlib import Path

from . import _core, lookup
from ._array import Array
from ._errors import Code, Error
from ._fields import RANGE, RANGE64
from ._group import Group, open
from ._mirror import DeviceCollection, Mirror
from ._notes import declare
from ._ragged import ragged
from ._save import save

__version__ = _core.VERSION
__all__ = [
    "RANGE",
    "RANGE64",
    "Array",
    "Code",
    "DeviceCollection",
    "Error",
    "Group",
    "Mirror",
    "declare",
    "device_count",
    "include_dir",
    "lookup",
    "open",
    "ragged",
    "save",
]


def device_count() -> int:
    """The number of usable GPUs: 0 with no driver, or in a build without CUDA or HIP."""
    return _core.device_count()


def include_dir() -> str:
    """The folder that holds <lodge/lodge.h>, for kernels that are compiled at run time."""
    return str(Path(_core.__file__).parent / "include")
