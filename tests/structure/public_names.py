"""Lists the public names that the manual lacks, and fails if there are any. Run by ./run lint."""

import re
import sys

from tree import ROOT, code_in, pages, public_headers

NAME = re.compile(r"\b(?:lodge|LODGE)_(?!PRIVATE_)\w*[^\W_]\b")


def main():
    documented = {name for page in pages() for name in NAME.findall(page.read_text())}
    listed = set()
    for header in public_headers().values():
        code = code_in(header)
        guard = re.findall(r"#ifndef (\w+)", code)[:1]
        if missing := set(NAME.findall(code)).difference(documented, listed, guard):
            print(f"{header.relative_to(ROOT)}: not in the manual:", *sorted(missing))
            listed |= missing
    return bool(listed)


if __name__ == "__main__":
    sys.exit(main())
