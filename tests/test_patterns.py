import pytest

from ferrule.patterns import matches


@pytest.mark.parametrize(
    ("pattern", "covered", "spared"),
    [
        ("db_*", "db_open", "my_db_open"),
        ("get?", "get1", "get"),
        ("get[12]", "get2", "get3"),
        ("V::operator*", "V::operator*", "V::operator+"),
        ("V::operator*=", "V::operator*=", "V::operator+="),
        ("V::operator[]", "V::operator[]", "V::operator()"),
        ("V::operator char *", "V::operator char *", "V::operator char **"),
        ("V::operator?*", "V::operator+", "W::operator+"),
        ("*::operator*", "V::operator+", "V::size"),
        ("Box<char*>", "Box<char*>", "Box<char>"),
        ("Box<int[3]>", "Box<int[3]>", "Box<int3>"),
        ("Box<*>", "Box<char>", "Box"),
        ("Pair<int, *>", "Pair<int, char>", "Pair<char, char>"),
        ("Box<int>::get*", "Box<int>::get_all", "Box<char>::get_all"),
    ],
)
def test_marks_of_the_language_are_not_wildcards(pattern, covered, spared):
    assert matches(pattern, [covered])
    assert not matches(pattern, [spared])
