"""write_manual.py COMMAND OUTPUT - writes the manual page from what the nacre command says of itself."""

import re
import subprocess
import sys
from pathlib import Path


def escape(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-")


def paragraph(text: str) -> list[str]:
    """A list of flags becomes tagged paragraphs. Anything else keeps its lines."""
    title, _, rest = text.partition("\n")
    if title not in ("Options:", "Arguments:"):
        return [".PP", ".nf", *map(escape, text.splitlines()), ".fi"]
    lines = []
    for row in re.split(r"\n(?=  \S)", rest):
        names, *words = re.split(r"\s{2,}", row.strip())
        lines += [".TP", f"\\fB{escape(names)}\\fR", escape(" ".join(words))]
    return lines


def manual(command: str) -> list[str]:
    def ask(*words: str) -> str:
        return subprocess.check_output([command, *words], text=True).strip()

    overview = ask("--help")
    lines = [f'.TH NACRE 1 "" "{ask("--version")}"', ".SH NAME", "nacre, nacre\\-opt \\- a shader compiler middle end"]
    lines += [".SH SYNOPSIS", ".B nacre", ".I SUBCOMMAND", "[OPTIONS]", ".PP", ".B nacre\\-opt", "[OPTIONS]"]
    lines += [".SH DESCRIPTION", "Nacre optimises, specialises and lowers shaders in SPIR\\-V or in its own text IR."]
    lines += ["nacre\\-opt is nacre opt as one word, for builds that name spirv\\-opt."]
    for name in re.findall(r"^  (\S+)", overview.split("Subcommands:")[1].split("\n\n")[0], re.MULTILINE):
        lines.append(f".SH NACRE {name.upper()}")
        for text in ask(name, "--help").split("\n\n"):
            lines += paragraph(text)
    lines.append(".SH PASSES")
    for row in ask("opt", "--list-passes").splitlines():
        name, _, summary = row.strip().partition(" ")
        entry = [".TP", f"\\fB{escape(name)}\\fR", escape(summary.strip())]
        lines += [".RS", *entry, ".RE"] if row.startswith(" ") else entry
    return lines


if __name__ == "__main__":
    Path(sys.argv[2]).write_text("\n".join(manual(sys.argv[1])) + "\n", encoding="utf-8")
