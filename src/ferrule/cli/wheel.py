"""Make a wheel that installs and runs with no compiler and no headers."""

import argparse
from pathlib import Path

from .target import add_target_arguments, preset_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_target_arguments(parser)
    parser.add_argument(
        "-o", "--output", type=Path, default="dist", metavar="DIR", help="(default: %(default)s)"
    )
    parser.add_argument("--version", default="0.1.0", help="the wheel's (default: %(default)s)")


def run(options: argparse.Namespace) -> None:
    from ..driver.ship.wheels import build_wheels

    for path in build_wheels(preset_from(options), options.output, options.version):
        print(path)
