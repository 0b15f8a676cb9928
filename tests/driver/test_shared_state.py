"""No program can tell that its module was compiled in pieces, by whichever processes."""

import os
import subprocess
from pathlib import Path

import pytest

import ferrule
from ferrule.driver import rounds
from ferrule.rules import Skip
from support import bind, make_library, run_python, write_header

MANY = "".join(f"inline int filler{n}() {{ return {n}; }}\n" for n in range(400))
"""Enough for the wrappers to be deferred."""

SHAREABLE = """
    #include <stdexcept>
    #include <string>
    #include <vector>
    inline int inline_variable = 0;
    inline thread_local int inline_per_thread = 0;
    inline int &local() { static int n; return n; }
    inline int &constructed_local() { static std::vector<int> v(1); return v[0]; }
    template <class T> struct Member { static int n; static std::vector<int> v; };
    template <class T> int Member<T>::n = 0;
    inline int members_made = 0;
    template <class T> std::vector<int> Member<T>::v(++members_made);
    int not_inline = 0;
    inline void handler() {}
    inline void other_handler() { inline_variable--; }
    inline void (*installed)() = handler;
    inline int &same_functions() {
        static void (*seen)();
        static int n;
        seen = seen ? seen : other_handler;
        return installed == handler && seen == other_handler ? n : n = -1;
    }
    struct Key {};
    template <> struct std::hash<Key> { int &operator()() const { static int n; return n; } };
"""
SHAREABLE_STATE = [
    *("inline_variable", "inline_per_thread", "local()", "constructed_local()"),
    *("Member<char>::n", "Member<char>::v[0]", "not_inline", "std::hash<Key>()()"),
    "same_functions()",
]
PRIVATE = r"""
    #include <stdexcept>
    #include <string>
    #include <vector>
    static int plain, second = 0;
    static thread_local int per_thread;
    static std::vector<int> constructed(1);
    static struct { int n; } unnamed;
    static int numbers[2], *pointer = numbers + 1, (*rows)[2] = &numbers;
    static const char *const TRICKY = R"x( { static int plain; )" )x";
    static int &in_static();
    static int &in_static() { static int n; { static int n; if (n++ < 0) return n; } return n; }
    template <class T = int> static T &slot() { static T value; return value; }
    int &in_external() { static int n; return n; }
    extern "C" { static inline int &in_c(void) { static int n; return n; } }
    struct Cached { mutable int n; static int &outside(); };
    int &Cached::outside() { static int n; return n; }
    const Cached cached{};
    template <class F> int &per_lambda(F) { static int n; return n; }
    static int &with_lambda() { return per_lambda([] {}); }
    template <class T> static T of_type;
    static int compté, &&temporary1 = 0;
    struct Two { int &&a, &&b; };
    static Two two1{0, 0};
    namespace lib { namespace { int anonymous; struct Kept { static inline int n; }; } }
    namespace lib { inline int &qualified() { return lib::anonymous; } }
    #pragma GCC visibility push(hidden)
    inline int &hidden_local() { static int n; return n; }
    inline int hidden_variable;
    struct HiddenError { virtual ~HiddenError() {} };
    #pragma GCC visibility pop
    namespace { struct Base { virtual ~Base() {} }; struct Derived : Base {}; struct Oops {}; }
"""
PRIVATE_STATE = [
    *("plain", "second", "per_thread", "constructed[0]", "unnamed.n", "*pointer", "(*rows)[0]"),
    *("in_static()", "slot()", "in_external()", "in_c()", "Cached::outside()", "cached.n"),
    *("lib::qualified()", "lib::Kept::n", "hidden_local()", "hidden_variable", "with_lambda()"),
    *("of_type<int>", "compté", "temporary1", "two1.a", "two1.b"),
]
START_UP = """
    inline std::vector<std::string> &started() { static std::vector<std::string> all; return all; }
    inline int count = 0;
    struct Registrar { Registrar(const char *name) { started().push_back(name); } };
    struct Counter { Counter() { ++count; } };
    static Registrar first("static");
    namespace { const Registrar unnamed_one("unnamed"); }
    Registrar external("external");
    inline Registrar inlined("inline");
    static Counter leaves_no_trace;
    __attribute__((constructor)) static void start() { ++count; }
    template <class T> struct Enrolled { static inline Registrar one{"instance"}; };
    template <class T> std::vector<std::string> enrol() {
        (void)&Enrolled<int>::one;
        return started();
    }
"""


def bumping(state, between=""):
    """`a.bump()`, `b.bump()` and each `bump[T]()` add one to all of it, each from its own piece."""
    body = f"{{ return {{{', '.join(f'++{each}' for each in state)}}}; }}"
    text = between.join(
        f"namespace {n} {{ inline std::vector<int> bump() {body} }}\n" for n in "ab"
    )
    return f"{text}template <class T> std::vector<int> bump() {body}\n"


def extensions_of(module):
    return list(Path(module.__file__).parent.glob("extensions/*/*.so"))


