"""Instances of templates."""

import pytest

from ferrule import BuildError
from ferrule.model import Array, Base, Floating, Integer, RecordType, Reference
from ferrule.rules import Instantiate
from parser_support import named, names, one, parse_text

INT = Integer("int", 4, True)
FLOAT = Floating("float", 4)

HEADER = """
namespace geo {
struct Shape { virtual double area() const = 0; };
template <class T> struct Choose;
template <class T> struct Core : Shape {
    explicit Core(T origin);
    Core();
    enum { Dimensions = 2, Hidden = 1 };
    T origin;
    static constexpr int scale = 4;
    T get() const;
    void set(int);
protected:
    void widened();
    void kept();
};
template <class T> struct Choose { typedef Core<T> type; };
template <class T, int N = 3> struct Box final : Choose<T>::type {
    using Core<T>::widened;
    typedef T Scalar;
    enum { Hidden = N };
    enum class Kind { Open, Shut };
    struct Iterator { T &operator*(); Iterator &operator++(); };
    Box(T first, int count = 7);
    template <class U> Box(U, U, const char *);
    template <class U, class V> Box(const U &rows, const V &columns);
    double area() const override;
    /// Sets it.
    void set(double);
    auto twice() const { return values[0] * 2; }
    operator T() const;
    Iterator begin();
    Iterator end();
    template <class U> U as() const;
    template <class U, class V> U as(const V &fallback) const;
    template <class U> U &operator[](const U &);
    template <class U> const U &operator[](const U &) const;
    template <class U = int> U plain(U value = 2);
    template <class U> void never(U);
    friend bool operator==(const Box &, const Box &) { return true; }
    Box<T, N + 1> grow() const;
    T values[N];
private:
    void set(char *);
};
template <class T, int N> Box<T, N> operator*(const Box<T, N> &, T);
template <class T> T pick(T value, int n = 1);
template <class T> T pick(T *values);
template <> char pick<char>(char, int);
template <class... A> int count(A... values);
template <int N, class T = long> T number();
template <class T> struct Traits { static const bool general = true; };
template <class T> struct Traits<T *> { static const int pointer = 1; };
template <> struct Traits<int> : Traits<int *> { static int highest(); };
typedef Traits<char *> TextTraits;
template <class T> struct Derived : Core<T> { using Core<T>::Core; };
struct Circle : Core<double> { using Core::Core; };
template <class T> struct Used { T get(); };
Used<short> used();
template <class T> struct Unused {};
template <class T> struct Picky { static_assert(sizeof(T) == 1, "bytes only"); };
}
"""
RULES = [
    "geo::Box<float>",
    "geo::Derived<int>",
    "geo::pick<int>",
    "geo::count<int, double>",
    "geo::number<3>",
    "geo::Box<float>::as<long>",
    "geo::Box<float>::operator[]<char>",
    "geo::Box<float>::Box<short>",
]


@pytest.fixture(scope="module")
def api():
    return parse_text(HEADER, "c++", rules=map(Instantiate, RULES))


@pytest.fixture(scope="module")
def box(api):
    return api.records["geo::Box<float>"]


def types_of(function):
    return [each.type for each in function.type.parameters]


def constants(api, key):
    enums = [enum for enum in api.enums.values() if enum.parent == key and not enum.name]
    return sorted((each.name, each.value) for enum in enums for each in enum.enumerators)


def test_an_instance_has_concrete_members(api, box):
    assert (box.name, box.template_arguments, box.requested_as) == ("Box", "<float>", RULES[0])
    assert box.own and box.final and not box.abstract
    assert one(box.fields, "values").type == Array(FLOAT, 3)
    assert one(box.methods, "twice").type.result == FLOAT
    assert one(box.methods, "operator float").kind == "conversion"
    assert named(box.methods, "Box")[0].type.parameters[1].default_literal == "7"
    assert names(api.enums["geo::Box<float>::Kind"].enumerators) == ["Open", "Shut"]
    assert one(api.aliases, "geo::Box<float>::Scalar").type == FLOAT
    assert box.element == Reference(FLOAT)


def test_template_bases_are_flattened_as_lookup_sees_them(api, box):
    assert box.bases == (Base("geo::Shape"),)
    assert names(box.fields) == ["origin", "values"]
    assert one(box.variables, "scale").constant
    assert one(box.methods, "get").type.result == FLOAT
    assert one(box.methods, "set").doc == "Sets it."
    assert one(box.methods, "widened").access == "public"
    assert not named(box.methods, "kept")
    assert constants(api, box.key) == [("Dimensions", 2), ("Hidden", 3)]


