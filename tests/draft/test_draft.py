"""The rules that `ferrule init` drafts, and those that it must not put in force."""

import pytest

from ferrule.draft import draft_rules
from ferrule.driver.anchoring import make_preset
from ferrule.driver.pipeline import read_api
from ferrule.plan import make_plan
from ferrule.rules import Consumes, Handle, Keeps, Length, Out, Status
from support import write_header

HEADER = """
#include <stdarg.h>
#include <stddef.h>

typedef struct db db;
typedef struct query query;
int db_open(const char *path, db **out);
int db_close(db *);
int db_close_v2(db *);
void db_free_caches(db *);
query *query_new(db *owner, const char *text);
query *query_clone(const query *original);
query *query_newv(db *owner, va_list arguments);
query *db_get_last_query(db *);
query *db_payload(db *);
void query_free(query *);

typedef struct CamelThing *CamelThingRef;
CamelThingRef CamelThingCreate(void);
void CamelThingRelease(CamelThingRef);

typedef void session;
session *session_init(void);
void session_cleanup(session *);

typedef struct reader reader;
void finish_with(reader *);
reader *reader_for(int fd) __attribute__((malloc, malloc(finish_with, 1)));

typedef struct cursor cursor;
void cursor_destroy(cursor *);
/** The caller must free the result. */
cursor *db_scan(db *);
/** The result is owned by the database. */
cursor *cursor_open_shared(db *);
cursor *cursor_init(void *workspace);

typedef struct node { struct node *next; } node;
node *node_new(void);
void node_free(node *);

typedef struct filter filter;
filter *filter_new(void);
void filter_free(filter *);
void db_set_filter(db *, filter *);

typedef struct parts parts;
parts *parts_new(void);
void parts_free(parts *);
void query_children(query *, parts *children);

typedef struct pipe pipe;
pipe *pipe_open(void);
void pipe_close(pipe *);
pipe *pipe_read_open(int *error);
void pipe_read_close(int *error, pipe *);

typedef struct file file;
file *file_open(const char *path);
int file_close(file *);
int file_delete(file *);

typedef struct stream { int state; } stream;
int stream_init(stream *);
void stream_destroy(stream *);

typedef struct openkit_box openkit_box;
openkit_box *openkit_box_of(db *);
void openkit_box_free(openkit_box *);

typedef struct status status;
status *status_new(void);
void status_free(status *);
int status_code(const status *);
const char *status_message(const status *);
void status_set(status *, int code);
typedef struct job job;
job *job_create(status *);
void job_delete(job *, status *);

unsigned checksum(const void *data, size_t len);
int convert(char *dst, size_t dstCapacity, const char *src, size_t srcSize);
void connect_all(int ninputs, const int *inputs, const double *input_weights);
void unnamed(const void *, size_t);
void stated(int room, char *where) __attribute__((access(write_only, 2, 1)));
int compare(const char *a, const char *b, size_t n);
size_t write_items(const void *ptr, size_t size, size_t count);
double mean(const double *data, size_t stride, size_t n);
void *block_realloc(void *ptr, size_t size);
int reserve(const char *name, size_t size);
void visit(void *user_data, size_t size);
int squeeze(unsigned char *dest, size_t *destLen);
const void *blob_of(db *, size_t *len);
int get_weights(db *, float *weights, int max_weights);
void get_bytes(db *, const unsigned char **data, size_t *data_len);
typedef void (*on_text)(void *user, const char *text, int len);
void listen_to(on_text handler);
typedef struct { const unsigned char *data; size_t size; } slice;
typedef struct { int count; double items[]; } series;
typedef struct { size_t size; size_t stride; double *data; } strided;
typedef struct { const char *version; unsigned version_num; } build_info;
typedef struct { int *items; int max_items; } pool;

void get_version(int *major, int *minor);
int integrate(double a, double *result, double *error);
/** @param[out] width In pixels.
 *  @param[in,out] height In pixels. */
void measure(int *width, int *height);
void get_matrix(float *m);
void get_colours(int *colours);
void get_next(db *, size_t *pos);
void transform(size_t n, int flags, double *out);
void db_bind_target(db *, int *result);
void get_origin(double xyz[3]);
"""


