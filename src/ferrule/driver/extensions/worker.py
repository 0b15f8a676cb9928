"""The process that builds a module's extensions, until it has been idle for a while."""

import logging
import os
import pickle
import select
import shutil
import sys
from contextlib import ExitStack, suppress
from typing import BinaryIO

from ...errors import BuildError
from ..process import Limits, explaining_full_disk, log, resident_bytes
from .building import Builder
from .client import FINISHED, STARTED

IDLE_SECONDS = 30


class _Replies(logging.Handler):
    def __init__(self, pipe: BinaryIO) -> None:
        super().__init__()
        self._pipe = pipe

    def send(self, reply: object) -> None:
        with suppress(BrokenPipeError):
            self._pipe.write(pickle.dumps(reply))
            self._pipe.flush()

    def emit(self, record: logging.LogRecord) -> None:
        self.send(record.getMessage())


def _has_room() -> bool:
    """The parser keeps all that it has read, so a worker must leave well before its limit."""
    return next(resident_bytes(os.getpid())) < Limits.for_parsing().memory // 3


def serve(scratch: str) -> None:
    replies = _Replies(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)
    log.addHandler(replies)
    with ExitStack() as stack, suppress(EOFError):
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        builder: Builder | None = None
        has_room = True
        while has_room and select.select([sys.stdin], [], [], IDLE_SECONDS)[0]:
            (built, question, folder), is_logged = pickle.load(sys.stdin.buffer)
            replies.send(STARTED)
            log.setLevel(logging.INFO if is_logged else logging.WARNING)
            try:
                with explaining_full_disk():
                    builder = builder or Builder(built, scratch, replies.send)
                    builder.answer(question, folder)
                has_room = _has_room()
                replies.send(FINISHED)
            except BuildError as error:
                replies.send(error)
            except OSError as error:
                hint = "If the cache has been removed, load the module again."
                replies.send(BuildError(error.strerror or str(error), error.filename, hint=hint))
    # Tearing down the parsed headers takes time and gains nothing.
    os._exit(0)
