import pytest

from ferrule.driver import producing
from ferrule.plan.code import deferral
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


@pytest.fixture
def deferring(monkeypatch):
    """Even a small module defers its wrappers, and each inline function gets its own extension."""
    monkeypatch.setattr(producing, "FEWEST_DEFERRED", 1)
    monkeypatch.setattr(deferral, "_INLINE_TOGETHER", 1)
