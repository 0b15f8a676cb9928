"""Shows on a terminal what a slow build is doing. Elsewhere, and at first, it is silent."""

import logging
import shutil
import sys
import threading
import time
from types import TracebackType

from .process import log

_QUIET_SECONDS = 1.0


class Progress:
    def __init__(self, name: str) -> None:
        self._name = name
        self._stage = "starting"
        self._done = 0
        self._total = 0
        self._finished = threading.Event()
        self._painter = threading.Thread(target=self._paint, daemon=True)

    def stage(self, description: str, steps: int = 0) -> None:
        self._stage, self._done, self._total = description, 0, steps

    def advance(self) -> None:
        self._done += 1

    def __enter__(self) -> "Progress":
        if sys.stderr and sys.stderr.isatty() and not log.isEnabledFor(logging.INFO):
            self._painter.start()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._finished.set()
        if self._painter.ident:
            self._painter.join()

    def _paint(self) -> None:
        started = time.monotonic()
        if self._finished.wait(_QUIET_SECONDS):
            return
        from tqdm import tqdm

        # tqdm itself would hide the line on a terminal that reports no size.
        columns, rows = shutil.get_terminal_size()
        with tqdm(bar_format="{desc}", leave=False, ncols=columns, nrows=rows) as line:
            while True:
                steps = f" {self._done}/{self._total}" if self._total else ""
                elapsed = tqdm.format_interval(time.monotonic() - started)
                line.set_description_str(f"ferrule: {self._stage} {self._name}{steps} [{elapsed}]")
                if self._finished.wait(0.2):
                    return
