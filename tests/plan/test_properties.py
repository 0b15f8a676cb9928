"""The Property rule."""

import pytest

import ferrule
from ferrule.rules import Property, Virtual
from support import bind, check_stub

SOURCE = """
#include <string>
struct Base {
    virtual ~Base() = default;
    virtual int getRank() const { return 1; }
};
class Label : public Base {
    std::string words = "a";
    int wide = 0;
public:
    int field = 0;
    /// What it says.
    std::string getText() const { return words; }
    Label &setText(const std::string &value, bool twice = false) { words = value; return *this; }
    void setText(int count) { words.assign(count, '*'); }
    int width() const { return wide; }
    void width(int value) { wide = value; }
};
namespace tools { inline int doubled(const Label &label) { return 2 * label.width(); } }
"""


@pytest.fixture(scope="module")
def m():
    rules = [
        Property("Label", "text", get="getText", set="setText"),
        Property("Label", "width", get="width", set="width"),
        Property("Label", "stretch", set="width"),
        Property("Label", "doubled", get="tools::doubled"),
        Property("Label", "rank", get="getRank"),
        Virtual("Label"),
    ]
    return bind(SOURCE, ".hpp", rules=rules)


def test_it_reads_and_assigns_through_every_overload(m):
    label = m.Label()
    label.text += "b"
    assert label.text == label.getText() == "ab"
    label.text = 3
    assert label.text == "***"
    with pytest.raises(TypeError, match="text"):
        label.text = None
    assert "What it says." in m.Label.text.__doc__


def test_it_may_take_the_name_of_its_method_or_use_a_free_function(m):
    label = m.Label()
    label.width = 4
    assert (label.width, label.doubled) == (4, 8)


def test_either_half_may_be_missing(m):
    label = m.Label()
    label.stretch = 2
    assert label.width == 2 and not hasattr(label, "stretch")
    with pytest.raises(AttributeError):
        label.doubled = 1


def test_it_reaches_a_python_override_of_an_inherited_getter(m):
    class Mine(m.Label):
        def getRank(self):
            return super().getRank() + 10

    assert (m.Label().rank, Mine().rank) == (1, 11)


def test_the_stub_types_both_halves(m):
    usage = f"""
        from {m.__name__} import Label
        label = Label()
        label.text = 3
        label.stretch = Label().width + len(Label().text)
        label.doubled = 1  # type: ignore[misc]
    """
    check_stub(m, usage)


def test_a_rule_that_does_not_fit_says_why():
    rules = [
        Property("Label", "a", get="getTxet"),
        Property("Label", "b", get="setText"),
        Property("Label", "field", get="width"),
    ]
    with pytest.raises(ferrule.BuildError) as caught:
        bind(SOURCE, ".hpp", rules=rules)
    for reason in 'Did you mean "getText"', "cannot be the getter", '"field" is taken':
        assert reason in str(caught.value)
    with pytest.raises(TypeError, match="`get` or `set`"):
        Property("Label", "text")
