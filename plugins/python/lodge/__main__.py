"""`python -m lodge`, and the `lodge` that pip installs. Both become the command written in C."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from . import _core


def main() -> NoReturn:
    # Python ignores these, and the command would inherit that: `lodge dump | head` must end it.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(_core.__file__).parent / "bin/lodge", ["lodge", *sys.argv[1:]])


if __name__ == "__main__":
    main()
