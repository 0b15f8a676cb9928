"""`ferrule check`: runs a program, and works out the missing rules from what its libraries did.

The watching is the runtime's, in runtime/check/. This package starts the program and reads its log.
"""

import os
import tempfile
from collections.abc import Sequence

from .diagnosis import diagnose
from .events import read_events
from .findings import Report
from .linux import run_watched


def check(python_arguments: Sequence[str], *, keeps_stdout: bool = True) -> Report:
    """Run Python with these arguments, to its end. It may have to print to standard error."""
    with tempfile.TemporaryDirectory(prefix="ferrule-check-") as folder:
        log = os.path.join(folder, "log")
        with open(log, "w+b") as file:
            status = run_watched(python_arguments, log, folder, keeps_stdout)
            return diagnose(read_events(file), status)
