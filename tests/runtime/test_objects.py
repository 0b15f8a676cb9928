"""The lifetimes of C++ objects."""

import copy
import gc
import weakref

import numpy as np
import pytest

from ferrule import offsetof
from ferrule.rules import Instantiate, Length
from support import bind


def test_every_object_is_destructed_once(objects):
    counted = objects.Counted
    before = counted.alive
    made = [counted(), counted.new_array(3)]
    made += [copy.copy(each) for each in made]
    made[1][0] = made[0]
    with pytest.raises(ValueError, match="refused"):
        counted(1)
    assert counted.alive == before + 8
    alias = made[0].self()
    del made
    assert counted.alive == before + 1 and alias.text.startswith("long")


def test_bytes_cannot_stand_for_a_non_trivial_object(objects):
    counted = objects.Counted()
    for use in (
        counted.zero,
        lambda: counted.put(counted),
        lambda: np.asarray(counted),
        lambda: objects.Counted.from_buffer(bytearray(64)),
    ):
        with pytest.raises(TypeError, match="not trivially copyable"):
            use()


def test_static_members(objects):
    counted = objects.Counted
    counted.alive += 100
    assert counted().alive > 100
    counted.alive -= 100
    with pytest.raises(AttributeError):
        counted.most = 4
    assert (counted.kind(5), counted().kind(), counted().kind(6)) == (5, 1, 6)
    assert counted.kind(counted()) == 1


def test_a_second_base_is_at_another_address(objects):
    both = objects.Both()
    right = objects.Right.from_pointer(both)
    assert int(right) > int(both) and right.right == both.right == both.get_right() == 2
    assert type(objects.as_right(both)) is objects.Both and objects.Both.from_pointer(right) == both
    assert offsetof(both, "right") == int(right) - int(both) + offsetof(objects.Right, "right")
    with pytest.raises(TypeError, match="not a Both"):
        objects.Both.from_pointer(objects.Right())


def test_iteration_notices_a_closed_or_changed_container(objects):
    for spoil in (objects.Shelf.close, objects.Shelf.clear):
        shelf = objects.Shelf()
        iterator = iter(shelf)
        first = next(iterator)
        spoil(shelf)
        assert first.closed
        with pytest.raises(ReferenceError):
            next(iterator)
    assert len([each.text for each in objects.Shelf()]) == 2


def test_a_constructed_object_keeps_its_text(objects):
    piece = objects.Slice("é".join(["a", "b" * 99]))
    assert objects.copy_of(piece) == objects.copy_of("aé" + "b" * 99) == "aé" + "b" * 99


def test_remembered_overloads_still_depend_on_the_value(objects):
    values = [1, 200, 300, -1, 40000, 1, -40000, 200, 2**40] * 2
    expected = ["short"] * 4 + ["double", "short", "double", "short", "double"]
    assert [objects.narrow(value) for value in values] == expected * 2
    assert {objects.width(value) for value in values} == {"long"}


def test_a_unique_ptr_is_given_away_only_if_the_call_happens(objects):
    plain = objects.Plain(4)
    with pytest.raises(TypeError):
        objects.take(plain, "wrong")
    assert objects.take(plain, 1) == 5 and plain.closed


@pytest.fixture
def doubler(objects):
    class Doubler(objects.Listener):
        def hear(self, value):
            return super().hear(value) * 2

    before = objects.Listener.alive
    yield Doubler
    gc.collect()
    assert objects.Listener.alive == before


def test_a_subclass_instance_is_kept_until_it_is_closed(objects, doubler):
    speaker = objects.Speaker()
    speaker.remember(doubler())
    gc.collect()
    assert speaker.say(2) == 4 and isinstance(speaker.current(), doubler)
    gone = weakref.ref(speaker.current())
    speaker.current().close()
    assert gone() is None


def test_a_subclass_instance_lives_as_long_as_its_keeper(objects, doubler):
    speaker, listener = objects.Speaker(), doubler()
    speaker.keep(listener)
    listener.speaker, gone = speaker, weakref.ref(listener)
    del speaker, listener
    gc.collect()
    assert gone() is None


