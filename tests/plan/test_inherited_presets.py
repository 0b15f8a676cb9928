"""A preset that inherits the rules and classes of another."""

import pytest

import ferrule
from ferrule import Preset
from ferrule.rules import Cast, Status, Variadic, Virtual
from support import bind, write_header

PARENT = """
#pragma once
#include <stdarg.h>
typedef enum { FINE, BROKEN } verdict;
typedef struct state { verdict code; } state;
static inline state *state_new(void) { return (state *)__builtin_calloc(1, sizeof(state)); }
static inline void state_free(state *s) { __builtin_free(s); }
static inline verdict state_code(const state *s) { return s->code; }
static inline const char *state_text(const state *s) { return "broken"; }
static inline int first(int n, ...) {
    va_list arguments;
    va_start(arguments, n);
    n = va_arg(arguments, int);
    va_end(arguments);
    return n;
}
static inline int truth(void) { return 1; }
"""


@pytest.fixture(scope="module")
def parent():
    accessors = {"create": "state_new", "destroy": "state_free"}
    rules = [
        Status("state", code="state_code", message="state_text", **accessors),
        Variadic("first", ["int"]),
        Cast("truth", "return", "_Bool"),
    ]
    return Preset(name="elder", headers=[write_header(PARENT)], rules=rules)


def child_of(parent, source, suffix=".h", **fields):
    return bind(f'#include "{parent.headers[0]}"\n{source}', suffix, inherit=[parent], **fields)


def test_inherited_rules_spell_types(parent):
    child = child_of(parent, "")
    assert (child.first(0, 5), child.truth() is True) == (5, True)


def test_an_inherited_status_needs_types_that_the_child_does_not_use(parent):
    source = "struct state;\nstatic inline void fail(struct state *s) { *(int *)s = 1; }"
    child = child_of(parent, source, only=["fail"])
    with pytest.raises(ferrule.NativeError, match="broken"):
        child.fail()


def test_cpp_shares_the_classes_of_a_c_parent():
    header = write_header("struct dot { int x; };\ntypedef struct { int y; } dash;")
    parent = Preset(name="plain", headers=[header])
    source = "inline int add(const dot &a, dash b) { return a.x + b.y; }"
    child, module = child_of(parent, source, ".hpp", language="c++"), ferrule.load(parent)
    assert child.add(module.dot(x=1), module.dash(y=2)) == 3


def test_a_virtual_class_whose_base_is_inherited():
    base = """
    #include <ostream>
    struct Task {
        virtual ~Task() = default;
        virtual int cost() { return 1; }
        int cost(int times) { return times * cost(); }
        int run() { return cost() + step(); }
    protected:
        virtual int step() { return 100; }
    };
    inline std::ostream &operator<<(std::ostream &out, const Task &) { return out << "task"; }
    """
    parent = Preset(name="tasks", headers=[write_header(base, ".hpp")])
    child = child_of(parent, "struct Chore : Task {};", ".hpp", rules=[Virtual("Chore")])

    class Mine(child.Chore):
        def cost(self):
            return super().cost() + 1

        def step(self):
            return super().step() * 2

    assert (Mine().run(), child.Chore().cost(3), str(Mine())) == (202, 3, "task")
