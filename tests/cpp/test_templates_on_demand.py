"""Instances of templates that no rule names."""

import gc
import inspect
import pickle
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import ferrule
from ferrule.rules import Array, Instantiate, Rename, Virtual
from support import check_stub, run_python

HEADER = Path(__file__).with_name("templates.hpp")


@pytest.fixture(scope="module")
def m():
    return ferrule.load(HEADER)


@pytest.fixture(scope="module")
def geo(m):
    return m.geo


def test_one_type_is_one_class_however_it_is_reached(geo):
    assert geo.Box[float] is geo.Box["double", 2] and geo.open(geo.Box[float](2.5)) == 2.5
    made = geo.Box[int, 3](7)
    assert type(made) is geo.Triple[int] and type(made.grown()) is geo.Box[int, 4]
    assert type(geo.Box(1.5)) is geo.Box[float]


def test_a_result_of_a_new_instance_has_its_members(geo):
    grown = geo.Box[int, 3](7).grown().grown()
    assert "first" in dir(type(grown.grown()))
    assert len(grown) == 5 and list(grown) == [7, 0, 0, 0, 0]
    assert type(type(grown)) is type(ferrule.Pointer)


def test_a_bound_class_or_enum_is_an_argument(geo):
    assert geo.Box[geo.Point]().first().x == 3
    assert geo.is_left[geo.Side.left]() is True


def test_an_instance_derives_from_the_modules_classes(geo):
    square = geo.Square[int](3)
    assert isinstance(square, geo.Shape) and geo.area_of(square) == 9

    class Named(geo.Square[int]):
        name = "mine"

    assert (Named(2).area(), Named(2).name) == (4, "mine")


def test_a_call_deduces_from_its_own_arguments_whatever_came_before(geo):
    assert [repr(geo.twice(each)) for each in (1.5, 4, 2**40, "ab")] == [
        *("3.0", "8", str(2**41), "'abab'")
    ]
    assert repr(geo.twice[float](4)) == "8.0" and repr(geo.twice(4)) == "8"


def test_arrays_and_containers_are_deduced(geo):
    assert geo.total(np.array([1.5, 2], np.float32), 2) == 3.5
    with pytest.raises(ValueError, match="count"):
        geo.total(np.array([1.5, 2], np.float32), 30)
    assert geo.width(np.int16(1)) == 2
    geo.extend(values := [5])
    assert values == [5, 1]


def test_a_bound_overload_comes_before_the_template(geo):
    assert (geo.kind("text"), geo.kind(geo.Point())) == (1, 2)
    assert "const char *" in geo.kind.__doc__ and "kind<T>" in geo.kind.__doc__
    assert list(inspect.signature(geo.kind).parameters) == ["arg1"]


def test_brackets_may_give_only_the_first_arguments(geo):
    box = geo.Box[float](2.5)
    assert box.as_[int]() == 2 and geo.Box[float].as_[int](box) == 2
    assert box.plus[int](1.25, times=2) == 5


def test_operator_templates(geo):
    box = same = geo.Box[int, 3](7)
    box += 2
    assert box is same and (2 * box).first() == 18
    with pytest.raises(TypeError):
        box + object()


def test_an_expression_is_evaluated_and_a_view_keeps_its_object(geo):
    vector = geo.Vec[int](2)
    total = vector + vector
    view = vector.view()
    view.set(5)
    assert type(total) is type(vector) and (total.x, vector.x) == (4, 5)
    del vector
    gc.collect()
    assert view.whole.x == 5


def test_an_exception_keeps_its_class(geo):
    with pytest.raises(geo.Failure, match="on demand"):
        geo.fail[int]()


def test_an_instance_that_is_an_exception_is_caught_once_it_is_named(geo):
    with pytest.raises(geo.Refusal[int]) as caught:
        geo.refuse(7)
    assert caught.value.code == 7


def test_a_template_that_only_a_specialisation_defines(geo):
    assert geo.single(np.float32(2)).x == 2