class Draft:
    def __init__(self, source, suffix=".h"):
        self.api = read_api(make_preset(write_header(source, suffix), {}))
        self.suggestions = draft_rules(self.api)
        self.all = [rule for each in self.suggestions for rule in each.rules]
        self.active = [rule for each in self.suggestions if each.confident for rule in each.rules]

    def about(self, name, rules=None):
        """The rules in force that name a function or a type."""
        found = []
        for rule in self.active if rules is None else rules:
            values = [each for value in vars(rule).values() for each in listed(value)]
            found += [rule] * (name in values)
        return found


def listed(value):
    return value if isinstance(value, tuple) else (value,)


@pytest.fixture(scope="module")
def draft():
    return Draft(HEADER)


def test_the_rules_plan_with_and_without_the_doubtful_ones(draft):
    assert len(draft.all) > len(draft.active)
    for rules in (draft.active, draft.all):
        assert make_plan(draft.api, name="drafted", rules=rules).handles
    assert all(each.reason for each in draft.suggestions)


@pytest.mark.parametrize(
    "rule",
    [
        Handle("db", destroy="db_close", create="db_open"),
        Out("db_open", "out"),
        Consumes("db_close_v2", 0),
        Handle("query", destroy="query_free", create=("query_new", "query_clone")),
        Keeps("query_new", "owner"),
        Handle("CamelThingRef", destroy="CamelThingRelease", create="CamelThingCreate"),
        Handle("session", destroy="session_cleanup", create="session_init"),
        Handle("reader", destroy="finish_with", create="reader_for"),
        Handle("cursor", destroy="cursor_destroy", create="db_scan"),
        Handle("job", destroy="job_delete", create="job_create"),
        Status(
            "status",
            create="status_new",
            destroy="status_free",
            code="status_code",
            message="status_message",
            exclude=["status_set"],
        ),
        Length("checksum", "data", "len"),
        Length("convert", "dst", "dstCapacity"),
        Length("convert", "src", "srcSize"),
        Length("connect_all", "inputs", "ninputs"),
        Length("connect_all", "input_weights", "ninputs"),
        Length("unnamed", 0, 1),
        Length("stated", "where", "room"),
        Length("blob_of", "return", "len"),
        Length("get_weights", "weights", "max_weights"),
        Out("get_weights", "weights"),
        Length("get_bytes", "data", "data_len"),
        Out("get_bytes", "data_len"),
        Length("on_text", "text", "len"),
        Length("slice", "data", "size"),
        Length("series", "items", "count"),
        Out("get_version", "major"),
        Out("get_version", "minor"),
        Out("integrate", "result"),
        Out("integrate", "error"),
        Out("measure", "width"),
    ],
    ids=repr,
)
def test_conventions_give_rules(draft, rule):
    assert rule in draft.active


@pytest.mark.parametrize(
    "name",
    [
        *("db_payload", "cursor_open_shared", "cursor_init", "node_new", "filter_new", "file_open"),
        *("openkit_box_of", "compare", "write_items", "reserve", "squeeze", "get_matrix"),
        *("get_colours", "get_next", "transform", "build_info", "pool"),
        *("parts_new", "pipe_open", "db_bind_target"),
    ],
)
def test_what_may_be_wrong_is_only_offered(draft, name):
    assert not draft.about(name)
    assert draft.about(name, draft.all)


@pytest.mark.parametrize(
    "name",
    [
        *("db_free_caches", "db_get_last_query", "query_newv", "stream_init", "mean"),
        *("block_realloc", "visit", "strided", "get_origin", "height"),
    ],
)
def test_what_only_looks_like_a_convention_gives_nothing(draft, name):
    assert not draft.about(name, draft.all)


def test_a_copy_does_not_keep_its_original(draft):
    assert Keeps("query_clone", "original") not in draft.all


def test_cpp_names_are_qualified_and_overloads_are_left_alone():
    draft = Draft(
        """
        namespace geo {
        struct Shape {
            static Shape *create();
            void get_size(int &width, int &height) const;
            void feed(const float *points, int num_points);
        };
        void load(const char *data, int len);
        void load(const char *data, int len, int flags);
        }
        """,
        ".hpp",
    )
    assert draft.active == [
        Out("geo::Shape::get_size", "width"),
        Out("geo::Shape::get_size", "height"),
        Length("geo::Shape::feed", "points", "num_points"),
    ]
    assert Handle("geo::Shape", create="geo::Shape::create") in draft.all
    assert make_plan(draft.api, name="drafted", rules=draft.all).handles
