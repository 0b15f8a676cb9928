"""TensorFlow's thread pools: giving a model its own, and their loss in a forked child."""

import ctypes
import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .messages import message_class
from .preset import FRAMEWORK

# LocalDevice::use_global_threadpool_. While it is set, the process's first session decides how many
# threads an operation has in every later one, whatever their options say.
_SHARES_POOL = "_ZN10tensorflow11LocalDevice22use_global_threadpool_E"
_switching = threading.Lock()

_sessions: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
_have_started = False
are_lost = False


def config_for(num_threads: int) -> bytes:
    """To follow a serialised `ConfigProto`, whose settings it then overrides."""
    config = message_class("ConfigProto")(
        intra_op_parallelism_threads=num_threads,
        inter_op_parallelism_threads=num_threads,
        use_per_session_threads=True,
    )
    return bytes(config.SerializeToString())


@contextmanager
def own_pool() -> Iterator[None]:
    """A session that is made meanwhile gets the threads that its own options ask for."""
    shares = ctypes.c_bool.in_dll(ctypes.CDLL(str(FRAMEWORK)), _SHARES_POOL)
    with _switching:
        before, shares.value = shares.value, False
        try:
            yield
        finally:
            shares.value = before


def start() -> None:
    """Before a model is loaded. Even a load that fails may start the pools."""
    global _have_started
    if are_lost:
        raise lost()
    _have_started = True


def watch(session: Any) -> None:
    _sessions[id(session)] = session


def lost() -> RuntimeError:
    return RuntimeError(
        "this process was forked after a SavedModel was loaded, and TensorFlow's threads do not "
        "survive a fork. Load models only in the children, or start those with "
        'multiprocessing.get_context("spawn")'
    )


def _after_fork() -> None:
    global are_lost
    are_lost = _have_started
    for session in list(_sessions.values()):
        if not session.closed:
            session.disown()  # deleting it would wait for its threads
    _sessions.clear()


os.register_at_fork(after_in_child=_after_fork)