def test_a_number_takes_the_type_that_the_other_operand_has(geo):
    one = geo.Tuple[np.int64(1), "float"](1.5)
    assert (one * 2.0, one * 2) == (3, 3)
    with pytest.raises(TypeError):
        geo.Tuple[1, int](2) * 1.5


def test_no_number_is_cut_down_on_its_way(geo):
    slots = geo.Slots()
    slots[0] = 7
    assert (slots.slot, geo.scaled(2, 200)) == (7, 400)
    with pytest.raises(OverflowError):
        geo.scaled(2, 300)
    with pytest.raises(TypeError):
        slots[0] = 1.5
    with pytest.raises(IndexError):
        slots[1] = 7
    assert (slots == 7, slots == 7.5, slots != 7.5) == (True, False, True)


def test_printing_and_inequality_follow_from_templates(geo):
    one, same = geo.Tuple[1, "float"](2), geo.Tuple[1, int](2)
    assert (str(one), one == same, one != same) == ("(2)", True, False)


def test_a_method_template_is_called_through_its_class(geo):
    cls = geo.Tuple[1, int]
    assert cls.plus(cls(2), 3) == 5


def test_an_object_is_moved_or_pointed_to_only_where_the_function_asks(geo):
    assert geo.spend(geo.Token(), geo.Point()) == 5
    with pytest.raises(TypeError, match="deleted"):
        geo.by_value(geo.Fixed())


def test_a_template_is_an_argument(geo):
    assert geo.size_of[geo.Tag, "short"]() == 2


def test_a_method_that_brings_another_instance_works_as_any_other(geo):
    shelf, seen = geo.Shelf[int](), []
    shelf.visit(seen.append)
    assert seen == [None] and shelf.pick(1.5) == 1 and shelf.pick(1) != 1
    with pytest.raises(IndexError):
        shelf[2]
    assert shelf.letter("a").value == 97 and shelf.read(geo.Subtag[int]()) == 0


def test_an_element_is_assigned_through_a_proxy(geo):
    bits = geo.Bits[int]()
    bits[0] = True
    assert bits.word == 1


def test_a_class_that_is_not_yet_used_takes_a_tuple(geo):
    shelf = geo.Shelf[int]()
    shelf.labelled = (1, "a")
    assert (shelf.labelled.left, shelf.weigh((1, 2))) == (1, 2)


def test_a_result_that_only_converts_to_an_argument_is_no_expression(geo):
    assert not geo.find(geo.Point()).ok()


def test_rules_reach_the_instances_that_they_do_not_name():
    code = """
        template <class T> struct Source {
            virtual ~Source() = default;
            virtual T next() = 0;
            T twice() { return 2 * next(); }
          protected:
            T seed() { return 9; }
        };
        template <class T> T same(T value) { return value; }
        template <class T> struct Row { T cells[2]; };
        template <class T> Row<T> row(T first) { return {first, 4}; }"""
    rules = [Instantiate("Source<int>"), Virtual("Source"), Rename("same", "identity")]
    rules.append(Array("Row<T>", data="cells", shape=[2]))
    m = ferrule.load(name="ruled_templates", code=code, language="c++", rules=rules)

    class Seeded(m.Source[float]):
        def next(self):
            return self.seed()

    assert (Seeded().twice(), m.identity(1.5)) == (18, 1.5)
    assert np.asarray(m.row(3)).tolist() == [3, 4]


def test_a_mistake_says_why_and_harms_nothing(geo):
    box = geo.Box[geo.Point]()
    for mistake, reason in [
        (box.broken, "no_such_member"),
        (lambda: geo.Box["nonesuch"], "nonesuch"),
        (lambda: geo.twice["nonesuch"], "nonesuch"),
        (lambda: geo.twice(geo.Point()), r"operator\+|invalid operands"),
        (lambda: geo.twice(1, 2), "twice"),
        (lambda: geo.twice([]), "empty"),
        (lambda: geo.Box[print], "no template argument"),
        (lambda: geo.Box["int>; struct X {"], "Box"),
    ] * 2:
        with pytest.raises(ferrule.Error, match=reason):
            mistake()
    assert box.first().x == 3


