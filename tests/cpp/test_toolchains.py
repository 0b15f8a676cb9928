"""The C++ headers under other compilers and flags."""

import shutil
import subprocess
from pathlib import Path

import pytest

import ferrule
from support import bind, missing, run_python, write_header

INCLUDE = Path(ferrule.__file__).parent / "runtime" / "include"


def compile_source(compiler, source, *flags):
    if not shutil.which(compiler):
        missing(f"{compiler} is not installed")
    command = [compiler, "-Wall", "-Wextra", "-Werror", f"-I{INCLUDE}", f"-I{INCLUDE}/shim", *flags]
    result = subprocess.run([*command, "-xc++", "-"], input=source, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


DESCRIPTIONS = """
#include <ferrule/standard.hpp>
#include <cassert>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <variant>
#include <assert.h>
using namespace ferrule;

struct Abstract { virtual void f() = 0; protected: ~Abstract() {} };
struct Derived final : Abstract { void f() override {} };
struct NoDelete { static void operator delete(void *) = delete; };
union Tangled { int number; std::string text; };

constexpr FerruleLayout abstract = layout<Abstract>(), tangled = layout<Tangled>();
static_assert(!abstract.construct && !abstract.destruct && abstract.flags == FERRULE_POLYMORPHIC);
static_assert(!tangled.construct && !tangled.destruct && !layout<NoDelete>().destroy);
static_assert(!(layout<std::mutex>().flags & FERRULE_TRIVIAL) && !copying<std::mutex>().move);
static_assert(!moving<std::string>().copy && !up_casts<Derived, Abstract>().down);
static_assert(!standard<std::set<int, bool (*)(int, int)>>().make);
static_assert(standard<std::variant<int, int>>().shape == FERRULE_VARIANT);
static_assert(standard<std::unique_ptr<int[]>>().flags == FERRULE_OF_ARRAY);
// Trivial classes of one size share their operations, unless a program could tell.
struct Pair { int first, second; };
struct Twin { int both[2]; };
struct Padded { Padded(); int number; char letter; };
struct Pooled { int both[2]; static void operator delete(void *); };
static_assert(layout<Pair>().destroy == layout<Twin>().destroy);
static_assert(copying<Pair>().copy == copying<Twin>().move);
static_assert(copying<Pair>().assign == copying<Twin>().assign);
static_assert(copying<Padded>().assign == detail::assign<Padded>);
static_assert(layout<Pooled>().destroy == detail::destroy<Pooled>);
#if __cpp_lib_destroying_delete
struct Ending { static void operator delete(Ending *, std::destroying_delete_t, std::size_t); };
static_assert(layout<Ending>().destroy == detail::destroy<Ending>);
#endif
FerruleCasts derived = casts<Derived, Abstract>();
FerruleStandard shared = standard<std::shared_ptr<void>>();
FerruleStandard function = standard<std::function<const int &(std::unique_ptr<int>)>>();
constexpr int checked([[maybe_unused]] int number) { assert(number > 0); return 1; }
static_assert(checked(1));
"""


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [
        ("g++", "-std=c++17 -fno-rtti -fno-exceptions"),
        ("g++", "-std=c++20 -DNDEBUG"),
        ("clang++", "-std=c++17"),
        ("clang++", "-std=c++20"),
    ],
)
def test_the_headers_are_clean(compiler, flags):
    compile_source(compiler, DESCRIPTIONS, "-fsyntax-only", *flags.split())


def test_a_library_without_rtti(tmp_path):
    header = """
        struct Base { virtual ~Base() {} virtual int kind() { return 1; } };
        struct Derived : Base { int kind() override { return 2; } };
        Base *make();
    """
    source = header + "Base *make() { struct Own : Derived {}; static Own one; return &one; }"
    flags = ["-fno-rtti", "-shared", "-fPIC", "-o", tmp_path / "libplain.so"]
    compile_source("g++", source, *flags)
    m = bind(header, ".hpp", libraries=["plain"], library_dirs=[tmp_path])
    assert (type(m.make()), m.make().kind()) == (m.Base, 2)


def test_a_thread_can_exit_through_a_call():
    header = write_header(
        """
        #include <pthread.h>
        #include <unistd.h>
        inline volatile int left = 0;
        struct Mark { ~Mark() { left = 1; } };
        inline void leave() { Mark mark; pthread_exit(nullptr); }
        inline void wait_for_it() { while (!left) usleep(1000); usleep(50000); }
        """,
        ".hpp",
    )
    program = """
        import sys, threading, ferrule
        m = ferrule.load(sys.argv[1], rules=[ferrule.rules.ReleaseGIL(["leave", "wait_for_it"])])
        threading.Thread(target=m.leave, daemon=True).start()
        m.wait_for_it()
        print("survived")
    """
    assert run_python(program, header).stdout == "survived\n"


def test_ownership_crosses_modules_built_by_clang(monkeypatch):
    if not shutil.which("clang++"):
        missing("clang++ is not installed")
    monkeypatch.setenv("CC", "clang")
    monkeypatch.setenv("CXX", "clang++")
    base = write_header(
        """
        #pragma once
        #include <functional>
        #include <memory>
        struct Part { virtual ~Part() = default; virtual int size() { return 1; } };
        struct Bin { std::shared_ptr<Part> part; std::function<int()> count; };
        """,
        ".hpp",
    )
    parent = ferrule.Preset(name="parts", headers=[base], rules=[ferrule.rules.Virtual("Part")])
    parts = ferrule.load(parent)
    m = bind(
        f"""
        #include "{base}"
        inline int total(Bin &bin) {{ return bin.part->size() + bin.count(); }}
        inline std::shared_ptr<Part> take(Bin &bin) {{ return std::move(bin.part); }}
        """,
        ".hpp",
        inherit=[parent],
    )

    class Large(parts.Part):
        def size(self):
            return 10

    container = parts.Bin(part=Large(), count=lambda: 5)
    assert m.total(container) == 15
    container.count = lambda: 1 // 0
    with pytest.raises(ZeroDivisionError):
        m.total(container)
    assert (type(m.take(container)), container.part) == (Large, None)
