"""`Convert`: a library's own type, seen as another wherever it stands."""

import gc

import pytest

import ferrule
from ferrule.rules import Convert, Out, Virtual
from support import bind, check_stub, write_header

SOURCE = """
#include <array>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>
namespace lib {
class Text {
    std::string s;
public:
    Text() = default;
    Text(const char *data, std::size_t size) : s(data, size) {}
    const char *data() const { return s.data(); }
    std::size_t size() const { return s.size(); }
    Text doubled() const { auto t = s + s; return {t.data(), t.size()}; }
};
struct Piece { const char *at; std::size_t n; };
template <class T> struct Maybe { bool has = false; T value{}; };
template <class T, int N> struct Fixed { T at[N]; };
template <class T> struct List { std::vector<T> items; };
struct Meters { double value; };
class Id { public: Id(int a, int b) : n(a + b) {} int n; };
struct Code { int n; };
struct Card { Text title; Maybe<Text> note; Piece piece; };
struct Greeter {
    virtual ~Greeter() = default;
    virtual Text greet(const Text &name) { return name; }
};
inline Text greeted(Greeter &g) { return g.greet({"Ann", 3}); }
inline std::vector<Text> halves(Text t) {
    auto n = t.size() / 2;
    return {{t.data(), n}, {t.data() + n, t.size() - n}};
}
inline std::map<int, Maybe<Text>> same(std::map<int, Maybe<Text>> m) { return m; }
inline Maybe<int> twice(Maybe<int> n) { return {n.has, 2 * n.value}; }
inline Text apply(std::function<Text(const Text &)> f) { return f({"ab", 2}); }
inline double walk(Meters (*f)(Meters)) { return f({2}).value; }
inline int which(const Text &) { return 1; }
inline int which(Meters) { return 2; }
inline int which(const List<int> &) { return 3; }
inline void grow(List<int> &list) { list.items.push_back(7); }
inline List<int> gather(std::function<void(List<int> &)> f) { List<int> l{{1}}; f(l); return l; }
inline void name(Text *out) { *out = {"out", 3}; }
inline void clear(Text &t) { t = {}; }
inline Fixed<int, 2> swapped(Fixed<int, 2> f) { return {{f.at[1], f.at[0]}}; }
inline Piece tail(Piece p) { return {p.at + 1, p.n - 1}; }
inline Id next(const Id &id) { return {id.n, 1}; }
inline Code bump(Code c) { return {c.n + 1}; }
inline const Text motto{"go", 2};
}
"""
RULES = [
    Convert(
        "lib::Text",
        "std::string",
        get="std::string(self.data(), self.size())",
        make="lib::Text(value.data(), value.size())",
    ),
    Convert("lib::Piece", "std::string", "std::string(at, n)", "Self{value.data(), value.size()}"),
    Convert(
        "lib::Maybe<T>",
        "std::optional<T>",
        get="self.has ? std::optional<T>(self.value) : std::nullopt",
        make="lib::Maybe<T>{value.has_value(), value.value_or(T{})}",
    ),
    Convert(
        "lib::Fixed<T, N>",
        "std::array<T, N>",
        get="std::array<T, N>{at[0], at[N - 1]}",
        make="Self{{value[0], value[N - 1]}}",
    ),
    Convert("lib::List<T>", "std::vector<T>", get="items", make="Self{std::move(value)}"),
    Convert(
        "lib::Meters",
        "double",
        get="value",
        make='value < 0 ? throw std::invalid_argument("negative") : Self{value}',
    ),
    Convert("lib::Id", "std::string", make="lib::Id(std::stoi(value), 0)"),
    Convert("lib::Code", "int", get="n"),
    Out("lib::name", "out"),
    Virtual("lib::Greeter"),
]


@pytest.fixture(scope="module")
def module():
    return bind(SOURCE, ".hpp", name="converted", rules=RULES)


@pytest.fixture
def m(module):
    return module.lib


def test_a_callback_changes_a_list_that_it_gets_by_writable_reference(m):
    assert m.gather(lambda items: items.append(2)) == [1, 2]


def test_arguments_results_and_constants(m):
    assert (m.twice(4), m.twice(None)) == (8, None)
    assert m.swapped([1, 2]) == [2, 1]
    assert (m.name(), m.motto) == ("out", "go")


def test_inside_containers_and_each_other(m):
    assert m.halves("abcd") == ["ab", "cd"]
    assert m.same({1: "a", 2: None}) == {1: "a", 2: None}


def test_fields(m):
    card = m.Card(title="a")
    card.title += "b"
    assert (card.title, card.note) == ("ab", None)
    card.note = "n"
    assert card.note == "n"


def test_a_view_keeps_the_value_that_it_was_made_from(m):
    card = m.Card()
    card.piece = "x" * 100
    gc.collect()
    assert m.tail("y" * 100) == "y" * 99
    assert card.piece == "x" * 100


def test_callbacks_and_overrides(m):
    class Polite(m.Greeter):
        def greet(self, name):
            return "Dear " + super().greet(name)

    assert m.apply(str.upper) == "AB"
    assert m.walk(lambda meters: meters * 2) == 4
    assert m.greeted(Polite()) == "Dear Ann"


def test_overloads(m):
    assert [m.which(each) for each in ("a", 1.5, [1])] == [1, 2, 3]


def test_a_writable_reference_is_written_back(m):
    numbers = [1]
    m.grow(numbers)
    assert numbers == [1, 7]
    with pytest.raises(TypeError, match="may change"):
        m.clear("text")


def test_the_class_itself_still_works(m):
    text = m.Text("abc", 2)
    assert (text.doubled(), m.halves(text)) == ("abab", ["a", "b"])
    m.clear(text)
    assert text.size() == 0


def test_one_direction_alone(m):
    assert m.next("41").n == m.next(m.Id(40, 1)).n == 42
    assert m.bump(m.Code(1)) == 2
    with pytest.raises(TypeError, match="Code"):
        m.bump(1)


def test_wrong_values_raise(m):
    with pytest.raises(TypeError, match="argument 1 must be"):
        m.halves(3)
    with pytest.raises(ValueError, match="negative"):
        m.which(-1.0)


def test_the_stub_shows_what_python_sees(module):
    usage = """
        from converted import lib
        words: list[str] = lib.halves("ab")
        number: int | None = lib.twice(None)
        title: str = lib.Card().title
        lib.next("1").n
    """
    check_stub(module, usage)


def test_an_heir_converts_its_own_instances(module):
    code = "inline lib::Maybe<double> half(double x) { return {true, x / 2}; }"
    include = f'#include "{write_header(SOURCE, ".hpp")}"\n'
    heir = bind(include + code, ".hpp", name="converted_heir", inherit=module)
    assert heir.half(3) == 1.5


def test_rules_that_do_not_fit_are_explained():
    source = "struct A { int n; }; struct B { int n; }; template <class T> struct Unused {};"
    rules = [
        Convert("B", "no_such", get="n"),
        Convert("Missing<T>", "T", get="0"),
        Convert("Unused<T>", "T", get="T()"),
    ]
    with pytest.raises(ferrule.BuildError) as raised:
        bind(source, ".hpp", rules=rules)
    text = str(raised.value)
    assert '"no_such" cannot be used' in text
    assert 'no type "Missing<T>"' in text
    assert 'Convert("Unused' not in text
    with pytest.raises(ferrule.BuildError, match=r"`self\.m` does not compile"):
        bind(source, ".hpp", rules=Convert("A", "int", get="self.m"))
    with pytest.raises(TypeError, match="needs `get`, `make` or both"):
        Convert("A", "int")
