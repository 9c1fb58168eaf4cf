"""The C library's failures."""

import enum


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
