"""Takes a table of nuclides from HDF5 to an image that collapse.c opens.

usage: python convert.py nuclides.h5 nuclides.lodge

The HDF5 file has a group for each nuclide, with the attribute `mass` and the dataset `points`,
whose compound type has the fields `energy` and `total`.
"""

import sys

import h5py
import numpy as np

import lodge

POINT = np.dtype([("energy", "f8"), ("total", "f8")])
NUCLIDE = np.dtype([("name", "S8"), ("mass", "f8"), ("points", lodge.RANGE)])


def convert(source: str, image: str) -> None:
    with h5py.File(source) as file:
        tables = [group["points"].fields(POINT.names)[:] for group in file.values()]
        points, ranges = lodge.ragged(tables, POINT)
        nuclides = np.zeros(len(file), NUCLIDE)
        nuclides["name"] = list(file)
        nuclides["mass"] = [group.attrs["mass"] for group in file.values()]
        nuclides["points"] = ranges
    lodge.save(image, {"nuclides": nuclides, "points": points})


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    convert(sys.argv[1], sys.argv[2])
