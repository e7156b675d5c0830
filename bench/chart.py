"""Draws docs/speed.svg from the table that `./dev bench --section optimize --tsv FILE` writes."""

import argparse
import csv
import math
import sys
from pathlib import Path

WIDTH, HEIGHT = 720, 400
LEFT, RIGHT, TOP, BOTTOM = 64, 704, 40, 352
SIZES = (10, 100, 1000, 10000)
RATIOS = (10, 20, 50, 100, 200, 500)


def place(value: float, least: float, most: float, start: float, end: float) -> float:
    """On a logarithmic axis."""
    return start + (end - start) * math.log(value / least) / math.log(most / least)


def text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def draw(points: list[tuple[int, float]]) -> str:
    widest = max(SIZES[-1], *(size for size, _ in points)) * 1.2
    lowest = min(RATIOS[0], *(ratio for _, ratio in points)) / 1.1
    highest = max(RATIOS[-1], *(ratio for _, ratio in points)) * 1.1

    def x_of(size: float) -> float:
        return place(size, SIZES[0] / 1.2, widest, LEFT, RIGHT)

    def y_of(ratio: float) -> float:
        return place(ratio, lowest, highest, BOTTOM, TOP)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">',
        "<style>text { font: 13px sans-serif }</style>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        text(LEFT, 24, "start", f"spirv-opt's time for -O divided by Nacre's, for each of {len(points):,} modules"),
        text((LEFT + RIGHT) / 2, HEIGHT - 8, "middle", "instructions in the module"),
    ]
    for ratio in RATIOS:
        parts += [f'<path d="M{LEFT} {y_of(ratio):.0f}H{RIGHT}" stroke="#ddd"/>']
        parts += [text(LEFT - 8, y_of(ratio) + 4, "end", f"{ratio}x")]
    for size in SIZES:
        parts += [f'<path d="M{x_of(size):.0f} {TOP}V{BOTTOM}" stroke="#ddd"/>']
        parts += [text(x_of(size), BOTTOM + 18, "middle", f"{size:,}")]
    dots = "".join(f"M{x_of(size):.0f} {y_of(ratio):.0f}h0" for size, ratio in points)
    parts += [f'<path d="{dots}" stroke="#1f6fb2" stroke-width="3" stroke-linecap="round" opacity="0.7"/>', "</svg>\n"]
    return "\n".join(parts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    rows = csv.DictReader(parser.parse_args().table.read_text().splitlines(), delimiter="\t")
    print(
        draw([(int(row["instructions"]), float(row["spirv_opt_ns"]) / float(row["nacre_ns"])) for row in rows]), end=""
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
