"""Build a module into the cache, and print its path."""

import argparse

from ..driver import build
from .target import add_target_arguments, preset_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_target_arguments(parser)


def run(options: argparse.Namespace) -> None:
    print(build(preset_from(options)).module_file)
