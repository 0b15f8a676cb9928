"""A typedef inside a class is an attribute of it, and never gives a base's type."""

import pytest

import ferrule
from ferrule.rules import Rename, Skip, Virtual
from support import check_stub, write_header

HEADER = """
struct Exact { int bits = 64; };
template <class K> struct Point { K kernel; int x = 0; int twice() const { return 2 * x; } };
template <class K> struct Shapes { struct Line { int length() const { return 5; } }; };
template <class K> struct Kernel {
    typedef K Numbers;
    typedef Point<K> Point_2;
    typedef typename Shapes<K>::Line Line_2;
};
template <class K> struct Simple { typedef K Numbers; typedef Point<K> Point_2; };
typedef Simple<char> Named;

struct Cipher { virtual int run() = 0; };
struct Documentation {
    typedef Cipher Encryption;
    typedef Cipher Size;
    struct iterator {};
    typedef Cipher Kept;
};
template <class T> struct Final : T {};
class Secret : public Documentation {
    struct Inner {};
  public:
    typedef Final<Inner> Encryption;
    typedef int Size;
    typedef void (*iterator)(Cipher *);
};
template <class T> struct Mode : Documentation { typedef Final<T> Encryption; };

template <class T> struct Middle : Documentation {
    struct Encryption { int size = sizeof(T); };
    typedef T Size;
    enum iterator { first };
};
struct Leaf : Middle<short> {};
struct Other { struct iterator { int step = 2; }; };
struct Both : Documentation, Other { using Other::iterator; };
"""


@pytest.fixture(scope="module")
def m():
    return ferrule.load(write_header(HEADER, ".hpp"))


def test_a_typedef_in_an_instance_names_another(m):
    point = m.Kernel[m.Exact].Point_2(x=4)
    assert (point.twice(), point.kernel.bits) == (8, 64)
    assert type(point) is m.Point[m.Exact] is m.Simple[m.Exact].Point_2


def test_it_may_name_a_plain_class_or_one_inside_another_instance(m):
    assert m.Kernel[m.Exact].Numbers is m.Exact
    assert m.Kernel[m.Exact].Line_2().length() == 5
    assert m.Kernel[m.Exact].Line_2 is m.Shapes[m.Exact].Line


def test_an_instance_that_needs_no_rule_has_them_too(m):
    assert m.Named.Point_2(x=3).twice() == 6
    check_stub(m)


def test_a_typedef_hides_its_namesake_in_a_base(m):
    assert m.Mode[m.Exact].Encryption().bits == 64
    assert m.Secret.Kept is m.Cipher


@pytest.mark.parametrize(
    ("name", "reason"), [("Encryption", "private"), ("Size", "no class"), ("iterator", "no class")]
)
def test_so_does_one_that_is_not_bound(m, name, reason):
    with pytest.raises(ferrule.Error, match=f"{name} is not bound: .*{reason}"):
        getattr(m.Secret, name)()


def test_so_do_the_types_in_a_base_that_is_an_instance(m):
    assert m.Leaf.Encryption().size == 2
    assert m.Leaf.Kept is m.Cipher
    for name in ("Size", "iterator"):
        with pytest.raises(ferrule.Error, match=f"{name} is not bound: .*no class"):
            getattr(m.Leaf, name)()


def test_a_using_declaration_picks_one_of_the_bases_classes(m):
    assert m.Both.iterator is m.Other.iterator


@pytest.mark.parametrize("rule", [Rename("B", "Bee"), Skip("B"), Skip("Nesting::T")], ids=repr)
def test_a_type_that_a_rule_takes_away_still_hides_its_namesake(rule):
    text = """
        struct A {};
        struct B {};
        struct Base { typedef A T; };
        struct Naming : Base { typedef B T; };
        struct Nesting : Base { struct T {}; };
    """
    m = ferrule.load(write_header(text, ".hpp"), rules=[rule])
    with pytest.raises(ferrule.Error, match="T is not bound: a rule"):
        (m.Nesting if "Nesting" in repr(rule) else m.Naming).T()


def test_a_virtual_rule_says_that_the_instance_needs_its_members():
    with pytest.raises(ferrule.BuildError, match=r'add Instantiate\("Point<char>"\)'):
        ferrule.load(write_header(HEADER, ".hpp"), rules=[Virtual("Point<char>")])
