"""The C library's `math.h`, `stdlib.h` and `time.h` with no rules, against Python's own."""

import array
import calendar
import math
import os
import random
import time

import pytest

import ferrule
from c_coverage import check_coverage
from support import check_stub

HEADERS = ["math.h", "stdlib.h", "time.h"]


@pytest.fixture(scope="module")
def c():
    return ferrule.load(HEADERS, name="libc", libraries=["m"])


def test_functions_are_bound(c):
    check_coverage(c, HEADERS, ["libc.so.6", "libm.so.6"], at_least=330, files=r"math|stdlib|time")


def test_stub_is_strictly_typed(c):
    check_stub(c)


def test_constants(c):
    assert (math.pi, math.inf, math.inf) == (c.M_PI, c.HUGE_VAL, c.INFINITY)
    assert math.isnan(c.NAN)
    assert (c.RAND_MAX, c.CLOCK_MONOTONIC) == (2**31 - 1, time.CLOCK_MONOTONIC)


@pytest.mark.parametrize("name", ["sin", "exp", "erf", "log1p", "cbrt", "floor"])
def test_each_width_of_a_function(c, name):
    expected = getattr(math, name)(1.75)
    assert getattr(c, name)(1.75) == expected
    assert getattr(c, name + "f")(1.75) == pytest.approx(expected, rel=1e-6)
    assert getattr(c, name + "l")(1.75) == pytest.approx(expected, rel=1e-15)


def test_outputs_and_a_global(c):
    exponent, whole = ferrule.IntPointer(1), array.array("d", [0])
    assert (c.frexp(48.0, exponent), exponent[0]) == math.frexp(48.0)
    assert (c.modf(-2.25, whole), whole[0]) == math.modf(-2.25)
    assert c.lgamma(-0.5) == pytest.approx(math.lgamma(-0.5))
    assert c.variables.signgam == -1


def test_structs_by_value_and_ranges(c):
    result = c.lldiv(2**62 + 5, 7)
    assert (result.quot, result.rem) == divmod(2**62 + 5, 7)
    with pytest.raises(OverflowError):
        c.abs(2**31)


def test_parsing_numbers(c):
    text, end = ferrule.BytePointer("0x1f rest"), ferrule.BytePointer.from_address(0)
    assert (c.strtol(text, end, 0), end.string()) == (31, " rest")
    assert c.strtoull(str(2**64 - 1), None, 10) == 2**64 - 1
    with pytest.raises(TypeError):
        c.atoi(None)


def test_sorting_and_searching_with_a_python_comparison(c):
    def compare(left, right):
        return ferrule.IntPointer.from_pointer(left)[0] - ferrule.IntPointer.from_pointer(right)[0]

    values = random.Random(1).sample(range(1000), 200)
    numbers = array.array("i", values)
    c.qsort(numbers, 200, numbers.itemsize, compare)
    assert list(numbers) == sorted(values)
    found = c.bsearch(ferrule.IntPointer([values[0]]), numbers, 200, numbers.itemsize, compare)
    assert int(found) == numbers.buffer_info()[0] + numbers.itemsize * numbers.index(values[0])


def test_environment_and_paths(c, tmp_path, monkeypatch):
    monkeypatch.setenv("FERRULE_SAMPLE", "café")
    assert c.getenv("FERRULE_SAMPLE").string() == "café"
    assert c.getenv("FERRULE_NO_SUCH_VARIABLE") is None
    resolved = c.realpath(tmp_path / ".." / tmp_path.name, None)
    assert resolved.string() == os.path.realpath(tmp_path)
    c.free(resolved)


def test_calendar_time(c):
    moment, parts, text = 1_700_000_000, c.tm(), bytearray(64)
    assert c.gmtime_r([moment], parts) == parts
    size = c.strftime(text, len(text), "%Y-%m-%d %H:%M:%S %j", parts)
    assert text[:size].decode() == time.strftime("%Y-%m-%d %H:%M:%S %j", time.gmtime(moment))
    assert parts.tm_zone == "GMT"
    leap_day = c.tm(tm_year=124, tm_mon=1, tm_mday=29)
    assert c.timegm(leap_day) == calendar.timegm((2024, 2, 29, 0, 0, 0))


def test_clocks(c):
    now, before = c.timespec(), time.monotonic_ns()
    assert c.clock_gettime(c.CLOCK_MONOTONIC, now) == 0
    assert before <= now.tv_sec * 10**9 + now.tv_nsec <= time.monotonic_ns()
