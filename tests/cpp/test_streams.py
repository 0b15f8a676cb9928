"""Python files as C++ streams."""

import codecs
import gc
import io
import os
import threading
import weakref

import pytest

from support import bind


@pytest.fixture(scope="module")
def m():
    return bind(
        """
        #include <istream>
        #include <string>
        #include <thread>
        inline void save(std::ostream &out, std::string text) { for (char c : text) out << c; }
        inline bool save(std::ostream *out, int n) { return out && *out << n << std::endl; }
        inline int load(std::istream &in) { int n = -1; in >> n; return n; }
        inline std::string line(std::istream &in) { std::string s; getline(in, s); return s; }
        inline long size(std::istream &in) { return in.seekg(0, in.end).tellg(); }
        inline void patch(std::iostream &both) { both.get(); both.put('X'); }
        inline void from_thread(std::ostream &out) { std::thread([&] { out << "t"; }).join(); }
        inline std::ostream *log_stream;
        inline void set_log(std::ostream &out) { log_stream = &out; }
        inline bool is_log(std::ostream &out) { return log_stream == &out; }
        inline void note(int n) { *log_stream << n; }
        class Reader {
            std::istream &in;
        public:
            explicit Reader(std::istream &in) : in(in) {}
            int next() { return load(in); }
        };
        """,
        ".hpp",
    )


def test_text_and_bytes_are_written(m):
    text, binary = io.StringIO(), io.BytesIO()
    for out in (text, binary):
        m.save(out, "né")
        assert m.save(out, 4)
        m.from_thread(out)
    assert text.getvalue() == binary.getvalue().decode() == "né4\nt"
    assert not m.save(None, 4)


@pytest.mark.parametrize("mode", ["r", "rb"])
def test_a_file_is_left_just_after_what_was_read(m, tmp_path, mode):
    long = "é" * 5000
    (tmp_path / "data").write_text(f"{long}\n17 18 rest", encoding="utf-8")
    with open(tmp_path / "data", mode, encoding=None if "b" in mode else "utf-8") as file:
        assert (m.line(file), m.load(file), m.load(file)) == (long, 17, 18)
        assert file.read() in (" rest", b" rest")
        assert m.load(file) == -1
        file.seek(0)
        assert m.line(file) == long


def test_a_pipe_is_not_read_ahead(m):
    source, sink = os.pipe()
    with open(source, "rb") as reader, open(sink, "wb", buffering=0) as writer:
        writer.write(b"one\ntwo\n")
        assert m.line(reader) == "one"
        assert reader.readline() == b"two\n"


def test_only_a_binary_file_seeks(m):
    assert (m.size(io.BytesIO(b"abc")), m.size(io.StringIO("abc"))) == (3, -1)
    both = io.BytesIO(b"abc")
    m.patch(both)
    assert both.getvalue() == b"aXc"


def test_the_library_may_keep_the_stream(m):
    log = io.StringIO()
    m.set_log(log)
    m.note(7)
    assert log.getvalue() == "7"
    file = io.StringIO("1 2")
    watcher, reader = weakref.ref(file), m.Reader(file)
    del file
    gc.collect()
    assert (reader.next(), reader.next()) == (1, 2)
    del reader
    assert watcher() is None


def test_the_files_exception_is_raised(m):
    closed = io.StringIO()
    closed.close()
    with pytest.raises(ValueError, match="closed file"):
        m.save(closed, 1)
    with pytest.raises(TypeError, match=r"must be an open file, an io\.StringIO"):
        m.load("17")


def test_two_threads_that_pass_a_new_file_share_one_stream(m, monkeypatch):
    file, usual = io.StringIO(), codecs.getincrementaldecoder

    def after_another_thread(name):
        monkeypatch.undo()
        other.start()
        other.join()
        return usual(name)

    other = threading.Thread(target=m.set_log, args=[file])
    monkeypatch.setattr(codecs, "getincrementaldecoder", after_another_thread)
    assert m.is_log(file)
