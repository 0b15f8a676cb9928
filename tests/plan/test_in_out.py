"""`InOut`, `ferrule.addressof` and fields that own: C's ways of passing ownership by address."""

import copy
import weakref

import numpy as np
import pytest

import ferrule
from ferrule import IntPointer, PointerPointer, addressof
from ferrule.rules import Consumes, Handle, InOut, Length, Opaque, Out, Raises
from support import bind, check_stub

SOURCE = """
#include <stdlib.h>
#include <string.h>
typedef struct Dict { int n; int cells[2]; int *extra; } Dict;
static int live, closes;
static inline int alive(void) { return live; }
static inline int closed_as_input(void) { return closes; }
static inline Dict *dict_new(void) { live++; return calloc(1, sizeof(Dict)); }
static inline void dict_free(Dict **d) { if (*d) live--; free(*d); *d = NULL; }
static inline int dict_set(Dict **d) { if (!*d) *d = dict_new(); return ++(*d)->n; }
static inline int dict_add(Dict **d) { return dict_set(d); }
static inline int dict_peek(Dict *const *d) { return (*d)->n; }
static inline void use_up(Dict **d) { if (d) dict_free(d); }
static inline void renew(Dict **d) { Dict *n = dict_new(); *n = **d; dict_free(d); *d = n; }
static inline int open_input(Dict **d, int fails) {
    if (fails) dict_free(d); else dict_set(d);
    return fails;
}
static inline void close_input(Dict **d) { closes++; dict_free(d); }
static inline Dict *dict_lent(void) { static Dict lent; return &lent; }

typedef struct { Dict *metadata, *plain; char *data; int size; const int fixed; int bits:2; } File;
static inline File *file_new(void) { return calloc(1, sizeof(File)); }
static inline void file_free(File *f) { dict_free(&f->metadata); free(f->data); free(f); }
typedef struct { int *values; } Loose;

typedef struct { int *count; } Stream;
static inline int stream_init(Stream *s, int fails) {
    if (!fails) s->count = malloc(sizeof(int)), live++;
    return fails;
}
static inline void stream_end(Stream *s) { free(s->count); live--; }

typedef struct { int *data; } Db;
static inline Db *db_new(void) { Db *db = malloc(sizeof *db); db->data = &live; return db; }
static inline void db_free(Db *db) { free(db); }
static inline int db_first(Db *db) { return *db->data; }
typedef struct { int state; } Hash;
static inline int hash_next(Hash *h) { return ++h->state; }

static inline void halve(int *n) { *n /= 2; }
static inline int scale(double *x, int by) { *x *= by; return by; }
static inline void fill(char *out, size_t *size) { memcpy(out, "abc", *size = 3); }
static inline void skip(const char **text) { ++*text; }
"""
RULES = [
    Handle("Dict", create=["dict_new", "dict_set", "dict_add"], destroy="dict_free"),
    Handle("File", create="file_new", destroy="file_free"),
    Handle("Stream", create="stream_init", destroy="stream_end"),
    Handle("Db", create="db_new", destroy="db_free"),
    Opaque(["Db", "Hash"]),
    Out("stream_init", "s"),
    InOut(["dict_set", "use_up", "renew", "open_input"], "d"),
    InOut(["halve", "scale", "skip"], 0),
    InOut("fill", "size"),
    Length("fill", "out", "size"),
    Raises(["open_input", "stream_init"]),
    Consumes("File", "metadata"),
    Consumes("File", "data"),
    Consumes("Loose", "values"),
    Length("File", "data", "size"),
]


@pytest.fixture(scope="module")
def module():
    return bind(SOURCE, rules=RULES)


@pytest.fixture
def m(module):
    yield module
    assert module.alive() == 0


def test_a_number_is_passed_and_returned(m):
    assert (m.halve(10), m.scale(1.5, 2), m.scale(by=3, x=1)) == (5, (2, 3.0), (3, 3.0))
    room = bytearray(8)
    assert room[: m.fill(room, 8)] == b"abc"
    with pytest.raises(IndexError):
        m.fill(room, 9)
    with pytest.raises(OverflowError):
        m.halve(1 << 40)


def test_a_handle_is_made_changed_replaced_and_taken(m):
    d = m.Dict.from_address(0)
    assert (m.dict_set(d), m.dict_set(d), m.alive()) == (1, 2, 1)
    before, cells = int(d), d.cells
    m.renew(d)
    assert (int(d) != before, d.n, cells.closed, m.alive()) == (True, 2, True, 1)
    m.use_up(d)
    assert (int(d), m.alive()) == (0, 0)
    assert m.dict_set(d) == 1
    m.use_up(None)


def test_a_scope_closes_a_handle_that_was_filled_twice(m):
    with ferrule.PointerScope():
        d = m.Dict.from_address(0)
        m.dict_set(d)
        m.use_up(d)
        m.dict_set(d)
    assert d.closed


def test_a_failed_call_updates_the_handle_too(m):
    d = m.dict_new()
    with pytest.raises(ferrule.NativeError):
        m.open_input(d, 1)
    assert d.is_null


