"""Draws the benchmark's ratios as SVG: chart.py RESULTS.json > docs/performance.svg"""

import json
import math
import sys
from html import escape
from pathlib import Path

WIDTH, LINE, TOP, LABELS = 720, 19, 50, 170
LOWEST, HIGHEST = 0.25, 100


def position(ratio: float) -> float:
    return LABELS + (WIDTH - LABELS - 20) * math.log(ratio / LOWEST, HIGHEST / LOWEST)


def text(x: float, y: float, content: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(content)}</text>'


def bar(y: int, name: str, ratio: float) -> list[str]:
    left, right = sorted((position(1), position(ratio)))
    colour = "#2b6cb0" if ratio >= 1 else "#c05621"
    return [
        text(LABELS - 8, y + 11, name, "end"),
        f'<rect x="{left:.1f}" y="{y}" width="{right - left:.1f}" height="13" fill="{colour}"/>',
        text(right + 5, y + 11, f"{ratio:.1f}" if ratio >= 10 else f"{ratio:.2f}"),
    ]


def main(path: str) -> None:
    results = json.loads(Path(path).read_text())
    rows = [row for row in results["rows"] if row["ratio"] and "growth" not in row["name"]]
    bottom = TOP + LINE * len(rows)
    parts = [text(12, 20, f"The baseline's time over Lodge's, on {results['device']}")]
    for tick in (1, 3, 10, 30):
        parts.append(f'<path d="M{position(tick):.1f} {TOP - 4}V{bottom}" stroke="#ccc"/>')
        parts.append(text(position(tick), TOP - 9, f"{tick}x", "middle"))
    for number, row in enumerate(sorted(rows, key=lambda row: -row["ratio"])):
        parts += bar(TOP + LINE * number, row["name"], row["ratio"])
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 10}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        *parts,
        "</svg>",
        sep="\n",
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
