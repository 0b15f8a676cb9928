"""The parser reads a header as the real compiler will."""

import pytest

import ferrule
from parser_support import names, parse_text
from support import bind, require_program

BRANCHES = """
#ifdef _OPENMP
typedef double real;
#define N 2
#else
typedef float real;
#define N 64
#endif
#ifdef __clang__
enum { COMPILER = __clang_major__ };
#else
enum { COMPILER = -__GNUC_MINOR__ - 1 };
#endif
#if defined __OPTIMIZE__ && defined __PIC__ && !defined __PIE__ && FROM_A_FLAG
enum { AS_COMPILED = 1 };
#endif
typedef struct { real x; int a[N]; } S;
static inline S make(void) { S s = {1.5, {0}}; return s; }
static inline int compiler(void) { return COMPILER; }
"""


@pytest.mark.parametrize("language", ["c", "c++"])
def test_flags_and_the_compilers_identity_choose_the_same_branches(language):
    m = bind(BRANCHES, language=language, flags=["-Wp,-D_OPENMP=201511,-DFROM_A_FLAG"])
    assert (m.make().x, len(m.make().a), m.AS_COMPILED) == (1.5, 2, 1)
    assert m.compiler() == m.COMPILER


def test_a_flag_that_only_gcc_knows_still_defines_its_macro():
    require_program("gcc", "gcc")
    text = "#ifdef _OPENACC\nint accelerated(void);\n#endif"
    api = parse_text(text, compiler="gcc", arguments=["-fopenacc"])
    assert names(api.functions) == ["accelerated"]


def test_a_branch_that_only_gcc_can_read_gives_way_and_the_flags_stay():
    require_program("gcc", "gcc")
    text = """
        #ifndef __clang__
        typedef __typeof__(__builtin_has_attribute(int, aligned)) answer;
        #endif
        #ifdef _OPENMP
        int parallel(void);
        #endif"""
    api = parse_text(text, "c++", compiler="gcc", arguments=["-fopenmp"])
    assert names(api.functions) == ["parallel"]


@pytest.mark.parametrize(
    "text",
    [
        "static inline bool none(int *restrict p) { return p == nullptr; }",
        "constexpr int size = 3; struct S { int a[size]; };",
    ],
)
def test_a_c23_header_is_told_its_standard(text):
    with pytest.raises(ferrule.BuildError, match=r'C23\. Pass std="gnu2x"'):
        parse_text(text)
    parse_text(text, arguments=["-std=gnu2x"])


def test_a_star_in_only_is_a_wildcard_even_in_an_operator_or_an_argument():
    text = """
        struct V {}; V operator+(V, V); V operator*(V, V); void other();
        template <class T> struct Box {}; template <> struct Box<float> {};"""
    api = parse_text(text, "c++", only=["operator*", "Box<f*>"])
    assert names(api.functions) == ["operator+", "operator*"]
    assert "Box<float>" in api.records