@pytest.mark.parametrize(("key", "type"), [("geo::Derived<int>", "int"), ("geo::Circle", "double")])
def test_constructors_are_inherited_from_an_instance(api, key, type):
    record = api.records[key]
    constructors = [types_of(each) for each in record.methods if each.kind == "constructor"]
    assert [each[0].spelling for each in constructors if each] == [type]
    assert one(record.methods, "get").type.result.spelling == type


def test_specializations(api):
    assert names(api.records["geo::Traits<char *>"].variables) == ["pointer"]
    explicit = api.records["geo::Traits<int>"]
    assert names(explicit.variables) == ["pointer"]
    assert one(explicit.methods, "highest").symbol == "_ZN3geo6TraitsIiE7highestEv"


def test_function_templates(api):
    picks = {
        (each.template_arguments, len(types_of(each))) for each in named(api.functions, "pick")
    }
    assert picks == {("<int>", 1), ("<int>", 2), ("<char>", 2)}
    assert types_of(one(api.functions, "count")) == [INT, Floating("double", 8)]
    assert one(api.functions, "number").type.result.spelling == "long"


def test_member_templates(box):
    converted = one(box.methods, "as")
    assert (converted.template_arguments, converted.requested_as) == ("<long>", RULES[5])
    assert [each.const for each in named(box.methods, "operator[]")] == [False, True]
    (constructor,) = (each for each in box.methods if each.requested_as == RULES[7])
    assert types_of(constructor)[0].spelling == "short"
    assert one(box.methods, "plain").template_arguments == "<int>"


def test_a_constructor_that_takes_anything_takes_numbers(box):
    firsts = [types_of(each)[0] for each in named(box.methods, "Box")]
    assert [each.target.spelling for each in firsts if isinstance(each, Reference)] == [
        "long",
        "double",
    ]


def test_friends_and_operator_templates_of_an_instance(api, box):
    operand = Reference(RecordType(box.key, const=True))
    found = [each.name for each in api.functions if types_of(each)[:1] == [operand]]
    assert sorted(found) == ["operator*", "operator=="]


def test_instances_in_signatures_get_members_to_a_bounded_depth(api):
    assert one(api.records["geo::Used<short>"].methods, "get").type.result.spelling == "short"
    boxes = [record for record in api.records.values() if record.name == "Box"]
    assert boxes[1].methods and not boxes[-1].methods and boxes[-1].complete
    assert len(boxes) < 6


def test_other_templates_are_reported(api):
    assert 'Instantiate("geo::Unused<T>")' in one(api.omissions, "geo::Unused").reason
    assert one(api.omissions, "geo::Box<float>::never").kind == "template"
    assert not named(api.omissions, "geo::Box")


def test_specializations_are_spelled_for_global_scope():
    text = """
    namespace a {
    struct Node {};
    enum Side { Left, Right };
    const int Many = -1;
    template <class T, int N, Side S, bool B> struct Convert;
    template <> struct Convert<Node *, Many, Right, !0> { struct Part {}; };
    template <class T> struct Wrap {};
    Wrap<Convert<Node *, Many, Right, true> &> wrap();
    template <Side S> int side();
    template <> int side<Right>();
    }
    """
    api = parse_text(text, "c++")
    convert = "a::Convert<a::Node *, -1, a::Side::Right, true>"
    assert set(api.records) == {"a::Node", convert, f"{convert}::Part", f"a::Wrap<{convert} &>"}
    assert one(api.functions, "side").template_arguments == "<a::Side::Right>"


@pytest.fixture(scope="module")
def large():
    filler = "".join(f"int m{i}();" for i in range(160))
    text = f"""
    template <class V> struct Negated {{ const V &operand; }};
    template <class V> struct View {{ V &whole; }};
    template <class V> struct Factors {{ V copy; }};
    template <class V> struct Dense {{}};
    template <int N> struct Vector : Dense<Vector<N>> {{
        template <template <class> class E> Vector(const E<Vector> &);
        Negated<Vector> operator-() const;
        template <class V> Negated<Vector> operator-(const Dense<V> &) const;
        View<Vector> head();
        View<Vector> head() const;
        Factors<Vector> factors() const;
        {filler}
    }};
    """
    return parse_text(text, "c++", rules=[Instantiate("Vector<2>"), Instantiate("Vector<3>")])


