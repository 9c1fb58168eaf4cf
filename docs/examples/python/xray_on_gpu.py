"""Runs xray_kernel.cu over the file of xray_tables.py, and prints a line for each element.

usage: python xray_on_gpu.py xray.lodge ENERGY_IN_EV
"""

import sys
from pathlib import Path

import cupy

import lodge

tables = lodge.open(sys.argv[1])
mirror = tables.to_device()
source = Path(__file__).with_name("xray_kernel.cu").read_text()
count = len(mirror["elements"])
absorption, shells = cupy.zeros(count), cupy.zeros((count, 4), "uint8")

# CuPy caches a kernel by its source, so the header goes into that, and not into a file beside it.
source = source.replace('#include "xray.h"', mirror.header("Xray"))
kernel = cupy.RawKernel(source, "absorb", (f"-I{lodge.include_dir()}",))
kernel((1,), (count,), (mirror.view, float(sys.argv[2]), absorption, shells))

rows = zip(tables["elements.name"], absorption.tolist(), shells.get(), strict=True)
for name, value, shell in rows:
    print(name, value, bytes(shell).partition(b"\0")[0].decode())
