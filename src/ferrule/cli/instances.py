"""Run a program, and print the Instantiate rules that a wheel needs in order to run it."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path

from ..runtime.demand import USED_VARIABLE
from .program import add_program_arguments, python_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s (SCRIPT | -m MODULE) [ARGS ...]"
    add_program_arguments(parser)


def run(options: argparse.Namespace) -> int:
    """The program's own output goes to standard error."""
    command = [sys.executable, *python_arguments(options, "instances")]
    with tempfile.TemporaryDirectory(prefix="ferrule-") as folder:
        environment = {**os.environ, USED_VARIABLE: folder}
        status = subprocess.run(command, env=environment, stdout=sys.stderr).returncode
        logs = (path.read_text(encoding="utf-8") for path in Path(folder).iterdir())
        used = sorted({line.partition(" ") for log in logs for line in log.splitlines()})
    for module, lines in groupby(used, key=lambda line: line[0]):
        print(f"# {module}")
        for _, _, use in lines:
            print(f"{_rule(use)},")
    if not used:
        print("# The program used no template on demand.")
    return status if status >= 0 else 128 - status


def _rule(use: str) -> str:
    """Without a name, `f<int>` would overload `f`, and take calls that were not its own."""
    text, _, kind = use.rpartition(" ")
    name = "_".join(re.findall(r"[A-Za-z0-9]+", text))
    is_named = kind == "function" and not re.search(r"\boperator\b", text)
    named = f', name="{name}"' if is_named else ""
    return f"Instantiate({json.dumps(text, ensure_ascii=False)}{named})"
