"""Reads the image that tour.py saved from PyTorch, CuPy, and a raw kernel."""

import cupy
import torch

import lodge

mirror = lodge.open("tables.lodge").to_device()
fractions = cupy.from_dlpack(mirror["fractions"])
densities = torch.from_dlpack(mirror["materials"]["density"])
print(float(fractions.sum()), int(densities.argmax()))

KERNEL = r"""
extern "C" __global__ void count_above_cutoff(Tables_device_const_reference tables, int *counts) {
    const auto [first, count] = tables.materials.all()[threadIdx.x].fractions;
    for (const double fraction : tables.fractions.all().subspan(first, count))
        counts[threadIdx.x] += fraction > tables.cutoff;
}
"""
source = mirror.header("Tables") + KERNEL
kernel = cupy.RawKernel(source, "count_above_cutoff", (f"-I{lodge.include_dir()}",))
counts = cupy.zeros(len(mirror["materials"]), "int32")
kernel((1,), (len(counts),), (mirror.view, counts))
print(counts.tolist())
