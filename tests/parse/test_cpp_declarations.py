"""Namespaces, classes and functions of C++."""

import pytest

from ferrule.model import Base, Floating, Integer, RecordType, Reference, Standard, Unsupported
from parser_support import named, names, one, parse_text

INT = Integer("int", 4, True)

HEADER = r"""
#include <array>
#include <chrono>
#include <ctime>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <ostream>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>
namespace geo {
inline namespace v2 { struct Point { int x; }; }
namespace { struct Local {}; }
namespace flat { int dims(); struct Line {}; }
namespace plane = flat;
using flat::dims;
using flat::Line;
using std::string;
extern "C" int plain_c(Local *);
struct stat { int size; };
int stat(struct stat *);
inline constexpr int kInline = 1;
extern const int kElsewhere;
enum class Mode : unsigned char { Off, On = 200 };

class Shape {
    struct Secret {};
    int *cache;
    void internal();
    virtual void hook();
protected:
    Shape(int);
    void widened();
public:
    Shape(const char *, double);
    virtual ~Shape();
    virtual double area() const noexcept = 0;
    virtual void fixed() final;
    Secret secret();
    std::vector<Secret> secrets();
    int later();
    int text() const &;
    int text() &&;
    void scale(double) = delete;
    explicit operator bool() const;
    operator std::string() const;
    static Shape *make();
    static constexpr double kPi = 3.14;
    static int count;
    mutable int hits;
    enum { Sides = 4 };
    struct Corner { int at; };
    friend bool operator==(const Shape &, const Shape &) { return true; }
    friend int visible(Shape &);
};
inline int Shape::later() { return 1; }
int visible(Shape &shape);
struct Tag {};
struct Private {};
class Circle final : public Shape, public virtual Tag, Private {
public:
    using Shape::Shape;
    using Shape::widened;
    double area() const noexcept override;
};
struct Failure : std::runtime_error { using runtime_error::runtime_error; };
struct Points { std::vector<Point>::iterator begin(); std::vector<Point>::iterator end(); };
struct MorePoints : Points {};
struct Row {};
int *begin(Row &);
int *end(Row &);
std::weak_ptr<Point> watch();
int next_id();
void defaults(int a = 010 | 1, unsigned b = -1, float c = 0.1f, bool d = true, const char *e = "x",
              const std::string &f = "y", Point *g = nullptr, int h = next_id(), Mode i = Mode::On);
void standard(std::map<std::string, std::vector<int>>, std::array<int, 3>,
              std::chrono::milliseconds,
              std::function<int(int amount)>, std::unique_ptr<Point>, std::variant<int, float>,
              std::filesystem::path, std::chrono::system_clock::time_point,
              std::chrono::steady_clock::time_point);
void foreign(std::ostream &, std::tm *, int Point::*);
inline auto deduced() { return 1.0; }
template <class T> constexpr int width = sizeof(T);
}
"""


@pytest.fixture(scope="module")
def api():
    return parse_text(HEADER, "c++")


def test_namespaces(api):
    found = {each.qualified_name: (each.inline, each.alias_of) for each in api.namespaces}
    assert found["geo::v2"] == (True, None)
    assert found["geo::plane"] == (False, "geo::flat")
    assert api.records["geo::v2::Point"].parent == "geo::v2"
    assert api.records["geo::Local"].spelling == "geo::Local"
    assert one(api.functions, "geo::plain_c").symbol == "plain_c"


def test_using_declarations(api):
    assert one(api.synonyms, "geo::dims").target == "geo::flat::dims"
    assert one(api.aliases, "geo::Line").type == RecordType("geo::flat::Line")
    assert not named(api.aliases, "string")


def test_a_tag_that_a_function_hides_is_elaborated(api):
    assert api.records["geo::stat"].spelling == "struct geo::stat"


def test_methods(api):
    shape = api.records["geo::Shape"]
    area = one(shape.methods, "area")
    assert area.virtual and area.pure and area.const and area.type.noexcept and shape.abstract
    assert one(shape.methods, "fixed").final
    assert one(shape.methods, "scale").deleted
    assert [each.ref_qualifier for each in named(shape.methods, "text")] == ["&", "&&"]
    assert one(shape.methods, "operator bool").explicit
    assert one(shape.methods, "operator std::basic_string<char>").kind == "conversion"
    make = one(shape.methods, "make")
    assert (make.kind, make.symbol) == ("static", "_ZN3geo5Shape4makeEv")


def test_a_definition_after_the_class_needs_no_symbol(api):
    later = one(api.records["geo::Shape"].methods, "later")
    assert (later.symbol, later.definition) == (None, "inline")
    assert not api.defines_symbols


def test_only_constructors_and_virtuals_show_when_not_public(api):
    shape = api.records["geo::Shape"]
    hidden = {each.name: each.access for each in shape.methods if each.access != "public"}
    assert hidden == {"hook": "private", "Shape": "protected"}
    assert names(shape.fields) == ["hits"] and shape.fields[0].mutable
    assert shape.holds_pointers and shape.declares_constructor


def test_private_types_are_unsupported(api):
    methods = api.records["geo::Shape"].methods
    assert "private" in one(methods, "secret").type.result.reason
    assert isinstance(one(methods, "secrets").type.result, Unsupported)
    assert "geo::Shape::Secret" not in api.records


