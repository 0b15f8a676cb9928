"""Functions, types and variables of C."""

import pytest

from ferrule import model
from ferrule.model import Array, Floating, Integer, Pointer, RecordType, Unsupported, VaList
from parser_support import names, one, parse_text
from support import require_program

INT = Integer("int", 4, True)
DOUBLE = Floating("double", 8)

HEADER = r"""
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

typedef struct Point { int x, y; } Point;
typedef struct { double re; } Plain;
typedef struct { int hidden; } *Handle;
typedef struct Opaque Opaque;
struct Outer {
    struct Inner { int a; } inner;
    struct { int b; } unnamed[2];
    union { uint32_t word; struct { uint16_t left, right; }; };
    enum { LOW = -1, HIGH } level;
    unsigned flags : 3, : 2;
    const int grid[2][3];
    int (*compare)(const void *first, const void *second);
    char tail[];
};
extern struct { int c; } settings;
enum Wide { WIDEST = 0xFFFFFFFFFFFFFFFFull };

int later();
int later(int, int);
int later(int first, int second);
int renamed(int) __asm__("renamed_v2");
int Point_(struct tm *when, FILE *log);
static inline int helper(void) { return 1; }
inline int only_inline(void) { return 1; }

typedef int step_fn(int amount);
typedef step_fn *step_ptr;
step_fn by_typedef;
void forms(step_ptr a, step_fn b, int (*c)(int count), int d[4], const int e, int n, int f[n]);
void (*install(int number, void (*handler)(int code)))(int);
int print(const char *format, ...);
int vprint(va_list list, va_list *pointer, void (*next)(va_list));
long double precise(double _Complex z, _Bool flag, unsigned __int128 wide);
typedef float quad __attribute__((vector_size(16)));
quad exotic(_Atomic int *counter);

void all_nonnull(int *a, int b, int *c) __attribute__((nonnull));
void some_nonnull(int *a, int *b, int *c) __attribute__((__nonnull__(1), nonnull(3)));
void own_nonnull(int *a __attribute__((nonnull)), int *b, int c[static 2]);
void release(void *);
#define OWNED(by) __attribute__((malloc, malloc(by, 1)))
void *acquire(const char *p, int n) OWNED(release) __attribute__((access(read_only, 1, 2)));

extern int counter;
extern int table[];
extern int table[5];
static const int limit = 3;
extern _Thread_local int per_thread[2];
"""


@pytest.fixture(scope="module", params=["gcc", "clang"])
def api(request):
    require_program(request.param, request.param)
    return parse_text(HEADER, compiler=request.param)


def parameters(api, function):
    return one(api.functions, function).type.parameters


def test_tags_and_typedef_names_are_told_apart(api):
    assert api.records["struct Point"].spelling == "struct Point"
    assert (api.records["Plain"].name, api.records["Plain"].spelling) == ("Plain", "Plain")
    assert one(api.aliases, "Point").type == RecordType("struct Point")
    assert not api.records["struct Opaque"].complete
    assert api.records["struct Inner"].parent == ""


def test_unnamed_records_are_spelled_through_their_use(api):
    handle = api.records[one(api.aliases, "Handle").type.target.key]
    assert (handle.name, handle.unnamed_in) == ("", ("", "Handle"))
    member = api.records[one(api.records["struct Outer"].fields, "unnamed").type.element.key]
    assert member.unnamed_in == ("struct Outer", "unnamed")
    assert member.spelling == "__typeof__((((struct Outer *)0)->unnamed)[0])"
    assert api.records[one(api.variables, "settings").type.key].spelling == "__typeof__(settings)"


def test_fields(api):
    outer = api.records["struct Outer"]
    assert names(outer.fields) == (
        ["inner", "unnamed", "word", "left", "right", "level", "flags", "grid", "compare", "tail"]
    )
    assert [field.name for field in outer.fields if field.overlaps] == ["word", "left", "right"]
    assert one(outer.fields, "flags").bits == 3
    assert one(outer.fields, "level").type == INT
    element = Integer("int", 4, True, const=True)
    assert one(outer.fields, "grid").type == Array(Array(element, 3), 2)
    assert one(outer.fields, "tail").type.count is None
    assert names(one(outer.fields, "compare").type.target.parameters) == ["first", "second"]
    assert outer.holds_pointers and not api.records["struct Point"].holds_pointers


def test_enums(api):
    values = {e.name: e.value for enum in api.enums.values() for e in enum.enumerators}
    assert values == {"LOW": -1, "HIGH": 0, "WIDEST": 2**64 - 1}
    assert api.enums["enum Wide"].underlying.size == 8


def test_foreign_types_come_in_only_as_needed(api):
    tm = api.records["struct tm"]
    assert not tm.own and "tm_year" in names(tm.fields)
    assert "struct timespec" not in api.records
    assert "FILE" in names(api.aliases)
    assert "fopen" not in names(api.functions)


def test_redeclarations_merge(api):
    assert names(parameters(api, "later")) == ["first", "second"]


def test_symbols_and_definitions(api):
    facts = {each.name: (each.symbol, each.definition) for each in api.functions}
    assert facts["later"] == ("later", "none")
    assert facts["renamed"] == ("renamed_v2", "none")
    assert facts["helper"] == (None, "static")
    assert facts["only_inline"] == (None, "inline")
    assert not api.defines_symbols


