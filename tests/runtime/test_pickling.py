"""Functions, classes and enums are pickled by reference, and plain structs by value."""

import copy
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import pytest

import ferrule
from ferrule.rules import Extend, Handle
from support import bind, run_python

HEADER = """
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>
namespace geo {
enum class Side { left, right };
enum Bits { one = 1, two = 2 };
struct Point { double x, y; };
class Angle { int n; public: explicit Angle(int n) : n(n) {} int get() const { return n; } };
struct Named { std::string name; };
struct Track : Named {
    std::vector<Point> points;
    std::map<std::string, std::vector<int>> marks;
    std::optional<Side> side;
    Point ends[2];
    int grid[2][2];
    struct Leg { int n; static int count() { return 7; } };
};
struct Linked { Linked *next; };
struct Owning { std::unique_ptr<int> n; };
class Secret { std::string text; };
class Mixed {
    std::string text;
public:
    void set(std::string value) { text = value; }
    std::string get() const { return text; }
};
struct Shape { virtual ~Shape() = default; int n; };
struct Session { int n; };
inline Session *session_new() { return new Session; }
inline Point *first(Track &track) { return track.ends; }
inline Point mirror(const Point &p) { return {-p.x, p.y}; }
inline Side side_of(const Point &p) { return p.x < 0 ? Side::left : Side::right; }
}
namespace other { inline int mirror(int n) { return -n; } }
"""


@pytest.fixture(scope="module")
def lib():
    rules = [
        Handle("geo::Session", create="geo::session_new"),
        Extend("geo::Mixed", "support:StateOfText"),
    ]
    return bind(HEADER, ".hpp", rules=rules)


def again(value, protocol=pickle.DEFAULT_PROTOCOL):
    return pickle.loads(pickle.dumps(value, protocol))


@pytest.mark.parametrize("protocol", [2, pickle.HIGHEST_PROTOCOL])
def test_definitions_go_by_reference(lib, protocol):
    geo = lib.geo
    for each in (
        *(geo.mirror, lib.other.mirror, geo.Track.Leg.count, geo.Angle.get),
        *(geo.Point, geo.Track.Leg, geo.Side, geo.Bits, geo.Side.right, geo.Bits.two, geo.Side(9)),
        *(len, ferrule.IntPointer, ferrule.sizeof),
    ):
        assert again(each, protocol) is each
    assert again([1].__len__)() == again([1].copy)()[0] == 1


def test_plain_bytes_go_by_value(lib):
    point, angle = again([lib.geo.Point(1, 2), lib.geo.Angle(30)])
    assert (type(point), point.x, point.y, angle.get()) == (lib.geo.Point, 1, 2, 30)
    assert again(point).y == 2


def test_containers_arrays_and_bases_go_by_value(lib):
    geo = lib.geo
    track = geo.Track(name="a", marks={"m": [1, 2]}, side=geo.Side.right, grid=[[1, 2], [3, 4]])
    track.points, track.ends[1].y = [geo.Point(5, 6)], 8
    for made in (again(track), copy.deepcopy(track)):
        assert (made.name, dict(made.marks), made.side) == ("a", {"m": (1, 2)}, geo.Side.right)
        assert (made.points[0].y, made.ends[1].y, made.grid[1][0]) == (6, 8, 3)
    assert again(track.ends[1]).y == 8


def test_a_mixin_gives_the_state(lib):
    mixed = lib.geo.Mixed()
    mixed.set("kept")
    assert again(mixed).get() == "kept"


def test_anything_else_says_why_not(lib):
    geo = lib.geo
    closed = geo.Point()
    closed.close()
    for value, reason in [
        (geo.Linked(), "holds pointers"),
        (geo.Owning(), "holds pointers"),
        (geo.Secret(), "state that Python cannot assign"),
        (geo.Shape(), "virtual methods"),
        (geo.session_new(), "handle"),
        (geo.Point.new_array(2), "may be several"),
        (geo.first(geo.Track()), "may be several"),
        (closed, "closed"),
    ]:
        with pytest.raises(TypeError, match=reason):
            pickle.dumps(value)


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_a_pool_loads_the_same_preset(lib, method):
    geo = lib.geo
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        mirrored = pool.submit(geo.mirror, geo.Point(1, 2)).result()
        assert (type(mirrored), mirrored.x) == (geo.Point, -1)
        assert pool.submit(geo.side_of, mirrored).result() is geo.Side.left
        assert pool.submit(geo.Angle(40).get).result() == 40


def test_a_python_subclass_keeps_its_class_and_attributes(lib, tmp_path):
    (tmp_path / "preset").write_bytes(pickle.dumps(lib.__ferrule_preset__))
    code = """
        import pickle, sys, ferrule
        geo = ferrule.load(pickle.loads(open(sys.argv[1], "rb").read())).geo
        class Tagged(geo.Point): pass
        class Titled(geo.Named):
            def __init__(self, name): super().__init__(name)
        for made, field, value in (Tagged(1, 2), "y", 2), (Titled("a"), "name", "a"):
            made.tag = [made.__class__.__name__]
            back = pickle.loads(pickle.dumps(made))
            assert (type(back), back.tag, getattr(back, field)) == (type(made), made.tag, value)
    """
    run_python(code, tmp_path / "preset")


def test_bytes_of_another_layout_are_refused(tmp_path):
    header = tmp_path / "pair.h"
    header.write_text("typedef struct { int a, b; } Pair;")
    first = ferrule.load(header)
    (tmp_path / "pair").write_bytes(pickle.dumps(first.Pair(1, 2)))
    header.write_text("typedef struct { int b, a; } Pair;")
    code = "import pickle, sys; pickle.loads(open(sys.argv[1], 'rb').read())"
    assert "another layout" in run_python(code, tmp_path / "pair", check=False).stderr
    # Both modules have one preset, and each still gets its own objects back.
    second = ferrule.load(replace(first.__ferrule_preset__))
    assert second is not first
    assert [type(again(each.Pair())) for each in (second, first)] == [second.Pair, first.Pair]
