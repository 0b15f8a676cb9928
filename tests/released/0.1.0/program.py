"""A program written for Ferrule 0.1.0, which uses the modules of `project/preset.py`."""

import copy
import ctypes
import errno
import gc
import weakref
from array import array
from datetime import timedelta
from pathlib import Path

from pytest import raises

import ferrule


def run(ledger, shapes, tiles):
    for use in (constants, structs, calls, handles, errors, callbacks, libraries):
        use(ledger)
    for use in (classes, operators, overloads, standard_types, smart_pointers, overrides):
        use(shapes.geo)
    inherited_modules(ledger, shapes.geo, tiles)


def constants(m):
    assert (m.LEDGER_NAME, m.LEDGER_MASK, m.LEDGER_RATE) == ("ledger", 2**31, 0.25)
    assert (m.LEDGER_PAGES, m.DEBIT, list(m.month_lengths)) == (12, -1, [31, 28])
    assert "Opens an empty ledger." in m.ledger_open.__doc__


def structs(m):
    entry = m.entry(amount=1.5, kind=m.CREDIT, cleared=1, code="abc", note="rent")
    assert (entry.cleared, entry.code.string(), entry.note) == (1, "abc", "rent")
    assert entry.kind is m.side.CREDIT and entry.cents() == 150
    assert (ferrule.sizeof(m.entry), ferrule.offsetof(m.entry, "note")) == (32, 24)
    with raises(OverflowError):
        entry.cleared = 2
    assert m.figure(real=1.0).whole == 0x3F800000
    assert list(m.page(items=[4, 5]).items) == [4, 5]
    assert not hasattr(m.vault, "secret")
    plan = m.schedule(days=[1, 2, 3], adjust=lambda day: day + 10)
    assert (plan.count, m.last_day(plan)) == (3, 13)


def calls(m):
    assert m.total([1, 2]) == m.total(array("d", [3])) == 3
    assert (m.is_even(number=2), m.pick_of_two(1, 5, 6), m.halve(3)) == (True, 6, 1.5)
    assert m.is_even(3) is False and m.holds_gil() is False
    number = ferrule.IntPointer([1])
    m.bump(number)
    assert (number[0], m.doubler()(4), m.ledger_size(None)) == (2, 8, -1)
    for wrong in (None, "text", ferrule.DoublePointer(1)):
        with raises(TypeError):
            m.bump(wrong)


def handles(m):
    with m.ledger_open_default() as book:
        other = m.ledger_open("other")
        assert (m.title_of(book), m.variables.ledgers_open) == ("ledger", 2)
        m.ledger_add(other, m.entry(amount=4))
        m.ledger_merge(book, other)
        assert other.closed and m.ledger_amounts(book, 3) == [4]
        first = m.ledger_at(book, 0)
        assert first.amount == 4
        m.ledger_clear(book)
        with raises(ReferenceError):
            first.cents()
    assert m.variables.ledgers_open == 0
    with raises(ReferenceError):
        m.title_of(book)


def errors(m):
    book = m.ledger_open("full")
    assert [m.ledger_add(book, m.entry()) for _ in range(3)] == [None] * 3
    assert m.share(7, 2) == (3, 1)
    for call, code, text in [
        (lambda: m.ledger_add(book, m.entry()), 7, "the ledger is full"),
        (lambda: m.share(7, 0), 3, "nobody to share with"),
        (lambda: m.fail_with(errno.ENOENT), errno.ENOENT, "No such file"),
    ]:
        with raises(ferrule.NativeError, match=text) as caught:
            call()
        assert caught.value.code == code
    with raises(ferrule.Error, match="va_list"):
        m.ledger_print("", None)
    assert not hasattr(m, "ledger_debug")


