"""Show what was bound, what was skipped and why, and which results have no known owner."""

import argparse
import json
from pathlib import Path

from ..build import build
from .target import add_target_arguments, preset_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_target_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with every declaration")


def run(options: argparse.Namespace) -> None:
    report = json.loads(Path(build(preset_from(options)).report_file).read_bytes())
    if options.json:
        print(json.dumps(report, indent=2))
    else:
        from ..emit import report_text

        print(report_text(report), end="")
