import pytest

import ferrule
from cpp_coverage import bound_share
from ferrule.rules import Instantiate
from support import check_stub, require_header

RULES = [
    Instantiate("YAML::Node::as<int>"),
    Instantiate("YAML::Node::as<std::string>"),
    Instantiate("YAML::Node::as<std::vector<double>>", name="as_numbers"),
    Instantiate("YAML::Node::operator[]<std::string>"),
    Instantiate("YAML::Node::operator[]<int>"),
]


@pytest.fixture(scope="module")
def module():
    require_header("yaml-cpp/yaml.h", "libyaml-cpp-dev")
    return ferrule.load("yaml-cpp/yaml.h", language="c++", libraries=["yaml-cpp"], rules=RULES)


@pytest.fixture
def yaml(module):
    return module.YAML


def test_loads_indexes_and_converts(yaml):
    config = yaml.Load("{port: 8080, hosts: [a, b], weights: [0.5, 2]}")
    assert config["port"].as_int() == 8080
    assert config["hosts"][1].as_string() == "b"
    assert config["weights"].as_numbers() == [0.5, 2]
    assert config.IsMap() and not config["absent"]


def test_iterates_and_prints(yaml):
    numbers = yaml.Load("[3, 1, 2]")
    assert (len(numbers), [each.as_int() for each in numbers]) == (3, [3, 1, 2])
    assert [each.first.Scalar() for each in yaml.Load("{a: 1, b: 2}")] == ["a", "b"]
    assert str(numbers) == yaml.Dump(numbers) == "[3, 1, 2]"


def test_emits(yaml):
    out = yaml.Emitter()
    out << yaml.Flow << yaml.BeginSeq << 1 << "two" << True << yaml.EndSeq
    assert out.c_str() == "[1, two, true]"


def test_its_exceptions_reach_python(yaml):
    with pytest.raises(RuntimeError, match="bad conversion"):
        yaml.Load("word").as_int()
    with pytest.raises(RuntimeError, match="line 1"):
        yaml.Load("[unclosed")


def test_nearly_every_method_is_bound_and_typed(module):
    assert bound_share(module, "yaml-cpp/yaml.h", "yaml-cpp") >= 0.95
    check_stub(module)
