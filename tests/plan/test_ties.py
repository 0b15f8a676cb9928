"""With no rule, a count cannot outrun its array, and a correct program is never refused."""

import array

import pytest

import ferrule
from ferrule.rules import Length, Unchecked
from support import bind, run_python, write_header

HUGE = 10**8

REFUSED = """
int by_name(const unsigned char *buf, size_t len)
int camel_case(const void *src, size_t srcSize)
int hungarian(const void *pBuf, int nBuf)
int prefixed(const double *weights, int num_weights)
int reading(void *__buf, size_t __count)
int characters(const char *data, int length)
int writable(char *buffer, size_t size)
int key_of(const unsigned char *key, size_t key_len)
"""

ALLOWED = """
int starts(const char *text, size_t text_len)
int label(const char *s, size_t len)
int my_strnlen(const char *buf, size_t len)
int tag_name(const unsigned char *name, int name_len)
int key_word(const unsigned char *key, int key_bits)
int bounded(const void *buf, size_t max_len)
int my_realloc(void *data, size_t size)
int block(void *ptr, size_t size)
int context(void *user_data, size_t size)
int push_nth(void *data, unsigned n)
int put_varint(unsigned char *buf, size_t n)
int write_length(unsigned char *buf, size_t length)
int switched_off(const void *buf, size_t len)
"""

SOURCE = """
#include <assert.h>
#include <stddef.h>
#define my_counted_by(n)
#define my_sized_by(n)
static inline int last(int n, const int a[n]) { return a[n - 1]; }
static inline int at_least(size_t n, const int a[static restrict n]) { return 1; }
static inline int matrix(int rows, int columns, const int a[rows * columns]) { return 1; }
__attribute__((access(write_only, 1, 2))) static inline int wipe(int *p, size_t k) { return 1; }
static inline int marked(const int *my_counted_by(k) p, int k) { return 1; }
static inline int sized(const int *p my_sized_by(k), int k) { return 1; }
static inline int strided(const int *values, size_t n, size_t stride) { return 1; }
static inline int records(void *buf, size_t size, size_t count) { return 1; }
static inline int unpack(void *dst, const void *src, size_t len) { return 1; }
static inline int decode(char *dst, size_t length, const char *src) { return 1; }
static inline int pump(void *src, int size, int (*read)(void *, int)) { return 1; }
static inline int my_memcpy(void *dst, const void *src, size_t n) { return 1; }
static inline int count_bits(const unsigned char *data, size_t len) { return 1; }
/** `len` is in bits. */
static inline int parity(const void *buf, size_t len) { return 1; }
/** Gives a 32-bit sum. */
static inline int words(const int *data, size_t size) { return 1; }

typedef struct { int *a; int n; } Span;
typedef struct { int id; Span spans[2]; } Pair;
typedef struct { Span *spans; int count; } List;
typedef struct { int n; int a[4]; } Fixed;
typedef struct { int n; int *other, *a my_counted_by(n); } Marked;
typedef struct { int n; int a[] my_counted_by(n); } Tail;
typedef struct { int n; int *a my_counted_by(n); } Loose;
static inline int skip_one(Span *s) { s->a++; return --s->n; }
static inline int span(Span s) { return s.n; }
static inline int pair(const Pair *p) { return 1; }
static inline int list(const List *l) { return 1; }
static inline int fixed(const Fixed *f) { return f->n; }
static inline int marked_field(const Marked *m) { return m->n; }
static inline int tail(const Tail *t) { return t->n; }
static inline int loose(const Loose *l) { return l->n; }

static inline int positive(int a) { assert(a > 0); return a; }
inline int external(int a) { assert(a); return a; }
static inline int around(int (*callback)(int), int a) { a = callback(a); assert(a < 9); return a; }
""" + "".join(
    f"static inline {each} {{ return 1; }}\n" for each in (REFUSED + ALLOWED).splitlines() if each
)


def names(declarations):
    return [each.split()[1].partition("(")[0] for each in declarations.splitlines() if each]


@pytest.fixture(scope="module")
def m():
    rules = [
        Unchecked("switched_off", "buf"),
        Unchecked("Loose", "a"),
        Length("Span", "a", "n"),
        Length("List", "spans", "count"),
        Length("Fixed", "a", "n"),
    ]
    return bind(SOURCE, rules=rules)


def ints(count):
    return array.array("i", range(count))


@pytest.mark.parametrize("name", names(REFUSED))
def test_names_that_leave_no_doubt(m, name):
    function = getattr(m, name)
    buffer = array.array("d", [0]) if name == "prefixed" else bytearray(8)
    assert function(buffer, 8) == function(None, HUGE) == 1
    with pytest.raises(ValueError, match=f"{name}: .* is {HUGE}.*Unchecked"):
        function(buffer, HUGE)


@pytest.mark.parametrize("name", names(ALLOWED))
def test_names_that_leave_doubt(m, name):
    assert getattr(m, name)(bytearray(8), HUGE) == 1


