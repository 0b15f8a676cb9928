"""C names that clash with each other or with Python's, and names that macros give."""

import pytest

from ferrule.rules import Rename, Skip
from support import bind, check_stub

HEADER = """
struct probe { int level; };
static inline int probe(struct probe *p) { return p->level; }
struct gauge { int level; };
static inline int gauge(struct gauge *g) { return g->level; }

enum answer { None, None_, Some };
static inline int lambda(void) { return 1; }
static inline int lambda_(void) { return 2; }
struct clash { int from, from_; };
static inline int step(int x) { return x + 1; }
static inline int __step(int x) { return x + 2; }

struct info { struct { long seconds; } changed; };
#define info_time changed.seconds

typedef struct code_8 code_8;
#define SUFFIXED(name) name##_8
#define code SUFFIXED(code)

static inline int __getattr__(void) { return 1; }
static inline int __name__(void) { return 2; }
static inline int identity(int x) { return x; }
#define __path__ 3
#define as_int oops
#define as_pointer 1
"""


@pytest.fixture(scope="module")
def m():
    return bind(HEADER, rules=[Rename("probe", "read_probe"), Skip("gauge")])


def test_a_name_that_a_function_and_a_tag_share_means_the_function(m):
    assert m.read_probe(m.struct_probe(level=2)) == 2
    assert m.struct_gauge(level=2).level == 2


def test_an_escaped_enumerator_gives_way_to_one_with_that_name(m):
    assert (m.answer.None_, m.answer.None__, m.None_, m.None__) == (1, 0, 1, 0)


def test_an_escaped_function_or_field_gives_way_likewise(m):
    assert (m.lambda__(), m.lambda_(), m.clash(1, 2).from_) == (1, 2, 2)


def test_a_function_named_like_another_with_underscores_is_bound(m):
    assert (m.step(0), getattr(m, "__step")(0)) == (1, 2)


def test_a_macro_that_names_a_nested_member_is_a_field(m):
    info = m.info(info_time=5)
    assert (info.changed.seconds, info.info_time) == (5, 5)


def test_a_macro_that_names_a_type_is_that_type(m):
    assert m.code is m.code_8


def test_names_that_python_or_the_generated_code_uses(m):
    assert (m.__name__, m.identity(7)) == ("sample", 7)
    assert not hasattr(m, "__path__") and not hasattr(m, "anything")


def test_the_stub_is_strictly_typed(m):
    check_stub(m)
