"""Macros that are not constants: functions, computed values and initializers, and the rest."""

import pydoc
import types

import pytest

import ferrule
from ferrule.rules import Cast, Skip
from support import bind, check_stub

HEADER = """
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#define API extern
#define ERROR(e) (-(e))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define RELEASE(a, b) (((unsigned)(a) << 22) | (unsigned)(b))
#define HIGH(x) ((x) >> 32)
#define IS_DIGIT(c) ((c) - '0' < 10u)
#define IS_UNSET(x) ((x) == 0xFFFFFFFF)
#define BEFORE(x) ((x) - (uint32_t)1)
#define UPPER(x) (((x) >> 32) & 0xFFFFFFFFu)
#define ROTL(x, n) (((x) << (n)) | ((x) >> (32 - (n))))
#define SIGMA(x) (ROTL(x, 25) ^ ROTL(x, 14) ^ ((x) >> 3))
#define SWAP_HALVES(x) ((x) << 16 | (x) >> 16)
#define ROTL64(x, n) (((x) << (n)) | ((x) >> (64 - (n))))
#define SPREAD(x, n) (((uint64_t)(x) << (n)) | ((x) >> (32 - (n))))
#define PAGES(n) ((n) * 4096u)
#define HALF_PLUS(a, b) ((a) / 2 + (b))
#define SECOND_BYTE(p) (((const uint8_t *)(p))[1])

typedef struct { int x, y; } Point;
typedef struct { int width; unsigned shown : 1; Point corner; short ids[2]; } Window;
typedef struct { double width; } Page;
#define WIDTH(w) ((w)->width)
#define IS_SHOWN(w) ((w)->shown)
#define CORNER(w) ((w)->corner)
#define IDS(w) ((w)->ids)
#define SET_X(p, v) ((p)->x = (v))
#define X_OR_ZERO(p) ((p) ? (p)->x : 0)
#define SUM(p) ((p).x + (p).y)
#define POINT(a, b) ((Point){a, b})
static const Window fixed = {7, 1, {0, 0}, {0, 0}};

static inline int *counter(void) { static int count; return &count; }
static inline Point *origin(void) { static Point point; return &point; }
static inline int fail(void) { errno = ERANGE; return -1; }
#define NEXT (++*counter() + 0)
#define COUNT (*counter())
#define ORIGIN (*origin())
#define LAST_ERROR errno

typedef struct Node { struct Node *next; int value; } Node;
static Node *head;
#define HEAD_VALUE head->value
#define NEXT_VALUE(n) ((n)->next->value)
#define ROUNDED(a, b) (((a) < 0 ? (a) - (b) / 2 : (a) + (b) / 2) / (b))
#define SAFE(a, b) ((b) ? (a) % (b) : 0)
#define SHARE(a, b) ((a) / (unsigned)b)
#define BYTES_EACH(a, b) (sizeof(head->value) * (a) / -b)
struct slots { int used, at[4]; };
static inline int slots(void) { return 4; }
#define SLOT_OFFSET(i) ((size_t)&((struct slots *)0)->at[i])

typedef struct { int version; const char *name; } lib_options;
typedef struct { float gain; } Mixer;
#define LIB_OPTIONS_INIT {2, "plain"}
#define DEFAULTS {.gain = 0.5f}
#define ONE_TWO {1, 2}
#define THREE {1, 2, 3}
#define POINT_INIT(a) {a, a}
static inline int version_of(const lib_options *options) { return options->version; }

static inline int offset(int v, int by) { return v + by; }
#define offset(v) offset(v, 10)
static inline int open_v1(int level) { return level; }
static inline long open_v2(long v) { return v + 2; }
#define open_v1(v) open_v2(v)
static inline int x_of(const Point *p) { return p ? p->x : -1; }
#define x_of(p) ((p)->x)
static inline void bump(int by) { (void)by; }
#define bump(by) do { *counter() += (by); } while (0)

int format(const char *, ...);
#define SHOW(x) format("%s", x)
#define SWAP(a, b) do { int t = a; a = b; b = t; } while (0)
#define RESET do { *counter() = 0; } while (0)
typedef int lanes __attribute__((vector_size(16)));
extern lanes wide;
typedef struct { lanes packed; int plain; } Mixed;
static inline int secret(void) { return 1; }
"""


