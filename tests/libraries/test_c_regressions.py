"""Small headers for the kinds of C that real libraries showed faults in, and odd but legal C."""

import os

import numpy as np
import pytest

import ferrule
from ferrule.rules import Handle, Out, Variadic
from support import bind, check_stub, report_of

TYPES = """
#include <stdarg.h>
#include <wchar.h>

typedef struct { int value; } __number;
typedef __number number_t[1];
typedef float vec3[3];
typedef vec3 mat3[3];
typedef double pair_t[2];
static inline void number_set(number_t n, int value) { n->value = value; }
static inline float trace(mat3 m) { return m[0][0] + m[1][1] + m[2][2]; }
static inline double last(int n, int k, const double a[n][k]) { return a[n - 1][k - 1]; }
static inline double second_imaginary(pair_t *values) { return values[1][1]; }

static inline _Float128 half(_Float128 x) { return x / 2; }
#define WIDE L"hé"
static inline int wide_length(const wchar_t *text) { return (int)wcslen(text); }

struct info { struct { long seconds; } changed; };
#define info_time changed.seconds

typedef struct code_8 code_8;
#define SUFFIXED(name) name##_8
#define code SUFFIXED(code)

static inline int step(int x) { return x + 1; }
static inline int __step(int x) { return x + 2; }

static inline int first_letter(const char *name, int flags) { return name[0] + flags; }
struct system { int (*access)(const char *name, int flags); };
static inline struct system native_system(void) { return (struct system){first_letter}; }

struct entry;
static inline int next_entry(int index, struct entry **entry) {
    static char storage[2];
    *entry = (struct entry *)&storage[index];
    return index;
}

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

typedef void session;
static inline session *session_begin(void) { static int one; return &one; }
static inline void session_end(session *s) {}
static inline int session_use(session *s) { return 1; }

static int old_style(a, b) int a; double b; { return a + b; }
typedef int unary(int);
static unary twice;
static int twice(int x) { return 2 * x; }
static inline int (*pick(void))(int) { return twice; }
static inline int apply(unary f, int x) { return f(x); }
"""

NAMES = """
static inline int __getattr__(void) { return 1; }
static inline int __name__(void) { return 2; }
static inline int identity(int x) { return x; }
#define __path__ 3
#define as_int oops
#define as_pointer 1
"""

LINKAGE = """
int magnitude(int) __asm__("abs");
inline int plain_inline(int x) { return x + 1; }
extern inline __attribute__((gnu_inline)) int gnu_inline(int x) { return x + 2; }
int weak_and_absent(void) __attribute__((weak));
int forbidden(void) __attribute__((error("do not call")));
static int never_defined(void);
int absent(void);
static inline int reaches_absent(void) { return absent(); }
"""


@pytest.fixture(scope="module")
def m():
    rules = [
        Variadic("option", ["long"], name="set_option"),
        Variadic("option", ["long *"], name="get_option"),
        Out("get_option", 2),
        Variadic("query", ["long *"]),
        Out("query", 1),
        Handle("session", destroy="session_end", create="session_begin"),
    ]
    return bind(TYPES, rules=rules)


def test_an_array_of_one_struct_is_made_by_its_typedef(m):
    number = m.number_t()
    m.number_set(number, 3)
    assert number.value == 3


def test_pointers_to_arrays_take_arrays_of_the_same_layout(m):
    assert m.trace(np.eye(3, dtype=np.float32)) == 3
    assert m.last(2, 3, np.arange(6.0).reshape(2, 3)) == 5
    assert m.second_imaginary(np.array([1 + 2j, 3 + 4j])) == 4
    with pytest.raises(TypeError):
        m.trace(np.eye(3))
    with pytest.raises(IndexError):
        m.trace(np.eye(2, dtype=np.float32))


def test_quadruple_precision_passes_as_a_float(m):
    assert m.half(3.0) == 1.5


def test_wide_strings(m):
    assert (m.WIDE, m.wide_length("日本語")) == ("hé", 3)


def test_a_macro_that_names_a_nested_member_is_a_field(m):
    info = m.info(info_time=5)
    assert (info.changed.seconds, info.info_time) == (5, 5)


def test_a_macro_that_names_a_type_is_that_type(m):
    assert m.code is m.code_8


def test_a_function_named_like_another_with_underscores_is_bound(m):
    assert (m.step(0), getattr(m, "__step")(0)) == (1, 2)


def test_a_native_function_pointer_takes_text_before_an_integer(m, tmp_path):
    access = m.native_system().access
    assert (access("a", 1), access(tmp_path, 0)) == (ord("b"), ord(os.sep))


def test_a_lent_handle_is_filled_again(m):
    entry, addresses = m.entry(), []
    for index in range(2):
        m.next_entry(index, entry)
        addresses.append(int(entry))
    assert addresses[1] == addresses[0] + 1


def test_a_rule_names_one_shape_of_a_variadic_function(m):
    info = m.info()
    m.set_option(info, 0, 2**40)
    assert m.get_option(info, 1) == 2**40


def test_a_shape_with_only_outputs_replaces_the_bare_function(m):
    assert m.query(0) == 0
    assert m.query(7) == 7


def test_a_handle_that_is_a_typedef_of_void_refuses_none(m):
    assert m.session_use(m.session_begin()) == 1
    with pytest.raises(TypeError):
        m.session_use(None)


def test_old_and_rare_spellings_of_functions(m):
    assert m.old_style(1, 2.0) == 3
    assert (m.pick()(6), m.apply(m.pick(), 1), m.apply(m.twice, 4)) == (12, 2, 8)


def test_the_stub_of_all_that_is_strictly_typed(m):
    check_stub(m)


def test_names_that_python_or_the_generated_code_uses():
    m = bind(NAMES)
    assert (m.__name__, m.identity(7)) == ("sample", 7)
    assert not hasattr(m, "__path__") and not hasattr(m, "anything")


def test_every_sort_of_linkage():
    m = bind(LINKAGE)
    assert (m.magnitude(-2), m.plain_inline(1), m.gnu_inline(1)) == (2, 2, 3)
    for name in ("weak_and_absent", "absent", "reaches_absent"):
        with pytest.raises(ferrule.MissingSymbolError):
            getattr(m, name)()
    with pytest.raises(ferrule.Error, match="do not call"):
        m.forbidden()
    with pytest.raises(ferrule.Error, match="never_defined"):
        m.never_defined()
    assert "forbidden" in {row["name"] for row in report_of(m)["skipped"]}
