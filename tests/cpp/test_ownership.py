"""Smart pointers, std::function and Python subclasses: who keeps what alive."""

import gc
import sys
import weakref
from pathlib import Path

import pytest

import ferrule
from ferrule.rules import Out, Virtual
from support import check_stub


@pytest.fixture(scope="module")
def module():
    rules = [Virtual(["Animal", "Job", "Scaler"]), Out("fetch", 0), Out("fetch", 1)]
    return ferrule.load(Path(__file__).with_name("ownership.hpp"), rules=rules)


@pytest.fixture
def m(module):
    """Every test also shows that it destroys exactly what it made."""
    before = module.alive()
    yield module
    gc.collect()
    assert module.alive() == before


@pytest.fixture
def cat(m):
    class Cat(m.Animal):
        def __init__(self, word="meow"):
            super().__init__(3)
            self.word = word

        def sound(self):
            return self.word

    return Cat


@pytest.fixture
def doubler(m):
    class Doubler(m.Job):
        def run(self, value):
            return 2 * value

        def secret(self):
            return 5

    return Doubler


def test_a_unique_ptr_result_is_owned_and_has_its_own_class(m):
    dog = m.adopt(True)
    assert (type(dog), dog.tag, dog.age, m.alive()) == (m.Dog, 7, 1, 1)
    del dog
    assert (m.alive(), m.nobody()) == (0, None)


def test_passing_a_unique_ptr_closes_the_handle(m):
    for animal, sound in ((m.adopt(True), "woof"), (m.Dog(), "woof"), (m.Animal(), "...")):
        assert m.consume(animal) == sound
        with pytest.raises(ReferenceError):
            m.consume(animal)
    assert (m.alive(), m.consume(None), m.consume_plain(m.Plain(4))) == (0, "null", 4)


def test_an_object_is_given_up_only_to_a_call_that_takes_it(m):
    dog = m.Dog()
    assert m.peek(dog) == "woof"
    with pytest.raises(TypeError):
        m.consume_with(dog, "not a number")
    with pytest.raises(TypeError):
        m.Farm().replace([dog, "not an animal"])
    with pytest.raises(TypeError, match="Plain"):
        m.consume_plain(dog)
    assert dog.sound() == "woof"


def test_a_unique_ptr_refuses_what_python_does_not_own(m):
    farm, kennel = m.Farm(), m.Kennel()
    farm.add(m.Dog())
    kennel.resident = lent = m.Dog()
    for animal in (farm.all()[0], m.shared_dog(), lent):
        with pytest.raises(ValueError, match="consume: argument 1"):
            m.consume(animal)


def test_a_custom_deleter_travels_with_its_object(m):
    before = m.recycled()
    m.lease().close()
    leased = m.lease()
    assert (m.give_back(leased), leased.closed, m.recycled()) == (5, True, before + 2)
    with pytest.raises(ValueError, match="deleter"):
        m.give_back(m.Plain(1))
    with pytest.raises(ValueError, match="deleter"):
        m.consume_plain(m.lease())


def test_smart_pointers_to_numbers_and_containers(m):
    assert (m.squares()[2], m.doubled("ab"), m.shared_list([1, 2])) == (4, "abab", [1, 2])


def test_containers_of_unique_ptrs(m):
    farm = m.Farm()
    farm.replace([m.Dog(), m.Animal()])
    borrowed = farm.all()
    del farm
    assert [animal.sound() for animal in borrowed] == ["woof", "..."]
    del borrowed
    farm = m.Farm()
    farm.add(m.Dog())
    (sold,) = farm.sell()
    farm.close()
    assert (sold.sound(), m.alive()) == ("woof", 1)


def test_a_unique_ptr_field(m):
    farm = m.Farm()
    assert farm.favourite is None
    farm.favourite = m.Dog()
    assert (farm.favourite.sound(), farm.favourite.tag, m.alive()) == ("woof", 7, 1)
    farm.favourite = None
    assert m.alive() == 0


def test_a_shared_ptr_result_is_one_more_owner(m):
    kennel, dog = m.Kennel(), m.shared_dog()
    kennel.resident = dog
    assert (type(dog), m.tag_of(dog), kennel.owners()) == (m.Dog, 7, 2)
    dog.close()
    assert (kennel.owners(), kennel.listen()) == (1, "woof")
    with pytest.raises((TypeError, AttributeError)):
        m.read_only().age = 2


def test_what_python_made_lives_while_cpp_shares_it(m):
    kennel, dog = m.Kennel(), m.Dog()
    kennel.resident = dog
    assert kennel.resident is dog
    assert m.herd([dog, None]) == [dog, None]
    dog.close()
    del dog
    assert (kennel.listen(), kennel.resident.tag, m.alive()) == ("woof", 7, 1)
    kennel.resident = None
    assert m.alive() == 0


def test_a_shared_object_keeps_what_its_fields_point_at(m):
    kennel = m.Kennel()
    kennel.resident = dog = m.Dog()
    dog.label = text = "".join(["a label"] * 20)
    before = sys.getrefcount(text)
    del dog
    assert (sys.getrefcount(text), kennel.resident.label) == (before, text)


def test_a_result_keeps_a_shared_pointer_that_was_passed_by_value(m):
    item = m.item_of(m.make_whole())
    assert (m.variables.wholes, item.id) == (1, 7)
    del item
    assert m.variables.wholes == 0


def test_the_last_share_may_go_on_a_native_thread(m, cat):
    for make in (m.Dog, cat):
        kennel = m.Kennel()
        kennel.resident = make()
        kennel.clear_on_a_thread()
        ferrule.memory.deallocate_references()
        assert m.alive() == 0


