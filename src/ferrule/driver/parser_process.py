"""Runs the parser in a child process, so that a crash or a runaway is only an error."""

import os
import pickle
import signal
import sys
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import BuildError
from ..model import Api
from ..parse import ParseRequest, parse
from .cache import PACKAGE_DIR
from .process import Limits, run

# The child lives for one parse and keeps nearly all that it makes, so collecting is waste.
_CHILD = """\
import gc, sys
gc.disable()
exchange, parent, home, *path = sys.argv[1:]
sys.path.insert(0, home)
import ferrule
sys.path[:] = sys.path[1:] + path
from ferrule.driver.parser_process import serve
serve(exchange, int(parent))"""


def parse_in_child(request: ParseRequest) -> Api:
    subject = next(iter(request.headers), None)
    with TemporaryDirectory(prefix="ferrule-") as folder:
        exchange = Path(folder, "exchange.pickle")
        exchange.write_bytes(pickle.dumps(request))
        # The child gets this very Ferrule. The rest of our path comes after its own, so that no
        # file of the user's hides a module of the parser's.
        command = [sys.executable, "-P", "-c", _CHILD, str(exchange), str(os.getpid())]
        command += [os.path.dirname(PACKAGE_DIR), *map(str, sys.path)]
        # Its temporary files go with ours, even when it is killed.
        result = run(command, limits=Limits.for_parsing(), env={"TMPDIR": folder}, subject=subject)
        if result.status < 0:
            raise BuildError(
                f"the parser crashed ({signal.strsignal(-result.status)})",
                subject,
                hint="Look for very deep nesting in a macro, an expression or a template.",
            )
        if result.status:
            raise BuildError("the parser failed", subject, hint=result.errors.strip())
        answer: Api | BuildError = pickle.loads(exchange.read_bytes())
    if isinstance(answer, BuildError):
        raise answer
    return answer


def serve(exchange: str, parent: int) -> None:
    """The child's side: replaces the request in the file `exchange` with the answer."""
    threading.Thread(target=_exit_when_orphaned, args=[parent], daemon=True).start()
    answer: Api | BuildError
    try:
        answer = parse(pickle.loads(Path(exchange).read_bytes()))
    except BuildError as error:
        answer = error
    except ModuleNotFoundError as error:
        hint = "Install Ferrule with its dependencies, that is, without --no-deps."
        answer = BuildError(f"parsing needs the package {error.name}", hint=hint)
    Path(exchange).write_bytes(pickle.dumps(answer))
    # Tearing down a large translation unit takes time and gains nothing.
    os._exit(0)


def _exit_when_orphaned(parent: int) -> None:
    """Nobody enforces the limits once the parent is killed."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
