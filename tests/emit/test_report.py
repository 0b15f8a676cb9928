from ferrule.emit import report_text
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


def test_control_characters_never_reach_the_terminal():
    row = {"name": "f", "kind": "macro", "file": "/a/\x1b[2J.h", "line": 1, "reason": "x\x07\ny"}
    text = report_text({"module": "m", "bound": [], "skipped": [row], "absent": [], "unowned": []})
    assert "\x1b" not in text and "\x07" not in text and "x y" in text