def test_writable_references_to_smart_pointers(m):
    assert m.age_of(m.Dog()) == m.age_of(m.shared_dog()) == 1
    assert [type(each) for each in m.fetch()] == [m.Dog, m.Dog]
    with pytest.raises(TypeError, match="Out rule"):
        m.swap_in_a_dog(m.Animal())
    animals = [m.Dog(), m.Animal()]
    m.drop_last(animals)
    assert ([each.sound() for each in animals], m.alive()) == (["woof"], 1)


def test_a_weak_ptr_lasts_as_long_as_the_object(m):
    for make in (m.shared_dog, m.Dog, lambda: m.adopt(True)):
        kennel, animal = m.Kennel(), make()
        kennel.watch(animal)
        gc.collect()
        assert kennel.sees()
        del animal
        assert (kennel.sees(), m.alive()) == (False, 0)


def test_a_weak_ptr_to_a_python_subclass_lasts_until_it_is_collected(m, cat):
    kennel, animal = m.Kennel(), cat("purr")
    animal.friend = m.Dog()
    kennel.watch(animal)
    gc.collect()
    assert kennel.sees()
    kennel.resident = animal
    del animal
    gc.collect()
    assert (kennel.sees(), kennel.listen(), kennel.resident.friend.tag) == (True, "purr", 7)
    kennel.resident = None
    gc.collect()
    assert (kennel.sees(), m.alive()) == (False, 0)


def test_enable_shared_from_this(m):
    class Leaf(m.Node):
        pass

    assert all(node.self() is node for node in (m.Node(), Leaf()))
    for node in (m.Node.create(), m.Node()):
        assert m.shares_itself(node)
        assert m.shares_itself(node.raw())
        assert node.self() == node


def test_a_python_subclass_lives_while_a_shared_ptr_holds_it(m, cat):
    kennel = m.Kennel()
    kennel.resident = cat("purr")
    watched = weakref.ref(kennel.resident)
    gc.collect()
    assert (kennel.listen(), kennel.resident.word) == ("purr", "purr")
    kennel.resident = None
    assert (watched(), m.alive()) == (None, 0)


def test_a_python_subclass_lives_while_a_unique_ptr_holds_it(m, cat):
    farm = m.Farm()
    farm.add(cat("a"))
    farm.add(cat("b"))
    gc.collect()
    assert farm.chorus() == "ab"
    first = farm.sell()[0]
    assert (type(first), first.word, first.age, m.alive()) == (cat, "a", 3, 1)
    farm.add(first)
    del first, farm
    assert m.alive() == 0


def test_python_callables_are_std_functions(m):
    assert (m.apply(lambda x: x + 1, 1), m.apply(abs, -2), m.apply(None, 0)) == (2, 2, -1)
    assert m.mapped(lambda text, numbers: f"{text}{numbers}") == "a[1, 2]"
    assert m.aged(lambda animal: setattr(animal, "age", 9)) == 9
    assert m.built(m.Dog) == "woof"
    assert m.collected(lambda values: values.append(2)) == [1, 2]
    assert m.on_a_thread(lambda: 7) == 7
    assert [m.arity(each) for each in (print, lambda a, b: 0, 1)] == ["one", "two", "int"]
    assert m.by_reference(lambda: 4) == 4
    with pytest.raises(TypeError):
        m.apply(lambda x: "not an int", 1)
    with pytest.raises(TypeError):
        m.apply(5, 1)


def test_std_functions_are_python_callables(m):
    add = m.adder(2)
    assert (add(3), m.apply(add, 4), m.same(add)(5), m.alive()) == (5, 6, 7, 1)
    assert (m.same(abs), m.same(None)) == (abs, None)


def test_a_std_function_keeps_its_callable_and_no_longer(m):
    def handler():
        return 3

    button, watched = m.Button(), weakref.ref(handler)
    button.on_click = handler
    del handler
    assert button.click() == 3
    del button
    assert watched() is None


def test_a_python_exception_unwinds_cpp_frames(m):
    error = KeyError("mine")

    def fail():
        raise error

    with pytest.raises(KeyError) as caught:
        m.unwinding(fail)
    assert (caught.value, caught.traceback[-1].name, m.alive()) == (error, "fail", 0)
    assert m.caught(fail) == "KeyError: 'mine'"


def test_cpp_calls_python_overrides(m, doubler):
    class Named(doubler):
        def name(self):
            return super().name() + "!"

        def weights(self, text, plain):
            return [len(text), plain.value]

        def hook(self):
            return super().hook() + 100

    assert (m.describe(doubler()), m.weigh(doubler()), doubler().hooked()) == ("job:4", [], 15)
    assert (m.describe(Named()), m.weigh(Named()), Named().hooked()) == ("job!:4", [3, 4], 115)


def test_a_subclass_of_a_class_with_no_default_constructor(m):
    class Offset(m.Scaler):
        def scale(self, value):
            return super().scale(value) + 1

        def next(self):
            return Offset(self.factor + 1)

    assert m.scale_by_next(Offset(2)) == 31


def test_pure_methods_must_be_defined(m):
    class Lazy(m.Job):
        pass

    with pytest.raises(TypeError):
        m.Job()
    with pytest.raises(NotImplementedError, match="run"):
        m.describe(Lazy())


def test_an_exception_in_an_override_reaches_the_caller(m, doubler):
    class Failing(doubler):
        def run(self, value):
            raise LookupError("run")

        def quiet(self):
            raise LookupError("quiet")

    with pytest.raises(LookupError, match="run"):
        m.describe(Failing())
    with pytest.raises(LookupError, match="quiet"):
        m.quietly(Failing())


def test_a_subclass_passed_by_pointer_is_kept(m, doubler):
    m.install(doubler())
    gc.collect()
    assert (type(m.installed()), m.describe(m.installed())) == (doubler, "job:4")


def test_the_stub_is_typed(module):
    check_stub(module)
