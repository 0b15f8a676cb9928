from ferrule.emit import report_text
from ferrule.rules import Raises, Requires
from support import bind, report_of

HEADER = """\
#include <stdarg.h>
static inline void *grab(void) { return 0; }
int formatted(const char *format, va_list arguments);
int elsewhere(void);
#define SIZE 4
"""


def test_the_report_gives_each_declaration_its_place_and_fate():
    report = report_of(bind(HEADER))
    (skipped,) = report["skipped"]
    assert (skipped["name"], skipped["line"]) == ("formatted", 3)
    assert {row["name"] for row in report["bound"]} == {"grab", "elsewhere", "SIZE"}
    assert (report["absent"], report["unowned"]) == (["elsewhere"], ["grab"])
    lines = [" ".join(line.split()) for line in report_text(report).splitlines()]
    assert "function 2 1" in lines
    assert "formatted sample.h:3 it takes a va_list, which only C can make" in lines


def test_it_lists_the_functions_that_a_check_passed_over():
    header = """
    static inline int row_at(int index) { return index; }
    static inline int row_drop(int position) { return position; }
    static inline const char *row_name(int index) { return 0; }
    static inline void *row_find(int index) { return 0; }
    static inline void row_clear(int index) {}
    """
    rules = [
        Requires("row_*", "index >= 0"),
        Raises("row_*", ok="result >= 0"),
        Raises("*_find", ok="nonzero"),
    ]
    report = report_of(bind(header, rules=rules))
    assert [(row["name"], row["rule"]) for row in report["passed_over"]] == [
        ("row_drop", 'Requires("row_*")'),
        ("row_name", 'Raises("row_*")'),
    ]
    assert "`index >= 0` does not compile" in report_text(report)


def test_control_characters_never_reach_the_terminal():
    row = {"name": "f", "kind": "macro", "file": "/a/\x1b[2J.h", "line": 1, "reason": "x\x07\ny"}
    text = report_text({"module": "m", "bound": [], "skipped": [row], "absent": [], "unowned": []})
    assert "\x1b" not in text and "\x07" not in text and "x y" in text