@pytest.fixture(scope="module", params=["c", "c++"])
def m(request):
    rules = [Cast("ONE_TWO", "return", "Point"), Skip("secret")]
    return bind(HEADER, language=request.param, rules=rules, name=f"uses_{len(request.param)}")


def test_arithmetic_keeps_integers_and_floats_apart(m):
    assert (m.ERROR(22), m.MAX(1, 2), m.MAX(2.5, 1), m.RELEASE(1, 3)) == (-22, 2, 2.5, 0x400003)
    assert isinstance(m.MAX(1, 2), int)
    assert (m.HIGH(2**64 - 1), m.HIGH(-(2**40)), m.MAX(2**63 + 1, 0)) == (
        2**32 - 1,
        -256,
        2**63 + 1,
    )
    assert (m.HALF_PLUS(3, 0.25), m.HALF_PLUS(3.0, 0), m.HALF_PLUS(3, 0)) == (1.25, 1.5, 1)
    for call in (lambda: m.HIGH(1.5), lambda: m.RELEASE(1.5, 0), lambda: m.ERROR("1")):
        with pytest.raises(TypeError):
            call()


def test_an_int_turns_unsigned_as_it_does_in_c(m):
    assert [chr(code) for code in range(128) if m.IS_DIGIT(code)] == list("0123456789")
    assert m.IS_UNSET(-1) and m.IS_UNSET(2**32 - 1) and not m.IS_UNSET(1)
    assert (m.BEFORE(0), m.BEFORE(2**40)) == (2**32 - 1, 2**40 - 1)


def test_shifts_and_products_have_64_bits(m):
    assert (m.UPPER(5), m.UPPER(5 << 32), m.PAGES(2**20)) == (0, 5, 2**32)


def test_accessors_take_the_structs_that_have_the_field(m):
    window = m.Window(width=3, shown=1)
    assert (m.WIDTH(window), m.WIDTH(m.Page(width=0.5)), m.WIDTH(m.fixed)) == (3, 0.5, 7)
    m.SET_X(m.CORNER(window), 4)
    m.IDS(window)[1] = 9
    assert (window.corner.x, window.ids[1], m.IS_SHOWN(window)) == (4, 9, 1)
    assert (m.SUM(m.POINT(1, 2)), m.SECOND_BYTE(b"ab"), m.X_OR_ZERO(None)) == (3, 98, 0)
    for wrong in (None, m.Point(), 5):
        with pytest.raises(TypeError):
            m.WIDTH(wrong)


def test_an_expression_is_evaluated_for_each_read_and_only_then(m):
    m.COUNT = 10
    pydoc.render_doc(m)
    assert (m.NEXT, m.NEXT, m.COUNT) == (11, 12, 12)
    m.ORIGIN.x = 5
    assert m.origin().x == 5
    with pytest.raises(AttributeError, match="NEXT is a macro that cannot be assigned"):
        m.NEXT = 1
    m.LAST_ERROR = 0
    assert (m.LAST_ERROR, m.fail(), m.LAST_ERROR) == (0, -1, 34)


def test_zero_raises_where_a_macro_is_sure_to_divide_by_it_or_to_follow_it(m):
    node = m.Node(value=5)
    for read in (lambda: m.HEAD_VALUE, lambda: m.NEXT_VALUE(node)):
        with pytest.raises(ValueError, match="!= 0"):
            read()
    for divide in (m.ROUNDED, m.SHARE, m.BYTES_EACH):
        with pytest.raises(ZeroDivisionError):
            divide(1, 0)
    assert (m.SHARE(6, 2), m.BYTES_EACH(3, -2), m.SLOT_OFFSET(1)) == (3, 6, 8)
    m.head = node
    assert (m.HEAD_VALUE, m.NEXT_VALUE(m.Node(next=node))) == (5, 5)
    assert (m.ROUNDED(7, 2), m.SAFE(7, 0)) == (4, 0)


