"""A class that C++ throws is an exception class, and still an ordinary bound class."""

import copy
import errno
import gc
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import ferrule
from support import bind, check_stub, write_header

HEADER = """
    #pragma once
    #include <stdexcept>
    #include <string>
    #include <system_error>
    #include <vector>

    struct Located { int line = 0; };
    struct LibraryError : std::runtime_error {
        using std::runtime_error::runtime_error;
        static inline int alive = 0;
    };
    struct ParseError : Located, LibraryError {
        enum Stage { LEXING, PARSING };
        explicit ParseError(int at) : LibraryError("bad token") { line = at; alive++; }
        ParseError(const ParseError &other) : Located(other), LibraryError(other) { alive++; }
        ~ParseError() { alive--; }
        int next_line() const { return line + 1; }
        bool operator==(const ParseError &other) const { return line == other.line; }
    };
    struct Missing : std::out_of_range { Missing() : std::out_of_range("no such key") {} };
    struct Full : LibraryError, std::bad_alloc { Full() : LibraryError("full") {} };
    struct DiskError : std::system_error {
        explicit DiskError(int code) : std::system_error(code, std::generic_category(), "disk") {}
        int device = 3;
    };
    class StoreError {
        std::string text;
    public:
        explicit StoreError(std::string text) : text(text) {}
        const std::string &get_msg() const { return text; }
    };
    struct Locked : StoreError { Locked() : StoreError("locked") {} };
    struct Oops { int code; char reason[8]; };
    struct StatusError { std::string message; };

    inline void parse(int line) { throw ParseError(line); }
    inline void parse_privately() {
        struct Hidden : ParseError { Hidden() : ParseError(5) {} };
        throw Hidden();
    }
    inline void find() { throw Missing(); }
    inline void fill() { throw Full(); }
    inline void plain() { throw std::runtime_error("plain"); }
    inline void write_disk(int code) { throw DiskError(code); }
    inline void lock() { Locked error; throw error; }
    inline void oops() { throw Oops{4, "why"}; }
    inline StatusError status() { return {"fine"}; }
    inline ParseError make(int line) { return ParseError(line); }
    inline int line_of(const Located &where) { return where.line; }
    inline int line_of(int line) { return -line; }
    inline void move_to(ParseError *error, int line) { error->line = line; }
    inline int total(std::vector<ParseError> all) { return all.at(0).line + all.at(1).line; }
"""


@pytest.fixture(scope="module")
def m():
    return bind(HEADER, ".hpp")


def caught(function, *arguments):
    with pytest.raises(Exception) as info:
        function(*arguments)
    return info.value.with_traceback(None)


def test_a_thrown_object_keeps_its_class_message_and_members(m):
    with pytest.raises(m.LibraryError, match=r"^bad token$") as info:
        m.parse(12)
    error = info.value
    assert type(error) is m.ParseError
    assert isinstance(error, RuntimeError)
    assert (error.line, error.next_line(), error.what()) == (12, 13, "bad token")
    assert m.line_of(error) == 12


def test_a_class_that_is_not_bound_is_raised_as_its_nearest_base(m):
    assert type(caught(m.parse_privately)) is m.ParseError
    assert type(caught(m.plain)) is RuntimeError


def test_it_is_the_built_in_exception_of_its_standard_base(m):
    assert issubclass(m.Missing, IndexError)
    assert not issubclass(m.Missing, RuntimeError)
    assert type(caught(m.find)) is m.Missing
    assert type(caught(m.fill)) is m.Full
    assert issubclass(m.Full, MemoryError)
    error = caught(m.write_disk, errno.ENOENT)
    assert isinstance(error, m.DiskError)
    assert isinstance(error, FileNotFoundError)
    assert (error.errno, error.device) == (errno.ENOENT, 3)


def test_a_class_outside_std_exception_keeps_its_message(m):
    with pytest.raises(m.StoreError, match=r"^locked$") as info:
        m.lock()
    assert type(info.value) is m.Locked
    error = caught(m.oops)
    assert isinstance(error, RuntimeError)
    assert (type(error), str(error), error.code) == (m.Oops, "why", 4)


