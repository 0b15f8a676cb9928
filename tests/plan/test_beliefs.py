"""Where the parser and the compiler read a header differently, nothing gives a wrong value."""

import pytest

import ferrule
from ferrule.rules import Cast, Handle
from support import bind, report_of, require_program

# Generated code starts with a header that the parser never sees.
SPLIT = """
#ifdef FERRULE_MODULE_H
#define PICK(parser, compiler) compiler
#else
#define PICK(parser, compiler) parser
#endif
typedef PICK(float, double) real;
typedef PICK(int, unsigned) whole;
"""

C = """
enum Tone { SAME = -1, DIFFERS = PICK(1, 2) };
enum { LOOSE = PICK(64, 2), FIRM = 3 };
enum Wide { NARROW = 0, EXTREME = PICK(1, 0x100000000) };
typedef struct {
    real x; int items[PICK(64, 2)]; real *values; enum Wide wide; void (*hook)(real);
    unsigned bits : PICK(5, 3); whole sign : 4; int fine : 3; unsigned flag : 1; int good[2];
    char *__restrict *nested; enum { LEFT, RIGHT } side : 2;
} S;
static inline real gives(void) { return 0.1; }
static inline double takes(real x) { return x; }
static inline void fills(real *out) { *out = 1; }
static inline void drop(S *s, PICK(int, long) how) { (void)s; (void)how; }
static inline int one(void) { return 1; }
static inline int two(void) { return 2; }
static inline PICK(long, long long) renamed(PICK(long, long long) x) { return x; }
static real level = 0.5;
static PICK(, const) int frozen = 1;
static const char title[] = PICK("a long title", "short");
#define RATIO ((real)0.1)
#define TEXT PICK("a long text", "short")
#define GIVEN() gives()
#define chosen PICK(one, two)
#define first one
#define FIRM_TOO FIRM
"""
C_REFUTED = """
    DIFFERS LOOSE EXTREME S::x S::items S::values S::wide S::hook S::bits S::sign gives takes fills
    drop level frozen title RATIO TEXT GIVEN chosen
"""

CPP = """
#include <optional>
#include <vector>
namespace lib {
enum class Size : PICK(short, int) { ONE = 1 };
struct Shared { double inherited(int x) const { return x; } };
struct Box : virtual Shared {
    using Shared::inherited;
    Box() = default;
    explicit Box(real, int) {}
    explicit Box(int) {}
    explicit Box(std::optional<long>) {}
    enum { COUNT = PICK(64, 2) };
    static constexpr real scale = 0.1;
    std::vector<real> list;
    double set(real x) { return x; }
    double set(int, int) { return 2; }
    template <class T> void set(T, T, T) {}
    real get() const & { return 0.1; }
    static real make(Size) { return 0.1; }
    int wide(Size size) noexcept { return (int)size; }
    friend double operator*(const Box &, real x) { return x; }
    friend double operator+(const Box &, double x) { return x; }
};
inline int skipping(int a = PICK(1, FIRM), int b = 0) { return a + b; }
}
"""
CPP_REFUTED = """
    lib::Box::Box lib::Box::COUNT lib::Box::scale lib::Box::list lib::Box::set lib::Box::get
    lib::Box::make lib::Box::wide lib::operator*
"""


def refuted(module):
    skipped = report_of(module)["skipped"]
    return sorted(row["name"] for row in skipped if "compiler reads" in row["reason"])


@pytest.fixture(params=["gcc", "clang"])
def compiler(request, monkeypatch):
    require_program(request.param, request.param)
    monkeypatch.setenv("CC", request.param)
    monkeypatch.setenv("CXX", {"gcc": "g++", "clang": "clang++"}[request.param])
    return request.param


def check_the_rest(m):
    assert (m.SAME, m.FIRM, m.FIRM_TOO, m.first(), m.renamed(5)) == (-1, 3, 3, 1, 5)
    assert [each.name for each in m.Tone] == ["SAME"]
    s = m.S(fine=-4, flag=1)
    assert (s.fine, s.flag, len(s.good)) == (-4, 1, 2)


def test_c(compiler):
    m = bind(SPLIT + C, name=f"beliefs_{compiler}")
    assert set(refuted(m)) == set(C_REFUTED.split())
    check_the_rest(m)
    with pytest.raises(ferrule.Error, match=r"it is double takes\(float\), and the compiler"):
        m.takes(0.1)


def test_cpp(compiler):
    m = bind(SPLIT + C + CPP, ".hpp", name=f"beliefs_cpp_{compiler}")
    assert set(refuted(m)) == set((C_REFUTED + CPP_REFUTED).split())
    check_the_rest(m)
    box = m.lib.Box(1)
    assert (box.set(1, 2), box.inherited(3), box + 0.1, m.lib.skipping(b=10)) == (2, 3, 0.1, 13)


def test_a_rule_cannot_rest_on_what_was_refuted():
    text = SPLIT + "typedef struct { int x; } S; void show(void *p); real drop(S *s);"
    with pytest.raises(ferrule.BuildError) as error:
        bind(text, rules=[Cast("show", "p", "real *"), Handle("S", destroy="drop")])
    assert '"real *" cannot be used: the parser read that its type is float *' in str(error.value)
    assert "drop is not bound: the parser read" in str(error.value)
