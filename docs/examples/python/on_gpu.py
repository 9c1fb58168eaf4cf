"""Reads the image that tour.py saved from PyTorch, CuPy, and a kernel over the C declaration."""

import cupy
import torch

import lodge

mirror = lodge.open("tables.lodge").to_device()
fractions = cupy.from_dlpack(mirror["fractions"])
densities = torch.from_dlpack(mirror["materials"]["density"])
print(float(fractions.sum()), int(densities.argmax()))

SOURCE = r"""
#include <lodge/lodge.h>

LODGE_COLLECTION(Fractions, double);
#define MATERIAL(X) X(float, density) X(Fractions_range, fractions)
LODGE_RECORD(Material, MATERIAL);
LODGE_COLLECTION(Materials, Material);
#define TABLES(X) X(Materials, materials) X(Fractions, fractions) X(LODGE_SCALAR(double), cutoff)
LODGE_GROUP(Tables, TABLES);

extern "C" __global__ void count_above_cutoff(Tables_device_const_reference tables, int *counts) {
    const Material material = tables.materials[Materials_id{threadIdx.x}];
    for (const double fraction : tables.fractions[material.fractions])
        counts[threadIdx.x] += fraction > tables.cutoff;
}
"""
options = ("-std=c++17", f"-I{lodge.include_dir()}")
kernel = cupy.RawKernel(SOURCE, "count_above_cutoff", options, backend="nvcc")
counts = cupy.zeros(len(mirror["materials"]), "int32")
kernel((1,), (len(counts),), (mirror.view, counts))
print(counts.tolist())
