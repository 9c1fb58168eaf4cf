"""Saves a small image in the current folder, and opens it again."""

import numpy as np

import lodge

fractions, ranges = lodge.ragged([[0.7, 0.3], [], [1.0]])
materials = np.zeros(3, [("density", "f4"), ("fractions", lodge.RANGE)])
materials["density"] = [7.87, 0.0, 19.3]
materials["fractions"] = ranges
lodge.save("tables.lodge", {"materials": materials, "fractions": fractions, "cutoff": 0.5})

tables = lodge.open("tables.lodge")
print(tables)
print(tables["materials"]["density"].max())
