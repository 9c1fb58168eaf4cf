"""Saves xraydb's ragged tables, with their names, from a pandas frame.

usage: python xray_tables.py xray.lodge
"""

import sys

import pandas as pd
import xraydb

import lodge


def describe(number: int) -> dict[str, object]:
    symbol = xraydb.atomic_symbol(number)
    energies = xraydb.chantler_energies(symbol, 1e3, 1e5)
    edges = xraydb.xray_edges(symbol).items()
    return {
        "symbol": symbol,
        "name": xraydb.atomic_name(symbol),
        "energies": energies,
        "absorption": xraydb.mu_chantler(symbol, energies, photo=True),
        "edges": [{"shell": shell, "energy": edge.energy} for shell, edge in edges],
    }


frame = pd.DataFrame(map(describe, range(1, 93)))
units = {"energies": "eV", "absorption": "cm^2/g", "edges.energy": "eV"}
elements = lodge.declare(frame, unit=units)
lodge.save(sys.argv[1], {"elements": elements}, attrs={"source": f"xraydb {xraydb.__version__}"})
