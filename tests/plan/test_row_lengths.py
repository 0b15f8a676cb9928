"""`Length(function, "rows[]", ...)`: every buffer in an array of pointers is long enough."""

import numpy as np
import pytest

import ferrule
from ferrule import IntPointer, PointerPointer
from ferrule.rules import Length
from support import bind

C = """
static inline void fill(int **rows, int height, int width) {
    for (int y = 0; y < height; y++) for (int x = 0; x < width; x++) rows[y][x] = y + x;
}
static inline int first(const unsigned char *const *planes, int width) { return **planes; }
static inline void flat(int *row, int width) {}
"""


@pytest.fixture(scope="module")
def c():
    rules = [Length("fill", "rows", "height"), Length("fill", "rows[]", "width")]
    return bind(C, rules=[*rules, Length("first", "planes[]", "2 * width")])


def test_rows_that_are_long_enough_pass(c):
    image = np.zeros((2, 3), np.intc)
    c.fill(list(image), 3)
    assert image.tolist() == [[0, 1, 2], [1, 2, 3]]
    c.fill([IntPointer.from_address(image.ctypes.data)], 3)
    c.fill([], 3)
    assert c.first([b"ab"], 1) == ord("a")


@pytest.mark.parametrize("gather", [list, PointerPointer])
@pytest.mark.parametrize("short", [IntPointer(2), IntPointer(9)[:2], None])
def test_a_short_row_is_refused_before_the_call(c, gather, short):
    long = IntPointer(3)
    with pytest.raises(ValueError, match=r"'rows\[1\]' has [02] elements, but `width` is 3"):
        c.fill(gather([long, short]), 3)
    assert list(long) == [0, 0, 0]


def test_buffers_and_a_lone_pointer_are_measured_too(c):
    with pytest.raises(ValueError, match=r"'rows\[0\]' has 2 elements"):
        c.fill([np.zeros(2, np.intc)], 3)
    for planes in ([b"abc"], [bytearray(3)], ferrule.UBytePointer(3)):
        with pytest.raises(ValueError, match=r"'planes\[0\]' has 3 bytes, but `2 . width` is 4"):
            c.first(planes, 2)


def test_the_parameter_must_hold_pointers():
    with pytest.raises(ferrule.Error, match='"row" is not an array of pointers'):
        bind(C, rules=[Length("flat", "row[]", "width")])
