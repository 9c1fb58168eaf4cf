"""Saves a frame with strings and lists, and a mesh whose faces are checked, then changes them."""

import numpy as np
import pandas as pd

import lodge

frame = pd.DataFrame({"symbol": ["H", "Fe"], "edges": [[13.6], [7112.0, 844.6]]})
members = {
    "elements": lodge.declare(frame, unit={"edges": "eV"}),
    "vertices": lodge.declare(np.eye(3), key="Vertices", unit="mm"),
    "faces": lodge.declare([[0, 1, 2]], into="Vertices"),
    "cutoff": lodge.declare(1.0, unit="keV"),
}
lodge.save("tables.lodge", members, attrs={"version": "3"})

with lodge.open("tables.lodge") as group:
    lodge.save("tables.lodge", {**group, "cutoff": 2.0})

group = lodge.open("tables.lodge")
print(list(group), group["cutoff"].unit, group.attrs["version"])
print(group["elements.symbol"].tolist(), group["elements.edges"].to_lists())
