"""Measures what ten times the input costs `nacre opt -O` in time and memory, for each shape of scale.py."""

import argparse
import csv
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import scale

FACTOR = 10
# SPIR-V's universal limits, which bound the larger of the two inputs.
LARGEST = {"nest": 1000, "switch": 16383, "constarray": 65532}


@dataclass(frozen=True)
class Cost:
    instructions: int
    milliseconds: float
    kilobytes: int


def compile_shape(shape: str, size: int, folder: Path) -> Path:
    glslang = shutil.which("glslang") or "glslangValidator"
    output = folder / f"{shape}-{size}.spv"
    command = [glslang, "--quiet", "-V", "--stdin", "-S", "comp", "-o", str(output)]
    subprocess.run(command, input=scale.source(shape, size), text=True, check=True)
    return output


def measure(bench: Path, section: str, warm_up: Path, module: Path) -> Cost:
    """A tiny module goes first, so that loading the program's code does not count as memory."""
    table = module.with_suffix(".tsv")
    command = [str(bench), "--section", section, "--nacre-only", "--tsv", str(table), str(warm_up), str(module)]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    *_, row = csv.DictReader(table.read_text().splitlines(), delimiter="\t")
    return Cost(int(row["instructions"]), float(row["nacre_ns"]) / 1e6, int(row["nacre_peak_growth_kb"]))


def growth(small: float, large: float) -> str:
    return f"{large / small:6.1f}x" if small > 0 else "      -"


def report(bench: Path, section: str, shape: str, size: int, folder: Path) -> None:
    size = min(size, LARGEST.get(shape, size * FACTOR) // FACTOR)
    tiny, *modules = (compile_shape(shape, n, folder) for n in (2, size, size * FACTOR))
    small, large = (measure(bench, section, tiny, module) for module in modules)
    print(
        f"{shape:<11}{size:>6} |{large.instructions:>9}{growth(small.instructions, large.instructions)} |"
        f"{large.milliseconds:>9.2f}{growth(small.milliseconds, large.milliseconds)} |"
        f"{large.kilobytes / 1024:>7.1f}{growth(small.kilobytes, large.kilobytes)}",
        flush=True,
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev scale", description=__doc__)
    parser.add_argument("--bench", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--size", type=int, default=1000, help="N for the smaller input (default 1000)")
    parser.add_argument("--from-ssa", action="store_true", help="time leaving SSA after -O; memory covers both")
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"of {', '.join(scale.SHAPES)} (default all)")
    arguments = parser.parse_args()
    if arguments.size < 1:
        parser.error("--size takes a number from 1 up")
    if unknown := [shape for shape in arguments.shapes if shape not in scale.SHAPES]:
        parser.error(f"there is no shape {unknown[0]}")

    print(f"Each figure is for {FACTOR} N, followed by its growth from N. Memory is the rise in peak resident size.")
    print(f"{'shape':<11}{'N':>6} |{'instructions':>16} |{'CPU time, ms':>16} |{'memory, MiB':>14}")
    section = "from-ssa" if arguments.from_ssa else "optimize"
    with tempfile.TemporaryDirectory() as folder:
        for shape in arguments.shapes or scale.SHAPES:
            report(arguments.bench, section, shape, arguments.size, Path(folder))
    return 0


if __name__ == "__main__":
    sys.exit(main())
