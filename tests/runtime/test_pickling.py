"""Functions, classes and enums are pickled by reference, and plain structs by value."""

import copy
import multiprocessing
import os
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import pytest

import ferrule
from ferrule.rules import Cast, Convert, Extend, Handle, Length
from support import ROOT, bind, require_module, run_python, write_header

HEADER = """
#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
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
struct Unique { int file; Unique() = default; Unique(const Unique &) = delete; ~Unique() {} };
struct Filed { std::filesystem::path path; };
struct Laps { std::vector<std::chrono::nanoseconds> laps; };
struct Fine : Named {
    std::chrono::system_clock::time_point at;
    std::variant<int, long> number;
    std::optional<std::optional<int>> nested;
    long double third;
    std::vector<std::chrono::seconds> waits;
    std::vector<std::variant<double, int, bool, Bits, std::string, Named, Track>> mixed;
};
struct Event : Point, Fine {
    void fill() {
        at += std::chrono::nanoseconds(1), number = 1L, nested.emplace(), third = 1.0L / 3;
        waits = {std::chrono::seconds(1)}, mixed = {1.0, 1, true, one, "", Named(), Track()};
    }
    bool is_filled() const {
        for (unsigned i = 0; i < 7; i++) if (mixed.at(i).index() != i) return false;
        return at.time_since_epoch().count() == 1 && number.index() && nested && third == 1.0L / 3;
    }
};
struct Label {
    explicit Label(std::string text) : text(text) {}
    std::string get() const { return text; }
private:
    std::string text;
};
struct Lost : std::runtime_error { Lost() : std::runtime_error("lost") {} };
inline void lose() { throw Lost(); }
struct Session { int n; };
inline Session *session_new() { return new Session; }
inline Point *first(Track &track) { return track.ends; }
inline Point mirror(const Point &p) { return {-p.x, p.y}; }
inline Side side_of(const Point &p) { return p.x < 0 ? Side::left : Side::right; }
}
namespace other { inline int mirror(int n) { return -n; } }
"""
LOOPBACK_ONLY = """
import sys
def check(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto"):
        if isinstance(address := arguments[1], tuple) and address[0] != "127.0.0.1":
            print("not loopback:", address, file=sys.stderr)
            raise RuntimeError("not loopback")
sys.addaudithook(check)
"""


@pytest.fixture(scope="module")
def lib():
    rules = [
        Handle("geo::Session", create="geo::session_new"),
        Extend("geo::Mixed", "support:StateOfText"),
        Extend("geo::Label", "support:StateOfConstructor"),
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
        *(geo.Lost, len, ferrule.IntPointer, ferrule.sizeof),
    ):
        assert again(each, protocol) is each
    assert again([1].__len__)() == again([1].copy)()[0] == 1


def test_plain_bytes_go_by_value(lib):
    point, angle = again([lib.geo.Point(1, 2), lib.geo.Angle(30)])
    assert (type(point), point.x, point.y, angle.get()) == (lib.geo.Point, 1, 2, 30)
    assert again(point).y == 2


def test_an_empty_c_struct_goes_too():
    m = bind("struct nothing {};")
    assert type(again(m.nothing())) is m.nothing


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
    assert again(lib.geo.Label("made")).get() == "made"


def test_what_python_would_round_or_confuse_arrives_exactly(lib):
    event = lib.geo.Event()
    event.fill()
    assert again(event).is_filled() and again(event).waits == event.waits


@pytest.fixture(scope="module")
def ruled():
    header = """
    #include <string>
    #include <vector>
    struct Cents { long n; };
    struct Note { std::string text; };
    struct Sized { int size; };
    struct Bill : Sized {
        Cents total;
        Note note;
        int items[3], count;
        int size() const { return Sized::size; }
        void fill() { Sized::size = 4, total.n = 123, note.text = "ab", items[2] = 9, count = 1; }
        bool is_filled() const {
            return size() == 4 && total.n == 123 && note.text == "ab" && items[2] - count == 8;
        }
    };
    struct Bills { std::vector<Cents> totals; };
    struct Narrowed { long n; std::string text; };
    struct Unsigned { int n; std::string text; };
    struct Fault { int code; };
    inline void fail() { throw Fault{1}; }
    inline Fault last_fault() { return {2}; }
    """
    rules = [
        Convert("Cents", "long", get="n / 100", make="Cents{value * 100}"),
        Convert("Note", "unsigned long", get="text.size()"),
        Length("Bill", "items", "count"),
        Cast("Narrowed", "n", "int"),
        Cast("Unsigned", "n", "unsigned"),
    ]
    return bind(header, ".hpp", rules=rules)


def test_a_field_goes_as_it_is_stored_and_not_as_it_is_shown(ruled):
    bill = ruled.Bill()
    bill.fill()
    assert again(bill).is_filled()
    assert again(ruled.Unsigned(n=2**32 - 1)).n == 2**32 - 1


def test_what_a_rule_hides_for_good_is_refused(ruled):
    for value in (ruled.Bills(), ruled.Narrowed()):
        with pytest.raises(TypeError, match="read exactly"):
            pickle.dumps(value)


def test_a_value_of_a_class_that_is_also_thrown(ruled):
    assert again(ruled.last_fault()).code == 2


def test_a_base_may_be_of_an_inherited_module(lib):
    code = f'#include "{write_header(HEADER, ".hpp")}"'
    code += """
    struct Titled : geo::Named { std::string title; };
    struct Hushed : geo::Secret { std::string title; };
    template <class T> struct Holding : geo::Named { T held; };
    template <class T> struct Both : Holding<T> { T other; };
    """
    heir = ferrule.load(name="pickled_heir", code=code, inherit=lib)
    made = heir.Titled()
    made.name, made.title = "a", "b"
    assert (again(made).name, again(made).title) == ("a", "b")
    both = heir.Both[int]()
    both.name, both.held, both.other = "c", 1, 2
    assert (again(both).name, again(both).held, again(both).other) == ("c", 1, 2)
    with pytest.raises(TypeError, match="state that Python cannot assign"):
        pickle.dumps(heir.Hushed())


