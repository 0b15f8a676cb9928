"""A function pointer's arguments, its failures, and the ways in which control leaves it."""

import runpy
import signal
import textwrap
from pathlib import Path

import pytest

import ferrule
from ferrule.rules import Formatted, NoReturn, OnError, Transient
from support import bind, run_python

SAMPLE = str(Path(__file__).parent / "samples" / "callbacks.py")
TEXT = "1 two 3.0 4 5 6 7 8 9 1099511627776 0.5%"


@pytest.fixture(scope="module", params=["c", "c++"])
def m(request):
    return ferrule.load(runpy.run_path(SAMPLE)["presets"][request.param])


def run(code):
    start = f"import runpy, ferrule\nm = ferrule.load(runpy.run_path({SAMPLE!r})['presets']['c'])\n"
    return run_python(start + textwrap.dedent(code), check=False, timeout=120)


def interrupt():
    signal.default_int_handler(signal.SIGINT, None)


@pytest.mark.unsanitized  # The sanitizer may move locals off the stack.
class TestAnArgumentOnTheNativeStack:
    def test_lasts_for_the_call_and_no_longer(self, m):
        kept, seen = [], []

        def keep(event):
            kept.append(event)
            m.static_event(lambda other: None)
            seen.append(kept[0].id)

        m.stack_events(keep)
        assert seen == [1, 2]
        with pytest.raises(ReferenceError):
            _ = kept[0].id

    def test_closes_with_its_views(self, m):
        kept = []
        m.stack_events(lambda event: kept.append(event.parts))
        m.stack_number(lambda number: kept.append(number))
        assert [each.closed for each in kept] == [True] * 3

    def test_closes_with_an_inner_call_unless_it_belongs_to_the_outer(self, m):
        states = []

        def outer(event):
            kept = []
            m.stack_number(kept.append)
            m.pass_on(kept.append, event)
            states.append([each.closed for each in kept])

        m.stack_events(outer)
        assert states == [[True, False]] * 2

    def test_closes_in_a_traceback(self, m):
        with pytest.raises(KeyError) as caught:
            m.stack_events(lambda event: {}[event.id])
        assert caught.traceback[-1].locals["event"].closed

    @pytest.mark.parametrize("from_caller", [0, 1])
    def test_closes_when_another_thread_was_given_it(self, m, from_caller):
        kept = []
        m.on_thread(lambda event: kept.append((event.id, event)), from_caller)
        assert kept[0][0] == 8 + from_caller and kept[0][1].closed


def test_an_argument_from_elsewhere_stays_open(m):
    kept, own = [], m.Event(6)
    m.static_event(kept.append)
    m.pass_on(kept.append, own)
    assert [each.id for each in kept] == [5, 6]


def test_a_transient_argument_closes_with_its_views_and_can_be_the_result(m):
    kept = []
    assert m.heap_line(lambda line, data: kept.extend([line, line.parts, data[1:]]) or line) == 1
    assert [each.closed for each in kept] == [True] * 3


def test_a_buffer_of_a_transient_argument_may_not_be_kept(m):
    kept = []
    m.heap_line(lambda line, data: kept.append(bytes(memoryview(data))))
    assert kept == [bytes(4)]
    with pytest.raises(BufferError, match="Keep a copy"):
        m.heap_line(lambda line, data: kept.append(memoryview(data)))


