"""Rules that name a function pointer in a struct, as "Struct::field"."""

import gc

import pytest

import ferrule
from ferrule import Preset
from ferrule.rules import (
    Cast,
    Consumes,
    Handle,
    InOut,
    Length,
    NonNull,
    Out,
    Raises,
    ReleaseGIL,
    Requires,
    Status,
    Variadic,
)
from support import bind, write_header

SOURCE = """
#pragma once
#include <stdarg.h>
#include <stdlib.h>
typedef struct Env { int level; } Env;
typedef struct Note { int code; } Note;
typedef int (*adder)(const int *values, int count);
typedef struct Api {
    int (*Create)(int level, Env **out);
    void (*Release)(Env *env);
    const char *(*Explain)(int code);
    void (*Adopt)(Env *env);
    adder Sum;
    int (*Truth)(const char *text);
    int (*Pick)(int kind, ...);
    Note *(*NewNote)(void);
    void (*FreeNote)(Note *note);
    int (*NoteCode)(const Note *note);
    const char *(*NoteText)(const Note *note);
    int (*Halve)(int value, Note *note);
    void (*Absent)(void);
} Api;
static int freed[3], notes;
static inline int freed_by(int which) { return freed[which]; }
static inline int live_notes(void) { return notes; }
static int create(int level, Env **out) {
    if (level < 0) return -level;
    *out = (Env *)malloc(sizeof(Env));
    (*out)->level = level;
    return 0;
}
static void release0(Env *env) { freed[0]++; free(env); }
static void release1(Env *env) { freed[1]++; free(env); }
static const char *explain0(int code) { return "from the first"; }
static const char *explain1(int code) { return "from the second"; }
static int sum(const int *v, int count) { return count ? *v + sum(v + 1, count - 1) : 0; }
static int truth(const char *text) { return *text; }
static int pick(int kind, ...) {
    va_list more;
    va_start(more, kind);
    kind = kind ? (int)va_arg(more, double) : va_arg(more, int);
    va_end(more);
    return kind;
}
static Note *new_note(void) { notes++; return (Note *)calloc(1, sizeof(Note)); }
static void free_note(Note *note) { notes--; free(note); }
static int note_code(const Note *note) { return note->code; }
static const char *note_text(const Note *note) { return "it is odd"; }
static int halve(int value, Note *note) { note->code = value % 2; return value / 2; }
static inline const Api *get_api(int which) {
    static const Api all[] = {
        {create, release0, explain0, release0, sum, truth, pick, new_note, free_note, note_code,
         note_text, halve},
        {create, release1, explain1, release1, sum, truth, pick, new_note, free_note, note_code,
         note_text, halve},
    };
    return &all[which];
}
static inline Env *env_from(const Api *api) { Env *env = 0; api->Create(1, &env); return env; }
static inline Env *env_alone(void) { return env_from(get_api(0)); }

/* Objects that carry their table. */
typedef struct Stream Stream;
typedef struct { void (*close)(Stream *stream); } StreamMethods;
struct Stream { const StreamMethods *methods; };
static void close_stream(Stream *stream) { freed[2]++; free(stream); }
static inline Stream *stream_open(void) {
    static const StreamMethods methods = {close_stream};
    Stream *stream = (Stream *)malloc(sizeof(Stream));
    stream->methods = &methods;
    return stream;
}

/* A free function whose message lies in the one table of its type. */
typedef struct { const char *(*text)(int code); } Texts;
static inline const Texts *get_texts(void) { static const Texts all = {explain0}; return &all; }
static inline int attempt(int code) { return code; }
"""

RULES = [
    Out("Api::Create", "out"),
    Raises("Api::Cre*", message="Api::Explain"),
    Handle("Env", create=["Api::Create", "env_from", "env_alone"], destroy="Api::Release"),
    Consumes("Api::Adopt", "env"),
    Length("adder", "values", "count"),
    ReleaseGIL("Api::Sum"),
    Cast("Api::Truth", "return", "bool"),
    NonNull("Api::Truth", "text"),
    Variadic("Api::Pick", ["int"]),
    Variadic("Api::Pick", ["double"], name="PickReal"),
    Status(
        "Note",
        create="Api::NewNote",
        destroy="Api::FreeNote",
        code="Api::NoteCode",
        message="Api::NoteText",
    ),
    Handle("Stream", create="stream_open", destroy="StreamMethods::close"),
    Raises("attempt", message="Texts::text"),
    # Without `::` a glob is for plain functions.
    Raises("*_alone", ok="nonzero"),
]


def preset_for(suffix):
    header = write_header("#include <stdbool.h>\n" + SOURCE, suffix)
    return Preset(name=f"tables_{suffix[1:]}", headers=[header], rules=RULES)


@pytest.fixture(scope="module", params=[".h", ".hpp"])
def m(request):
    return ferrule.load(preset_for(request.param))


def test_a_handle_is_destroyed_through_the_table_that_made_it(m):
    first, second = m.get_api(0).Create(4), m.get_api(1).Create(level=5)
    before = m.freed_by(0), m.freed_by(1)
    assert (first.level, second.level) == (4, 5)
    first.close()
    assert (m.freed_by(0), m.freed_by(1)) == (before[0] + 1, before[1])
    del second
    assert (m.freed_by(0), m.freed_by(1)) == (before[0] + 1, before[1] + 1)


def test_a_table_among_the_arguments_destroys_the_result(m):
    before = m.freed_by(1)
    m.env_from(m.get_api(1)).close()
    assert m.freed_by(1) == before + 1


