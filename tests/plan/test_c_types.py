"""Every kind of C declaration, bound with no rules."""

import enum
import math
import pathlib

import numpy as np
import pytest

import ferrule
from support import bind, check_stub, report_of

HEADER = r"""
#include <complex.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef int8_t grade_t;
#define WORST ((grade_t)-9)
#define WRAPPED ((uint16_t)70000)
#define HUGE_MASK 0xFFFFFFFFFFFFFFF0ull
#define LEAST (-9223372036854775807ll - 1)
#define THIRD (1.0f / 3)
#define GREETING "h\xc3\xa9llo" "\0tail"
#define NOWHERE ((void *)-1)
#define JOIN(a, b) ((a) * 100 + (b))
#define RELEASE JOIN(4, 2)
#define OPEN_BLOCK do {
#define FLEETING 1
#undef FLEETING
enum gear { GEAR_LOW = -1, GEAR_HIGH = 7, GEAR_END };
#define GEAR_END (GEAR_END + 10)
enum { LOOSE = 3, LOOSE_BIG = 0x80000000u };
enum word { None, class, _odd_ };
static inline enum gear shift(int by) { return (enum gear)by; }

typedef struct Point { int x, y; } Point;
#define ORIGIN ((Point){3, 4})
static inline Point mirror(Point p) { return (Point){p.y, p.x}; }
static inline int sum_points(const Point *points, int n) {
    int total = 0;
    while (n--) total += points[n].x + points[n].y;
    return total;
}

typedef struct Packet {
    unsigned urgent : 1;
    int offset : 4;
    unsigned : 0;
    uint64_t serial : 44;
    bool flag : 1;
    union { uint32_t whole; struct { uint16_t low, high; }; };
    struct { short width, height; } extent;
    int grid[2][3];
    char label[8];
    const int version;
} Packet;
static inline int corner(const Packet *p) { return p->grid[1][2]; }

typedef struct __attribute__((packed)) Tight { char tag; double value; } Tight;
typedef struct Roomy { _Alignas(128) char first; } Roomy;
static inline double tight_value(Tight t) { return t.value; }
typedef struct Row { int count; float cells[]; } Row;
static inline float last_cell(const Row *row, int n) { return row->cells[n - 1]; }

struct probe { int reading; };
static inline int probe(struct probe *p) { return p->reading; }
typedef struct { int new, this, from; } Reserved;
static inline int import(int in, int is) { return in - is; }

static inline double complex turn(double complex z) { return z * I; }
static inline long double halve(long double x) { return x / 2; }
static inline unsigned __int128 square(uint64_t x) { return (unsigned __int128)x * x; }
static inline uint8_t next_byte(uint8_t x) { return x + 1; }
static inline size_t measure(const char *text) { return strlen(text); }
static inline void fill(int *values, int n) { while (n--) values[n] = n; }
inline int c99_inline(int x) { return x + 1; }

static int counter = 5;
static const double ratio = 0.5;
static Point home = {1, 2};
static int table[3] = {7, 8, 9};
static inline int bump(void) { return ++counter + table[0] * 0 + home.x * 0 + (int)ratio; }

static inline int scale_impl(int x, int by) { return x * by; }
#define scale scale_impl
#define triple(x) scale_impl((x), 3)
static inline int guarded(int x) { return x; }
#define guarded(x) this would not compile

typedef int unary(int);
typedef Point (*mover)(Point, double);
typedef struct Plugin { unary *run; void (*log)(const char *, va_list); } Plugin;
static inline int twice(unary f, int x) { return f(f(x)); }
static inline int moved_x(mover f) { return f((Point){1, 2}, 2.5).x; }
static inline int negate(int x) { return -x; }
static inline unary *pick(void) { return negate; }
static inline int run_plugin(const Plugin *p) { return p->run(20); }
static inline int feed(int (*sink)(const char *, size_t)) { return sink("abcdef", 3); }

static inline int count_args(int n, ...) { return n; }
static inline int from_list(va_list list) { return va_arg(list, int); }
int never_defined(void);
extern int never_stored;
static inline int needs_undefined(void) { return never_defined(); }
"""


@pytest.fixture(scope="module")
def m():
    return bind(HEADER, name="c_types")


def test_macros_have_the_value_and_signedness_that_the_compiler_gives(m):
    assert (m.WORST, m.WRAPPED, m.RELEASE) == (-9, 4464, 402)
    assert (m.HUGE_MASK, m.LEAST) == (2**64 - 16, -(2**63))
    assert float(np.float32(1) / np.float32(3)) == m.THIRD
    assert m.GREETING == "héllo\0tail"
    assert int(m.NOWHERE) == 2**64 - 1
    assert (m.ORIGIN.x, m.ORIGIN.y) == (3, 4)
    assert not hasattr(m, "FLEETING") and not hasattr(m, "OPEN_BLOCK")


def test_a_macro_wins_over_an_enumerator(m):
    assert (m.GEAR_END, m.gear.GEAR_END) == (18, 8)


