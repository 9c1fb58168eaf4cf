"""Images, opened on the host."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from . import _core
from ._array import Array, attributes_of, read
from ._devices import open_device
from ._fields import Path, decode, encode_path
from ._members import Members
from ._mirror import Mirror, stream_handle


class Group(Members):
    """A mapping from names to read-only arrays over a mapped file, which lasts as long as they do.

    A scalar is an array with no axis for items; a nested group or a structure of arrays is a Group.
    """

    def _wrap(self, child: _core.Member) -> Any:
        if child.identity in self._kept:
            return self._kept[child.identity]
        found = Group(child) if child.is_group else read(child)
        # Decoding strings takes time, and a loop may ask for the member again and again.
        if isinstance(found, Array) and found._has_text():
            self._kept[child.identity] = found
        return found

    @cached_property
    def _kept(self) -> dict[int, Array]:
        return {}

    @property
    def attrs(self) -> Mapping[str, str]:
        """The group's text attributes. Those of the outermost group are the file's."""
        return attributes_of(self._member)

    def close(self) -> None:
        """Lets go of the file. Arrays, nested groups and mirrors that were taken stay valid."""
        vars(self).clear()
        self._open_member = None

    def __enter__(self) -> "Group":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        # The bytes go along, since by the time they are loaded the path may name another file.
        member = self._member
        return _from_image, (member.image(), decode(member.path) if member.parent else "")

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
        return self._table("lodge.Group") if self._open_member else "<lodge.Group: closed>"


def _from_image(image: bytes, path: str) -> Group:
    root = Group(_core.open_copy(image))
    return root[path] if path else root


def open(path: Path, *, verify: bool = True) -> Group:
    """Maps an image, with no copy. A bad file raises `Error`; a missing one, an `OSError` too.

    `verify=False` skips the payload's checksums and stored ids, and so reads none of it.
    """
    return Group(_core.open(encode_path(path), not verify))
