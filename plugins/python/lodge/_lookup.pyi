from typing import Any

# A class for each kind of look-up and type of number, such as `curves_float64`. Each has `add`,
# `count`, `image` and `load`, and one of `find`, `evaluate` and `draw`, whose outputs come first.
# Curves and fields also have `layout`, which gives the number of axes and the width of a table.
def __getattr__(name: str) -> type[Any]: ...
