"""Each header in the folders here generates exactly the text in the `.expected` file beside it.

That file has the code, the tables, the stub and the report. After a change that is meant to alter
them, run `make expected` and read the diff.

A `.py` file beside a header gives its `preset`, and may set the number of `code_files`. Nothing is
compiled, so functions need no bodies. Keep out whatever would be bound from a system header, such
as the members of `std::weak_ptr`, since it differs between machines.
"""

import difflib
import runpy
from pathlib import Path

import pytest

from ferrule import Preset, emit, rules
from ferrule.plan import make_plan
from parser_support import parse_files

HERE = Path(__file__).parent
HEADERS = sorted([*HERE.glob("*/*.h"), *HERE.glob("*/*.hpp")])


def plan_of(header, preset):
    is_c = header.suffix == ".h"
    api = parse_files(
        header,
        language="c" if is_c else "c++",
        # Arm's `char` is unsigned, and the text must be the same on every processor.
        arguments=[f"-std={preset.std or ('gnu17' if is_c else 'c++17')}", "-fsigned-char"],
        code=preset.code,
        only=preset.only,
        rules=preset.rules,
    )
    parents = [plan_of(header.with_name(each.headers[0]), each) for each in preset.inherit]
    inherited = [parent.heritage for parent in parents]
    fields = {"rules": preset.rules, "only": preset.only, "strict": preset.strict}
    return make_plan(api, name=header.stem, parents=inherited, **fields)


def files_of(plan, division):
    files = {source.name: source.text for source in emit.sources(plan, *division)}
    return {**files, "stub": emit.stub(plan), "report": emit.report_text(emit.report(plan, set()))}


def settings_of(header):
    beside = header.with_suffix(".py")
    given = runpy.run_path(str(beside)) if beside.exists() else {}
    return given.get("preset", Preset()), (given.get("code_files", 1), given.get("together", ()))


def generated(header):
    preset, division = settings_of(header)
    files = files_of(plan_of(header, preset), division)
    text = "\n".join(f"======== {name}\n{text.rstrip()}\n" for name, text in files.items())
    return text.replace(f"{header.parent}/", "")


@pytest.mark.parametrize("header", HEADERS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_header_generates_what_is_expected(header):
    expected = header.with_suffix(".expected").read_text(encoding="utf-8")
    lines = expected.splitlines(keepends=True), generated(header).splitlines(keepends=True)
    if diff := "".join(difflib.unified_diff(*lines, "expected", "generated")):
        pytest.fail(f"{diff}\nIf this change is meant, run `make expected`.", pytrace=False)


def test_every_rule_has_an_example():
    shown = {type(rule).__name__ for header in HEADERS for rule in settings_of(header)[0].rules}
    assert shown == set(rules.__all__) - {"Rule"}


if __name__ == "__main__":
    texts = {header.with_suffix(".expected"): generated(header) for header in HEADERS}
    for orphan in set(HERE.glob("*/*.expected")) - set(texts):
        orphan.unlink()
    for path, text in texts.items():
        path.write_text(text, encoding="utf-8")
