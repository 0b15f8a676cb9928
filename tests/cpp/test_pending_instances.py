"""An instance that has no members yet behaves as one that has. Each test uses its own instances."""

from pathlib import Path

import numpy as np
import pytest

import ferrule


@pytest.fixture(scope="module")
def m():
    return ferrule.load(Path(__file__).with_name("pending.hpp"))


def test_a_parameter_converts_a_value_before_another_overload_or_a_template_does(m):
    assert m.Picker[int]().pick(1) == "Number"
    assert m.Picker["long"]().open(1) == "overload"


def test_an_element_and_an_alternative_convert_a_value(m):
    assert m.Picker["short"]().sum([1, 2]) == 3
    picker = m.Picker[float]()
    picker.either = 4.5
    assert picker.either.n == 4.5


def test_an_object_in_a_container_has_its_bases(m):
    assert m.many([m.derived(1)]) == "Base"
    assert m.keyed({0: m.derived(1.5)}) == 3
    assert m.first([m.derived(True)]) == 3


def test_a_name_with_an_underscore_is_a_member(m):
    assert m.derived(np.int16(1))._own == 7


def test_a_static_member_is_assigned(m):
    type(m.derived(2**40)).count = 9
    assert m.count_of(2**40) == 9


def test_a_smart_pointer_has_the_members_of_its_target(m):
    assert m.arrow(1).n == 3
    assert m.Holder[int]().twice() == 10
    holder = m.Holder[float]()
    holder.n = 1.5
    assert holder.twice() == 3


def test_so_has_one_that_is_pending_itself(m):
    assert m.holder(np.int16(1)).twice() == 10
    holder = m.holder(2**40)
    holder.n = 2
    assert holder.twice() == 4


def test_every_first_use_of_a_smart_pointer_sees_those_members(m):
    class More(m.Holder["unsigned"]):
        def twice(self):
            return 1 + super().twice()

    assert More().twice() == 11
    assert "twice" in dir(m.Holder["float"]())
    assert m.Outer["unsigned long"]()._own == 6


def test_a_parameter_converts_none_and_objects_in_a_list(m):
    assert m.Taker[int]().take([m.Base()]) == 3
    assert m.Taker[float]().take(None) == 0


def test_an_enum_has_its_members_before_its_class_has(m):
    kind = m.kind(1)
    assert [each.name for each in type(kind)] == ["plain", "fancy"]
    assert kind is m.Options[int].Kind.fancy