def test_the_last_create_chooses_the_destructor():
    m = bind(SOURCE, rules=[*RULES, Handle("Dict", create="open_input", destroy="close_input")])
    m.dict_new().close()
    with m.dict_new() as d:
        m.open_input(d, 0)
    assert (m.closed_as_input(), m.alive()) == (1, 0)


def test_what_the_library_lent_does_not_become_owned(m):
    for change in m.dict_set, m.dict_add:
        change(lent := m.dict_lent())
        assert lent.reference_count is None


def test_a_cursor_advances(m):
    text = ferrule.BytePointer("abc") + 0
    m.skip(text)
    assert text.string() == "bc"


def test_what_the_callee_must_not_free_is_refused(m):
    d, file = m.dict_new(), m.file_new()
    file.metadata, file.plain = m.dict_new(), d
    for given, error, advice in [
        ([d], TypeError, "pass the handle itself"),
        (PointerPointer([d]), ValueError, "that Python owns"),
        (addressof(file, "plain"), ValueError, "Consumes"),
        (file.metadata, ValueError, "addressof"),
        (m.Dict(), ValueError, "did not allocate"),
        (m.Dict.new_array(2)[1], ValueError, "borrowed"),
    ]:
        with pytest.raises(error, match=advice):
            m.use_up(given)
    file.plain = None
    with pytest.raises(BufferError), np.asarray(d.cells).data:
        m.use_up(d)
    assert m.alive() == 2


def test_without_the_rule_the_error_names_it(m):
    with pytest.raises(TypeError, match=r'InOut\("dict_add", "d"\)') as error:
        m.dict_add(m.dict_new())
    assert "[p]" not in str(error.value)
    del error


def test_a_call_that_cannot_set_it_reads_an_owned_handle(m):
    assert m.dict_peek(m.dict_new()) == 0


def test_destroy_by_address_can_be_called(m):
    d = m.dict_new()
    m.dict_free(d)
    assert d.closed and m.alive() == 0
    m.dict_free(m.Dict.from_address(0))


def test_the_address_of_a_field(m):
    file = m.file_new()
    slot = addressof(file, "metadata")
    assert (m.dict_set(slot), m.dict_set(slot), file.metadata.n) == (1, 2, 2)
    old = file.metadata
    m.renew(slot)
    assert old.closed and slot[0].n == 2
    m.dict_free(slot)
    assert file.metadata is None
    addressof(file, "size")[0] = 0
    with pytest.raises(TypeError, match="const"):
        addressof(file, "fixed")[0] = 1
    with pytest.raises(TypeError, match="bit-field"):
        addressof(file, "bits")
    with pytest.raises(AttributeError):
        addressof(file, "nothing")
    file.close()
    assert slot.closed


def test_an_owning_field_takes_the_new_value_and_destroys_the_old(m):
    file, d, extra = m.file_new(), m.dict_new(), IntPointer([5])
    d.extra, watch = extra, weakref.ref(extra)
    file.metadata = d
    del extra
    assert d.closed and watch() is not None and file.metadata.extra[0] == 5
    first = file.metadata
    file.metadata = first
    assert not first.closed
    file.metadata = m.dict_new()
    assert first.closed and watch() is None and m.alive() == 1
    file.metadata = None
    assert m.alive() == 0


def test_an_owning_field_takes_only_a_whole_allocation(m):
    file, other = m.file_new(), m.file_new()
    other.metadata = m.dict_new()
    file.data = ferrule.memory.malloc(4)
    assert file.size == 4
    with pytest.raises(TypeError, match="freed by the library"):
        file.data = bytearray(4)
    with pytest.raises(ValueError, match="borrowed from a File"):
        file.metadata = other.metadata
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(m.Loose())


def test_a_struct_that_the_caller_allocates(m):
    with m.stream_init(0):
        assert m.alive() == 1
    m.stream_end(m.stream_init(0))
    with pytest.raises(ferrule.NativeError):
        m.stream_init(1)


def test_an_opaque_type_is_null_only_where_the_library_allocates_it(m):
    with pytest.raises(ValueError, match="null Db"):
        m.db_first(m.Db())
    assert m.hash_next(m.Hash()) == 1


def test_the_stub(m):
    usage = f"""
        import ferrule, {m.__name__} as m
        half: int = m.halve(4)
        scaled: tuple[int, float] = m.scale(1.5, 2)
        m.dict_set(m.Dict.from_address(0))
        m.dict_set([])  # type: ignore[arg-type]
        file = m.file_new()
        assert file
        m.dict_set(ferrule.addressof(file, "metadata"))
    """
    check_stub(m, usage)


def test_rules_that_do_not_fit():
    wrong = {
        InOut("hash_next", "h"): "A struct needs no rule",
        InOut("dict_peek", "d"): "not a pointer to writable memory",
        Consumes("File", "metdata"): 'Did you mean "metadata"',
        Consumes("File", "size"): '"size" is not a pointer',
        Handle("Stream", create="stream_init", destroy="stream_end"): 'add Out("stream_init", "s")',
    }
    with pytest.raises(ferrule.BuildError) as error:
        bind(SOURCE, rules=list(wrong))
    assert [text for text in wrong.values() if text not in str(error.value)] == []
