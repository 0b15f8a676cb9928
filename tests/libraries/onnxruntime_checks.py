"""The tests of examples/onnx_runtime.py, which test_onnxruntime.py runs in a new process."""

import gc

import numpy as np
import pytest

import ferrule
from support import assert_no_leak, check_stub, example


def field(number, value):
    """One field of a protocol buffer, whose numbers and lengths all fit one byte."""
    if isinstance(value, int):
        return bytes([number << 3, value])
    value = value.encode() if isinstance(value, str) else value
    assert len(value) < 128
    return bytes([number << 3 | 2, len(value)]) + value


def floats_2_by_3(name):
    shape = field(1, field(1, 2)) + field(1, field(1, 3))
    return field(1, name) + field(2, field(1, field(1, 1) + field(2, shape)))


def sum_model():
    """sum = a + b, with the field numbers of onnx.proto."""
    node = field(1, "a") + field(1, "b") + field(2, "sum") + field(4, "Add")
    inputs = field(11, floats_2_by_3("a")) + field(11, floats_2_by_3("b"))
    graph = field(1, node) + field(2, "g") + inputs + field(12, floats_2_by_3("sum"))
    return field(1, 8) + field(8, field(2, 13)) + field(7, graph)


A = np.arange(6, dtype=np.float32).reshape(2, 3)


@pytest.fixture(scope="module")
def e():
    return example("onnx_runtime")


@pytest.fixture
def session(e):
    with e.open_session(sum_model()) as session:
        yield session


def test_a_model_runs(e, session):
    (total,) = e.run(session, {"a": A, "b": A * 10}, ["sum"])
    gc.collect()
    assert total.tolist() == (A * 11).tolist()
    assert e.api.SessionGetInputCount(session) == 2


def test_a_status_raises_with_its_code_and_text(e, session):
    with pytest.raises(ferrule.NativeError, match="nonsense") as caught:
        e.run(session, {"a": A, "b": A}, ["nonsense"])
    assert caught.value.code == e.ort.ORT_INVALID_ARGUMENT


def closed(handle):
    handle.close()
    return handle


MISTAKES = {
    "e.open_session(b'not a model')": ferrule.NativeError,
    "e.run(session, {'a': A}, ['sum'])": ferrule.NativeError,
    "e.run(session, {'a': A, 'b': A.T}, ['sum'])": ferrule.NativeError,
    "api.CreateTensorWithDataAsOrtValue(memory, A, [9, 9], e.FLOAT)": ferrule.NativeError,
    "api.Run(session, None, ['a', 'b'], [e.to_tensor(A)], ['sum'])": ValueError,
    "api.Run(session, None, ['a', 'b'], [None, None], ['sum'])": TypeError,
    "api.Run(session, None, ['a'], [closed(e.to_tensor(A))], ['sum'])": ReferenceError,
    "api.Run(None, None, [], [], ['sum'])": TypeError,
    "api.CreateEnv(0, None)": TypeError,
    "api.SessionGetInputCount(closed(session))": ReferenceError,
    "api.SessionGetInputCount(memory)": TypeError,
    "api.ReleaseMemoryInfo(memory), api.ReleaseMemoryInfo(memory)": ReferenceError,
    "api.GetTensorMutableData(e.to_tensor(A))[10**9]": IndexError,
    "e.ort.OrtSession()": TypeError,
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_raises(e, session, mistake):
    memory = e.api.CreateCpuMemoryInfo(e.ort.OrtArenaAllocator, e.ort.OrtMemTypeDefault)
    with pytest.raises(MISTAKES[mistake]):
        eval(mistake, globals(), {"e": e, "api": e.api, "session": session, "memory": memory})


def test_a_thousand_jobs_and_failures_leak_nothing(e, session):
    def job():
        with e.open_session(sum_model()) as own:
            e.run(own, {"a": A, "b": A}, ["sum"])
            with pytest.raises(ferrule.NativeError):  # a leaked status would hold this name
                e.run(own, {"a": A, "b": A}, ["x" * 20_000])

    assert_no_leak(job)


def test_the_stub_knows_the_rules(e):
    check_stub(
        e.ort, "import ort\ndef f(api: ort.OrtApi) -> ort.OrtEnv: return api.CreateEnv(3, '')"
    )
