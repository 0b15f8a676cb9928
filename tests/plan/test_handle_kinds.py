"""Handles that are integers, and handles that count their references."""

import os
import weakref

import pytest

import ferrule
from ferrule.rules import Consumes, Handle, Keeps, Out, Raises, Transient
from support import bind, check_stub

SOURCE = """
#include <stdlib.h>
typedef long hid;
static int is_open[1000], last, bad_closes;
static inline int open_ids(void) {
    int n = 0;
    for (int i = 0; i < 1000; i++) n += !!is_open[i];
    return n;
}
static inline int wrong_closes(void) { int n = bad_closes; bad_closes = 0; return n; }
static inline hid make(int kind) { is_open[++last] = kind; return last; }
static inline int end(hid id, int kind) {
    if (id < 0 || is_open[id] != kind) return bad_closes++, -1;
    return is_open[id] = 0;
}
static inline hid file_open(int fails) { return fails ? -1 : make(1); }
static inline hid file_must_open(int fails) { return file_open(fails); }
static inline int file_pair(hid ids[2]) { ids[0] = make(1); ids[1] = make(1); return 0; }
static inline int file_missing(hid *id) { (void)id; return -1; }
static inline int pipe_fails(int ends[2]) { (void)ends; return -1; }
static inline int pipe_close(int end) { return file_missing(0) + end; }
static inline int file_close(hid file) { return end(file, 1); }
static inline void file_adopt(hid file) { end(file, 1); }
static inline hid group_open(hid file) { (void)file; return make(2); }
static inline int group_close(hid group) { return end(group, 2); }
static inline int kind_of(hid id) { return is_open[id]; }
static inline int kind_after(hid id, void (*f)(void)) { f(); return is_open[id]; }
static inline hid same(hid id) { return id; }
typedef struct { hid file; } Job;

typedef struct { int refs; int *data; } Surface;
typedef struct { Surface *target; } Pen;
static int surfaces;
static inline int surface_count(void) { return surfaces; }
static inline Surface *surface_ref(Surface *s) { s->refs++; return s; }
static inline Surface *surface_new(void) {
    surfaces++;
    return surface_ref(calloc(1, sizeof(Surface)));
}
static inline void surface_unref(Surface *s) { if (!--s->refs) { surfaces--; free(s); } }
static inline Pen *pen_new(Surface *s) {
    Pen *p = malloc(sizeof *p);
    p->target = surface_ref(s);
    return p;
}
static inline void pen_free(Pen *p) { surface_unref(p->target); free(p); }
static inline Surface *pen_target(Pen *p) { return p->target; }
static inline void pen_get(Pen *p, Surface **out) { *out = p->target; }
static inline void pen_fill(Pen *p, Surface **out) { *out = p->target; }
static inline void pen_visit(Pen *p, void (*f)(Surface *)) { f(p->target); }
"""
RULES = [
    Handle("hid", create=["file_open", "file_must_open", "file_pair"], destroy="file_close"),
    Handle("hid", create="file_missing", destroy="file_close"),
    Out("file_missing", "id"),
    Handle("int", create="pipe_fails", destroy="pipe_close"),
    Out("pipe_fails", "ends"),
    Raises("pipe_fails"),
    Handle("hid", create="group_open", destroy="group_close"),
    Out("file_pair", "ids"),
    Raises(["file_must_open", "file_close"], ok="nonnegative"),
    Keeps("group_open", "file"),
    Consumes("file_adopt", "file"),
    Transient(["kind_after", "pen_visit"], "f"),
    Handle("Surface", create="surface_new", destroy="surface_unref", retain="surface_ref"),
    Handle("Pen", create="pen_new", destroy="pen_free"),
    Out("pen_get", "out"),
]


@pytest.fixture(scope="module")
def module():
    return bind(SOURCE, rules=RULES)


@pytest.fixture
def m(module):
    yield module
    assert (module.open_ids(), module.wrong_closes(), module.surface_count()) == (0, 0, 0)


def test_an_output_that_a_failed_call_leaves_alone_is_no_id(m):
    assert m.file_missing() == (-1, -1)
    with pytest.raises(ferrule.NativeError):
        m.pipe_fails()


