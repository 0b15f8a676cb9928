"""What Preset(strict=True) refuses, and ferrule.NULL."""

import shutil

import pytest

import ferrule
from ferrule import NULL, IntPointer, Preset
from ferrule.cli import main
from ferrule.rules import Consumes, Handle, Length, Nullable, Out
from support import bind, run_python, write_header

SOURCE = """
#pragma once
#include <stdlib.h>
typedef struct node { struct node *next, *last; int *values, *counted, count; } node;
typedef struct { char bytes[500]; } large;
typedef struct { int count, tail[]; } open_ended;
typedef struct { int (*length)(const char *text); } table;
typedef struct owned { int n; } owned;
typedef struct { owned *part; } owner;
typedef struct filled filled;
typedef struct returned returned;
static int numbers[4] = {1, 2, 3, 4};
static int *cursor;
static inline int length(const char *text) { return text ? 1 : -1; }
static inline int optional(const char *text) { return length(text); }
static inline int nulls(const char **texts) { return !texts[0]; }
static inline int optional_nulls(const char **texts) { return !texts[0]; }
static inline int has_callback(void (*callback)(void)) { return callback != 0; }
static inline int sum(const int *values, int count) { return values ? count : -1; }
static inline const table *get_table(void) { static const table t = {length}; return &t; }
static inline int *some_numbers(void) { return numbers; }
static inline void *some_memory(void) { return numbers; }
static inline node *some_nodes(void) {
    static node all[2] = {{.values = numbers, .counted = numbers, .count = 4}, {.count = 7}};
    return all;
}
static inline open_ended *some_tail(void) { return (open_ended *)numbers; }
static inline owned *owned_new(void) { return calloc(1, sizeof(owned)); }
static inline void owned_free(owned *o) { free(o); }
static inline void filled_open(filled **out) { *out = malloc(1); }
static inline void filled_close(filled *f) { free(f); }
static inline void returned_open(returned **out) { *out = malloc(1); }
static inline void returned_close(returned *r) { free(r); }
"""
PRESET = {
    "name": "strict_sample",
    "rules": [
        Nullable("optional", "text"),
        Nullable("optional_nulls", "texts"),
        Length("node", "counted", "count"),
        Length("sum", "values", "count"),
        Nullable("node", "last"),
        Handle("owned", create="owned_new", destroy="owned_free"),
        Consumes("owner", "part"),
        Handle("filled", create="filled_open", destroy="filled_close"),
        Handle("returned", create="returned_open", destroy="returned_close"),
        Out("returned_open", "out"),
    ],
}


@pytest.fixture(scope="module")
def m():
    return bind(SOURCE, strict=True, **PRESET)


@pytest.fixture(scope="module")
def lenient():
    return bind(SOURCE, **PRESET)


WITH_A_NULL = [
    "m.length(null)",
    "m.nulls([null])",
    "m.has_callback(null)",
    "m.sum(null)",
    "m.get_table().length(null)",
    "m.node(next=null)",
    "m.node().next = null",
    "m.node().counted = null",
    "m.table().length = null",
    "m.cursor = null",
]


@pytest.mark.parametrize("statement", WITH_A_NULL)
def test_none_is_refused_and_null_is_not(m, lenient, statement):
    with pytest.raises(TypeError, match=r"give ferrule\.NULL or add a Nullable rule"):
        exec(statement, {"m": m, "null": None})
    for module, null in [(m, NULL), (lenient, NULL), (lenient, None)]:
        exec(statement, {"m": module, "null": null})


def test_null_arrives_as_null(m):
    assert (m.length(NULL), m.nulls([NULL]), m.has_callback(NULL), m.sum(NULL)) == (-1, 1, 0, -1)
    assert (repr(NULL), bool(NULL)) == ("ferrule.NULL", False)


def test_a_nullable_rule_allows_none(m):
    assert (m.optional(None), m.optional_nulls([None]), m.node(last=None).last) == (-1, 1, None)


def test_a_handle_still_cannot_be_null(m):
    with pytest.raises(TypeError, match=r"cannot be null\. A Nullable rule"):
        m.owned_free(NULL)


def test_a_class_whose_objects_the_library_makes_cannot_be_called(m, lenient):
    with pytest.raises(TypeError, match=r"refuses owned\(\).* call owned_new"):
        m.owned()
    with pytest.raises(TypeError, match="call returned_open"):
        m.returned()
    assert lenient.owned().n == 0


def test_a_null_handle_can_be_made_for_a_function_to_fill(m):
    with m.filled() as handle:
        m.filled_open(handle)
        assert handle


