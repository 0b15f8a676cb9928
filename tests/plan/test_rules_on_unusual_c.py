"""Rules on variadic functions, array parameters, fields and a typedef of `void`."""

import pytest

import ferrule
from ferrule.rules import Cast, Handle, Out, Variadic
from support import bind, check_stub

HEADER = """
#include <stdarg.h>

static inline int control(int request, ...) {
    va_list arguments;
    va_start(arguments, request);
    int *value = va_arg(arguments, int *);
    va_end(arguments);
    return request ? *value : (*value = 6, 0);
}

struct info { struct { long seconds; } changed; };
#define info_time changed.seconds
static inline void option(struct info *info, int which, ...) {
    va_list arguments;
    va_start(arguments, which);
    if (which) *va_arg(arguments, long *) = info->info_time;
    else info->info_time = va_arg(arguments, long);
    va_end(arguments);
}

static inline void query(int which, ...) {
    va_list arguments;
    va_start(arguments, which);
    if (which) *va_arg(arguments, long *) = which;
    va_end(arguments);
}

static inline void corners(int out[4]) { for (int i = 0; i < 4; i++) out[i] = i + 1; }
static inline void digest(char out[4]) { __builtin_memcpy(out, "a\\0cd", 4); }
struct packet { short kind; short next; const int fixed; };

typedef void session;
static inline session *session_begin(void) { static int one; return &one; }
static inline void session_end(session *s) {}
static inline int session_use(session *s) { return 1; }
"""


@pytest.fixture(scope="module")
def m():
    rules = [
        Variadic("control", ["int *"], name="fetch"),
        Variadic("control", ["int *"], name="store"),
        Out("fetch", 1),
        Variadic("option", ["long"], name="set_option"),
        Variadic("option", ["long *"], name="get_option"),
        Out("get_option", 2),
        Variadic("query", ["long *"]),
        Out("query", 1),
        Out(["corners", "digest"], "out"),
        Cast("packet", "kind", "long"),
        Cast("packet", "fixed", "unsigned"),
        Handle("session", destroy="session_end", create="session_begin"),
    ]
    return bind(HEADER, rules=rules)


def test_shapes_with_the_same_types_have_their_own_rules(m):
    assert m.fetch(0) == (0, 6)
    assert m.store(1, ferrule.IntPointer([8])) == 8


def test_a_rule_names_one_shape_of_a_variadic_function(m):
    info = m.info()
    m.set_option(info, 0, 2**40)
    assert m.get_option(info, 1) == 2**40


def test_a_shape_with_only_outputs_replaces_the_bare_function(m):
    assert m.query(0) == 0
    assert m.query(7) == 7


def test_an_output_declared_as_an_array_is_given_whole(m):
    assert list(m.corners()) == [1, 2, 3, 4]
    assert bytes(m.digest()) == b"a\0cd"


def test_a_field_cast_to_a_wider_type_stays_in_its_place(m):
    packet = m.packet(next=5)
    packet.kind = 3
    assert (packet.kind, packet.next) == (3, 5)
    with pytest.raises(AttributeError):
        packet.fixed = 1


def test_a_handle_that_is_a_typedef_of_void_refuses_none(m):
    assert m.session_use(m.session_begin()) == 1
    with pytest.raises(TypeError):
        m.session_use(None)


def test_the_stub_is_strictly_typed(m):
    check_stub(m)
