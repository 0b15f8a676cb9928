"""Show what was bound, what was skipped and why, and which results have no known owner."""

import argparse

from ..driver import build
from .target import add_target_arguments, preset_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_target_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with every declaration")


def run(options: argparse.Namespace) -> None:
    from ..driver.describing import describe

    print(describe(build(preset_from(options)), as_json=options.json), end="")