def test_enums_pass_values_that_they_do_not_list(m):
    assert issubclass(m.gear, enum.IntEnum)
    assert m.shift(-1) is m.GEAR_LOW
    assert m.shift(3) == 3
    assert (m.LOOSE, m.LOOSE_BIG) == (3, 2**31)
    assert (m.None_, m.class_, m._odd_) == (0, 1, 2)


def test_structs_travel_by_value_and_as_sequences(m):
    mirrored = m.mirror(m.Point(x=1, y=2))
    assert (mirrored.x, mirrored.y) == (2, 1)
    assert m.sum_points([m.Point(1, 2), mirrored], n=2) == 6


def test_bit_fields_keep_their_range(m):
    packet = m.Packet(urgent=1, offset=-8, serial=2**43, flag=True)
    assert (packet.urgent, packet.offset, packet.serial, packet.flag) == (1, -8, 2**43, True)
    for name, value in [("urgent", 2), ("offset", 8), ("serial", 2**44), ("serial", -1)]:
        with pytest.raises(OverflowError):
            setattr(packet, name, value)


def test_anonymous_unnamed_and_array_members_are_views(m):
    packet = m.Packet()
    packet.low, packet.high, packet.extent.height, packet.grid[1][2] = 1, 2, 9, 77
    packet.label = "tag"
    assert (packet.whole, packet.extent.height, m.corner(packet)) == (0x20001, 9, 77)
    assert packet.label.string() == "tag"
    with pytest.raises(IndexError):
        packet.grid[0][3]
    with pytest.raises(AttributeError):
        packet.version = 2


def test_layouts_are_the_compilers(m):
    assert (ferrule.sizeof(m.Tight), ferrule.offsetof(m.Tight, "value")) == (9, 1)
    assert m.tight_value(m.Tight(value=2.5)) == 2.5
    assert all(int(roomy) % 128 == 0 for roomy in [m.Roomy() for _ in range(8)])


def test_a_flexible_array_is_sized_by_its_values(m):
    row = m.Row(cells=[1, 2, 4])
    assert m.last_cell(row, 3) == 4
    with pytest.raises(IndexError):
        row.cells[3]


def test_a_function_wins_over_a_tag_and_keywords_gain_an_underscore(m):
    assert m.probe(m.struct_probe(reading=6)) == 6
    assert m.Reserved(new=1, this=2, from_=3).from_ == 3
    assert m.import_(is_=1, in_=5) == 4


def test_numbers_of_every_width(m):
    assert m.turn(1 + 2j) == -2 + 1j
    assert m.halve(math.pi) == math.pi / 2
    assert m.square(2**64 - 1) == (2**64 - 1) ** 2
    assert m.next_byte(np.int64(255)) == 0
    assert m.c99_inline(1) == 2
    with pytest.raises(OverflowError):
        m.next_byte(256)
    with pytest.raises(TypeError):
        m.next_byte(1.0)


def test_strings_and_buffers(m):
    assert [m.measure(text) for text in ("é", b"abc", pathlib.Path("a/bc"))] == [2, 3, 4]
    with pytest.raises(ValueError):
        m.measure("a\0b")
    values = np.zeros(3, np.int32)
    m.fill(values, 3)
    assert values.tolist() == [0, 1, 2]
    with pytest.raises(TypeError):
        m.fill(np.zeros(3, np.float32), 3)


def test_variables_are_live(m):
    m.variables.counter = 10
    assert (m.bump(), m.variables.counter) == (11, 11)
    assert (m.ratio, m.home.y, list(m.table)) == (0.5, 2, [7, 8, 9])


def test_macros_that_stand_for_calls(m):
    assert (m.scale(2, 5), m.triple(4), m.guarded(3)) == (10, 12, 3)


def test_function_pointers_go_both_ways(m):
    assert m.twice(lambda x: x * 3, 1) == 9
    assert m.moved_x(lambda p, by: m.Point(x=int(p.y * by))) == 5
    assert m.pick()(4) == -4 and m.twice(m.pick(), 4) == 4
    assert m.run_plugin(m.Plugin(run=lambda x: x + 1)) == 21


def test_a_counted_string_reaches_a_callback_as_bytes(m):
    assert m.feed(lambda text, n: bytes(text[:n]) == b"abc") == 1


def test_a_skipped_function_raises_its_reason(m):
    assert m.count_args(4) == 4
    with pytest.raises(ferrule.Error, match="va_list"):
        m.from_list(None)


def test_absent_symbols_raise_when_used(m):
    for use in (m.never_defined, m.needs_undefined, lambda: m.variables.never_stored):
        with pytest.raises(ferrule.MissingSymbolError, match="never_"):
            use()
    assert {"never_defined", "needs_undefined", "never_stored"} <= set(report_of(m)["absent"])


def test_the_stub_is_strict(m):
    check_stub(
        m,
        """
        from typing import assert_type
        import numpy as np
        import c_types as m

        assert_type(m.mirror(m.Point(x=1)).y, int)
        assert_type(m.shift(1), m.gear)
        assert_type(m.variables.counter, int)
        m.fill(np.zeros(3, np.int32), 3)
        m.twice(lambda x: x + 1, 2)
        m.measure(3)  # type: ignore[arg-type]
        m.Packet().version = 1  # type: ignore[misc]
        """,
    )