def test_cpp_can_delete_a_subclass_instance(objects, doubler):
    speaker, listener = objects.Speaker(), doubler()
    speaker.own(listener)
    assert speaker.say(3) == listener.hear(3) == 6
    speaker.close()
    assert listener.closed


def test_a_subclass_must_call_init(objects):
    class Forgetful(objects.Listener):
        def __init__(self):
            pass

    with pytest.raises(ValueError, match=r"super\(\).__init__"):
        Forgetful().hear(1)


def test_a_cycle_through_a_std_function_field_is_collected(objects):
    def make():
        speaker = objects.Speaker()
        speaker.handler = lambda value: value + bool(speaker)
        gc.collect()
        assert speaker.handle(1) == 2
        return weakref.ref(speaker)

    gone = make()
    gc.collect()
    assert gone() is None


def test_a_reference_to_an_array_needs_all_its_elements(objects):
    assert objects.sum_of([1, 2, 3]) == objects.sum_of(np.array([1, 2, 3], np.int32)) == 6
    with pytest.raises(IndexError, match="3 are needed"):
        objects.sum_of([1, 2])


def test_a_callback_can_write_to_a_reference(objects):
    assert objects.ask(lambda answer: answer.put([answer[0] + 41])) == 42


@pytest.fixture(scope="module")
def fresh():
    """Each instance is for one use only, after which its class is no longer pending."""
    header = """
    #include <stdexcept>
    #include <string>
    #include <vector>
    struct Base { int x = 3; int operator+(const Base &other) const { return x + other.x; } };
    template <int N> struct Derived : Base {};
    template <int N> Derived<N> derived() { return {}; }
    template <class T> struct Like { operator Base() const { return {9}; } };
    template <class T> Like<T> like(T) { return {}; }
    inline int only(const Base &base) { return base.x; }
    inline int either(const std::vector<Base> &bases) { return bases[0].x; }
    inline int either(const std::string &) { return 0; }
    inline int closest(const void *) { return 0; }
    inline int closest(const Base *base) { return base->x; }
    template <class T> struct Box { T item; Box(T item) : item(item) {} };
    template <class T> struct Shelf {
        T first(std::vector<Box<T>> boxes) { return boxes[0].item; }
        T first(const std::string &) { return 0; }
    };
    struct Fault : std::runtime_error { Fault() : runtime_error("fault") {} };
    template <class T> struct Coded : Fault { T code; Coded(T code) : code(code) {} };
    template <class T> Coded<T> coded(T code, bool is_thrown) {
        return is_thrown ? throw Coded<T>(code) : Coded<T>(code);
    }
    """
    return bind(header, ".hpp")


def test_an_instance_has_its_bases_before_any_member_is_used(fresh):
    assert fresh.only(fresh.derived[1]()) == 3
    assert fresh.either([fresh.derived[2]()]) == 3
    assert fresh.Base() + fresh.derived[3]() == 6
    assert isinstance(fresh.derived[4](), fresh.Base)
    assert fresh.closest(fresh.derived[5]()) == 3


def test_an_instance_converts_before_any_member_is_used(fresh):
    assert fresh.only(fresh.like(1)) == 9
    assert fresh.Shelf[int]().first([7]) == 7


def test_an_exception_that_was_first_a_result_gets_its_members(fresh):
    assert fresh.coded(1, False).code == 1
    with pytest.raises(fresh.Fault, match="fault") as caught:
        fresh.coded(2, True)
    assert type(caught.value) is fresh.Coded[int] and caught.value.code == 2


def test_a_count_is_checked_in_a_call_that_was_first_made_before_any_member_was_used():
    header = """
    template <class T> struct Buffer { T *data; int n; };
    template <class T> Buffer<T> empty(T) { return {}; }
    template <class T> int count(const Buffer<T> &buffer) { return buffer.n; }
    """
    m = bind(header, ".hpp", rules=[Instantiate("Buffer<int>"), Length("Buffer", "data", "n")])
    buffer = m.empty(0.5)
    assert m.count(buffer) == 0
    buffer.data, buffer.n = np.zeros(2), 100
    with pytest.raises(ValueError, match="has 2 elements"):
        m.count(buffer)
