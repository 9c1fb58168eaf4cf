"""Where things are in the source tree."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADER_SUFFIXES = {".h", ".hpp", ".cuh"}
CODE_SUFFIXES = HEADER_SUFFIXES | {".c", ".cpp", ".cu"}
CORE = {name: ROOT / name for name in ("arena", "collection", "ldg")}
PLUGINS = {path.parent.name: path.parent for path in sorted(ROOT.glob("plugins/*/CMakeLists.txt"))}
FOLDERS = CORE | PLUGINS


def public_headers():
    """By the name under which a user includes each."""
    places = {"lodge": ROOT} | {f"lodge/{name}": folder for name, folder in FOLDERS.items()}
    return {
        f"{prefix}/{path.name}": path
        for prefix, folder in places.items()
        for path in sorted(folder.iterdir())
        if path.suffix in HEADER_SUFFIXES
    }


def code_in(path):
    """A source file's text without its comments."""
    pattern = r'("(?:\\.|[^"\\\n])*")|/\*.*?\*/|//[^\n]*'
    return re.sub(pattern, lambda match: match[1] or " ", path.read_text(), flags=re.DOTALL)


def pages():
    return sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
