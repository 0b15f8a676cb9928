"""The compiler has the last word, whether it is gcc or clang."""

import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

import ferrule
from ferrule import BuildError
from ferrule.driver import rounds
from ferrule.driver.toolchain import compiling
from ferrule.rules import ReleaseGIL
from support import bind, report_of, run_python, write_header

STRICT = ["-Wall", "-Wextra", "-Werror"]


def test_generated_c_is_free_of_warnings(compiler):
    m = bind(
        """
        #include <stddef.h>
        #define GREETING "hello"
        typedef enum { RED, GREEN = -1 } colour;
        typedef struct { const int id; unsigned b : 3; union { int i; float f; }; char s[]; } item;
        typedef struct { double x, y; } point;
        typedef int (*visit)(point at, const char *name);
        extern int counter;
        int print(const char *format, ...);
        __attribute__((deprecated)) void old(void);
        static inline point flip(point p) { return (point){p.y, p.x}; }
        static inline int call(visit f, size_t n) { return f((point){1, n}, GREETING); }
        #define flip_twice(p) flip(flip(p))
        """,
        flags=STRICT,
    )
    assert report_of(m)["skipped"] == []
    assert m.call(lambda at, name: int(at.y) + len(name), 2) == 7


def test_only_the_wrappers_that_do_not_compile_are_left_out(compiler):
    m = bind(
        """
        #include <memory>
        #include <string>
        #include <vector>
        template <class T> struct Holder {
            T value;
            int size() const { return value.size(); }
            int twice_the_size() const { return 2 * size(); }
            T get() const { return value; }
        };
        inline Holder<int> hold(int value) { return {value}; }
        class Bag {
            std::vector<std::unique_ptr<int>> items;
        public:
            virtual ~Bag() = default;
            Bag() = default;
            Bag(const Bag &) = default;
            Bag(Bag &&) = default;
            std::string label(const std::string &name = "bag") const { return name; }
        };
        """,
        ".hpp",
        flags=STRICT,
    )
    assert m.hold(3).get() == 3 and m.Bag().label() == "bag"
    reasons = {row["name"].rpartition(":")[2]: row["reason"] for row in report_of(m)["skipped"]}
    assert {"size", "twice_the_size"} <= set(reasons) and not {"get", "label"} & set(reasons)
    with pytest.raises(ferrule.Error, match=r"member .*(non-class|not a structure)"):
        m.hold(3).twice_the_size()


def test_classes_that_cannot_be_copied_made_or_freed_cost_no_search(compiler, cache, caplog):
    text = """
        #include <memory>
        #include <vector>
        template <class T> struct Made { Made() { T::absent(); } Made(int) {} };
        template <class T> struct Freed { ~Freed() { T::absent(); } };
        namespace lib {
        struct Moves { std::vector<std::unique_ptr<int>> all; int n = 1; };
        struct Stays { std::vector<std::unique_ptr<char>> all; int n = 2; ~Stays() {} };
        struct Unmade { Made<int> made; static Unmade make() { return {1}; } int n = 3; };
        struct Unfreed { Freed<int> freed; static int n() { return 4; } };
        inline Moves moves() { return {}; }
        }
    """
    with caplog.at_level("INFO", "ferrule.build"):
        lib = bind(text, ".hpp").lib
    assert (lib.moves().n, lib.Stays().n, lib.Unmade.make().n, lib.Unfreed.n()) == (1, 2, 3, 4)
    assert sum("generated/code" in line and " -c " in line for line in caplog.messages) <= 6


POISONED = """
    static inline int good(void) { return 1; }
    int bad(void) __attribute__((error("do not call this")));
    static inline int also_good(void) { return 2; }
"""


def test_an_error_that_names_no_wrapper_is_found_by_search(monkeypatch):
    monkeypatch.setattr(compiling, "blame", lambda *arguments: {})
    m = bind(POISONED, name="searched")
    assert (m.good(), m.also_good()) == (1, 2)
    with pytest.raises(ferrule.Error, match="do not call this"):
        m.bad()


def test_what_a_rule_names_must_compile():
    with pytest.raises(BuildError, match="do not call this"):
        bind(POISONED, rules=[ReleaseGIL("bad")])


def test_a_librarys_own_warnings_do_not_fail_the_build():
    m = bind("#warning old header\nstatic inline int f(int unused) { char c = 300; return c; }")
    assert m.f(0) == 44


def test_a_large_header_is_sharded_and_a_failure_recompiles_one_shard(monkeypatch, caplog, cache):
    monkeypatch.setitem(rounds._SHARD_SIZES, "c", (1, 10))
    functions = "".join(f"static inline int f{n}(void) {{ return {n}; }}\n" for n in range(30))
    with caplog.at_level("INFO", "ferrule.build"):
        m = bind(POISONED + functions)
    assert [getattr(m, f"f{n}")() for n in range(30)] == list(range(30))
    shards = list(Path(m.__file__).parent.glob("generated/code*.c"))
    assert len(shards) == 4
    assert sum("generated/code" in line and " -c " in line for line in caplog.messages) == 5


def test_a_header_as_users_save_it(tmp_path):
    path = tmp_path / "Meine Bibliothek (é) #1 $x" / "größe 2.h"
    path.parent.mkdir()
    path.write_bytes(b"\xef\xbb\xbf/* caf\xe9 */\r\n#define N \\\r\n 4\r\nint n(void);\r\n")
    path.with_suffix(".c").write_text('#include "größe 2.h"\nint n(void) { return N; }')
    m = ferrule.load(path, sources=path.with_suffix(".c"))
    assert m.n() == m.N == 4
    assert ferrule.load(path, sources=path.with_suffix(".c")) is m


def test_progress_shows_on_a_terminal_and_nowhere_else():
    code = """if True:
        import sys, ferrule, ferrule.driver.progress
        ferrule.driver.progress._QUIET_SECONDS = 0
        ferrule.load(sys.argv[1], name=sys.argv[2])
    """
    header = write_header("int shown(void);")
    piped = run_python(code, header, "piped")
    assert piped.stdout + piped.stderr == ""
    screen, terminal = pty.openpty()
    subprocess.run([sys.executable, "-c", code, header, "on_screen"], stderr=terminal, check=True)
    os.set_blocking(screen, False)
    assert b"on_screen" in os.read(screen, 1 << 16)
    os.close(screen)
    os.close(terminal)
