"""Atomics, thread-locals, half floats, wide text, and `char *` fields as text."""

import threading

import numpy as np
import pytest

import ferrule
from ferrule.rules import Cast
from support import bind

SOURCE = r"""
#include <stdatomic.h>
#include <uchar.h>
#include <wchar.h>
typedef enum { OFF, ON } mode;
typedef struct { int a[8]; } big;
typedef struct {
    char tag;
    atomic_short users;
    atomic_bool stop;
    _Atomic double level;
    _Atomic mode mode;
    _Atomic(long *) slot;
    _Atomic big whole;
} shared;
static _Atomic unsigned ticks = 4;
static inline int join(shared *s) { return s->stop ? -1 : ++s->users; }
static inline long in_slot(shared *s) { return *s->slot; }
static inline unsigned tick(void) { return ++ticks; }
static inline int bump(atomic_int *p) { return ++*p; }

typedef struct { int code; } fault;
static _Thread_local fault last_fault;
static _Thread_local int trace[2];
static inline void fail_with(int code) { last_fault.code = trace[1] = code; }

typedef struct { int id; _Float16 weight, more[2]; } edge;
static inline _Float16 twice(_Float16 x) { return x * 2; }
static inline float half_sum(const _Float16 *values) { return values[0] + values[1]; }

static const wchar_t WIDE[] = L"t\u00eftle \u20ac1 \U0001F600";
static const char16_t UTF16[] = u"\U0001F600\u20ac";
static const char32_t EXACT[2] = U"ab";
static const wchar_t NUMBERS[] = {1, 2};
typedef struct { wchar_t name[4]; } named;
static inline int name_length(const named *n) { return wcslen(n->name); }

typedef struct { char *pw_name, *pw_dir, *scratch; unsigned char *data; } account;
static inline account some_account(void) {
    static char text[] = "root";
    return (account){text, 0, text, (unsigned char *)text};
}
"""


@pytest.fixture(scope="module")
def m():
    rules = [Cast("acc*", "*", "const char *"), Cast("account", "scratch", "char *")]
    return bind(SOURCE, rules=rules)


def test_atomic_fields_and_variables_are_plain_values(m):
    s = m.shared(users=1, level=0.5, mode=m.ON, slot=ferrule.LongPointer([7]))
    assert (m.join(s), s.users, s.level, s.mode, s.slot[0], m.in_slot(s)) == (2, 2, 0.5, m.ON, 7, 7)
    s.stop = True
    assert m.join(s) == -1 and s.stop is True
    m.ticks = 9
    assert (m.tick(), m.ticks, m.bump(ferrule.IntPointer([6]))) == (10, 10, 7)
    with pytest.raises(OverflowError):
        s.users = 1 << 15


def test_an_atomic_that_may_need_a_lock_is_left_out(m):
    with pytest.raises(AttributeError):
        m.shared().whole  # noqa: B018


def test_each_thread_sees_its_own_struct_until_it_ends(m):
    seen = []

    def work():
        m.fail_with(2)
        seen.extend([m.last_fault.code, m.trace[1], m.last_fault])

    m.fail_with(1)
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    assert (seen[:2], m.last_fault.code, list(m.trace)) == ([2, 2], 1, [0, 1])
    with pytest.raises(ReferenceError):
        seen[2].code  # noqa: B018
    m.last_fault = m.fault(5)
    assert m.last_fault.code == 5


def test_plain_memory_passes_for_an_atomic_or_a_half(m):
    numbers = ferrule.IntPointer([1])
    assert m.bump(ferrule.Pointer.from_pointer(numbers)) == numbers[0] == 2
    assert m.bump(bytearray(4)) == m.bump(ferrule.UIntPointer(1)) == 1
    halves = np.float16([1, 2]).tobytes()
    assert m.half_sum(halves) == m.half_sum(ferrule.BytePointer(halves)) == 3


def test_half_floats(m):
    edge = m.edge(weight=0.1, more=[1, 2])
    assert (edge.weight, m.twice(0.25)) == (np.float16(0.1), 0.5)
    assert np.asarray(edge.more).dtype == np.float16
    assert m.half_sum(edge.more) == m.half_sum(np.float16([1, 2])) == m.half_sum([1, 2]) == 3
    edge.weight = 65519
    for mistake in (lambda: m.edge(weight=65520), lambda: m.twice(1e6)):
        with pytest.raises(OverflowError):
            mistake()
    with pytest.raises(TypeError):
        m.half_sum(np.float32([1, 2]))


def test_constant_wide_arrays_are_text(m):
    assert (m.WIDE, m.UTF16, m.EXACT) == ("tïtle €1 \U0001f600", "\U0001f600€", "ab")
    assert list(m.NUMBERS) == [1, 2]


def test_a_wide_array_in_a_struct_takes_and_gives_text(m):
    named = m.named("été")
    assert (named.name.string(), m.name_length(named)) == ("été", 3)
    named.name = "a"
    assert list(named.name) == [97, 0, 0, 0]
    with pytest.raises(ValueError, match="room for 4 code units, but 5"):
        named.name = "four"


def test_one_glob_reads_character_pointers_as_text(m):
    account = m.some_account()
    assert (account.pw_name, account.pw_dir) == ("root", None)
    assert (account.scratch.string(), account.data[0]) == ("root", ord("r"))


@pytest.mark.parametrize("flags", [[], ["-fshort-wchar"]])
def test_wchar_t_has_the_compilers_sign(flags):
    source = """
        inline wchar_t same(wchar_t c) { return c; }
        inline long all_ones() { return wchar_t(-1); }
    """
    m = bind(source, ".hpp", flags=flags)
    assert m.same(m.all_ones()) == m.all_ones()