def test_inline_state_exists_once_in_any_order(compiler):
    header = write_header(SHAREABLE + bumping(SHAREABLE_STATE, MANY), ".hpp")
    m = ferrule.load(header)
    assert [set(each()) for each in (m.a.bump, m.b.bump)] == [{1}, {2}]
    assert len(extensions_of(m)) == 2
    assert (m.inline_variable, m.not_inline, m.members_made) == (2, 2, 1)
    code = """
        import ferrule, sys
        m = ferrule.load(sys.argv[1])
        print(*set(m.b.bump()), *set(m.a.bump()), m.members_made)"""
    assert run_python(code, header).stdout == "1 2 1\n"


def test_private_state_exists_once(compiler, deferring):
    text = PRIVATE + START_UP + bumping(PRIVATE_STATE)
    text += """
        static const int NONE[2] = {1, 2};
        inline const void *none() { return NONE; }
        inline bool is_none(const void *p) { return p == NONE; }
        inline void *make() { return static_cast<Base *>(new Derived); }
        inline void fail(bool hidden) { if (hidden) throw HiddenError(); throw Oops(); }
        inline auto failing() { return &fail; }
        inline void (*kept)(bool);
        inline void keep() { kept = fail; }
        template <class T> bool recognises(void *p, const void *none) {
            int caught = 0;
            try { kept(true); } catch (const HiddenError &) { caught++; }
            try { kept(false); } catch (const Oops &) { caught++; }
            return caught == 2 && dynamic_cast<Derived *>((Base *)p) && is_none(none);
        }
    """
    m = bind(text, ".hpp")
    assert [set(each()) for each in (m.a.bump, m.bump[int])] == [{1}, {2}]
    assert (m.plain, m.hidden_variable, len(extensions_of(m))) == (2, 2, 2)
    m.keep()
    assert m.recognises[int](m.make(), m.none())
    assert sorted(m.enrol[int]()) == ["external", "inline", "instance", "static", "unnamed"]
    assert m.count == 2


def test_what_cannot_be_shared_is_compiled_at_once_or_refused(deferring):
    m = bind(
        """
        inline int start() { static int n; return ++n; }
        static thread_local int mine = start();
        inline int grow() { return ++mine; }
        template <class T> int get() { return mine; }
        template <class T> int one() { return 1; }
        """,
        ".hpp",
    )
    assert (m.grow(), m.grow()) == (2, 3) and not extensions_of(m)
    with pytest.raises(ferrule.Error, match=r"second copy of mine\. An Instantiate rule"):
        m.get[int]()
    assert m.one[int]() == 1


def test_a_structured_binding_exists_once(deferring):
    header = "struct P { int a, b; }; static auto [x, y] = P{};"
    header += "".join(f"namespace {n} {{ inline int next() {{ return ++x; }} }}" for n in "ab")
    m = bind(header, ".hpp")
    assert (m.a.next(), m.b.next()) == (1, 2)


def test_a_module_in_several_files_lends_the_copies_that_it_uses(monkeypatch):
    monkeypatch.setenv("FERRULE_JOBS", "3")
    monkeypatch.setattr(rounds, "_SHARD_SIZES", {"c++": (1, 1000)})
    each = "static int *n#(new int()); inline int next#() { return ++*n#; }\n"
    header = "".join(each.replace("#", str(n)) for n in range(6))
    header += "template <class T> int sum() { return *n0 + *n1 + *n2 + *n3 + *n4 + *n5; }"
    m = bind(header, ".hpp", only=["next*", "sum"])
    assert len(list(Path(m.__file__).parent.glob("generated/code*"))) > 1
    assert sum(getattr(m, f"next{n}")() for n in range(6)) == m.sum[int]() == 6


PARENT = """
    #pragma once
    namespace lib { inline namespace v1 {
    inline int next() { static int n; return ++n; }
    template <class T> struct Count { static inline int n; };
    inline int count() { return ++Count<unsigned long>::n; }
    }}
"""
HEIR = """
    #include "parent.hpp"
    struct Own;
    inline int both() { return lib::next() + 10 * lib::count(); }
    inline int own() { static int n = 100; return ++n + ++lib::Count<Own>::n; }
    template <class T> int later() { return lib::next(); }
"""


def test_an_heir_shares_what_only_its_parents_extensions_have(tmp_path, deferring, monkeypatch):
    (tmp_path / "parent.hpp").write_text(PARENT)
    (tmp_path / "heir.hpp").write_text(HEIR)
    parent = ferrule.load(tmp_path / "parent.hpp")
    monkeypatch.undo()
    heir = ferrule.load(tmp_path / "heir.hpp", inherit=parent)
    assert (heir.both(), parent.lib.next(), parent.lib.count(), heir.later[int]()) == (11, 2, 2, 3)
    code = """
        import ferrule
        parent = ferrule.load("parent.hpp")
        print(parent.lib.next(), ferrule.load("heir.hpp", inherit=parent).both())"""
    assert run_python(code, cwd=tmp_path).stdout == "1 12\n"
    (tmp_path / "heir.hpp").write_text(HEIR.replace("100", "2000"))
    edited = ferrule.load(tmp_path / "heir.hpp", inherit=parent)
    assert (heir.own(), edited.own(), edited.both()) == (102, 2002, 34)