def test_an_expression_is_evaluated_but_not_a_view_or_an_object_of_its_own(large):
    vector = large.records["Vector<3>"]
    results = [each.type.result for each in named(vector.methods, "operator-")]
    assert results == [RecordType("Vector<3>")] * 2
    assert not {"head", "factors"} & set(names(vector.methods))
    reason = one(large.omissions, "Vector<3>::factors").reason
    assert 'Instantiate("Factors<Vector<3>>")' in reason
    assert not named(large.records.values(), "Negated")


def test_every_way_to_write_a_base():
    text = """
    namespace user { struct Item { int id; }; struct Extra { int more; }; }
    namespace lib {
    template <class T> struct Store { T get(); };
    template <class T, class U> struct Pair {};
    template <class T> struct Pick { typedef Store<T> type; };
    template <class T, int = 0> struct Plain : Store<T> {
        template <class U> void put(Pair<T, U>);
    };
    template <class T> class Picked : public virtual Pick<T>::type, Pair<T, T> {};
    template <class T> struct Partial;
    template <class T> struct Partial<T *> : lib::Store<T> {};
    template <class... B> struct Mixed : B... {};
    template <class T> struct Outer { template <class U> struct Inner : Store<T> {}; };
    }
    """
    keys = [
        "lib::Plain<user::Item>",
        "lib::Picked<user::Item>",
        "lib::Partial<user::Item *>",
        "lib::Mixed<user::Extra, lib::Store<user::Item>>",
    ]
    inner, put = "lib::Outer<int>::Inner<char>", "lib::Plain<user::Item>::put<int>"
    api = parse_text(text, "c++", rules=map(Instantiate, [*keys, inner, put]))
    for key in keys:
        assert one(api.records[key].methods, "get").type.result == RecordType("user::Item")
    assert api.records[keys[3]].bases == (Base("user::Extra"),)
    assert one(api.records[inner].methods, "get").type.result == INT
    (pair,) = types_of(one(api.records[keys[0]].methods, "put"))
    assert pair == RecordType("lib::Pair<user::Item, int>")


def test_cpp20():
    text = """
    template <class T> concept Small = sizeof(T) < 8;
    namespace inner { template <Small T> T same(T); }
    using inner::same;
    enum class Color { Red };
    struct Palette { using enum Color; };
    using enum Color;
    auto twice(auto value) { return value * 2; }
    """
    rules = [Instantiate("twice<float>"), Instantiate("same<int>")]
    api = parse_text(text, "c++", arguments=["-std=c++20"], rules=rules)
    assert [each.type.result for each in api.functions] == [FLOAT, INT]
    assert list(api.enums) == ["Color"]


def test_instantiate_works_under_only_and_through_a_typedef():
    api = parse_text(HEADER, "c++", only=["nothing"], rules=[Instantiate("geo::TextTraits")])
    assert [record.requested_as for record in api.records.values()] == ["geo::TextTraits"]


def test_a_great_many_instances_wait_for_a_rule():
    methods = "".join(f"int m{i}();" for i in range(100))
    typedefs = "".join(f"typedef Big<{i}> Big{i};" for i in range(100))
    text = f"template <int N> struct Big {{ {methods} }}; {typedefs}"
    api = parse_text(text, "c++", rules=[Instantiate("Big7")])
    assert [key for key, record in api.records.items() if record.methods] == ["Big<7>"]
    assert any('Instantiate("Big<8>")' in each.reason for each in api.omissions)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("geo::Boxx<int>", 'Did you mean "geo::Box"'),
        ("Box<int>", 'Did you mean "geo::Box"'),
        ("geo::Box", "arguments are missing"),
        ("geo::pick", "arguments are missing"),
        ("geo::Box<Shape>", 'Did you mean "geo::Shape"'),
        ("geo::Box<int, 1, 2>", "too many template arguments"),
        ("geo::Box<float>::nevr<int>", 'Did you mean "geo::Box<float>::never"'),
        ("geo::number<int>", "cannot take <int>"),
        ("geo::Picky<int>", "bytes only"),
        ("geo::Box<int>); }", "no such template"),
    ],
)
def test_a_rule_that_names_nothing(text, message):
    with pytest.raises(BuildError) as caught:
        parse_text(HEADER, "c++", only=["nothing"], rules=[Instantiate(text)])
    assert message in str(caught.value) and text in str(caught.value)
