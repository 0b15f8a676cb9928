"""The `ferrule` command.

Each subcommand is a module with `add_arguments(parser)` and `run(options)`, whose docstring is its
line in the help. `run` may return a status.
"""

import argparse
import logging
import os
import sys
from collections.abc import Sequence

from .. import __version__
from ..errors import Error
from . import build, cache, check, init, instances, report, stubs, wheel

_COMMANDS = (init, check, build, report, stubs, instances, wheel, cache)


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    level = logging.INFO if "verbose" in options else logging.WARNING
    logging.basicConfig(format="%(message)s", level=level)
    try:
        status = options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (Error, OSError) as error:
        print(f"ferrule: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status or 0


def _parser() -> argparse.ArgumentParser:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument(
        "-v",
        "--verbose",
        action="store_true",
        default=argparse.SUPPRESS,
        help="show the compiler commands",
    )
    parser = argparse.ArgumentParser(
        prog="ferrule",
        description="Make Python modules from a C or C++ library's own headers.",
        parents=[common],
    )
    parser.add_argument("--version", action="version", version=f"ferrule {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _COMMANDS:
        name, summary = module.__name__.rpartition(".")[2], module.__doc__
        command = commands.add_parser(name, help=summary, description=summary, parents=[common])
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser
