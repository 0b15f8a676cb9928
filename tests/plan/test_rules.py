"""What each rule does to a C library."""

import errno
import gc

import pytest

import ferrule
from ferrule.rules import (
    Borrows,
    Cast,
    Consumes,
    Extend,
    Handle,
    Invalidates,
    Keeps,
    Length,
    NonNull,
    Nullable,
    Opaque,
    Out,
    Raises,
    Rename,
    Skip,
    Status,
    Transient,
    Variadic,
)
from support import bind, check_stub, report_of, write_header

HEADER = r"""
#pragma once
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

typedef struct store { int cells[4]; int flushed; } store;
typedef struct cursor { store *source; } cursor;
typedef struct verdict { int code; } verdict;
typedef struct series { double *values; int count; } series;
typedef struct secret { int hidden; } secret;
typedef struct tagged { void *data; } tagged;
typedef void (*batch_fn)(const int *items, size_t count);
extern int stores, verdicts, unflushed;

store *store_new(void);
int store_open(int fails, store **opened);
void store_flush(store *s, verdict *v);
void store_free(store *s);
const char *store_error(store *s);
int store_is_null(store *s);
int *store_cells(store *s);
const char *store_raw(store *s, size_t *size);
void store_reset(store *s);
void store_absorb(store *into, store *other);
store *store_shared(void);
cursor *cursor_new(store *source);
void cursor_free(cursor *c);

verdict *verdict_new(void);
void verdict_free(verdict *v);
int verdict_code(const verdict *v);
const char *verdict_text(const verdict *v);
int divide(int a, int b, verdict *v);

long dot(const int *a, const int *b, int n);
int count_or_default(const int *a, int n);
void squares(const int *in, int *out, int n);
void first_letters(char *out, size_t n);
void split(double x, int *whole, double *part);
void take_some(int *out, int *n);
void each_batch(batch_fn visit);
double series_total(const series *s);
int fail_with(int code);
const char *code_text(int code);
int fail_with_errno(void);
double add_up(const char *kinds, ...);
size_t length_of(const char *text);
const unsigned char *motto(void);
int old_name(void);
int unwanted(void);
"""

SOURCE = r"""
int stores, verdicts, unflushed;
store *store_new(void) { stores++; return calloc(1, sizeof(store)); }
int store_open(int fails, store **opened) { *opened = store_new(); return fails; }
void store_flush(store *s, verdict *v) { (void)v; s->flushed = 1; }
void store_free(store *s) { stores--; unflushed += !s->flushed; free(s); }
const char *store_error(store *s) { return s ? "the store is locked" : "no store"; }
int store_is_null(store *s) { return !s; }
int *store_cells(store *s) { return s->cells; }
const char *store_raw(store *s, size_t *size) { (void)s; *size = 3; return "a\0bcdef"; }
void store_reset(store *s) { memset(s->cells, 0, sizeof s->cells); }
void store_absorb(store *into, store *other) { (void)into; stores--; free(other); }
store *store_shared(void) { static store one; return &one; }
cursor *cursor_new(store *source) { cursor *c = malloc(sizeof *c); c->source = source; return c; }
void cursor_free(cursor *c) { free(c); }
verdict *verdict_new(void) { verdicts++; return calloc(1, sizeof(verdict)); }
void verdict_free(verdict *v) { verdicts--; free(v); }
int verdict_code(const verdict *v) { return v->code; }
const char *verdict_text(const verdict *v) { return v->code ? "division by zero" : ""; }
int divide(int a, int b, verdict *v) { v->code = b ? 0 : 33; return b ? a / b : 0; }
long dot(const int *a, const int *b, int n) { long t = 0; while (n--) t += a[n] * b[n]; return t; }
int count_or_default(const int *a, int n) { (void)a; return n; }
void squares(const int *in, int *out, int n) { while (n--) out[n] = in[n] * in[n]; }
void first_letters(char *out, size_t n) { while (n--) out[n] = (char)('a' + n); }
void split(double x, int *whole, double *part) { *whole = (int)x; *part = x - *whole; }
void take_some(int *out, int *n) { out[0] = 5; out[1] = 6; *n = 2; }
void each_batch(batch_fn visit) { int items[] = {1, 2, 3}; visit(items, 3); }
double series_total(const series *s) {
    double total = 0;
    for (int i = 0; i < s->count; i++) total += s->values[i];
    return total;
}
int fail_with(int code) { return code; }
const char *code_text(int code) { return code == -2 ? "minus two" : "other"; }
int fail_with_errno(void) { errno = ENOENT; return -1; }
double add_up(const char *kinds, ...) {
    va_list list;
    double total = 0;
    va_start(list, kinds);
    for (; *kinds; kinds++) total += *kinds == 'i' ? va_arg(list, int) : va_arg(list, double);
    va_end(list);
    return total;
}
size_t length_of(const char *text) { return strlen(text); }
const unsigned char *motto(void) { return (const unsigned char *)"onward"; }
int old_name(void) { return 1; }
int unwanted(void) { return 0; }
"""


class Totals:
    def total(self) -> int:
        return 42


RULES = [
    Handle("store", destroy=["store_flush", "store_free"], create=["store_new", "store_open"]),
    Handle("cursor", destroy="cursor_free", create="cursor_new"),
    Status(
        "verdict",
        create="verdict_new",
        destroy="verdict_free",
        code="verdict_code",
        message="verdict_text",
    ),
    Out("store_open", "opened"),
    Raises("store_open", message="store_error"),
    Nullable("store_is_null", 0),
    Borrows(["store_cells", "store_raw"], "s"),
    Length("store_raw", "return", "size"),
    Invalidates("store_reset", "s"),
    Consumes("store_absorb", "other"),
    Keeps("cursor_new", "source"),
    Length("dot", "a", "n"),
    Length("dot", "b", "n"),
    Length("count_or_default", "a", "n", none=-1),
    Length("squares", "in", "n"),
    Length(["squares", "first_letters", "take_some"], "out", "n"),
    Out(["squares", "first_letters", "take_some"], "out"),
    Out("split", "whole"),
    Out("split", 2),
    Length("batch_fn", 0, 1),
    Transient("each_*", "visit"),
    Length("series", "values", "count"),
    Raises("fail_with", ok="nonnegative", message="code_text"),
    Raises("fail_with_errno", errno=True),
    Variadic("add_up", ["int", "double"], name="add_mixed"),
    Variadic("add_up", ["double"]),
    NonNull("length_of", "text"),
    Cast("motto", "return", "const char *"),
    Cast("tagged", "data", "series *"),
    Rename("old_name", "new_name"),
    Rename("series", "Series"),
    Skip("unwant*"),
    Opaque("secret"),
]


@pytest.fixture(scope="module")
def preset():
    header = write_header(HEADER)
    source = write_header(f'#include "{header}"\n{SOURCE}', ".c")
    return ferrule.Preset(name="ruled", headers=[header], sources=[source], rules=RULES)


@pytest.fixture
def m(preset):
    module = ferrule.load(preset)
    yield module
    gc.collect()
    assert (module.variables.stores, module.variables.verdicts) == (0, 0)
    assert module.variables.unflushed == 0


def test_a_handle_runs_each_destroy_step_once(m):
    store = m.store_new()
    assert m.variables.stores == 1
    store.close()
    assert m.variables.stores == 0
    with pytest.raises(ReferenceError):
        m.store_cells(store)


def test_a_handle_refuses_none_unless_nullable(m):
    assert m.store_is_null(None) == 1
    for function in (m.store_reset, m.length_of):
        with pytest.raises((TypeError, ValueError)):
            function(None)


def test_a_failed_call_gives_the_librarys_message_and_frees_its_output(m):
    assert isinstance(m.store_open(0), m.store)
    with pytest.raises(ferrule.NativeError, match="the store is locked") as error:
        m.store_open(5)
    assert error.value.code == 5


def test_a_status_leaves_the_signature(m):
    assert m.divide(6, 3) == 2
    with pytest.raises(ferrule.NativeError, match="division by zero") as error:
        m.divide(1, 0)
    assert error.value.code == 33


