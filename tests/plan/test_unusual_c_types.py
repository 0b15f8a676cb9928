"""Legal but uncommon C: typedefs of arrays, wide text and numbers, old forms of functions."""

import os

import numpy as np
import pytest

from support import bind, check_stub, stub_of

HEADER = """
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
static inline void with_text(void (*f)(const wchar_t *)) { f(L"hi"); }
static inline void with_numbers(void (*f)(const int *)) { static int n[] = {104, 0}; f(n); }
struct lists { const wchar_t *texts[1]; const int *numbers[1]; };
static const struct lists lists = {{L"hi"}, {(const int[]){104, 0}}};

static const char magic[4] = {'R', 'I', 'F', 'F'};
static const char padded[8] = "abc";
static const char full[4] = "0123";
static const char odd[] = "a\\0\\"\\\\é";

static inline int first_letter(const char *name, int flags) { return name[0] + flags; }
struct system { int (*access)(const char *name, int flags); };
static inline struct system native_system(void) { return (struct system){first_letter}; }

struct entry;
static inline int next_entry(int index, struct entry **entry) {
    static char storage[2];
    *entry = (struct entry *)&storage[index];
    return index;
}

static int old_style(a, b) int a; double b; { return a + b; }
typedef int unary(int);
static unary twice;
static int twice(int x) { return 2 * x; }
static inline int (*pick(void))(int) { return twice; }
static inline int apply(unary f, int x) { return f(x); }
"""


@pytest.fixture(scope="module")
def m():
    return bind(HEADER)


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


def test_wide_text_is_told_from_the_integers_that_it_is_made_of(m):
    seen = []
    m.with_numbers(lambda numbers: seen.append(numbers[0]))
    assert seen == [104]
    assert "def with_text(f: Callable[[str]" in stub_of(m)
    assert "def with_numbers(f: Callable[[IntPointer]" in stub_of(m)
    assert (m.lists.texts[0], m.lists.numbers[0][0]) == ("hi", 104)


def test_a_constant_array_of_characters_need_not_fit_its_text(m):
    assert (bytes(m.magic), m.padded, m.full, m.odd) == (b"RIFF", "abc", "0123", 'a\0"\\é')


def test_a_native_function_pointer_takes_text_before_an_integer(m, tmp_path):
    access = m.native_system().access
    assert (access("a", 1), access(tmp_path, 0)) == (ord("b"), ord(os.sep))


def test_a_lent_handle_is_filled_again(m):
    entry, addresses = m.entry(), []
    for index in range(2):
        m.next_entry(index, entry)
        addresses.append(int(entry))
    assert addresses[1] == addresses[0] + 1


def test_old_and_rare_spellings_of_functions(m):
    assert m.old_style(1, 2.0) == 3
    assert (m.pick()(6), m.apply(m.pick(), 1), m.apply(m.twice, 4)) == (12, 2, 8)


def test_the_stub_is_strictly_typed(m):
    check_stub(m)
