"""Runs the formatters' checks and the linters on the given files, or on the whole project.

A file that passed clang-tidy is not checked again until it, a header that it includes, its flags or
the settings change. The record is kept for each user, so all checkouts share it.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "nacre" / "clang-tidy"
INCLUDE = re.compile(rb'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)
MAX_LINES = 600


@dataclass(frozen=True)
class Unit:
    """A source file as the build compiles it."""

    source: Path
    flags: tuple[str, ...]
    files: frozenset[Path]  # the source and the project's headers that it reaches


@functools.cache
def direct_includes(path: Path, folders: tuple[Path, ...]) -> list[Path]:
    found: list[Path] = []
    for name in INCLUDE.findall(path.read_bytes()):
        candidates = (folder / name.decode() for folder in (path.parent, *folders))
        found += [candidate.resolve() for candidate in candidates if candidate.is_file()]
    return found


def read_unit(entry: dict[str, str]) -> Unit:
    words = shlex.split(entry["command"])
    flags = tuple(words[1 : words.index("-o")])
    folders = tuple(Path(flag[2:]) for flag in flags if flag.startswith("-I"))
    source = Path(entry["file"]).resolve()
    files, pending = {source}, [source]
    while pending:
        new = set(direct_includes(pending.pop(), folders)) - files
        files |= new
        pending += new
    return Unit(source, flags, frozenset(files))


def choose_units(build: Path, files: list[Path]) -> list[Unit]:
    """Each of the sources among the files, and one source for each header that those do not reach."""
    entries = json.loads((build / "compile_commands.json").read_text())
    units = {unit.source: unit for unit in map(read_unit, entries)}
    chosen = [units[file] for file in files if file in units]
    for file in files:
        if not any(file in unit.files for unit in chosen):
            chosen += [unit for unit in units.values() if file in unit.files][:1]
    return chosen


def tidy(unit: Unit, settings: bytes) -> bool:
    key = hashlib.sha256(settings + " ".join(unit.flags).replace(str(ROOT), "").encode())
    for file in sorted(unit.files):
        key.update(hashlib.sha256(file.read_bytes()).digest())
    record = CACHE / key.hexdigest()
    if record.exists():
        return True
    command = ["clang-tidy", "--quiet", str(unit.source), "--", *unit.flags]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout, end="", flush=True)
        return False
    record.touch()
    return True


def run_clang_tidy(build: Path, files: list[Path]) -> bool:
    CACHE.mkdir(parents=True, exist_ok=True)
    settings = subprocess.check_output(["clang-tidy", "--version"]) + (ROOT / ".clang-tidy").read_bytes()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(lambda unit: tidy(unit, settings), choose_units(build, files)))
    return all(passed)


def check_lengths(files: list[Path]) -> bool:
    too_long = [file for file in files if file.read_bytes().count(b"\n") > MAX_LINES]
    for file in too_long:
        print(f"{file}: error: over {MAX_LINES} lines; give each of its jobs a file")
    return not too_long


def run(command: str, files: list[Path]) -> bool:
    words = command.split()
    if words[0] == "ruff" and not shutil.which("ruff"):
        print(f"Skipped '{command}': ruff comes with the conda environment")
        return True
    return not files or subprocess.run([*words, *files], check=False).returncode == 0


def project_files() -> list[Path]:
    names = subprocess.check_output(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=ROOT)
    return [path for name in names.split(b"\0") if (path := ROOT / os.fsdecode(name)).is_file()]


def is_shell_script(path: Path) -> bool:
    return path.suffix in (".sh", ".bash") or path.read_bytes().startswith(b"#!/usr/bin/env bash")


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("--build", type=Path, help="the folder that holds compile_commands.json")
    parser.add_argument("--format", action="store_true", help="format the files and check nothing")
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], help="files or folders")
    arguments = parser.parse_args()
    wanted = {path.resolve() for path in arguments.paths}
    for path in wanted:
        if not path.exists():
            parser.error(f"there is no file {path}")

    files = [file for file in project_files() if file in wanted or not wanted.isdisjoint(file.parents)]
    cpp = [file for file in files if file.suffix in (".c", ".cpp", ".h", ".hpp")]
    python = [file for file in files if file.suffix == ".py"]
    if arguments.format:
        return 0 if all([run("clang-format -i", cpp), run("ruff format --quiet", python)]) else 1

    results = {
        "length": check_lengths(cpp + python),
        "clang-format": run("clang-format --dry-run --Werror", cpp),
        "ruff format": run("ruff format --quiet --diff", python),
        "ruff": run("ruff check --quiet", python),
        "mypy": run("mypy --no-error-summary", python),
        "shellcheck": run("shellcheck", [file for file in files if is_shell_script(file)]),
        "clang-tidy": run_clang_tidy(arguments.build, cpp),
    }
    failed = [name for name, passed in results.items() if not passed]
    print(f"Lint failed: {', '.join(failed)}" if failed else f"Lint is clean on {len(files)} files")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