def test_an_heir_gives_its_classes_to_the_templates_and_shares_the_instances(m, geo):
    code = f"""#include "{HEADER}"
        struct Own {{ int y = 4; }};
        inline int side_of(const geo::Square<short> &square) {{ return square.side; }}"""
    heir = ferrule.load(name="templates_heir", code=code, inherit=m)
    assert geo.Box[heir.Own]().first().y == 4
    assert heir.side_of(geo.Square["short"](6)) == 6


def test_another_process_compiles_nothing_and_can_be_sent_an_instance(geo):
    zero = geo.Tuple[1, int].zero[int]
    sent = pickle.dumps((geo.Box[int, 3](7), geo.twice, geo.twice[float], zero))
    geo.twice(4), geo.Box[int, 3](7).first()
    program = """
        import pickle, sys
        sys.addaudithook(lambda event, _: event == "subprocess.Popen" and sys.exit(event))
        box, twice, of_float, zero = pickle.loads(bytes.fromhex(sys.argv[1]))
        assert (box.first(), twice(4), of_float(1), zero()) == (7, 8, 2, 0)
    """
    run_python(program, sent.hex())


def test_the_stub_allows_them(m):
    check_stub(m, "from templates import geo\nx: int = geo.Box[float]().as_[int]() + geo.twice(4)")


PROGRAM = """
geo = templates.geo
vector = geo.Vec[int](2)
vector.view().set(5)
grown = geo.Box[int, 3](7).grown()
print(repr(geo.twice[float](4)), repr(geo.twice(4)), (vector + vector).x, list(grown))
print(geo.Box[float](2.5).plus[int](1.25, times=2), (2 * geo.Box[int, 3](7)).first())
print(geo.Tuple[1, int].plus(geo.Tuple[1, int](2), 3), geo.Tuple[1, "long"](2) * 2)
"""
ANSWERS = "8.0 8 10 [7, 0, 0, 0]\n5 14\n5 4\n"


def test_a_wheel_has_what_the_printed_rules_name_and_asks_for_the_rest(tmp_path):
    def command(*words):
        result = subprocess.run(
            [sys.executable, "-m", "ferrule", *words], cwd=tmp_path, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        return result

    start = f"import ferrule\ntemplates = ferrule.load({str(HEADER)!r})"
    (tmp_path / "program.py").write_text(start + PROGRAM)
    printed = command("instances", "program.py")
    assert printed.stderr == ANSWERS and 'Instantiate("geo::twice(int)"),' in printed.stdout

    shutil.copy(HEADER, tmp_path)
    (tmp_path / "preset.py").write_text(
        "from ferrule import Preset\nfrom ferrule.rules import Instantiate\n"
        f"preset = Preset(headers='templates.hpp', rules=[\n{printed.stdout}])"
    )
    command("wheel", "preset.py", "-o", ".")
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    missing = """
import ferrule, pytest
for use, rule in [
    (lambda: geo.Box["char"], "geo::Box<char>"),
    (lambda: geo.Tuple[1, int](2) == geo.Tuple[1, "long"](2), "geo::Tuple<1, int>::operator==.*"),
    (lambda: geo.twice(True), r"geo::twice\\(bool\\)"),
    (lambda: geo.width(1), r"geo::width\\(int\\)"),
    (lambda: geo.Box[float]().grown().grown().grown().grown().first(), "geo::Box<double, .>"),
]:
    with pytest.raises(ferrule.Error, match=f'Instantiate\\\\("{rule}"\\\\)'):
        use()
"""
    result = run_python(
        "import templates" + PROGRAM + missing, cwd=tmp_path / "site", env={"PATH": ""}
    )
    assert result.stdout == ANSWERS