def test_an_error_that_is_only_returned_stays_an_ordinary_class(m):
    assert type(m.status()) is m.StatusError
    assert not issubclass(m.StatusError, BaseException)


def test_the_object_lives_as_long_as_the_exception(m):
    gc.collect()
    before = m.LibraryError.alive
    with ferrule.PointerScope():
        error = caught(m.parse, 1)
    assert (m.LibraryError.alive, error.line) == (before + 1, 1)
    del error
    gc.collect()
    assert m.LibraryError.alive == before


def test_programs_still_construct_and_pass_it(m):
    error = m.ParseError(at=3)
    m.move_to(error, 4)
    twin = copy.copy(error)
    error.line += 1
    assert (m.line_of(error), m.total([error, twin]), m.ParseError.next_line(error)) == (5, 9, 6)
    assert error == m.make(5)
    assert error != twin
    assert isinstance(m.make(1), m.LibraryError)
    assert isinstance(error, m.Located)
    assert isinstance(error, ferrule.Pointer)
    assert ferrule.sizeof(m.Oops) == ferrule.sizeof(m.Oops(code=1)) == 12
    assert (m.ParseError.PARSING, len(m.Oops.new_array(2))) == (1, 2)
    with error:
        assert error.address
    with pytest.raises(ReferenceError):
        m.line_of(error)


def test_one_that_python_made_shows_the_message_that_it_has_now(m):
    error = m.Oops(code=1)
    error.reason = "later"
    assert str(error) == "later"
    assert pickle.loads(pickle.dumps(error)).args == ("later",)


def test_python_raises_and_subclasses_it(m):
    class Mine(m.ParseError):
        def __init__(self):
            super().__init__(8)

        def next_line(self):
            return super().next_line() + 1

    with pytest.raises(m.LibraryError, match=r"^bad token$") as info:
        raise Mine
    assert (info.value.next_line(), m.line_of(info.value)) == (10, 8)
    assert not isinstance(m.make(1), Mine)


def test_it_reaches_another_process_as_the_built_in_exception(m):
    error = pickle.loads(pickle.dumps(caught(m.parse, 1)))
    assert (type(error), error.args) == (RuntimeError, ("bad token",))
    error = pickle.loads(pickle.dumps(caught(m.write_disk, errno.ENOENT)))
    assert (type(error), error.errno) == (FileNotFoundError, errno.ENOENT)


def test_an_inheriting_module_raises_its_parents_classes_and_its_own():
    parent = ferrule.Preset(headers=[write_header(HEADER, ".hpp")], name="throwing_parent")
    source = f"""
        #include "{write_header(HEADER, ".hpp")}"
        struct Worse : Oops {{}};
        inline void again() {{ parse(2); }}
        inline void worse() {{ Worse error{{}}; throw error; }}
    """
    child, base = bind(source, ".hpp", inherit=[parent]), ferrule.load(parent)
    assert type(caught(child.again)) is base.ParseError
    assert type(caught(child.worse)) is child.Worse
    assert issubclass(child.Worse, base.Oops)


def test_the_stub_lets_a_program_catch_it(m):
    usage = f"""
        import {m.__name__} as m
        try:
            m.parse(1)
        except m.ParseError as error:
            line: int = m.line_of(error) + error.line
    """
    check_stub(m, usage)


def test_a_thrown_object_that_converts_to_false_is_not_lost():
    lib = bind(
        """
        #include <stdexcept>
        struct Failed : std::runtime_error {
            Failed() : std::runtime_error("no") {}
            explicit operator bool() const { return false; }
        };
        inline void fail() { throw Failed(); }
        """,
        ".hpp",
    )
    with ThreadPoolExecutor(1) as pool, pytest.raises(lib.Failed):
        pool.submit(lib.fail).result()
    assert not lib.Failed()
