"""`ferrule init` writes a preset file that builds as written."""

import ast
import gc
import re
import runpy
import shutil

import pytest

import ferrule
from ferrule.cli import main
from ferrule.driver.pipeline import read_api
from ferrule.driver.preset_files import read_preset_file
from ferrule.plan import make_plan
from ferrule.rules import Handle
from support import require_header

HEADER = """
#include <stddef.h>
typedef struct tally tally;
tally *tally_new(void);
void tally_free(tally *t);
void tally_feed(tally *t, const int *values, size_t num_values);
void tally_get_sum(const tally *t, long *sum);
int tally_live(void);
void tally_swap(int *a);
"""
SOURCE = """
#include <stdlib.h>
#include "tally.h"
struct tally { long sum; };
static int live;
tally *tally_new(void) { live++; return calloc(1, sizeof(tally)); }
void tally_free(tally *t) { live--; free(t); }
void tally_feed(tally *t, const int *values, size_t n) { while (n--) t->sum += *values++; }
void tally_get_sum(const tally *t, long *sum) { *sum = t->sum; }
int tally_live(void) { return live; }
void tally_swap(int *a) { *a = -*a; }
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "my café"
    folder.mkdir()
    (folder / "tally.h").write_text(HEADER)
    (folder / "tally.c").write_text(SOURCE)
    monkeypatch.chdir(folder)
    return folder


def uncommented(path):
    """The rules of a draft once every doubtful one is accepted."""
    scope = {}
    exec(re.sub(r"(?m)^    # ", "    ", path.read_text(encoding="utf-8")), scope)
    return scope["rules"]


def test_the_draft_works_as_written_after_its_project_moves(project, monkeypatch, capsys):
    assert main(["init", "tally.h", "--source", "tally.c"]) == 0
    assert "tally_preset.py. Rules: 3 in force, 1 doubtful" in capsys.readouterr().out
    monkeypatch.chdir(project.parent)
    moved = shutil.move(project, project.with_name("moved"))
    lib = ferrule.load(moved / "tally_preset.py")
    tally = lib.tally_new()
    lib.tally_feed(tally, [1, 2, 39])
    assert (lib.tally_get_sum(tally), lib.tally_live()) == (42, 1)
    del tally
    gc.collect()
    assert lib.tally_live() == 0
    assert len(uncommented(moved / "tally_preset.py")) == 4


def test_a_file_is_replaced_only_on_request(project, capsys):
    path = project / "tally_preset.py"
    path.write_text("my work")
    assert main(["init", "tally.h"]) == 1
    assert "--force" in capsys.readouterr().err
    assert main(["init", "tally.h", "-o", "tally.h", "--force"]) == 1
    assert main(["init", "absent.h", "-o", path.name, "--force"]) == 1
    assert (path.read_text(), (project / "tally.h").read_text()) == ("my work", HEADER)
    assert main(["init", "tally.h", "--force"]) == 0
    assert read_preset_file(str(path)).own_rules


def test_the_draft_can_go_to_standard_output(project, capsys):
    assert main(["init", "tally.h", "-o", "-", "-D", "A=1", "--name", "counting"]) == 0
    scope = {}
    exec(capsys.readouterr().out, scope)
    assert (scope["preset"].name, scope["preset"].defines) == ("counting", ("A=1",))
    assert not list(project.glob("*.py"))


def test_a_header_that_suggests_nothing_still_gets_a_preset(project):
    (project / "plain.h").write_text("int twice(int x);\n")
    assert main(["init", "plain.h"]) == 0
    assert read_preset_file("plain_preset.py").paths("headers") == (str(project / "plain.h"),)


def test_text_from_headers_and_options_stays_text(project):
    (project / "odd.h").write_bytes(
        b'/** """\r\nraise SystemExit \xe9\x1b[2J \\ */\r\n'
        b"void take$(const char *d\\u00e9, int d\\u00e9_len, const void *data, int len);\r\n"
        b"void give(const void *data, int len, struct { int a; } *unnamed);\r\n"
    )
    define = 'TEXT="a\\n\'b"'
    code = '/* """ */\nstatic int one(void) { return 1; }'
    assert main(["init", "odd.h", "-D", define, "--code", code]) == 0
    text = (project / "odd_preset.py").read_text(encoding="utf-8")
    assert "\x1b" not in text
    assert not any(isinstance(node, ast.Raise) for node in ast.walk(ast.parse(text)))
    preset = runpy.run_path("odd_preset.py")["preset"]
    assert (preset.defines, preset.code) == ((define,), code)


@pytest.mark.parametrize(
    ("header", "library", "package", "owned"),
    [
        (
            "sqlite3.h",
            "sqlite3",
            "libsqlite3-dev",
            "sqlite3 sqlite3_stmt sqlite3_value sqlite3_blob sqlite3_mutex sqlite3_backup "
            "sqlite3_snapshot",
        ),
        ("zlib.h", "z", "zlib1g-dev", "gzFile"),
        # Its objects live in the caller's memory, so there is nothing for a Handle to own.
        ("yaml.h", "yaml", "libyaml-dev", ""),
        ("zstd.h", "zstd", "libzstd-dev", "ZSTD_CCtx ZSTD_DCtx ZSTD_CDict ZSTD_DDict"),
        ("curl/curl.h", "curl", "libcurl4-openssl-dev", "CURLSH CURLM CURLU"),
    ],
    ids=["sqlite", "zlib", "yaml", "zstd", "curl"],
)
def test_drafts_of_real_libraries_build(project, header, library, package, owned):
    require_header(header, package)
    assert main(["init", header, "-l", library, "-o", "draft.py"]) == 0
    preset = read_preset_file("draft.py")
    assert {rule.type for rule in preset.own_rules if isinstance(rule, Handle)} == {*owned.split()}
    assert main(["build", "draft.py"]) == 0
    make_plan(read_api(preset), name="accepted", rules=uncommented(project / "draft.py"))
