"""No program can tell in how many files its module was compiled."""

from pathlib import Path

import pytest

import ferrule
from ferrule.driver import rounds
from support import bind

pytestmark = pytest.mark.usefixtures("compiler")
EACH = range(6)


@pytest.fixture(autouse=True)
def three_files(monkeypatch):
    monkeypatch.setenv("FERRULE_JOBS", "3")
    monkeypatch.setattr(rounds, "_SHARD_SIZES", {"c": (1, 1000), "c++": (1, 1000)})


def copies(text):
    """Enough of a declaration, each with its number for `#`, to land in every file."""
    return "".join(text.replace("#", str(n)) + "\n" for n in EACH)


def results(module, name):
    return [getattr(module, f"{name}{n}")() for n in EACH]


def code_files(module):
    return len(list(Path(module.__file__).parent.glob("generated/code*")))


def test_the_statics_of_c_headers_exist_once(tmp_path):
    (tmp_path / "dep").mkdir()
    (tmp_path / "dep/state.h").write_text(
        "static int level;\nstatic _Thread_local int mine;\nstatic const char NONE[4] = {1};\n"
        "#define COUNTER(name) static inline int name(void) { static int C; return ++C; }\n"
        "COUNTER(next)\n"
    )
    m = bind(
        "#include <dep/state.h>\n"
        "static inline void set(int v) { level = v; mine = v + 1; }\n"
        + copies("static inline int level#(void) { return level; }")
        + copies("static inline int mine#(void) { return mine; }")
        + copies("static inline int next#(void) { return next(); }")
        + copies("static inline unsigned long none#(void) { return (unsigned long)NONE; }")
        + copies("static inline int plain#(void) { return #; }"),
        include_dirs=tmp_path,
    )
    m.set(7)
    assert (results(m, "level"), results(m, "mine")) == ([7] * 6, [8] * 6)
    assert results(m, "next") == [1, 2, 3, 4, 5, 6]
    assert len(set(results(m, "none"))) == 1
    assert results(m, "plain") == list(EACH) and code_files(m) > 1


def test_the_statics_of_cpp_headers_exist_once():
    m = bind(
        """
        #include <iostream>
        #include <string>
        static const std::string greeting(40, 'x');
        template <class T> static T &slot() { static T value; return value; }
        namespace { struct Hidden { static inline int count; }; }
        struct Cached { mutable int n; };
        static const Cached cached{};
        inline int &shared() { static int n; return n; }
        inline void set(int v) { slot<int>() = Hidden::count = cached.n = shared() = v; }
        """
        + copies("inline int slot#() { return slot<int>(); }")
        + copies("inline int hidden#() { return Hidden::count; }")
        + copies("inline int cached#() { return cached.n; }")
        + copies("inline int shared#() { return shared(); }"),
        ".hpp",
    )
    m.set(7)
    assert [results(m, name) for name in ("slot", "hidden", "cached", "shared")] == [[7] * 6] * 4
    assert code_files(m) == 3


def test_a_headers_start_up_code_runs_once(tmp_path):
    (tmp_path / "count.c").write_text("int started;")
    m = bind(
        "extern int started;\n"
        "__attribute__((constructor)) static void start(void) { ++started; }\n"
        + copies("static inline int started#(void) { return started; }"),
        sources=tmp_path / "count.c",
    )
    assert results(m, "started") == [1] * 6


def test_a_definition_that_the_parser_overlooks():
    m = ferrule.load(
        code='__asm__(".data\\n.globl answer\\nanswer: .long 42\\n.text");\nextern int answer;\n'
        + copies("static inline int answer#(void) { return answer; }")
    )
    assert results(m, "answer") == [42] * 6


def test_an_instance_is_compiled_in_one_file():
    header = (
        "template <class T> struct Box {\n"
        + copies("T get#() const { return T(#); }")
        + "};\nusing Small = Box<short>;\ninline Small small() { return {}; }\n"
        + copies("inline int plain#() { return #; }")
    )
    m = bind(header, ".hpp")
    assert results(m.small(), "get") == results(m, "plain") == list(EACH)
    files = list(Path(m.__file__).parent.glob("generated/code*"))
    assert len(files) > 1
    assert sum("get" in path.read_text().partition("wrappers.h")[2] for path in files) == 1