def test_an_object_that_carries_its_table_is_destroyed_through_it(m):
    before = m.freed_by(2)
    with m.stream_open():
        pass
    stream = m.stream_open()
    stream.methods.close(stream)
    assert stream.closed and m.freed_by(2) == before + 2


def test_a_table_is_never_guessed(m):
    assert m.get_api(0).Release != m.get_api(1).Release
    with pytest.raises(ferrule.Error, match=r"Api\.Release: several such tables"):
        m.env_alone().close()


def test_the_only_table_in_use_serves_a_free_function(m):
    with pytest.raises(ferrule.Error, match="no table that holds it is known yet"):
        m.attempt(1)
    m.get_texts().text(0)
    with pytest.raises(ferrule.NativeError, match="from the first"):
        m.attempt(1)


def test_a_message_comes_from_the_table_of_the_failed_call(m):
    for which, text in enumerate(["from the first", "from the second"]):
        with pytest.raises(ferrule.NativeError, match=text) as caught:
            m.get_api(which).Create(-3)
        assert caught.value.code == 3


def test_calling_the_destructor_or_a_consumer_closes_the_handle(m):
    api, before = m.get_api(0), m.freed_by(0)
    for finish in (api.Release, api.Adopt):
        env = api.Create(1)
        finish(env)
        with pytest.raises(ReferenceError):
            finish(env)
    del env
    assert m.freed_by(0) == before + 2


def test_a_status_lives_in_the_table(m):
    api = m.get_api(0)
    assert api.Halve(8) == 4
    with pytest.raises(ferrule.NativeError, match="it is odd"):
        api.Halve(7)
    assert m.live_notes() == 0


def test_the_rules_for_parameters_apply(m):
    api = m.get_api(0)
    assert (api.Sum([1, 2, 3]), api.Truth("x") is True) == (6, True)
    assert (api.Pick(0, 7), api.PickReal(1, 8.5), api.Absent) == (7, 8, None)
    with pytest.raises(TypeError, match=r"Api\.Truth: argument 1 .*None"):
        api.Truth(None)


def test_a_table_that_python_fills_lasts_as_long_as_its_handles(m):
    levels = []
    real = m.get_api(0)

    def release(env):
        levels.append(env.level)
        real.Release(env)

    table = m.Api(Create=real.Create, Release=release)
    env = table.Create(9)
    del table, release
    gc.collect()
    env.close()
    assert levels == [9]


def test_a_closed_table_cannot_be_called_through(m):
    table = m.Api(Create=m.get_api(0).Create)
    create = table.Create
    table.close()
    with pytest.raises(ReferenceError):
        create(1)


def test_an_inheriting_module_uses_the_parents_table():
    parent = preset_for(".h")
    source = f"""
        #include "{parent.headers[0]}"
        static inline Env *env_again(const Api *api) {{ return env_from(api); }}
        static inline int third(int value, Note *note) {{ return value / 3; }}
    """
    child = bind(source, inherit=[parent], only=["env_again", "third"],
                 rules=[Handle("Env", create="env_again")])  # fmt: skip
    m = ferrule.load(parent)
    before, api = m.freed_by(1), m.get_api(1)
    child.env_again(api).close()
    assert m.freed_by(1) == before + 1
    assert (api.Halve(2), child.third(9)) == (1, 3)


def test_a_misspelt_entry_gets_a_suggestion():
    with pytest.raises(ferrule.BuildError, match='Did you mean "Api::Create"'):
        bind(SOURCE, rules=[Out("Api::Craete", "out")])


def test_the_rules_with_expressions_and_counts_apply():
    source = """
        typedef struct { int references; } Font;
        typedef long Id;
        typedef struct {
            Font *(*Default)(void);
            Font *(*Ref)(Font *font);
            void (*Unref)(Font *font);
            Id (*Open)(void);
            void (*Close)(Id id);
            void (*Halve)(int *n);
            int (*Last)(const int *grid, int rows, int columns);
        } Kit;
        static Font font = {1};
        static int open_ids;
        static Font *standard(void) { return &font; }
        static Font *ref(Font *f) { f->references++; return f; }
        static void unref(Font *f) { f->references--; }
        static Id open_id(void) { return ++open_ids; }
        static void close_id(Id id) { open_ids--; }
        static void halve(int *n) { *n /= 2; }
        static int last(const int *grid, int rows, int columns) { return grid[rows * columns - 1]; }
        static inline const Kit *get_kit(void) {
            static const Kit kit = {standard, ref, unref, open_id, close_id, halve, last};
            return &kit;
        }
    """
    rules = [
        Handle("Font", destroy="Kit::Unref", retain="Kit::Ref"),
        Handle("Id", create="Kit::Open", destroy="Kit::Close"),
        InOut("Kit::Halve", "n"),
        Requires("Kit::Last", "rows > 0"),
        Length("Kit::Last", "grid", "rows * columns"),
        Raises("Kit::Last", ok="result != 13"),
    ]
    m = bind(source, rules=rules)
    kit = m.get_kit()
    with kit.Default() as font, kit.Open():
        assert (font.references, m.open_ids) == (2, 1)
    assert (m.font.references, m.open_ids) == (1, 0)
    assert (kit.Halve(10), kit.Last([1, 2, 3, 4], 2, 2)) == (5, 4)
    for arguments in [([1], 0, 1), ([1, 2, 3], 2, 2)]:
        with pytest.raises(ValueError, match="rows"):
            kit.Last(*arguments)
    with pytest.raises(ferrule.NativeError):
        kit.Last([13], 1, 1)
