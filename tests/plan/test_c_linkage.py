"""Symbols that are relabelled, inline, weak, aliased or absent."""

import pytest

import ferrule
from support import bind, report_of

HEADER = """
int magnitude(int) __asm__("abs");
inline int plain_inline(int x) { return x + 1; }
extern inline __attribute__((gnu_inline)) int gnu_inline(int x) { return x + 2; }
int weak_and_absent(void) __attribute__((weak));
int forbidden(void) __attribute__((error("do not call")));
static int never_defined(void);
int absent(void);
static inline int reaches_absent(void) { return absent(); }
int module(void);

static int ticks_now;
extern const volatile int ticks __attribute__((alias("ticks_now")));
static inline void tick(void) { ticks_now++; }
static inline int variables(void) { return 3; }
"""


@pytest.fixture(scope="module")
def m():
    return bind(HEADER)


def test_every_sort_of_linkage(m):
    assert (m.magnitude(-2), m.plain_inline(1), m.gnu_inline(1)) == (2, 2, 3)
    for name in ("weak_and_absent", "absent", "reaches_absent"):
        with pytest.raises(ferrule.MissingSymbolError):
            getattr(m, name)()
    with pytest.raises(ferrule.Error, match="do not call"):
        m.forbidden()
    with pytest.raises(ferrule.Error, match="never_defined"):
        m.never_defined()
    assert "forbidden" in {row["name"] for row in report_of(m)["skipped"]}


def test_a_static_namesake_does_not_stand_for_an_absent_function(m):
    with pytest.raises(ferrule.MissingSymbolError):
        m.module()


def test_a_volatile_constant_is_live(m):
    m.tick()
    assert m.variables.ticks == 1
    assert m.variables_() == 3