def test_an_integer_handle_passes_as_its_number_and_closes_once(m):
    with m.file_open(0) as file:
        number = m.same(file)
        assert type(number) is int and file == number == int(file) and file > 0
        assert m.kind_of(file) == m.kind_of(number) == {number: 1}[file]
    assert file.closed and not file and file != number and m.open_ids() == 0
    for use in m.kind_of, m.file_close, int:
        with pytest.raises(ReferenceError):
            use(file)
    file.close()


def test_each_kind_has_its_own_destructor_and_keeps_its_parent(m):
    group = m.group_open(m.file_open(0))
    assert m.open_ids() == 2
    with pytest.raises(ferrule.NativeError):
        m.file_close(group)
    assert (m.wrong_closes(), m.kind_of(group)) == (1, 2)


def test_the_library_can_close_it_or_take_it(m):
    for end in m.file_close, m.file_adopt:
        end(file := m.file_open(0))
        assert file.closed and m.open_ids() == 0
    assert m.file_close(m.file_open(0).disown()) == 0


def test_a_failure_is_not_destroyed(m):
    assert m.file_open(1) < 0
    with pytest.raises(ferrule.NativeError):
        m.file_must_open(1)


def test_calls_fields_and_scopes_hold_an_integer_handle(m):
    file = m.file_open(0)
    assert m.kind_after(file, file.close) == 1 and m.open_ids() == 0
    job = m.Job(m.file_open(0))
    assert m.kind_of(job.file) == 1
    with ferrule.PointerScope():
        _, pair = m.file_pair()
        assert m.open_ids() == 3
    assert [each.closed for each in pair] == [True, True]


def test_file_descriptors_are_plain_ints():
    def load(*rules):
        handle = Handle("int", create=["pipe", "dup"], destroy="close")
        return ferrule.load("unistd.h", only=["pipe", "dup", "close"], rules=[handle, *rules])

    with pytest.raises(ferrule.BuildError, match=r'add Out\("pipe"'):
        load()
    libc = load(Out("pipe", 0))
    code, (reader, writer) = libc.pipe()
    assert type(code) is int
    with libc.dup(writer) as other:
        os.write(other, b"x")
    writer.close()
    assert (os.read(reader, 9), os.read(reader, 9)) == (b"x", b"")


def test_every_pointer_to_a_counted_type_owns_a_reference(m):
    with m.surface_new() as first, m.pen_new(first) as pen:
        got = [m.pen_target(pen), m.pen_get(pen), pen.target, m.surface_ref(first)]
        got.append(m.Surface.from_address(0))
        m.pen_fill(pen, got[-1])
        m.pen_visit(pen, got.append)
        assert first.refs == 8
    assert got[0].refs == 6
    m.surface_unref(got[1])
    assert (got[1].closed, got[0].refs) == (True, 5)


def test_what_a_second_reference_stores_outlives_it(m):
    pen, data = m.pen_new(m.surface_new()), ferrule.IntPointer([3])
    m.pen_target(pen).data, watch = data, weakref.ref(data)
    del data
    assert watch() is not None and pen.target.data[0] == 3
    pen.target.data = None
    assert watch() is None


def test_a_cpp_class_counts_for_its_subclasses():
    source = """
        struct Object {
            int refs = 1;
            virtual ~Object() = default;
            void ref() { refs++; }
            void unref() { if (!--refs) delete this; }
        };
        struct Node : Object { Node *self() { return this; } };
        inline Object *make() { return new Node; }
    """
    rule = Handle("Object", create="make", destroy="Object::unref", retain="Object::ref")
    with bind(source, ".hpp", rules=[rule]).make() as node:
        again = node.self()
    assert again.refs == 1


def test_the_stub(m):
    usage = f"""
        import {m.__name__} as m
        with m.file_open(0) as file:
            number: int = m.same(file) + m.same(3) + int(file)
        m.file_pair()[1][0].close()
    """
    check_stub(m, usage)


def test_retain_needs_a_struct():
    with pytest.raises(ferrule.BuildError, match="hid must be a struct"):
        bind(SOURCE, rules=[Handle("hid", create="file_open", destroy="file_close", retain="same")])