@pytest.mark.parametrize(
    "pointer",
    [
        "m.some_numbers()",
        "m.some_nodes()",
        "m.some_nodes().values",
        "m.some_tail().tail",
        "IntPointer.from_pointer(m.some_memory())",
    ],
)
def test_a_pointer_of_unknown_bounds_reaches_one_element(m, lenient, pointer):
    p, old = (eval(pointer, {"m": each, "IntPointer": IntPointer}) for each in (m, lenient))
    assert p[0] is not None and old[1] is not None
    for mistake in ("p[1]", "p[1] = p[0]", "p[1:]", "p + 1", "p.get_pointer(1)"):
        with pytest.raises((IndexError, TypeError), match=r"a Length rule, or .* p\[:n\]"):
            exec(mistake)
    assert len(list(p[:2])) == 2
    p.capacity = 2
    assert p[1] is not None


def test_known_bounds_are_enough(m):
    assert (m.some_nodes().counted[3], m.some_nodes()[:2][1].count) == (4, 7)
    assert len(list(m.node.new_array(1))) == 1 and (m.node.new_array(2) + 1).count == 0


@pytest.mark.parametrize(
    "single", ["m.node()", "m.large()", "m.owned_new()", "m.node.new_array(2)[0]"]
)
def test_a_single_object_has_no_arithmetic_or_iteration(m, single):
    p = eval(single)
    for mistake in (lambda: p + 1, lambda: list(p), lambda: [*reversed(p)]):
        with pytest.raises(TypeError):
            mistake()


def test_an_heir_of_a_strict_preset_is_strict():
    header = write_header(SOURCE)
    parent = Preset(headers=[header], strict=True, **PRESET)
    source = f'#include "{header}"\nstatic inline int more(const char *text) {{ return !text; }}'
    with pytest.raises(TypeError, match="strict module"):
        bind(source, inherit=[parent], only=["more"]).more(None)


def test_cpp_pointers_are_strict_too():
    source = """
        #include <functional>
        #include <memory>
        #include <optional>
        #include <vector>
        struct Part { Part(int) {} };
        inline Part *make_part() { return new Part(1); }
        inline bool shared(const std::shared_ptr<Part> &p) { return !p; }
        inline bool unique(std::unique_ptr<Part> p) { return !p; }
        inline bool callable(std::function<void()> f) { return !f; }
        inline bool listed(std::vector<Part *> parts) { return !parts[0]; }
        inline bool allowed(const std::vector<Part *> &parts) { return !parts[0]; }
        inline bool by_default(Part *p = nullptr, int n = 0) { return !p; }
        inline bool maybe(std::optional<int> n) { return !n; }
        struct Shelf { std::vector<Part> top{1}, low{2}; Part &lowest() { return low[0]; } };
    """
    rules = [Handle("Part", create="make_part"), Nullable("allowed", "parts")]
    m = bind(source, ".hpp", strict=True, rules=rules)
    for function in (m.shared, m.unique, m.callable, lambda null: m.listed([null])):
        assert function(NULL)
        with pytest.raises(TypeError, match="strict module"):
            function(None)
    assert m.by_default(None) and m.by_default(n=1) and m.maybe(None) and m.allowed([None])
    with pytest.raises(TypeError, match="call make_part"):
        m.Part(1)
    shelf = m.Shelf()
    lent = shelf.lowest()
    shelf.top = []
    assert lent.closed


@pytest.mark.parametrize(("options", "strict"), [([], True), (["--no-strict"], False)])
def test_a_draft_is_strict_unless_told_otherwise(capsys, options, strict):
    assert main(["init", str(write_header("int f(int);")), "-o", "-", *options]) == 0
    scope = {}
    exec(capsys.readouterr().out, scope)
    assert scope["preset"].strict is strict


def test_a_wheel_is_strict_too(tmp_path):
    header = write_header("static inline int blank(const char *text) { return !text; }")
    assert main(["wheel", str(header), "--name", "stern", "--strict", "-o", str(tmp_path)]) == 0
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path, "zip")
    program = "import ferrule, stern; print(stern.blank(ferrule.NULL)); stern.blank(None)"
    result = run_python(program, cwd=tmp_path, check=False)
    assert result.stdout == "1\n" and "strict module" in result.stderr


def test_strict_is_a_bool():
    with pytest.raises(TypeError, match="strict takes a bool"):
        ferrule.Preset(strict="yes")


def test_null_empties_an_owning_field(m):
    owner = m.owner(m.owned_new())
    owner.part = NULL
    assert owner.part is None