def test_other_parameters_can_raise_doubt(m):
    assert m.strided(ints(1), HUGE, 0) == m.records(bytearray(1), HUGE, 0) == 1
    assert m.unpack(bytearray(99), b"x", 99) == 1
    assert m.decode(bytearray(2), 4, b"6869") == m.pump(bytearray(1), HUGE, None) == 1
    for sizes in ((4, 5), (5, 4)):
        with pytest.raises(ValueError, match="has 4 bytes"):
            m.my_memcpy(*map(bytearray, sizes), 5)


def test_an_inferred_count_has_its_most_lenient_reading(m):
    assert m.words(ints(2), 8) == m.words([1, 2], 8) == m.count_bits(b"ab", 16) == 1
    assert m.key_of(bytes(16), 128) == m.characters(b"ab", 3) == m.characters("ab", HUGE) == 1
    assert m.hungarian(b"ab", -1) == m.by_name(b"ab", 2**64 - 1) == 1
    assert m.parity(b"ab", 16) == 1
    whole = ferrule.IntPointer(4)
    assert m.words(whole[:1], 16) == m.camel_case(whole, 16) == 1
    assert m.camel_case(ferrule.Pointer.from_address(whole.address), HUGE) == 1
    for call in (
        lambda: m.words(ints(2), 9),
        lambda: m.words(data=[1, 2], size=9),
        lambda: m.count_bits(b"ab", 17),
        lambda: m.by_name(b"ab", 3),
        lambda: m.by_name(b"", 1),
        lambda: m.by_name(b"ab", 2**63),
        lambda: m.camel_case(whole + 1, 13),
    ):
        with pytest.raises(ValueError, match="Unchecked"):
            call()


@pytest.mark.parametrize(
    "call",
    [
        lambda m, a, n: m.last(n, a),
        lambda m, a, n: m.at_least(n, a),
        lambda m, a, n: m.matrix(1, n, a),
        lambda m, a, n: m.wipe(a, n),
        lambda m, a, n: m.marked(a, n),
        lambda m, a, n: m.sized(a, 4 * n),
    ],
)
def test_a_count_that_the_header_states_is_exact(m, call):
    assert call(m, ints(2), 2) == 1
    with pytest.raises(ValueError, match="has 2 elements"):
        call(m, ints(2), 3)


def test_a_structs_count_is_checked_when_it_is_passed(m):
    span = m.Span(a=ferrule.IntPointer(3))
    span.n = 5
    span.a = ferrule.IntPointer(5)
    assert (m.skip_one(span), m.span(span)) == (4, 4)
    span.n = 5
    with pytest.raises(ValueError, match=r"Span\.a has 4 elements, but `n` is 5"):
        m.span(span)


def test_counts_are_checked_inside_other_structs(m):
    pair, spans = m.Pair(), m.Span.new_array(2)
    for holder, inner, function in ((pair, pair.spans, m.pair), (m.List(spans), spans, m.list)):
        inner[1].a = ferrule.IntPointer(2)
        assert function(holder) == 1
        inner[1].n = 3
        with pytest.raises(ValueError, match=r"Span\.a has 2"):
            function(holder)


def test_arrays_inside_a_struct_and_counted_by(m):
    marked = m.Marked(4, other=ferrule.IntPointer(1), a=ferrule.IntPointer(4))
    for struct, function in (
        (m.Fixed(4), m.fixed),
        (marked, m.marked_field),
        (m.Tail(4, [1, 2, 3, 4]), m.tail),
    ):
        assert function(struct) == 4
        struct.n = 9
        with pytest.raises(ValueError, match="but `n` is 9"):
            function(struct)
    assert m.loose(m.Loose(9, ferrule.IntPointer(1))) == 9


def test_a_failed_assert_in_a_c_header_raises(m):
    for function in (m.positive, m.external):
        with pytest.raises(AssertionError, match=rf"^a.*\.h:\d+, in .*{function.__name__}"):
            function(0)
        assert function(1) == 1


def test_an_assert_leaves_only_the_innermost_call(m):
    def callback(a):
        with pytest.raises(AssertionError, match="a > 0"):
            m.positive(0)
        return a

    assert m.around(callback, 1) == 1
    with pytest.raises(AssertionError, match="a < 9"):
        m.around(callback, 9)


def test_an_assert_on_a_native_thread_still_aborts():
    header = write_header("""
        #include <assert.h>
        #include <pthread.h>
        static void *work(void *ready) { assert(ready); return 0; }
        static inline void start(void) {
            pthread_t thread;
            pthread_create(&thread, 0, work, 0);
            pthread_join(thread, 0);
        }
    """)
    result = run_python(
        "import ferrule, sys; ferrule.load(sys.argv[1]).start()", header, check=False
    )
    assert result.returncode == -6
    assert "ready" in result.stderr
