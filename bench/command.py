"""Times the whole `nacre` command: its start, each subcommand on small and large input, and a folder on two cores."""

import argparse
import csv
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import scale

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 10


def median_times(commands: list[list[str]], runs: int, output: Path, warm_up: int = 1) -> list[float]:
    """The commands take turns, so that a busy moment falls on all alike. Each run makes `output` anew."""
    report = output.with_name("times.json")
    hyperfine = ["hyperfine", "--shell=none", "--style=none", f"--runs={runs}", f"--export-json={report}"]
    hyperfine += [
        f"--warmup={warm_up}",
        "--prepare",
        shlex.join(["rm", "-rf", str(output)]),
        *map(shlex.join, commands),
    ]
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(ROUNDS):
        subprocess.run(hyperfine, check=True, stderr=subprocess.DEVNULL)
        for own, result in zip(times, json.loads(report.read_text())["results"], strict=True):
            own += result["times"]
    return [sorted(own)[len(own) // 2] * 1000 for own in times]


def time_start_up(nacre: str, folder: Path) -> None:
    empty, shader, output = folder / "empty", folder / "lighting.spv", folder / "out.spv"
    subprocess.run(["c++", "-O2", "-xc++", "-", "-o", empty], input="int main() {}", text=True, check=True)
    glslang = shutil.which("glslang") or "glslangValidator"
    subprocess.run([glslang, "--quiet", "-V", ROOT / "examples/shaders/lighting.frag", "-o", shader], check=True)
    floor, own = median_times([[str(empty)], [nacre, "opt", "-O", str(shader), "-o", str(output)]], 50, output)
    print(f"empty C++ program {floor:.2f} ms, nacre opt -O on lighting.frag {own:.2f} ms: {own / floor:.2f} times")


def time_subcommands(nacre: str, folder: Path) -> None:
    """The inputs are a shape of scale.py, with a seed that no other benchmark uses."""
    glslang = shutil.which("glslang") or "glslangValidator"
    output = folder / "output"
    rows: dict[str, list[float]] = {}
    for size in (1, 100, 1000):
        shader, text = folder / "shape.spv", folder / "shape.nacre"
        compiler = [glslang, "--quiet", "-V", "--stdin", "-S", "comp", "-o", str(shader)]
        subprocess.run(compiler, input=scale.source("funcs", size, seed=77), text=True, check=True)
        text.write_bytes(subprocess.check_output([nacre, "print", shader]))
        files = [str(shader), "-o", str(output)]
        commands = {
            "opt -O": ["opt", "-O", *files],
            "compile": ["compile", *files],
            "compile --target=scalar": ["compile", "--target=scalar", *files],
            "print": ["print", str(shader)],
            "opt, from text": ["opt", str(text), "-o", str(output)],
            "run": ["run", str(shader), "--zeros", "0:0=4096"],
            "opt -O --verify": ["opt", "-O", "--verify", *files],
            "explain -O": ["explain", "-O", *files],
        }
        rows.setdefault("input, KiB", []).append(shader.stat().st_size / 1024)
        times = median_times([[nacre, *words] for words in commands.values()], 1, output, warm_up=0)
        for name, time in zip(commands, times, strict=True):
            rows.setdefault(name + ", ms", []).append(time)
    for name, row in rows.items():
        print(f"{name:<28}" + "".join(f"{cell:>10.1f}" for cell in row))


def copy_corpus(corpus: Path, folder: Path) -> None:
    for row in csv.DictReader((corpus / "MANIFEST.tsv").read_text().splitlines(), delimiter="\t"):
        copy = folder / (row["path"] + ".spv")
        copy.parent.mkdir(parents=True, exist_ok=True)
        if row["spirv_as_flags"] == "-":
            shutil.copyfile(corpus / row["path"], copy)
        else:
            subprocess.run(["spirv-as", *row["spirv_as_flags"].split(), corpus / row["path"], "-o", copy], check=True)


def time_cores(nacre: str, shaders: Path, output: Path) -> None:
    commands = [[nacre, "opt", "-O", f"--jobs={jobs}", str(shaders), "-o", str(output)] for jobs in (1, 2)]
    one, two = median_times(commands, 1, output)
    print(f"the folder with one job {one:.0f} ms, with two {two:.0f} ms: {one / two:.2f} times as fast")


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench-command", description=__doc__)
    parser.add_argument("--nacre", required=True, help="the command to time")
    parser.add_argument("folder", nargs="?", type=Path, help="a folder of shaders; by default the corpus")
    arguments = parser.parse_args()
    corpus = Path(os.environ.get("NACRE_CORPUS", ROOT.parent / "shared/corpus"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        time_start_up(arguments.nacre, folder)
        time_subcommands(arguments.nacre, folder)
        if arguments.folder is None:
            if not corpus.is_dir():
                sys.exit("there is no corpus: name a folder of shaders")
            copy_corpus(corpus, folder / "corpus")
        time_cores(arguments.nacre, arguments.folder or folder / "corpus", folder / "out")
    return 0


if __name__ == "__main__":
    sys.exit(main())
