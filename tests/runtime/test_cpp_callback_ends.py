"""A std::function or an override that is called when there is no Python function left, or fails."""

import signal
import textwrap

import pytest

import ferrule
from ferrule.rules import OnError, Virtual
from support import bind, run_python

SOURCE = """
#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>
struct Event { int id; };
struct Click { Event *cause, *local; };
struct Listener {
    virtual ~Listener() = default;
    virtual std::string name() = 0;
    virtual void notice(const Event &) {}
};
class Worker {
    std::atomic<bool> stop{false};
    std::thread thread;
public:
    Worker(std::function<std::string()> f) : thread([this, f] { while (!stop) f(); f(); }) {}
    Worker(std::shared_ptr<Listener> l, int) : Worker([l] { return l->name(); }) {}
    ~Worker() { stop = true; thread.join(); }
};
struct Hook {
    std::function<std::vector<int>()> f;
    ~Hook() { if (f) f(); }
};
inline int run(Hook &hook) { return hook.f().size(); }
inline void at_exit(std::function<std::vector<int>()> f) { static Hook hook; hook.f = f; }
inline void tell_at_exit(Listener *l) {
    static Hook hook{[l] { l->name(); return std::vector<int>(); }};
}
inline void on_thread(std::function<void()> f) { std::thread(f).join(); }
inline int guarded(std::function<int()> f) {
    int result;
    std::thread([&] { result = f(); }).join();
    return result;
}
inline void swallow(std::function<void()> f) { try { f(); } catch (...) {} }
inline void tell(Listener &l) { l.notice(Event{1}); }
inline void click(std::function<void(Click &)> f) {
    static Event lasting{2};
    Event local{3};
    Click click{&lasting, &local};
    f(click);
}
inline void lend(std::function<void(int &, std::vector<Event *>)> f) {
    int number = 0;
    Event event{1};
    f(number, {&event});
}
"""


def load():
    return bind(SOURCE, ".hpp", rules=[Virtual("Listener"), OnError("guarded::f", returns=-1)])


@pytest.fixture(scope="module")
def m():
    return load()


def run(code):
    start = f"import runpy, time, ferrule\nm = runpy.run_path({__file__!r})['load']()\n"
    return run_python(start + textwrap.dedent(code), check=False, timeout=120)


def test_a_released_function_fails_the_call_that_waits_for_it(m, unraisable):
    with ferrule.Callback(lambda: [1, 2]) as function:
        hook = m.Hook(function)
        assert m.run(hook) == 2
    with pytest.raises(RuntimeError, match="after its Callback was closed"):
        m.run(hook)
    assert not unraisable
    hook.close()  # Its destructor calls it too, and may not throw.
    assert [type(error) for error in unraisable] == [RuntimeError]


def test_a_thread_that_goes_on_calling_is_reported_once(m, unraisable):
    with ferrule.Callback(str) as function:
        worker = m.Worker(function)
    worker.close()
    ferrule.memory.deallocate_references()
    assert [type(error) for error in unraisable] == [ReferenceError]


def test_calls_during_and_after_exit(m):
    result = run("""
        class Named(m.Listener):
            def name(self):
                return "named"
        workers = [m.Worker(lambda: "text"), m.Worker(Named(), 0)]
        m.at_exit(lambda: [1])
        m.tell_at_exit(Named())
        time.sleep(0.05)
    """)
    assert (result.returncode, result.stderr) == (0, "")


def test_an_exception_in_a_destructor_at_exit_is_only_reported(m):
    result = run("import builtins; builtins.hook = m.Hook(eval('lambda: 1 // 0', {}))")
    assert result.returncode == 0 and "ZeroDivisionError" in result.stderr


@pytest.mark.parametrize("use", ["m.on_thread(careless)", "m.Hook(careless).close()"])
def test_an_exception_that_ends_the_process_is_printed_first(m, use):
    result = run(f"def careless():\n    raise KeyError('why')\n{use}")
    assert result.returncode == -signal.SIGABRT
    assert result.stderr.index("in careless") < result.stderr.index("KeyError: 'why'")


def test_on_error_takes_the_place_of_throwing(m, unraisable):
    assert m.guarded(lambda: 1 // 0) == -1
    assert [type(error) for error in unraisable] == [ZeroDivisionError]


def test_cpp_cannot_swallow_ctrl_c(m):
    m.swallow(lambda: 1 // 0)
    with pytest.raises(KeyboardInterrupt):
        m.swallow(lambda: signal.default_int_handler(signal.SIGINT, None))


@pytest.mark.unsanitized  # The sanitizer may move locals off the stack.
def test_references_and_contained_pointers_to_the_stack_close(m):
    kept = []

    class Keeper(m.Listener):
        def notice(self, event):
            kept.append(event)

    m.tell(Keeper())
    m.lend(lambda number, events: kept.extend([number, events[0]]))
    assert [each.closed for each in kept] == [True] * 3


@pytest.mark.unsanitized
def test_what_a_local_points_at_closes_only_if_it_is_on_the_stack(m):
    kept = []
    m.click(lambda click: kept.extend([click, click.local, click.cause]))
    assert [each.closed for each in kept] == [True, True, False] and kept[2].id == 2
