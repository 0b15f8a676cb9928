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


def test_an_enum_has_its_members_before_its_class_has(m):
    kind = m.kind(1)
    assert [each.name for each in type(kind)] == ["plain", "fancy"]
    assert kind is m.Options[int].Kind.fancy
