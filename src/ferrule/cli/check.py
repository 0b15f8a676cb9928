"""Run a program, and report the rules that its native calls are missing."""

import argparse
import sys
from pathlib import Path

from .program import add_program_arguments, python_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [--json] [-o FILE] (SCRIPT | -m MODULE) [ARGS ...]"
    parser.add_argument(
        "--json",
        action="store_true",
        help="report as JSON, on standard output; the program's own then goes to standard error",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write the report to this file")
    add_program_arguments(parser)


def run(options: argparse.Namespace) -> int:
    from ..check import check

    arguments = python_arguments(options, "check")
    output = Path(options.output) if options.output else None
    if output:
        output.write_text("")  # A wrong path must not cost a whole run.
    report = check(arguments, keeps_stdout=bool(output) or not options.json)
    text = report.as_json() if options.json else report.as_text()
    if output:
        output.write_text(text, encoding="utf-8")
    if options.json and not output:
        sys.stdout.write(text)
    else:
        sys.stderr.write(report.as_text())
    return report.status
