"""Macros: constants, other names for things, and calls."""

import pytest

from ferrule.model import Array, Floating, Integer, Pointer, RecordType, Void
from parser_support import named, names, one, parse_text

INT = Integer("int", 4, True)
LONG = Integer("long", 8, True)

HEADER = r"""
#ifndef GUARD_H
#define GUARD_H
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
typedef struct Color { int r, g; } Color;
typedef void (*destructor)(void *);
enum tone { DARK, LAST };
extern int level;
extern int (*hook)(double);
int open_v2(const char *path, int flags);
long control(Color *color, int command, long number, void *pointer);
int *slot(void);
int twice(int);

#define BEGIN do {
#define OPEN (
#define USES_OPEN OPEN 1
#define END } while (0)
#define EMPTY
#define SMALL ((uint8_t)300)
#define HUGE_NUMBER 0xFFFFFFFFFFFFFFFFULL
#define RATIO (1.0f / /* not */ \
    4)
#define QUOTE_(x) #x
#define QUOTE(x) QUOTE_(x)
#define TITLE "v" QUOTE(12)
#define CHOSEN (1 ? "a" : "bc")
#define TRANSIENT ((destructor)-1)
#define LEVEL_ADDRESS (&level)
#define RED ((Color){255, 0})
#define DARK DARK
#define LAST (LAST - 1)
#define AGAIN 1
#undef AGAIN
#define AGAIN 2.0
#define GONE 1
#undef GONE
#define PAIR 1, 2
#define NESTED_PAIR PAIR
#define INDEX unsigned int
#define CURRENT (*slot())
#define HERE __LINE__
#define ZEROS {0, 0}
#define BROKEN 1 +

#define VERSIONED(name) name##_v2
#define open_file VERSIONED(open)
#define verbosity (level)
#define release free

#define open_default(path) open_v2((path), 0)
#define open_again(p) ((long)open_default(p))
#define open_other open_default
#define set_mode(c, mode) control((c), 1, (mode) | 4, NULL)
#define set_name(c, name) control(c, 2, 0, (char *)(name))
#define set_small(c, n) control(c, 3, (short)(n), 0)
#define open_sized(path) open_v2(path, (int)strlen(path))
#define call_hook(x) (void)hook(x)
#define first_slot() slot()
#define twice(x) twice(x)
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define open_measured(path) open_v2(path, sizeof(path))
#define open_quoted(path) open_v2(#path, 0)
#define LOG(...) open_v2(__VA_ARGS__)
#endif
"""


@pytest.fixture(scope="module", params=["c", "c++"])
def api(request):
    return parse_text(HEADER, request.param)


def test_constants_have_the_type_that_the_compiler_gives_them(api):
    types = {macro.name: macro.type for macro in api.macros}
    assert types.pop("SMALL") == Integer("unsigned char", 1, False)
    assert types.pop("HUGE_NUMBER") == Integer("unsigned long long", 8, False)
    assert types.pop("RATIO") == Floating("float", 4)
    assert types.pop("AGAIN") == Floating("double", 8)
    assert types.pop("LAST") == INT
    assert types.pop("LEVEL_ADDRESS") == Pointer(INT)
    assert types.pop("TRANSIENT").target.result == Void()
    assert isinstance(types.pop("RED"), RecordType)
    assert types.pop("CHOSEN").target.const
    title = types.pop("TITLE")
    assert isinstance(title, Array) and title.count == 4 and title.element.const
    assert not types


@pytest.mark.parametrize("name", ["GUARD_H", "EMPTY", "GONE", "DARK"])
def test_noise_leaves_no_trace(api, name):
    assert not named((*api.macros, *api.omissions, *api.synonyms), name)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("BEGIN", "brackets"),
        ("USES_OPEN", "brackets"),
        ("NESTED_PAIR", "list"),
        ("INDEX", "type"),
        ("HERE", "where or when"),
        ("ZEROS", "initializer"),
        ("BROKEN", "not a constant"),
        ("open_measured", "source text"),
        ("open_quoted", "source text"),
        ("LOG", "variable number"),
    ],
)
def test_the_rest_is_reported(api, name, reason):
    assert reason in one(api.omissions, name).reason


