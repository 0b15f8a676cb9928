import pytest


@pytest.fixture
def quick_runs(monkeypatch):
    """Grows by an item for each run on TensorFlow Lite's quick engine."""
    from ferrule.presets.tflite import __ferrule_native__ as native

    runs, invoke = [], native.invoke_kernel
    monkeypatch.setattr(native, "invoke_kernel", lambda kernel: runs.append(0) or invoke(kernel))
    return runs