def test_parameters_decay(api):
    a, b, c, d, e, _, f = parameters(api, "forms")
    assert a.type == b.type and a.type.aliases == ("step_ptr",)
    assert names(a.type.target.parameters) == ["amount"]
    assert names(c.type.target.parameters) == ["count"]
    assert (d.type, d.extent) == (Pointer(INT), 4)
    assert e.type == INT
    assert (f.type, f.extent) == (Pointer(INT), None)
    assert [each.type for each in parameters(api, "by_typedef")] == [INT]
    assert names(parameters(api, "install")) == ["number", "handler"]


def test_variadics(api):
    assert one(api.functions, "print").type.variadic
    direct, pointer, callback = (each.type for each in parameters(api, "vprint"))
    assert direct == VaList() and pointer == Pointer(VaList())
    assert callback.target.parameters[0].type == VaList()


def test_rare_types(api):
    precise = one(api.functions, "precise").type
    assert precise.result.spelling == "long double"
    assert [each.type for each in precise.parameters] == [
        model.Complex(DOUBLE),
        model.Bool(),
        Integer("unsigned __int128", 16, False),
    ]
    exotic = one(api.functions, "exotic").type
    assert isinstance(exotic.result, Unsupported) and "vector" in exotic.result.reason
    assert exotic.parameters[0].type.target == Integer("int", 4, True, atomic=True)


@pytest.mark.parametrize("function", ["all_nonnull", "some_nonnull", "own_nonnull"])
def test_nonnull(api, function):
    assert [each.nonnull for each in parameters(api, function)] == [True, False, True]


def test_attributes_that_only_gcc_knows(api):
    assert set(one(api.functions, "acquire").attributes) == {
        "malloc",
        "malloc(release, 1)",
        "access(read_only, 1, 2)",
    }


def test_variables(api):
    assert one(api.variables, "counter").symbol == "counter"
    assert one(api.variables, "table").type == Array(INT, 5)
    limit = one(api.variables, "limit")
    assert (limit.constant, limit.symbol, limit.definition) == (True, None, "static")
    assert one(api.variables, "per_thread").thread_local


@pytest.mark.parametrize(
    ("text", "defines_symbols"),
    [
        ("int f(void) { return 1; }", True),
        ("int tentative;", True),
        ("inline int f(void) { return 1; } extern int f(void);", True),
        ("extern inline __attribute__((gnu_inline)) int f(void) { return 1; }", False),
        ("static int count;", False),
        ("static const char *name;", False),
        ("static int f(void) { static int n; return ++n; }", False),
        ("static int f(void) { static const int n[] = {1}; return *n; }", False),
    ],
)
def test_what_forbids_sharding(text, defines_symbols):
    api = parse_text(text)
    assert api.defines_symbols == defines_symbols


def test_a_header_sees_the_compiler_that_will_build_it():
    require_program("gcc", "gcc")
    text = "#if __GNUC__ >= 5 && !defined __clang__\nint for_gcc(void);\n#endif"
    assert names(parse_text(text, compiler="gcc").functions) == ["for_gcc"]
    text = "#include <cmath>\n#include <memory>\n#if __GNUC__ >= 5\nint modern();\n#endif"
    assert names(parse_text(text, "c++", compiler="gcc").functions) == ["modern"]


def test_a_body_that_only_gcc_accepts_is_no_obstacle():
    api = parse_text("int outer(int a) { int inner(void) { return a; } return inner(); }")
    assert one(api.functions, "outer").definition == "external"


@pytest.mark.parametrize("language", ["c", "c++"])
@pytest.mark.parametrize("machine", ["x86_64", "aarch64"])
def test_va_list_on_each_architecture(machine, language):
    text = "void f(__builtin_va_list direct, __typeof__(void(__builtin_va_list)) *callback);"
    api = parse_text(text, language, arguments=[f"--target={machine}-linux-gnu"])
    direct, callback = (each.type for each in parameters(api, "f"))
    assert direct == callback.target.parameters[0].type == VaList()


def test_quadruple_precision_is_passed_as_long_double():
    api = parse_text("__float128 half(__float128);", arguments=["--target=x86_64-linux-gnu"])
    half = one(api.functions, "half").type
    assert half.result == half.parameters[0].type == Floating("long double", 16)


def test_deeply_nested_structs():
    levels = "".join(f"struct S{i + 1} {{ struct S{i} a, b; }};" for i in range(40))
    assert not parse_text("struct S0 { char c; };" + levels).records["struct S40"].holds_pointers


def test_intrinsics_headers_are_no_obstacle():
    text = """
    #ifdef __x86_64__
    #include <immintrin.h>
    #else
    #include <arm_neon.h>
    #endif
    int plain(int);
    """
    assert names(parse_text(text).functions) == ["plain"]


def test_a_function_that_calls_nothing_is_a_leaf():
    api = parse_text("""
        #include <assert.h>
        static inline int add(int a, int b) { return a + b; }
        static inline int checked(int a) { assert(a); return a; }
        static inline int indirect(int a) { return checked(a); }
        int declared(int a);
    """)
    assert [each.name for each in api.functions if each.is_leaf] == ["add"]