def callbacks(m):
    book, seen = m.ledger_open("watched"), []

    def watcher(amount):
        seen.append(amount)

    m.ledger_watch(book, watcher)
    watcher = weakref.ref(watcher)
    m.ledger_add(book, m.entry(amount=2))
    m.ledger_visit(book, lambda amounts: seen.append(list(amounts)))
    assert seen == [2, [2]]
    with raises(ZeroDivisionError):
        m.ledger_visit(book, lambda amounts: 1 / 0)
    m.ledger_watch(book, None)
    assert watcher() is None


def libraries(m):
    assert (m.from_source(), m.from_hidden_source()) == (11, 12)
    assert ctypes.CDLL(None).is_even(4) == 1  # load_globally
    with raises(ferrule.MissingSymbolError):
        m.in_a_later_version()


def classes(geo):
    square = geo.Square(side=3)
    twin = copy.copy(square)
    square.side = 4
    assert (twin.area(), geo.describe(square), geo.tag_of(square)) == (9, "shape 16", 5)
    assert (geo.Square.unit().side, geo.IntBox(4).twice()) == (1, 8)
    assert geo.variables.shapes_alive == 2
    with raises(ValueError, match="negative"):
        geo.check(-1)
    with raises(AssertionError, match="number != 0"):
        geo.check(0)


def operators(geo):
    point = geo.Point(1, 2) + 2 * geo.Point(x=1, y=1)
    point *= 2
    assert (str(point), hash(point)) == ("6,8", 608)
    assert point == geo.Point(6, 8) and point != 1
    assert [end.x for end in geo.Line([point, geo.Point()])] == [6, 0]
    assert geo.tag_of(geo.Tagged()) == 5 and (geo.Edge.top | geo.Edge.left).value == 3


def overloads(geo):
    assert [geo.kind(each) for each in (1, 1.0, "")] == ["int", "double", "string"]
    assert (geo.digits(1), geo.digits(1, c=9), geo.in_centimetres(2.0)) == (123, 129, 200)


def standard_types(geo):
    assert geo.same_index({"a": {1, 2}}) == {"a": {1, 2}}
    assert [geo.same_choice(each) for each in (None, 1, "é")] == [None, 1, "é"]
    assert geo.same_parts((None, (1, 2), 3j)) == (None, [1, 2], 3j)
    assert (geo.same_utf16("𝄞"), geo.tail("abc"), geo.folder("a/b")) == ("𝄞", "bc", Path("a"))
    assert geo.doubled(timedelta(seconds=1)) == timedelta(seconds=2)
    numbers, drawing = [1], geo.Drawing()
    geo.append(numbers)
    drawing.layers = numbers
    assert (numbers, drawing.layers, geo.adder(2)(3)) == ([1, 9], (1, 9), 5)


def smart_pointers(geo):
    square = geo.make_square(2)
    assert type(square) is geo.Square
    assert geo.use_up(square) == 4 and square.closed
    drawing = geo.Drawing()
    drawing.add(geo.Square(3))
    assert (drawing[0].side, geo.variables.shapes_alive) == (3, 1)
    with raises(IndexError):
        drawing[1]
    drawing.close()
    assert geo.variables.shapes_alive == 0


def overrides(geo):
    class Dot(geo.Shape):
        def area(self):
            return 7

        def name(self):
            return "dotted " + super().name()

    class Unfinished(geo.Shape):
        pass

    drawing = geo.Drawing()
    drawing.add(Dot())
    gc.collect()
    assert geo.describe(Dot()) == "dotted shape 7"
    assert drawing.measure(lambda shape: 2 * shape.area()) == [14]
    with raises(ZeroDivisionError):
        drawing.measure(lambda shape: 1 / 0)
    with raises(NotImplementedError):
        geo.describe(Unfinished())


def inherited_modules(ledger, geo, tiles):
    book, tile = ledger.ledger_open("tiles"), tiles.Tile()
    assert isinstance(tile, geo.Square) and tile.corner == geo.Point(3, 4)
    entry = geo.bill(book, tile)
    assert type(entry) is ledger.entry and entry.kind is ledger.DEBIT
    assert (entry.cents(), ledger.ledger_amounts(book, 1)) == (400, [4])