def test_what_is_computed_is_no_constant(api):
    assert names(api.computed) == ["CURRENT"]
    results = [each.type.result.spelling for each in named(api.functions, "MAX")]
    assert results == ["long long", "unsigned long long", "double"]


def test_synonyms(api):
    assert {each.name: each.target for each in api.synonyms} == {
        "open_file": "open_v2",
        "verbosity": "level",
        "release": "free",
        "open_other": "open_default",
    }
    assert "free" in names(api.functions)


def test_calls_become_functions(api):
    def signature(name):
        function = one(api.functions, name)
        assert function.kind == "macro"
        return function.type.result, *(each.type for each in function.type.parameters)

    path = one(api.functions, "open_v2").type.parameters[0].type
    color = one(api.functions, "control").type.parameters[0].type
    assert signature("open_default") == signature("open_sized") == (INT, path)
    assert signature("open_again") == (LONG, path)
    assert signature("set_mode") == (LONG, color, LONG)
    assert signature("set_name") == (LONG, color, Pointer(Void()))
    assert signature("set_small") == (LONG, color, Integer("short", 2, True))
    assert signature("call_hook") == (Void(), Floating("double", 8))
    assert signature("first_slot") == (Pointer(INT),)
    assert names(one(api.functions, "set_mode").type.parameters) == ["c", "mode"]
    assert one(api.functions, "twice").kind == "function"


def test_a_macro_that_grows_without_bound_is_never_expanded():
    steps = "".join(f"#define A{i + 1} (A{i} + A{i})\n" for i in range(60))
    api = parse_text(f"#define A0 1\n{steps}")
    assert "A5" in names(api.macros)
    assert "expands to more than" in one(api.omissions, "A60").reason


def test_long_chains_of_constants():
    steps = "".join(f"#define A{i + 1} (A{i} + 1)\n" for i in range(620))
    api = parse_text(f"#define A0 1\n{steps}")
    assert "A590" in names(api.macros)
    assert "nested" in one(api.omissions, "A620").reason


def test_a_macro_that_derails_the_parser_spoils_no_other():
    api = parse_text("#define ONE 1\n#define ODD 1 <%\n#define TWO 2\n")
    assert (names(api.macros), names(api.omissions)) == (["ONE", "TWO"], ["ODD"])


def test_reserved_names_are_bound_when_they_are_constants():
    text = "#ifndef _LIB_H\n#define _LIB_H 1\n#define _FULL 2\n#define __API extern\n#endif"
    api = parse_text(text)
    assert names(api.macros) == ["_FULL"] and not api.omissions


def test_a_macro_that_names_a_field_is_a_field():
    text = """
    struct File { struct { long seconds; } changed; int ids[2]; };
    #define change_time changed.seconds
    #define first_id ids[0]
    #define wrong changed.minutes
    """
    api = parse_text(text)
    added = {each.name: each.type for each in api.records["struct File"].fields if each.overlaps}
    assert added == {"change_time": LONG, "first_id": INT}
    assert names(api.omissions) == ["wrong"] and not api.shadowed


def test_a_macro_that_names_a_record_is_an_alias():
    text = "typedef struct real code_8;\n#define WIDE(a) a##_8\n#define code WIDE(code)"
    assert one(parse_text(text).aliases, "code").type == RecordType("struct real")


def test_an_array_literal_is_not_taken_for_a_string():
    assert "array literal" in one(parse_text("#define A ((int[]){1, 2})").omissions, "A").reason


def test_names_that_macros_hide_are_listed():
    api = parse_text("struct S { int size; }; int get(void);\n#define size 1\n#define get() 2")
    assert api.shadowed == {"size"}


@pytest.mark.parametrize("name", ["QUALIFIED", "INSTANCE", "ADDRESS"])
def test_a_type_is_not_taken_for_a_value(name):
    header = """
    namespace lib { typedef long Index; template <class T> struct Box { T held; }; }
    #define QUALIFIED lib::Index
    #define INSTANCE lib::Box<int>
    #define ADDRESS lib::Index *
    """
    api = parse_text(header, "c++")
    assert not api.computed
    assert "names a type" in one(api.omissions, name).reason
