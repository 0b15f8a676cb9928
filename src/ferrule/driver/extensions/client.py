"""Talks to the process that builds a module's extensions.

That process keeps the parsed headers and the plan from one question to the next. It also spares
this one any thread, since a first use may come in a finalizer or an `atexit` handler.
"""

import atexit
import os
import pickle
import shutil
import signal
import subprocess
import tempfile
from _thread import RLock
from collections.abc import Mapping
from contextlib import suppress
from logging import INFO

from ...errors import BuildError
from ..cache import Build
from ..linux import quick_malloc
from ..process import log, python_command, stop
from .answers import Question

STARTED, FINISHED = "started", "finished"
"""What the worker sends around its lines for the log. An error takes the place of the second."""

_workers: list["Worker"] = []


def writable_folder(folder: str) -> str:
    """That one, or else one that lasts as long as this process."""
    with suppress(OSError):
        os.makedirs(folder, exist_ok=True)
    if not os.access(folder, os.W_OK):
        folder = tempfile.mkdtemp(prefix="ferrule-")
        atexit.register(_remove, folder, os.getpid())
    return folder


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


class _Process(subprocess.Popen[bytes]):
    def __init__(self, environment: Mapping[str, str], folder: str) -> None:
        self.scratch, self.owner = tempfile.mkdtemp(prefix="ferrule-parse-"), os.getpid()
        command = python_command("ferrule.driver.extensions.worker", self.scratch)
        pipe, cwd = subprocess.PIPE, folder if os.access(folder, os.X_OK) else None
        # Ctrl-C reaches the whole group, and only the program knows whether it means to stop.
        # The worker and its compilers inherit this mask.
        usual = signal.pthread_sigmask(signal.SIG_BLOCK, [])
        try:
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            super().__init__(command, stdin=pipe, stdout=pipe, env=environment, cwd=cwd)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual)


class Worker:
    def __init__(self, built: Build, environment: Mapping[str, str], start_folder: str) -> None:
        """The `environment` of the build chose its compiler, its search paths and its cache.

        Relative paths there, and in the flags, lead from `start_folder`.
        """
        self._start_folder = start_folder
        self._environment = {**environment, **quick_malloc()}
        self._built = built
        self._idle: list[_Process] = []
        self._turn = RLock()
        os.register_at_fork(after_in_child=self._forget)
        atexit.register(self._dismiss)
        _workers.append(self)

    def ask(self, question: Question, folder: str) -> None:
        """Returns once the answer is in `folder`."""
        for each in _workers:
            each._reap()
        with self._turn:
            # A signal handler may ask while this thread waits, and then gets a process of its own.
            process = self._idle.pop() if self._idle else None
            try:
                # One that has been idle for long has left, or leaves without starting.
                if not (process and _begin(process, (self._built, question, folder))):
                    _end(process)
                    process = _Process(self._environment, self._start_folder)
                    _begin(process, (self._built, question, folder))
                while (reply := _receive(process)) != FINISHED and isinstance(reply, str):
                    log.info("%s", reply)
            except BaseException:
                if process:
                    stop(process)
                _end(process)
                raise
            if reply is None:
                _end(process)
                cause = f"the process that extends {self._built.name} failed ({process.returncode})"
                raise BuildError(cause, hint="`ferrule build` makes the whole module at once.")
            self._idle.append(process)
        if isinstance(reply, BuildError):
            raise reply

    def _reap(self) -> None:
        """A process that has left keeps its pipes and its number until it is waited for."""
        if self._turn.acquire(blocking=False):
            try:
                if all(each.poll() is not None for each in self._idle):
                    self._dismiss()
            finally:
                self._turn.release()

    def _dismiss(self) -> None:
        while self._idle:
            _end(self._idle.pop())

    def _forget(self) -> None:
        """After a fork. Another thread may have had its turn just then."""
        self._turn = RLock()
        self._dismiss()


def _begin(process: _Process, job: object) -> bool:
    assert process.stdin
    if process.poll() is None:
        with suppress(BrokenPipeError):
            pickle.dump((job, log.isEnabledFor(INFO)), process.stdin)
            process.stdin.flush()
    return _receive(process) == STARTED


def _receive(process: _Process) -> object:
    assert process.stdout
    try:
        return pickle.load(process.stdout)
    except EOFError:
        return None


def _end(process: _Process | None) -> None:
    """It leaves when its input ends. In a forked child, there is nothing to wait for."""
    if process:
        with suppress(BrokenPipeError), process:
            pass
        # One that was killed has left its precompiled header.
        _remove(process.scratch, process.owner)
