"""`ferrule init --findings` prefers what was seen to what it guesses."""

import json
import subprocess
import sys

import ferrule
from ferrule.check.findings import Finding, Remedy, Report
from ferrule.rules import Handle, Keeps, Length, Nullable

HEADER = """
#include <stddef.h>
typedef struct doc doc;
doc *doc_new(void);
doc *doc_open(const char *path);
void doc_free(doc *d);
void doc_finish(doc *d);
void doc_attach(doc *d, const int *table);
void paint(char *buf, size_t len, int rows);
/** @param name the name, or NULL */
void greet(const char *name);
"""


def init(folder, *arguments):
    command = [sys.executable, "-m", "ferrule", "init", "api.h", "--force", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def rules_in(folder):
    scope = {"__file__": str(folder / "api_preset.py")}
    exec((folder / "api_preset.py").read_text(), scope)
    return set(scope["preset"].rules)


def test_findings_are_in_force_and_override_guesses(tmp_path):
    (tmp_path / "api.h").write_text(HEADER)
    init(tmp_path).check_returncode()
    wrong = {Length("paint", "buf", "len"), Nullable("greet", "name")}
    assert wrong <= rules_in(tmp_path)

    remedies = [
        Remedy("Handle", {"type": "doc", "create": "doc_open", "destroy": "doc_finish"}),
        Remedy("Length", {"target": "paint", "pointer": "buf", "length": "len * rows"}),
        Remedy("NonNull", {"function": "greet", "param": "name"}),
        Remedy("Keeps", {"function": "doc_attach", "param": "table", "by": "d"}, False),
        Remedy("NonNull", {"function": "of_another_library", "param": "name"}),
        Remedy("Handle", {"type": "doc", "create": "doc_new", "destroy": "..."}, False),
    ]
    report = Report(0, [Finding("leak", "program.py", 1, "f", "It was seen.", remedies)])
    (tmp_path / "found.json").write_text(report.as_json())
    init(tmp_path, "--findings", "found.json").check_returncode()
    rules = rules_in(tmp_path)
    assert not rules & {*wrong, Keeps("doc_attach", "table", by="d")}
    assert Length("paint", "buf", "len * rows") in rules
    assert Handle("doc", create="doc_open", destroy="doc_finish") in rules
    assert sum("doc_open" in repr(rule) for rule in rules if isinstance(rule, Handle)) == 1
    assert ferrule.load(tmp_path / "api_preset.py").doc_open


def test_another_file_is_refused(tmp_path):
    (tmp_path / "api.h").write_text(HEADER)
    (tmp_path / "other.json").write_text(json.dumps({"functions": []}))
    result = init(tmp_path, "--findings", "other.json")
    assert result.returncode == 1 and "not a report of `ferrule check`" in result.stderr
