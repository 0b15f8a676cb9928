"""A Python subclass uses its base's protected members."""

import pytest

from ferrule.rules import Virtual
from support import bind, check_stub


@pytest.fixture(scope="module")
def m():
    return bind(
        """
        #include <string>
        #include <vector>
        struct Point { int x = 1; };
        class Named {
        protected:
            std::string name = "stage";
        public:
            std::string shown() const { return name; }
        };
        class Stage : public Named {
            int secret = 0;
            void hidden() {}
        protected:
            int budget = 7;
            unsigned flag : 1;
            const int most = 9;
            Point origin;
            Point *last = nullptr;
            std::vector<int> sizes{1, 2};
            void emit(int v) { total += v; }
            void emit(std::string text) { total += text.size(); }
        public:
            int total = 0;
            virtual ~Stage() = default;
            virtual void work() {}
            int run() { work(); return total + budget + origin.x; }
        };
        """,
        ".hpp",
        rules=[Virtual("Stage")],
    )


def test_a_subclass_calls_reads_and_assigns_them(m):
    class Mine(m.Stage):
        def work(self):
            self.emit(self.budget)
            super().emit("abc")
            self.budget = 100
            self.origin.x = 1000
            self.name += "!"
            self.flag = 1

    mine = Mine()
    assert (mine.run(), mine.shown(), mine.flag, mine.last) == (1110, "stage!", 1, None)
    assert mine.sizes == [1, 2]
    with pytest.raises(TypeError):
        mine.sizes.append(3)
    # What C++ cannot be given is the subclass's own attribute.
    mine.most, mine.last = 1, "mine"
    assert (mine.most, mine.last, Mine().most, Mine().last) == (1, "mine", 9, None)
    assert not hasattr(mine, "secret")
    assert not hasattr(mine, "hidden")


@pytest.mark.parametrize("name", ["budget", "emit"])
def test_nothing_else_has_them(m, name):
    with pytest.raises(AttributeError, match=f"Stage.{name} is protected"):
        getattr(m.Stage(), name)


def test_the_stub_has_them(m):
    usage = f"""
        import {m.__name__} as m
        class Mine(m.Stage):
            def work(self) -> None:
                self.emit(self.budget + 1)
    """
    check_stub(m, usage)
