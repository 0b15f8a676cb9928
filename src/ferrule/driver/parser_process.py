"""Runs the parser in a child process, so that a crash or a runaway is only an error."""

import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import BuildError
from ..model import Api
from ..parse import ParseRequest, parse
from .linux import quick_malloc
from .process import Limits, python_command, resident_bytes, run


def parse_in_child(request: ParseRequest) -> Api:
    subject = next(iter(request.headers), None)
    with TemporaryDirectory(prefix="ferrule-") as folder:
        exchange = Path(folder, "exchange.pickle")
        exchange.write_bytes(pickle.dumps(request))
        command = python_command(__name__, str(exchange), str(os.getpid()))
        # Its temporary files go with ours, even when it is killed.
        env = {"TMPDIR": folder, **quick_malloc()}
        result = run(command, limits=Limits.for_parsing(), env=env, subject=subject)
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


def serve(exchange: str, parent: str) -> None:
    """The child's side: replaces the request in the file `exchange` with the answer."""
    threading.Thread(target=_exit_when_orphaned, args=[int(parent)], daemon=True).start()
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


@contextmanager
def within_limits(give_up: Callable[[BuildError], None]) -> Iterator[None]:
    """For a child that parses on and off. Nothing can interrupt the parser, so the process ends."""
    limits, started, finished = Limits.for_parsing(), time.monotonic(), threading.Event()

    def watch() -> None:
        usage = resident_bytes(os.getpid())
        try:
            while not finished.wait(0.5):
                limits.enforce(started, usage)
        except BuildError as error:
            give_up(error)
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