def test_what_sources_hide_is_within_reach(tmp_path, deferring):
    (tmp_path / "hidden.hpp").write_text(
        """
        #pragma GCC visibility push(hidden)
        extern int total;
        int add(int n);
        #pragma GCC visibility pop
        template <class T> int add_twice(T n) { add(n); ++total; return add(n); }
        """
    )
    source = tmp_path / "hidden.cpp"
    source.write_text('#include "hidden.hpp"\nint total; int add(int n) { return total += n; }')
    m = ferrule.load(tmp_path / "hidden.hpp", sources=source)
    assert (m.add(1), m.add_twice(10), m.total) == (1, 22, 22)


def test_a_source_that_needs_an_absent_symbol_is_never_called(tmp_path, deferring):
    source = tmp_path / "needy.cpp"
    source.write_text("int nowhere(); int needy() { return nowhere(); } int fine() { return 1; }")
    header = "int needy(); int fine(); inline int through() { return needy(); }"
    m = bind(header, ".hpp", sources=source)
    assert m.fine() == 1
    for each in (m.needy, m.through):
        with pytest.raises(ferrule.MissingSymbolError, match=r"needs nowhere\(\)"):
            each()


def test_an_instance_uses_what_the_module_took_from_a_static_library(tmp_path):
    used = make_library(tmp_path / "libused.a", "static int n; int next(void) { return ++n; }")
    other = make_library(tmp_path / "libother.a", "int other(void) { return 7; }")
    m = bind(
        """
        extern "C" int next(), other();
        template <class T> int later() { return next(); }
        template <class T> int unlinked() { return other(); }
        """,
        ".hpp",
        libraries=[used, other],
        rules=[Skip("other")],
    )
    assert (m.next(), m.later[int](), m.next()) == (1, 2, 3)
    with pytest.raises(ferrule.Error, match=r"other.*static library.*Instantiate rule"):
        m.unlinked[int]()


def test_the_members_of_a_global_union_exist_once(deferring):
    m = bind("static union { int x; float y; }; inline int next() { return ++x; }", ".hpp")
    assert (m.next(), m.next()) == (1, 2)


def test_a_header_in_a_folder_named_like_ferrules_own_shares_what_it_hides(tmp_path):
    header = tmp_path / "runtime/include/hidden.hpp"
    header.parent.mkdir(parents=True)
    text = '#include <vector>\n[[gnu::visibility("hidden")]] inline int n;'
    header.write_text(text + bumping(["n"]))
    m = ferrule.load(header)
    assert (m.a.bump(), m.bump[int]()) == ([1], [2])


def test_an_heir_shares_what_only_its_grandparent_has(tmp_path):
    (tmp_path / "parent.hpp").write_text("inline int next() { static int n; return ++n; }")
    oldest = ferrule.load(tmp_path / "parent.hpp")
    middle = ferrule.load(name="middle", code="inline void nothing() {}", inherit=oldest)
    code = '#include "parent.hpp"\ninline int again() { return next(); }'
    youngest = ferrule.load(name="youngest", code=code, include_dirs=tmp_path, inherit=middle)
    assert (oldest.next(), youngest.again()) == (1, 2)


def test_inline_state_is_shared_with_a_library_that_only_another_one_needs(tmp_path, compiler):
    state = "inline int &count() { static int n; return n; }\n"
    base, top = (tmp_path / f"lib{name}.so" for name in ("base", "top"))
    (tmp_path / "base.cpp").write_text(f'{state} extern "C" int base() {{ return ++count(); }}')
    command = [os.environ["CXX"], "-fPIC", "-shared", tmp_path / "base.cpp", "-o", base]
    subprocess.run(command, check=True)
    make_library(top, "int base(void); int top(void) { return base(); }", base)
    header = state + 'extern "C" int top(); template <class T> int later() { return count(); }'
    (tmp_path / "top.hpp").write_text(header)
    m = ferrule.load(tmp_path / "top.hpp", libraries=top, only=["top", "later"])
    assert (m.top(), m.later[int]()) == (1, 1)
    code = '#include "top.hpp"\ninline int now() { return count(); }'
    heir = ferrule.load(name="heir", code=code, include_dirs=tmp_path, inherit=m)
    assert (heir.now(), ferrule.load(tmp_path / "top.hpp", libraries=top).count()) == (1, 1)


def test_a_module_that_was_built_beside_a_preloaded_library_loads_without_it(tmp_path):
    state = "inline int count() { static int n; return ++n; }\n"
    (tmp_path / "count.hpp").write_text(state)
    (tmp_path / "other.cpp").write_text(f"{state} int other() {{ return count(); }}")
    library = make_library(tmp_path / "libother.so", "", tmp_path / "other.cpp")
    code = "import ferrule; assert ferrule.load('count.hpp').count() == 1"
    run_python(code, cwd=tmp_path, env={"LD_PRELOAD": str(library)})
    run_python(code, cwd=tmp_path)
