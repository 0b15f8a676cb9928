"""The arguments of the commands that run a Python program."""

import argparse
import os

from ..errors import Error


def add_program_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-m", dest="module", nargs=argparse.REMAINDER, help="run a module, as in: -m pytest tests"
    )
    parser.add_argument(
        "script", nargs=argparse.REMAINDER, metavar="SCRIPT", help="a program, and its arguments"
    )


def python_arguments(options: argparse.Namespace, command: str) -> list[str]:
    if options.module:
        return ["-m", *options.module, *options.script]
    script: list[str] = options.script[options.script[:1] == ["--"] :]
    if not script:
        examples = f"ferrule {command} script.py, or ferrule {command} -m pytest"
        raise Error(f"name a program to run: {examples}")
    os.stat(script[0])
    return script
