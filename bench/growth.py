"""Measures what ten times the input costs in time and memory, for each shape of scale.py and hostile.py."""

import argparse
import csv
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import hostile
import scale

FACTOR = 10
MOST_GROWTH = 15
RUNS = 5
# What bounds the larger of the two inputs: SPIR-V's universal limits, or glslang's.
LARGEST = {
    "nest": 1000,
    "switch": 16383,
    "constarray": 65532,
    "loopnest": 1000,
    "countednest": 500,
    "struct": 16383,
    "specs": 2000,
    "doubling": 1000,
}
JOBS = {"optimize": "-O", "compile": "compile", "from-ssa": "leaving SSA"}


@dataclass(frozen=True)
class Cost:
    input_bytes: int
    output_bytes: int
    milliseconds: float
    kilobytes: int


def compile_shape(shape: str, size: int, folder: Path) -> Path:
    glslang = shutil.which("glslang") or "glslangValidator"
    output = folder / f"{shape}-{size}.spv"
    command = [glslang, "--quiet", "-V", *hostile.FLAGS.get(shape, []), "--stdin", "-S", "comp", "-o", str(output)]
    source = scale.source(shape, size)
    if shape in hostile.ASSEMBLY:
        command = ["spirv-as", "--target-env", "spv1.3", "-", "-o", str(output)]
        source = source.removeprefix(scale.HEAD)
    if not output.exists():
        subprocess.run(command, input=source, text=True, check=True)
    return output


def measure(bench: Path, job: str, warm_up: Path, module: Path) -> Cost:
    """Each run is a new process. A tiny module goes first, so that loading the program's code does not count."""
    table = module.with_suffix(".tsv")
    command = [str(bench), "--section", job, "--nacre-only", "--rounds", "1", "--tsv", str(table)]
    rows = []
    for _ in range(RUNS):
        subprocess.run([*command, warm_up, module], stdout=subprocess.DEVNULL, check=True)
        rows.append(list(csv.DictReader(table.read_text().splitlines(), delimiter="\t"))[-1])
        if float(rows[-1]["nacre_ns"]) > 1e9:
            break
    return Cost(
        module.stat().st_size,
        int(rows[0]["nacre_bytes_out"]),
        min(float(row["nacre_ns"]) for row in rows) / 1e6,
        sorted(int(row["nacre_peak_growth_kb"]) for row in rows)[len(rows) // 2],
    )


def report(bench: Path, job: str, shape: str, size: int, folder: Path) -> bool:
    """Returns whether the growth is within bounds."""
    size = min(size, LARGEST.get(shape, size * FACTOR) // FACTOR)
    tiny, *modules = (compile_shape(shape, n, folder) for n in (2, size, size * FACTOR))
    small, large = (measure(bench, job, tiny, module) for module in modules)
    output = large.output_bytes / small.output_bytes
    time = large.milliseconds / small.milliseconds
    # The allocator's own reserve hides less than this.
    memory = large.kilobytes / max(small.kilobytes, 256)
    is_within = max(time, memory) <= MOST_GROWTH * max(output / FACTOR, 1)
    print(
        f"{shape:<12}{size:>6} {JOBS[job]:<12}|{large.input_bytes / 1024:>8.0f}"
        f"{large.input_bytes / small.input_bytes:6.1f}x |{large.output_bytes / 1024:>8.0f}{output:6.1f}x |"
        f"{large.milliseconds:>9.2f}{time:6.1f}x |{large.kilobytes / 1024:>7.1f}{memory:6.1f}x"
        f"{large.kilobytes * 1024 / large.input_bytes:>8.1f}{'' if is_within else '  too much'}",
        flush=True,
    )
    return is_within


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev scale", description=__doc__)
    parser.add_argument("--bench", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--size", type=int, default=1000, help="N for the smaller input (default 1000)")
    parser.add_argument("--job", choices=JOBS, action="append", help="what to time (default all); may be repeated")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the modules here, and use those that are")
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"of {', '.join(scale.SHAPES)} (default all)")
    arguments = parser.parse_args()
    if arguments.size < 1:
        parser.error("--size takes a number from 1 up")
    if unknown := [shape for shape in arguments.shapes if shape not in scale.SHAPES]:
        parser.error(f"there is no shape {unknown[0]}")

    print(f"Each figure is for {FACTOR} N, followed by its growth from N. Memory is the rise in peak resident size.")
    print(f"{'shape':<12}{'N':>6} {'job':<12}|{'input, KiB':>15} |{'output, KiB':>15} |", end="")
    print(f"{'CPU time, ms':>16} |{'memory, MiB':>14} / input")
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        within = [
            report(arguments.bench, job, shape, arguments.size, folder)
            for shape in arguments.shapes or scale.SHAPES
            for job in arguments.job or JOBS
        ]
    print(f"{within.count(False)} of {len(within)} grew over {MOST_GROWTH} times, or that much faster than the output")
    return 0


if __name__ == "__main__":
    sys.exit(main())
