"""Python files for `FILE *`."""

import gc
import gzip
import io
import os
import tempfile
import threading

import pytest

from ferrule.rules import Consumes, Keeps, Transient
from support import bind

SOURCE = """
#include <stdio.h>
typedef struct { FILE *out; } logger;
static FILE *kept;
static inline int put(FILE *out, const char *text) { return fputs(text, out); }
static inline int put_once(FILE *out, const char *text) { return fputs(text, out); }
static inline int next(FILE *in) { return fgetc(in); }
static inline void keep(FILE *file) { kept = file; }
static inline int is_kept(FILE *file) { return file == kept; }
static inline int put_kept(const char *text) { return fputs(text, kept); }
static inline void attach(logger *l, FILE *file) { kept = file; }
static inline int put_logged(const logger *l, const char *text) { return fputs(text, l->out); }
static inline int finish(FILE *file) { return fclose(file); }
static inline int finish_unannounced(FILE *file) { return fclose(file); }
static inline int finish_kept(void) { return fclose(kept); }
"""


@pytest.fixture(scope="module")
def m():
    rules = [Keeps("attach", "file", by="l"), Consumes("finish", "file"), Transient("put_once", 0)]
    return bind(SOURCE, rules=rules)


def descriptors():
    gc.collect()
    return len(os.listdir("/proc/self/fd"))


@pytest.mark.parametrize("mode", ["w", "a", "w+", "a+"])
def test_writes_from_both_sides_stay_in_order(m, tmp_path, mode):
    with open(tmp_path / "log", mode) as file:
        for number in "12":
            file.write(number)
            m.put(file, "c")
        file.write("3")
        assert file.tell() == 5
    assert (tmp_path / "log").read_text() == "1c2c3"


@pytest.mark.parametrize("mode", ["r", "rb", "r+b"])
def test_reads_from_both_sides_share_a_position(m, tmp_path, mode):
    (tmp_path / "data").write_text("abcdef")
    with open(tmp_path / "data", mode) as file:
        taken = [ord(file.read(1)), m.next(file), ord(file.read(1)), m.next(file), *file.read()]
        assert bytes(taken[:4]) == b"abcd" and len(taken) == 6 and m.next(file) == -1
        file.seek(1)
        assert m.next(file) == ord("b")


def test_the_library_may_keep_the_stream(m):
    with tempfile.NamedTemporaryFile() as file:
        m.keep(file)
        m.put_kept("later")
        file.seek(0)
        assert file.read() == b"later"


def test_a_keeper_or_a_field_outlives_the_python_file(m, tmp_path):
    before, logger = descriptors(), m.logger()
    with open(tmp_path / "one", "w") as one, open(tmp_path / "two", "w") as two:
        m.attach(logger, one)
        logger.out = two
    del one, two
    m.put_kept("1")
    m.put_logged(logger, "2")
    assert [(tmp_path / name).read_text() for name in ("one", "two")] == ["1", "2"]
    logger.close()
    assert descriptors() == before


def test_a_consumed_stream_leaves_the_python_file_open(m):
    before = descriptors()
    with tempfile.TemporaryFile() as file:
        for _ in range(3):
            m.put(file, "x")
            assert m.finish(file) == 0
        assert file.tell() == 3
    del file
    assert descriptors() == before


def test_a_stream_that_the_library_closes_with_no_rule_is_closed_once(m, tmp_path):
    before, path = descriptors(), tmp_path / "log"
    with open(path, "a") as first, open(path, "a") as second:
        assert m.finish_unannounced(first) == 0
        for file in (first, first, second):
            m.keep(file)
            m.put_kept("x")
            assert m.finish_kept() == 0
        m.put(first, "y")
        m.put(second, "z")
    del first, second, file
    assert (path.read_text(), descriptors()) == ("xxxyz", before)


def test_a_transient_stream_lets_a_pipe_end(m):
    reading, writing = os.pipe()
    with open(writing, "wb") as pipe:
        m.put_once(pipe, "all")
    os.set_blocking(reading, False)
    assert (os.read(reading, 9), os.read(reading, 9)) == (b"all", b"")
    os.close(reading)


def test_what_is_not_a_real_open_file_is_refused(m, tmp_path):
    with gzip.open(tmp_path / "z", "wb") as compressed:
        for wrong in (compressed, io.BytesIO(), "name", 1):
            with pytest.raises(TypeError, match=r"a file from open\(\)"):
                m.put(wrong, "x")
    with open(tmp_path / "closed", "w") as closed:
        m.put(closed, "x")
    with pytest.raises(ValueError, match="closed file"):
        m.put(closed, "x")


def test_two_threads_that_pass_a_new_file_share_one_stream(m, tmp_path):
    class Slow(io.FileIO):
        def readable(self):
            if others:
                other = others.pop()
                other.start()
                other.join()
            return False

    with Slow(tmp_path / "log", "w") as file:
        others = [threading.Thread(target=m.keep, args=[file])]
        assert m.is_kept(file) and not others
