"""The quick paths and the reuse of objects change no behaviour. Keywords take the general path."""

import array
import gc
import weakref

import numpy as np
import pytest

import ferrule
from ferrule import memory
from ferrule.rules import Length, Transient
from support import bind

HEADER = """
#include <stdexcept>
#include <string>

struct Pair { double x, y; };
struct Tally {
    static inline int live = 0, freed = 0;
    int value;
    explicit Tally(int value) : value(value) {
        if (value < 0) throw std::invalid_argument("negative");
        live++;
    }
    ~Tally() { live--; }
    int plus(int other) const { return value + other; }
    std::string label(const std::string &prefix) const { return prefix + std::to_string(value); }
};
struct Later : Pair, Tally { Later() : Pair{}, Tally(7) {} };
struct Pooled {
    static void *operator new(std::size_t size) { return ::operator new(size); }
    static void operator delete(void *storage) { Tally::freed++; ::operator delete(storage); }
    ~Pooled() {}
};

inline int same(int value) { return value; }
inline Pair pair(double x, double y) { return {x, y}; }
inline double total(const double *values, unsigned char count) {
    double sum = 0;
    while (count--) sum += values[count];
    return sum;
}
inline void fill(int count, int *values) { while (count--) values[count] = count; }
inline std::string echo(std::string text) {
    if (text == "throw") throw std::out_of_range(text);
    return text;
}
inline const char *inside(const std::string &text) { return text.c_str() + 1; }
inline int kind(signed char) { return 1; }
inline int kind(long) { return 2; }
inline int kind(double) { return 3; }
inline int kind(const Tally &) { return 4; }
inline int kind(const Pair &) { return 5; }
inline int kind(long, long) { return 6; }
inline unsigned visit(unsigned (*f)(unsigned long, const int *, int *, int *)) {
    int numbers[] = {-3, 4};
    return f(-1ul, numbers, numbers + 1, nullptr) + numbers[1];
}
"""


@pytest.fixture(scope="module")
def m():
    rules = [Length(name, "values", "count") for name in ("total", "fill")]
    return bind(HEADER, suffix=".hpp", rules=[*rules, Transient("visit", "f")])


def outcome(function, *arguments, **keywords):
    try:
        return function(*arguments, **keywords)
    except Exception as error:
        return type(error), str(error)


def test_integers_around_the_shared_ones(m):
    assert [m.same(i) for i in range(-9, 260)] == list(range(-9, 260))


def test_arrays_convert_as_they_do_by_keyword(m):
    row = np.arange(8.0)
    closed = ferrule.DoublePointer(2)
    closed.close()
    good = [row, row.reshape(2, 4), array.array("d", row), ferrule.DoublePointer(row), list(row)]
    assert [m.total(each) for each in good] == [28] * len(good)
    unaligned = np.frombuffer(bytes(17), offset=1)
    unbounded = ferrule.DoublePointer.from_address(row.ctypes.data)
    bad = [row[::2], row.astype("f"), row.astype(">d"), unaligned, np.ones(256), closed, unbounded]
    for each in [*bad, "text", bytes(8)]:
        assert isinstance(outcome(m.total, each), tuple)
        assert outcome(m.total, each) == outcome(m.total, values=each)
    assert m.total(None) == m.total(np.zeros(0)) == 0


def test_a_buffer_is_written_and_then_released(m):
    numbers = array.array("i", [9, 9, 9])
    m.fill(numbers)
    with pytest.raises(TypeError, match="read-only"):
        m.fill(memoryview(numbers).toreadonly())
    with pytest.raises(TypeError, match="format"):
        m.total(numbers)
    numbers.append(3)  # BufferError if a view were left
    assert list(numbers) == [0, 1, 2, 3]


def test_strings_of_every_length_and_alphabet(m):
    for size in range(70):
        plain = "x" * size
        for text in (plain, plain + "é", "é" + plain, plain + "\0\udcff" + plain):
            assert m.echo(text) == text
        assert m.inside("-" + plain) == plain
    assert m.Tally(3).label("number ") == "number 3"
    with pytest.raises(IndexError, match="throw"):
        m.echo("throw")


def test_overloads_are_chosen_afresh_when_arguments_alternate(m):
    calls = [(1,), (128,), (-128,), (-129,), (1 << 40,), (1.0,), (m.Tally(1),), (m.Pair(),), (1, 2)]
    expected = [outcome(m.kind, *each) for each in calls]
    assert expected[4:] == [2, 3, 4, 5, 6] and expected[1] == expected[3] == 2
    for _ in range(3):
        assert [m.kind(*each) for each in reversed(calls)] == expected[::-1]


def test_a_method_takes_a_derived_object_and_refuses_a_closed_one(m):
    assert m.Later().plus(1) == 8 and m.Later().label("") == "7"
    with m.Tally(1) as tally:
        assert tally.plus(True) == 2
    for call in (lambda: tally.plus(1), lambda: tally.label("")):
        with pytest.raises(ReferenceError):
            call()


def test_dropped_objects_are_destructed_and_uncounted_at_once(m):
    gc.collect()
    before = m.Tally.live, memory.total_count(), memory.total_bytes()
    for _ in range(3):
        tallies = [m.Tally(i) for i in range(20)]
        assert [each.value for each in tallies] == list(range(20))
        assert (m.Tally.live, memory.total_count()) == (before[0] + 20, before[1] + 20)
        del tallies
        assert outcome(m.Tally, -1) == (ValueError, "negative")
        assert (m.Tally.live, memory.total_count(), memory.total_bytes()) == before


def test_a_class_with_its_own_delete_sees_every_object_go(m):
    before = m.Tally.freed
    for _ in range(3):
        m.Pooled()
    assert m.Tally.freed == before + 3


def test_a_new_object_inherits_nothing_from_a_dropped_one(m):
    def initialise_later(pair):
        pair = m.Pair.__new__(m.Pair)
        pair.__init__(5, 6)

    changes = [m.Pair.set_null, m.Pair.retain_reference, m.Pair.close, weakref.ref]
    changes += [lambda pair: setattr(pair, "position", 1), lambda pair: setattr(pair, "limit", 0)]
    for change in [*changes, initialise_later]:
        change(m.pair(1, 2))
        for pair in [m.Pair() for _ in range(20)]:
            assert (pair.x, pair.y, pair.position, pair.limit, pair.capacity) == (0, 0, 0, 1, 1)
            assert pair.reference_count == 0 and not weakref.getweakrefs(pair)


def test_a_class_can_be_changed_after_its_calls_are_specialised(m):
    def make():
        return m.Tally(1)

    assert all(make().value == 1 for _ in range(100))
    m.Tally.twice = lambda self: 2 * self.value
    assert make().twice() == 2
    del m.Tally.twice
    assert not hasattr(make(), "twice")


def test_a_callback_receives_wide_numbers_and_const_pointers(m):
    def callback(number, constant, writable, null):
        assert (number, constant[0], constant[1], null) == (2**64 - 1, -3, 4, None)
        with pytest.raises(TypeError):
            constant[0] = 1
        writable[0] = 10
        return 1

    assert m.visit(callback) == 11
    with pytest.raises(OverflowError):
        m.visit(lambda *arguments: -1)


def test_a_specialised_call_still_gives_an_instance_its_members():
    header = """
    template <class T> struct Box { T item; explicit Box(T item) : item(item) {} };
    template <class T> Box<T> box(T item) { return Box<T>(item); }
    """
    m = bind(header, ".hpp")
    for cls in [m.Box[int]] * 100 + [type(m.box(2.5))]:
        assert cls(1).item == 1