def test_types_that_came_in_with_an_instance_reach_a_new_process(tmp_path):
    header = """
    template <class T> struct Box { T item; enum Size { small, large }; };
    template <class T> Box<T> box(T item) { return {item}; }
    template <class T> typename Box<T>::Size size_of(T) { return Box<T>::large; }
    """
    m = bind(header, ".hpp")
    size = m.size_of(2.5)
    values = [type(m.box(1)), size, type(size)]
    assert again(values) == values
    (tmp_path / "values").write_bytes(pickle.dumps(values))
    receiver = """
        import pickle
        Box, size, Size = pickle.loads(open("values", "rb").read())
        assert Box(item=3).item == 3 and size is Size.large
    """
    run_python(receiver, cwd=tmp_path)


def test_a_field_may_have_its_members_in_only_one_of_the_processes(tmp_path):
    header = write_header(
        """
        template <class T> struct Pair { T a, b; };
        template <class T> struct Flat { Pair<T> pair; int z; };
        """,
        ".hpp",
    )
    flat = ferrule.load(header).Flat[int](z=3)
    (tmp_path / "before").write_bytes(pickle.dumps(flat))
    other = """
        import pickle, sys, ferrule
        flat = ferrule.load(sys.argv[1]).Flat[int]()
        flat.pair.b = 2
        open("after", "wb").write(pickle.dumps(flat))
        assert pickle.loads(open("before", "rb").read()).z == 3
    """
    run_python(other, header, cwd=tmp_path)
    assert pickle.loads((tmp_path / "after").read_bytes()).pair.b == 2


def test_many_instances_share_one_description(lib):
    one, many = (len(pickle.dumps([lib.geo.Point() for _ in range(n)])) for n in (1, 101))
    assert many - one < 100 * 40


def test_anything_else_says_why_not(lib):
    geo = lib.geo
    closed = geo.Point()
    closed.close()
    for value, reason in [
        (geo.Linked(), "holds pointers"),
        (geo.Owning(), "holds pointers"),
        (geo.Secret(), "state that Python cannot assign"),
        (geo.Filed(), "read exactly"),
        (geo.Laps(), "read exactly"),
        (geo.Unique(), "cannot be copied"),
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
        class Choosy(geo.Point):
            def __getstate__(self): return {"tag": self.tag}
        cases = (Tagged(1, 2), "y", 2), (Titled("a"), "name", "a"), (Choosy(1, 2), "y", 2)
        for made, field, value in cases:
            made.tag = [made.__class__.__name__]
            back = pickle.loads(pickle.dumps(made))
            assert (type(back), back.tag, getattr(back, field)) == (type(made), made.tag, value)
    """
    run_python(code, tmp_path / "preset")


def test_bytes_of_another_layout_are_refused(tmp_path):
    header = tmp_path / "pair.h"
    header.write_text("typedef struct { struct { int a, b; } inner; } Pair;")
    first = ferrule.load(header)
    (tmp_path / "pair").write_bytes(pickle.dumps(first.Pair()))
    header.write_text("typedef struct { struct { int b, a; } inner; } Pair;")
    code = "import pickle, sys; pickle.loads(open(sys.argv[1], 'rb').read())"
    assert "another layout" in run_python(code, tmp_path / "pair", check=False).stderr
    # Both modules have one preset, and each still gets its own objects back.
    second = ferrule.load(replace(first.__ferrule_preset__))
    assert second is not first
    assert [type(again(each.Pair())) for each in (second, first)] == [second.Pair, first.Pair]


@pytest.mark.parametrize("early", ["import cloudpickle", ""])
def test_cloudpickle_sends_modules_namespaces_and_classes(lib, tmp_path, early):
    require_module("cloudpickle", "test")
    (tmp_path / "preset").write_bytes(pickle.dumps(lib.__ferrule_preset__))
    sender = f"""
        {early}
        import pickle, zlib, ferrule
        lib = ferrule.load(pickle.loads(open("preset", "rb").read()))
        namesake = ferrule.load(name="zlib", code="enum {{ LEVEL = 3 }}; static int live = 4;")
        geo, Point, Side, Lost = lib.geo, lib.geo.Point, lib.geo.Side, lib.geo.Lost
        class Own(Point):
            def total(self): return self.x + self.y
        def task(made=Own(1, 2)):
            assert (lib.geo, geo.Point, geo.Side, geo.Lost) == (geo, Point, Side, Lost)
            return made.total(), geo.mirror(Own(5, 0)).x, namesake.LEVEL, zlib.crc32(b"")
        import cloudpickle
        open("task", "wb").write(cloudpickle.dumps(task))
    """
    run_python(sender, cwd=tmp_path)
    receiver = "import pickle; print(*pickle.loads(open('task', 'rb').read())())"
    assert run_python(receiver, cwd=tmp_path).stdout == "3.0 -5.0 3 0\n"


@pytest.mark.unsanitized
def test_the_dask_example(tmp_path):
    require_module("distributed", "test")
    (tmp_path / "sitecustomize.py").write_text(LOOPBACK_ONLY)
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    result = subprocess.run(
        [sys.executable, ROOT / "examples/dask_cluster.py"],
        env={**os.environ, "PYTHONPATH": path},
        capture_output=True,
        text=True,
        timeout=300,
    )
    expected = "the longest chain below 400,000 starts at 230,631: 442 steps\n"
    assert result.stdout == expected and "not loopback" not in result.stderr, result.stderr
