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
from .process import Limits, run

_CHILD = """\
import sys
sys.path[:] = sys.argv[3:]
from ferrule.build.parsing import serve
serve(sys.argv[1], int(sys.argv[2]))"""


def parse_in_child(request: ParseRequest) -> Api:
    subject = next(iter(request.headers), None)
    with TemporaryDirectory(prefix="ferrule-") as folder:
        exchange = Path(folder, "exchange.pickle")
        exchange.write_bytes(pickle.dumps(request))
        # The caller's folder stays out, since a file there could hide a module of the parser's.
        path = [entry for entry in sys.path[1:] if isinstance(entry, str) and entry]
        path.append(str(Path(__file__).parents[2]))
        if sys.path and sys.flags.safe_path:
            path.insert(0, sys.path[0])
        command = [sys.executable, "-P", "-c", _CHILD, str(exchange), str(os.getpid()), *path]
        result = run(command, limits=Limits.for_parsing(), subject=subject)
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
