"""One thread stops in the middle of a first use, and another goes on meanwhile."""

import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import ferrule
from ferrule.rules import Array
from support import run_python

SOURCE = """
template <class T> struct Box {
    static int count(int) { return 1; }
    int count() { return 2; }
    int last() { return 3; }
};
template <class T> struct Row {
    T cells[2];
    int last() { return 3; }
};
template <class T> struct Table { Row<T> row() { return {}; } };
template <class T> T twice(T x) { return x + x; }
"""
RULES = [Array("Row<T>", data="self.cells", shape=["2"])]


@pytest.fixture(scope="module")
def header(tmp_path_factory):
    """A new path, so that the cache has no answers for it."""
    path = tmp_path_factory.mktemp("first_use") / "sample.hpp"
    path.write_text(SOURCE)
    return path


@pytest.fixture(scope="module")
def m(header):
    return ferrule.load(header, rules=RULES)


@contextmanager
def stopped_at(qualname, job, seconds=1):
    """Runs `job` on a thread that rests at that function until the block ends, or for so long."""
    arrived, go_on = threading.Event(), threading.Event()

    def watch(frame, event, _):
        if event == "call" and frame.f_code.co_qualname == qualname and not arrived.is_set():
            arrived.set()
            go_on.wait(seconds)

    with ThreadPoolExecutor(1, initializer=sys.setprofile, initargs=[watch]) as pool:
        running = pool.submit(job)
        while not (arrived.is_set() or running.done()):
            time.sleep(0.01)
        assert arrived.is_set(), running.result()
        try:
            yield running
        finally:
            go_on.set()


def test_threads_share_one_worker(m, monkeypatch):
    from ferrule.driver.extensions.client import Worker

    asked, ask = set(), Worker.ask
    monkeypatch.setattr(Worker, "ask", lambda self, *args: asked.add(self) or ask(self, *args))
    with stopped_at("Worker.__init__", lambda: m.twice(1.5)) as other:
        assert m.twice(2) == 4
    assert (other.result(), len(asked)) == (3, 1)


def test_no_thread_gets_a_class_before_it_has_its_members(m):
    with stopped_at("PartlyStatic.__init__", lambda: m.Box[float]) as other:
        assert m.Box[float]().last() == 3
    assert other.result() is m.Box[float]


def test_a_member_is_found_though_another_thread_has_just_added_it(m):
    row = m.Table[int]().row()
    with stopped_at("Extensible.__getattr__", lambda: row.last(), seconds=300) as other:
        assert row.last() == 3
    assert other.result() == 3
    with pytest.raises(AttributeError, match="no attribute 'first'"):
        row.first()


def test_a_child_never_starts_in_the_middle_of_an_import(header):
    program = """
        import os, signal, sys, ferrule
        from test_first_use_on_threads import RULES, stopped_at
        m = ferrule.load(sys.argv[1], rules=RULES)
        with stopped_at("PartlyStatic.__init__", lambda: m.Box[float]):
            if not (child := os.fork()):
                signal.alarm(20)
                os._exit(m.Box[float]().last() + m.twice(2))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    """
    assert run_python(program, header, cwd=os.path.dirname(__file__)).stdout == "7\n"
