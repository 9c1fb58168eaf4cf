"""The C library's failures."""

import enum
import errno
import os
from typing import Any


class Code(enum.IntEnum):
    """The failures of `lodge_code`, in arena/status.h."""

    ARGUMENT = 1
    OUT_OF_MEMORY = 2
    LIMIT = 3
    CONTENTS = 4
    UNAVAILABLE = 5
    DEVICE = 6
    CAPTURE = 7
    SYSTEM = 8
    FORMAT = 9
    MISMATCH = 10


class Error(Exception):
    """A failed call to the C library, with its message and its `code`."""

    def __init__(self, message: str, code: int) -> None:
        super().__init__(message, code)
        self.code = Code(code)

    def __str__(self) -> str:
        return str(self.args[0])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), int(self.code))


class FileError(Error, OSError):
    """The system refused a file."""

    def __init__(self, message: str, code: int) -> None:
        super().__init__(message, code)
        self.errno = _errno_in(message)
        self.strerror = os.strerror(self.errno) if self.errno else message


class MissingFileError(FileError, FileNotFoundError):
    pass


class ForbiddenFileError(FileError, PermissionError):
    pass


def _errno_in(message: str) -> int | None:
    """A status has no errno, but its message ends with the system's words for one."""
    return next((n for n in errno.errorcode if message.endswith(f": {os.strerror(n)}")), None)


def error_for(message: str, code: int) -> Error:
    """The exception for a failed status, which is also the OSError that `open` would raise."""
    if code != Code.SYSTEM:
        return Error(message, code)
    number = _errno_in(message)
    if number == errno.ENOENT:
        return MissingFileError(message, code)
    is_forbidden = number in (errno.EACCES, errno.EPERM)
    return (ForbiddenFileError if is_forbidden else FileError)(message, code)
