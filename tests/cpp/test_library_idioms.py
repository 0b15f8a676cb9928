"""The idioms of large libraries: conversions, smart pointers and constrained constructors."""

import gc

import pytest

from support import bind, check_stub, write_header

ELSEWHERE = """
    #pragma once
    struct Far { int size() const { return 1; } };
    class Foreign {
        int n;
    public:
        explicit Foreign(int n) : n(n) {}
        int twice() const { return 2 * n; }
        Far far() const { return {}; }
    };
"""
HEADER = """
    #include <memory>
    #include <string>
    #include <type_traits>
    #include <vector>

    struct Mat { int n = 0; };
    struct Sum { int a, b; operator Mat() const { return {a + b}; } };
    struct LongerSum : Sum {};
    struct Guarded { explicit operator Mat() const { return {}; } };
    struct Metres { double value; operator double() const { return value; } };
    struct Name { operator std::string() const { return "name"; } };
    struct Frame { Mat mat; };
    inline int count(const Mat &mat) { return mat.n; }
    inline int count(const std::string &text) { return -text.size(); }
    inline int total(std::vector<Mat> mats) { return mats.at(0).n + mats.at(1).n; }
    inline void clear(Mat &mat) { mat.n = 0; }
    inline int which(const Mat &) { return 1; }
    inline int which(const Sum &) { return 2; }
    inline double half(double x) { return x / 2; }
    inline int whole(int x) { return x; }

    struct Filter {
        virtual ~Filter() = default;
        int strength = 1;
        int put(int x) { return x * strength; }
    };
    struct Blur : Filter {
        int radius() const { return 3; }  ///< In pixels.
        int get() const { return -1; }
    };
    template <class T> struct Ptr : std::shared_ptr<T> {
        Ptr() = default;
        Ptr(const std::shared_ptr<T> &other) : std::shared_ptr<T>(other) {}
        template <class Y> Ptr(const Ptr<Y> &other) : std::shared_ptr<T>(other) {}
    };
    class Ref {
        Filter *filter;
    public:
        explicit Ref(Filter *filter) : filter(filter) {}
        const Filter *operator->() const { return filter; }
    };
    inline Ptr<Blur> make_blur() { return std::make_shared<Blur>(); }
    inline long owners(Ptr<Filter> filter) { return filter.use_count(); }
    inline void strengthen(Filter &filter) { filter.strength++; }
    inline int strength_of(const Filter *filter) { return filter->strength; }

    struct Value {
        template <class V, std::enable_if_t<std::is_arithmetic_v<V>, int> = 0>
        Value(V) : kind(std::is_same_v<V, bool> ? 'b' : std::is_integral_v<V> ? 'i' : 'f') {}
        char kind;
    };
    struct Text {
        template <class S, class = std::enable_if_t<std::is_class_v<S>, typename S::traits_type>>
        explicit Text(const S &text) : size(text.size()) {}
        int size;
    };
    inline int kind_of(const Value &value) { return value.kind; }
    inline Foreign grow(const Foreign &from) { return Foreign(from.twice()); }
"""


@pytest.fixture(scope="module")
def m():
    elsewhere = write_header(ELSEWHERE, ".hpp")
    source = f"#include <{elsewhere.parent.name}/{elsewhere.name}>\n{HEADER}"
    return bind(source, ".hpp", flags=["-isystem", str(elsewhere.parent.parent)])


def test_a_conversion_operator_converts_an_argument(m):
    assert m.count(m.Sum(1, 2)) == 3
    assert m.count(m.LongerSum(a=2, b=2)) == 4
    assert m.count(m.Name()) == -4
    assert m.total([m.Sum(1, 2), m.Mat(4)]) == 7
    assert m.Frame(mat=m.Sum(2, 3)).mat.n == 5
    assert m.half(m.Metres(3)) == 1.5
    assert m.which(m.Sum(1, 2)) == 2


def test_a_conversion_is_not_explicit_writable_or_lossy(m):
    for function, argument in (
        (m.count, m.Guarded()),
        (m.clear, m.Sum(1, 2)),
        (m.whole, m.Metres(1.5)),
    ):
        with pytest.raises(TypeError):
            function(argument)


def test_a_smart_pointer_has_the_members_of_its_target(m):
    blur = m.make_blur()
    blur.strength = 4
    assert (blur.radius(), blur.put(2), blur.pointee().strength) == (3, 8, 4)
    assert blur.get() == blur.pointee()
    assert "In pixels." in type(blur).radius.__doc__
    radius = m.make_blur().radius
    gc.collect()
    assert radius() == 3
    with pytest.raises(ValueError, match="is null, so it has no radius"):
        type(blur)().radius()


def test_a_smart_pointer_passes_as_its_target_or_a_pointer_to_a_base(m):
    blur = m.make_blur()
    m.strengthen(blur)
    assert m.strength_of(blur) == 2
    assert m.owners(blur) > 1
    assert blur.use_count() == 1


def test_an_arrow_to_const_stays_const(m):
    ref = m.Ref(m.Filter(strength=5))
    assert ref.strength == m.strength_of(ref) == 5
    with pytest.raises(TypeError):
        m.strengthen(ref)
    with pytest.raises((TypeError, AttributeError), match="const"):
        ref.strength = 1


def test_a_constrained_constructor_takes_the_python_values_that_it_allows(m):
    assert [chr(m.kind_of(each)) for each in (True, 5, 0.5, m.Value(2**40))] == list("bifi")
    assert m.Text("four").size == 4
    for constructor, argument in ((m.Value, "text"), (m.Text, 4)):
        with pytest.raises(TypeError):
            constructor(argument)


def test_another_librarys_class_in_a_signature_has_its_members(m):
    assert m.grow(m.Foreign(2)).twice() == 8
    assert not hasattr(m.Far, "size")


def test_an_instance_in_a_signature_has_its_members_among_too_many_others():
    methods = "".join(f"int m{i}() const;" for i in range(100))
    names = "".join(f"typedef Vec<{i}> Vec{i};" for i in range(50))
    m = bind(
        f"template <int N> struct Vec {{ {methods} }}; {names}"
        "template <class T> struct Size_ {"
        f"    Size_(T w, T h) : w(w), h(h) {{}} T w, h; private: {methods} }};"
        "typedef Size_<int> Size;"
        "inline int area(Size size) { return size.w * size.h; }",
        ".hpp",
    )
    assert m.area(m.Size(5, 6)) == 30
    assert "m0" not in vars(m.Vec1)


def test_the_stub_knows_them(m):
    usage = f"""
        import {m.__name__} as m
        radius: int = m.make_blur().radius() + m.make_blur().strength + m.count(m.Sum(1, 2))
    """
    check_stub(m, usage)
