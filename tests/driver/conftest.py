import pytest

from support import require_program


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache, for this test alone."""
    monkeypatch.setenv("FERRULE_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(params=["gcc", "clang"])
def compiler(request, monkeypatch):
    require_program(request.param, request.param)
    monkeypatch.setenv("CC", request.param)
    monkeypatch.setenv("CXX", {"gcc": "g++", "clang": "clang++"}[request.param])
