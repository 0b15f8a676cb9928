"""The manual's samples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, require_header, require_module, run_python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|sh run|\w+ file=\S+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
NEEDED_HEADERS = {
    "eigen3/Eigen/Core": "libeigen3-dev",
    "zlib.h": "zlib1g-dev",
    "sqlite3.h": "libsqlite3-dev",
}
NEEDED_MODULES = {
    "presets import tensorflow": ("tensorflow", "tensorflow"),
    "presets.eigen": ("tensorflow", "tensorflow"),
    "presets import tflite": ("ai_edge_litert", "tflite"),
}


def has_samples(page):
    return bool(BLOCK.search(page.read_text(encoding="utf-8")))


def as_case(page):
    """`ferrule check` and the sanitizer would both replace malloc."""
    checks = re.search(r"^ferrule check ", page.read_text(encoding="utf-8"), re.MULTILINE)
    return pytest.param(page, marks=[pytest.mark.unsanitized] if checks else [])


@pytest.mark.parametrize(
    "page", [*map(as_case, filter(has_samples, PAGES))], ids=lambda page: page.name
)
def test_samples_run(page, tmp_path):
    """A page's files are written and its commands run, and then its Python runs as one program."""
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    text = "".join(body for _, body in blocks)
    for header, package in NEEDED_HEADERS.items():
        if header.removeprefix("eigen3/") in text:
            require_header(header, package)
    for phrase, (module, extra) in NEEDED_MODULES.items():
        if phrase in text:
            require_module(module, extra)

    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for kind, body in blocks:
        if "file=" in kind:
            (tmp_path / kind.partition("file=")[2]).write_text(body, encoding="utf-8")
        elif kind == "sh run":
            subprocess.run(
                ["sh", "-ec", body], cwd=tmp_path, env={**os.environ, "PATH": path}, check=True
            )
    program = "\n".join(body for kind, body in blocks if kind == "python")
    (tmp_path / "samples.py").write_text(program, encoding="utf-8")
    run_python("import runpy; runpy.run_path('samples.py', run_name='__main__')", cwd=tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert anchor in slugs, link
