"""Images, opened on the host."""

from typing import Any

from . import _core
from ._fields import Path, encode_path
from ._members import Members
from ._mirror import Mirror, open_device, stream_handle
from ._to_numpy import array_over


class Group(Members):
    """A mapping from names to read-only arrays over a mapped file, which lasts as long as they do.

    A scalar is an array with no axis for items; a nested group or a structure of arrays is a Group.
    """

    def _wrap(self, child: _core.Member) -> Any:
        return Group(child) if child.is_group else array_over(child)

    def to_device(self, device: int = 0, stream: object = None) -> Mirror:
        """Mirrors the whole file on GPU number `device`, in one copy.

        With no `stream` this blocks until the data is there. With one, the stream waits instead. It
        is a stream of PyTorch, CuPy or cuda.core, or a cudaStream_t as an int.
        """
        handle = None if stream is None else stream_handle(stream)
        home = open_device(device)
        mirror = self._member.mirror(home, handle is None)
        if handle is not None:
            mirror.order_before(handle)
        return Mirror(mirror, home.ordinal)

    def __repr__(self) -> str:
        return self._table("lodge.Group")


def open(path: Path, *, verify: bool = True) -> Group:
    """Maps an image, with no copy. A bad file raises `Error`.

    `verify=False` skips the payload's checksums and stored ids, and so reads none of it.
    """
    return Group(_core.open(encode_path(path), not verify))