def test_on_error_gives_the_library_its_value(m):
    for ask, answer in [(m.ask_verdict, 4), (m.ask_real, 3), (m.ask_size, 1)]:
        with pytest.raises(ZeroDivisionError):
            ask(lambda: 1 // 0)
        assert m.answer() == answer
        ask(lambda: 0)
        assert m.answer() == 0
    seen = []
    with pytest.raises(TypeError, match="the result must be int"):
        m.until_told(seen.append)
    assert seen == [0]


def test_no_return_leaves_the_innermost_call_each_time(m, owned):
    def fail(text):
        raise ValueError(text)

    def step(count):
        with pytest.raises(ValueError, match=f"code {count + 1}$"):
            m.decode(errors, count + 1)
        return count == 1000

    with m.Errors(fail) as errors:
        assert m.until(step) == 1000 and m.decode(errors, 0) == 1
        with pytest.raises(ValueError, match="code 1"):
            m.decode(errors, 1)
        errors.fail = len
        with pytest.raises(ferrule.Error, match="`Errors::fail` had to raise"):
            m.decode(errors, 1)
    assert owned() == (0, 0)


def test_no_return_with_no_call_to_leave_says_why_the_process_ends():
    result = run("m.decode_on_thread(m.Errors(lambda text: {}[text]))")
    assert result.returncode == -signal.SIGABRT
    assert "KeyError: 'code 2'" in result.stderr and "`Errors::fail` ran outside" in result.stderr


def test_formatted_text(m):
    seen = []
    m.log_by_list(lambda *arguments: seen.append(arguments))
    assert seen.pop() == (3, TEXT, 4) and m.answer() == 1
    m.log_by_rest(lambda *arguments: seen.append(arguments))
    assert seen == [(0.5, TEXT), (1, "1".rjust(5000)), (2, None)]
    m.log_with_no_rule(lambda *arguments: seen.append(arguments))
    assert seen[-1] == (0.5, "%d")


def test_ctrl_c_comes_before_an_earlier_exception(m):
    steps = [lambda: 1 // 0, interrupt, lambda: {}[0], lambda: 1]
    with pytest.raises(KeyboardInterrupt) as caught:
        m.until(lambda index: steps[index]())
    assert isinstance(caught.value.__context__, ZeroDivisionError)


def test_a_loop_that_ctrl_c_cannot_stop_says_so(m, capsys):
    def step(index):
        if index == 0:
            interrupt()
        printed.append(capsys.readouterr().err)
        return bool(printed[-1])

    printed = []
    with pytest.raises(KeyboardInterrupt):
        m.until(step)
    assert "OnError" in printed[-1]


def test_ctrl_c_is_raised_when_no_call_of_ours_is_waiting():
    result = run("""
        import ctypes, time
        def step():
            raise KeyboardInterrupt
        errors = m.Job(lambda event: step())
        address = ctypes.c_void_p.from_address(int(errors)).value
        try:
            ctypes.CFUNCTYPE(None, ctypes.c_void_p)(address)(None)
            for _ in range(1000): time.sleep(0.001)
        except KeyboardInterrupt:
            print("raised")
    """)
    assert (result.stdout, result.stderr) == ("raised\n", "")


def test_a_longjmp_that_crosses_no_python_frame_is_left_alone(m):
    assert m.protect(m.jump_inside) == -1 == m.protect(lambda: m.protect(m.jump_inside))


@pytest.mark.unsanitized  # The sanitizer may move locals off the stack.
def test_a_longjmp_across_python_frames_stops_at_once():
    result = run("""
        def careless():
            m.jump()
        m.protect(careless)
        print("went on")
    """)
    assert result.returncode == -signal.SIGABRT and not result.stdout
    assert "with longjmp" in result.stderr and "in careless" in result.stderr


def test_a_rule_that_does_not_fit_says_why():
    source = """
        typedef struct { int x; } Point;
        typedef void (*silent)(int code);
        typedef char (*narrow)(void);
        typedef Point (*wide)(void);
        typedef int (*whole)(void);
        void use(silent, narrow, wide, whole);
    """
    problems = {
        OnError("silent", returns=1): "it returns nothing",
        OnError("narrow", returns=300): "300 does not fit",
        OnError("wide"): "not a number or a pointer",
        OnError("whole", returns=0.5): "Give an integer",
        Transient("silent", "code"): '"code" is not a pointer',
        Formatted("silent"): "then `...` or a va_list",
        NoReturn("use"): 'no callback type "use"',
        NoReturn("silnet"): 'Did you mean "silent"',
    }
    with pytest.raises(ferrule.BuildError) as caught:
        bind(source, rules=list(problems))
    assert [each for each in problems.values() if each not in str(caught.value)] == []
    with pytest.raises(ferrule.BuildError, match=r'OnError\("whole"\): `MISSING`'):
        bind(source, rules=[OnError("whole", returns="MISSING")])
