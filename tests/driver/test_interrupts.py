"""Ctrl-C comes while a first use waits for the compiler."""

import os
import shlex
import sys

import pytest

from support import run_python, write_header

# A compiler that presses Ctrl-C, once, if the program has left a file to ask for that.
COMPILER = """#!{python}
import os, signal, sys
if sys.argv[-1].endswith("code0.cpp.o") and os.path.exists("press"):
    os.remove("press")
    os.killpg(0, signal.SIGINT)
os.execvp({real}[0], {real} + sys.argv[1:])
"""
START = """
import os, signal, sys, ferrule
os.setsid()
signal.signal(signal.SIGINT, signal.default_int_handler)
m = ferrule.load(sys.argv[1])
open("press", "w").close()
"""


@pytest.fixture
def run(tmp_path, cache):
    real = shlex.split(os.environ.get("CXX", "c++"))
    (compiler := tmp_path / "cxx").write_text(COMPILER.format(python=sys.executable, real=real))
    compiler.chmod(0o755)
    (tmp_path / "tmp").mkdir()
    env = {"CXX": str(compiler), "TMPDIR": str(tmp_path / "tmp")}
    header = write_header("template <class T> T twice(T x) { return x + x; }", ".hpp")
    return lambda program: run_python(START + program, header, env=env, cwd=tmp_path).stdout


def test_a_program_that_handles_it_gets_its_result(run):
    program = "signal.signal(signal.SIGINT, lambda *_: print('handled')); print(m.twice(2))"
    assert run(program) == "handled\n4\n"


def test_another_is_interrupted_and_leaves_no_temporary_file(run, tmp_path):
    program = "try: m.twice(2)\nexcept KeyboardInterrupt: print(m.twice(3))"
    assert run(program) == "6\n"
    assert not os.listdir(tmp_path / "tmp")