def test_static_members_and_nested_types(api):
    pi, count = api.records["geo::Shape"].variables
    assert (pi.constant, pi.symbol) == (True, None)
    assert (count.constant, count.symbol) == (False, "_ZN3geo5Shape5countE")
    assert api.records["geo::Shape::Corner"].parent == "geo::Shape"
    (sides,) = (enum for enum in api.enums.values() if enum.parent == "geo::Shape")
    assert (sides.spelling, names(sides.enumerators)) == ("", ["Sides"])
    assert one(api.variables, "kInline").definition == "inline"
    assert not one(api.variables, "kElsewhere").constant
    assert api.enums["geo::Mode"].scoped


def test_friends(api):
    assert one(api.functions, "geo::operator==").hidden_friend
    visible = one(api.functions, "geo::visible")
    assert not visible.hidden_friend and names(visible.type.parameters) == ["shape"]


def test_inheritance(api):
    circle = api.records["geo::Circle"]
    assert circle.bases == (Base("geo::Shape"), Base("geo::Tag", virtual=True))
    assert circle.final and not circle.abstract and not circle.declares_constructor
    constructors = [(len(c.type.parameters), c.access) for c in named(circle.methods, "Circle")]
    assert constructors == [(1, "protected"), (2, "public")]
    assert one(circle.methods, "widened").access == "public"


def test_a_foreign_base_keeps_its_methods(api):
    assert api.records["geo::Failure"].bases == (Base("std::runtime_error"),)
    assert "what" in names(api.records["std::runtime_error"].methods)


def test_elements(api):
    expected = Reference(RecordType("geo::v2::Point"))
    assert api.records["geo::Points"].element == api.records["geo::MorePoints"].element == expected
    assert api.records["geo::Row"].element == Reference(INT)


def test_a_standard_class_with_no_python_equivalent_has_members(api):
    weak = api.records[one(api.functions, "watch").type.result.key]
    assert {"lock", "expired"} <= set(names(weak.methods))


def test_default_arguments(api):
    parameters = one(api.functions, "defaults").type.parameters
    assert (parameters[0].default, parameters[7].default) == ("010 | 1", "next_id()")
    literals = [each.default_literal for each in parameters]
    assert literals == ["9", "4294967295", "0.1", "True", "'x'", "'y'", "None", None, "200"]


def test_standard_types(api):
    types = [each.type for each in one(api.functions, "standard").type.parameters]
    mapping, array, duration, function, unique, variant, path, time, steady = types
    assert [each.template for each in mapping.arguments] == ["basic_string", "vector"]
    assert array == Standard("array", (INT, 3), "std::array<int, 3>")
    assert duration.arguments[1:] == (1, 1000)
    assert names(function.arguments[0].parameters) == ["amount"]
    assert unique.arguments == (RecordType("geo::v2::Point"),)
    assert variant.arguments == (INT, Floating("float", 4))
    assert (path.template, path.arguments) == ("filesystem::path", ())
    assert time.arguments[0].template == "chrono::duration"
    assert isinstance(steady, RecordType)


def test_foreign_classes_are_bare_and_c_structs_are_not(api):
    stream, tm, member = (each.type for each in one(api.functions, "foreign").type.parameters)
    record = api.records[stream.target.key]
    assert not record.own and not record.methods and record.complete
    assert "tm_year" in names(api.records[tm.target.key].fields)
    assert "members" in member.reason


def test_deduced_results_and_variable_templates(api):
    assert one(api.functions, "deduced").type.result == Floating("double", 8)
    assert "variable template" in one(api.omissions, "geo::width").reason


@pytest.mark.parametrize(
    ("text", "defines_symbols"),
    [
        ("int f() /* here */ { return 1; }", True),
        ("int f() noexcept(true) { return 1; }", True),
        ("struct A { int f() const; }; int A::f() const { return 1; }", True),
        ("struct A { A(); int x; }; A::A() : x(1) {}", True),
        ("struct A { ~A(); }; A::~A() = default;", True),
        ("struct A { static int n; }; int A::n = 1;", True),
        ("#define MAKE(name) int name() { return 1; }\nMAKE(f)", True),
        ("template <class T> struct A { void f(); }; template <class T> void A<T>::f() {}", False),
        ("template <class T> struct A { static T n; }; template <class T> T A<T>::n = 1;", False),
        ("inline int f() { static int n; return ++n; } const int k = 1;", False),
        ("static int f() { static int n; return ++n; }", False),
        ("namespace { int n; }", False),
    ],
)
def test_what_forbids_sharding(text, defines_symbols):
    api = parse_text(text, "c++")
    assert api.defines_symbols == defines_symbols


def test_a_defaulted_three_way_comparison_brings_equality():
    text = """
    #include <compare>
    struct Member { auto operator<=>(const Member &) const = default; };
    struct Friend { friend auto operator<=>(const Friend &, const Friend &) = default; };
    struct Written { int operator<=>(const Written &) const; };
    """
    api = parse_text(text, "c++", arguments=["-std=c++20"])
    both = ["operator<=>", "operator=="]
    assert names(api.records["Member"].methods) == names(api.functions) == both
    assert names(api.records["Written"].methods) == ["operator<=>"]


SELECTABLE = """
namespace a {
struct Number { Number(int); int get(); int other(); struct Part {}; };
struct Unused {};
namespace impl { Number operator+(Number, Number); Unused operator-(Unused); }
inline namespace v1 { int f(); }
namespace deep { int g(); }
}
"""


def test_only_covers_members_children_and_operators():
    api = parse_text(SELECTABLE, "c++", only=["Number", "a::f", "a::deep"])
    assert set(api.records) == {"a::Number", "a::Number::Part"}
    assert set(names(api.functions)) == {"operator+", "f", "g"}


def test_only_can_pick_members():
    api = parse_text(SELECTABLE, "c++", only=["a::Number::get"])
    assert names(api.records["a::Number"].methods) == ["Number", "get"]