def test_an_initializer_is_a_new_struct_each_time(m):
    options = m.LIB_OPTIONS_INIT
    options.version = 3
    assert (m.version_of(options), m.version_of(m.LIB_OPTIONS_INIT)) == (3, 2)
    assert (options.name, m.DEFAULTS.gain, m.ONE_TWO.y, m.POINT_INIT(4).y) == ("plain", 0.5, 2, 4)


def test_a_macro_with_a_functions_name_is_what_gets_called(m):
    assert (m.offset(1), m.offset(1, 5), m.open_v1(level=2**40), m.x_of(None)) == (
        11,
        6,
        2**40 + 2,
        -1,
    )
    m.COUNT = 0
    m.bump(3)
    assert m.COUNT == 3


@pytest.mark.parametrize(
    ("name", "reason"),
    [("SHOW", "cannot be inferred"), ("SWAP", "statement")],
)
def test_calling_what_was_left_out_says_why(m, name, reason):
    with pytest.raises(ferrule.Error, match=f"{name} is not bound: .*{reason}"):
        getattr(m, name)(1)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("RESET", "statement"),
        ("API", "part of a declaration"),
        ("THREE", 'Cast\\("THREE", "return"'),
        ("wide", "vector"),
        ("secret", "Skip rule"),
    ],
)
def test_reading_what_was_left_out_says_why(m, name, reason):
    assert not hasattr(m, name)
    with pytest.raises(AttributeError, match=f"{name} is not bound: .*{reason}"):
        getattr(m, name)


def test_a_field_that_was_left_out_says_why(m):
    for use in (lambda: m.Mixed().packed, lambda: setattr(m.Mixed(), "packed", 1)):
        with pytest.raises(AttributeError, match=r"packed is not bound: .*vector"):
            use()
    with pytest.raises(AttributeError, match="has no attribute 'nothing'"):
        _ = m.nothing


def test_the_stub_has_them(m):
    usage = f"""
        import {m.__name__} as m
        whole: int = m.MAX(1, 2) + m.NEXT + m.LIB_OPTIONS_INIT.version
        m.COUNT = whole
    """
    check_stub(m, usage)


def test_text_in_a_macros_own_buffer_outlives_the_call():
    m = bind("""
        static inline char *letter(char *buffer, int code) { buffer[0] = code; return buffer; }
        static inline int trample(void) { volatile char junk[256] = {1}; return junk[0]; }
        #define LETTER(code) letter((char[16]){0}, code)
    """)
    text = m.LETTER(65)
    m.trample()
    assert (text[0], text[1]) == (65, 0)


def test_a_module_that_has_only_syntax_and_calls_to_explain_stays_plain():
    m = bind("#define API extern\n#define LOG(...) log(__VA_ARGS__)\n#define TWICE(x) (2 * (x))")
    assert type(m) is types.ModuleType and "__getattr__" not in vars(m)


def test_a_rotation_of_32_bits_wraps(m):
    assert (m.ROTL(0x80000001, 1), m.SWAP_HALVES(0x12345678)) == (3, 0x56781234)
    assert m.SIGMA(1 << 31) == (1 << 24) ^ (1 << 13) ^ (1 << 28)
    assert (m.ROTL64(1 << 31, 1), m.SPREAD(1 << 32, 1)) == (1 << 32, 1 << 33 | 2)
    with pytest.raises(OverflowError):
        m.ROTL(1 << 32, 1)


@pytest.mark.parametrize("suffix", [".h", ".hpp"])
def test_a_cast_rule_gives_a_hash_its_width(suffix):
    source = "#include <stdint.h>\n#define HASH(x) (((x) * 2654435761u) >> 16)"
    m = bind(source, suffix, rules=Cast("HASH", "x", "uint32_t"))
    assert m.HASH(123456789) == (123456789 * 2654435761 & 0xFFFFFFFF) >> 16