def test_codes_and_errno_raise(m):
    assert m.fail_with(3) == 3
    with pytest.raises(ferrule.NativeError, match="minus two"):
        m.fail_with(-2)
    with pytest.raises(ferrule.NativeError) as error:
        m.fail_with_errno()
    assert error.value.code == errno.ENOENT


def test_borrowed_results_die_with_their_argument(m):
    store = m.store_new()
    cells = m.store_cells(store)
    m.store_reset(store)
    with pytest.raises(ReferenceError):
        cells[0]
    assert m.store_cells(store)[0] == 0
    assert bytes(m.store_raw(store)) == b"a\0b"


def test_a_consumed_handle_closes_without_being_freed_again(m):
    into, other = m.store_new(), m.store_new()
    m.store_absorb(into, other)
    assert other.closed and m.variables.stores == 1


def test_a_result_keeps_its_argument(m):
    cursor = m.cursor_new(m.store_new())
    assert m.variables.stores == 1
    del cursor
    assert m.variables.stores == 0


def test_arrays_that_share_a_length_must_agree(m):
    assert m.dot([1, 2], [3, 4]) == 11
    assert (m.count_or_default([]), m.count_or_default(None)) == (0, -1)
    with pytest.raises(ValueError):
        m.dot([1, 2], [3])


def test_outputs_are_returned(m):
    assert m.squares([2, 3]) == [4, 9]
    assert m.first_letters(3) == b"abc"
    assert m.split(2.5) == (2, 0.5)
    assert m.take_some(8) == [5, 6]


def test_length_bounds_callback_arguments_and_fields(m):
    seen = []
    m.each_batch(lambda items: seen.extend(items))
    assert seen == [1, 2, 3]
    series = m.Series(values=ferrule.DoublePointer([1, 2.5]))
    assert (series.count, list(series.values), m.series_total(series)) == (2, [1, 2.5], 3.5)


def test_variadic_shapes(m):
    assert (m.add_mixed("id", 1, 0.5), m.add_up("d", 0.25), m.add_up("")) == (1.5, 0.25, 0)


def test_cast_rename_skip_and_opaque(m):
    assert m.motto() == "onward"
    assert isinstance(m.tagged(data=m.Series()).data, m.Series)
    assert m.new_name() == 1
    assert not {"old_name", "series", "unwanted"} & set(dir(m))
    assert not hasattr(m.secret(), "hidden")


def test_the_report_lists_results_with_no_owner(m):
    assert report_of(m)["unowned"] == ["store_shared", "verdict_new"]


def test_the_stub_shows_the_rules(m):
    check_stub(
        m,
        """
        from typing import assert_type
        import ruled as m

        assert_type(m.store_open(0), m.store)
        assert_type(m.split(1.5), tuple[int, float])
        assert_type(m.squares([1]), list[int])
        assert_type(m.first_letters(2), bytes)
        assert_type(m.store_shared(), m.store | None)
        m.store_is_null(None)
        m.store_reset(None)  # type: ignore[arg-type]
        """,
    )


def test_an_inheriting_module_shares_classes_and_rules(m, preset):
    child = bind(
        f"""
        #include "{preset.headers[0]}"
        static inline store *store_clone(store *s, verdict *v) {{
            v->code = s->cells[0];
            return store_new();
        }}
        """,
        inherit=[preset],
        only=["store_clone"],
        rules=[Handle("store", create="store_clone")],
    )
    original = m.store_new()
    assert type(child.store_clone(original)) is m.store
    original.cells[0] = 9
    with pytest.raises(ferrule.NativeError):
        child.store_clone(original)


def test_extend_adds_a_mixins_methods():
    module = bind("struct bag { int n; };", rules=[Extend("bag", f"{__name__}:Totals")])
    assert module.bag().total() == 42


@pytest.mark.parametrize("path", ["nowhere:Totals", f"{__name__}:Nothing"])
def test_a_mixin_that_cannot_be_imported_is_explained(path):
    with pytest.raises(ferrule.BuildError, match=f'Extend."bag", "{path}".'):
        bind("struct bag { int n; };", rules=[Extend("bag", path)])
