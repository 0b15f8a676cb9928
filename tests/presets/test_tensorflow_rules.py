"""The rules as a whole, against the declarations that the compiler sees."""

import dataclasses
import inspect
import re
import subprocess
from fnmatch import fnmatchcase

import numpy as np
import pytest

import ferrule
from ferrule.rules import Borrows, Handle
from presets.tensorflow_misuse import CASES
from presets.tensorflow_support import tf
from support import check_stub, report_of, run_python


@pytest.fixture(scope="module")
def prototypes():
    """Function name: (result, parameters), read by the C preprocessor and not by Ferrule."""
    command = ["cc", "-E", "-P", f"-I{tf.preset.include_dirs[0]}", tf.preset.headers[-1]]
    text = " ".join(subprocess.check_output(command, text=True).split())
    found = re.findall(r'"default"\)\)\) (?:extern )?([\w *]+?)\b(TFE?_\w+)\((.*?)\);', text)
    assert len(found) > 270
    return {name: (result.strip(), parameters) for result, name, parameters in found}


def test_every_function_is_bound_and_found(prototypes):
    assert [name for name in prototypes if not callable(getattr(tf, name, None))] == []
    report = report_of(tf)
    assert [row for row in report["skipped"] if row["kind"] != "macro"] == report["absent"] == []


def test_every_pointer_result_has_a_stated_owner():
    assert report_of(tf)["unowned"] == []


def test_a_result_whose_rule_is_taken_away_is_reported():
    def lacking(rule):
        if isinstance(rule, Handle) and rule.type == "TF_Graph":
            return dataclasses.replace(rule, create=())
        return rule

    kept = [r for r in tf.preset.rules if r != Borrows("TF_TensorData", 0)]
    preset = dataclasses.replace(tf.preset, name="lacking", rules=[lacking(r) for r in kept])
    assert sorted(report_of(ferrule.load(preset))["unowned"]) == ["TF_NewGraph", "TF_TensorData"]


def test_every_constructor_and_destructor_is_in_a_handle_rule(prototypes):
    def named(field):
        values = [getattr(rule, field) for rule in tf.preset.rules if isinstance(rule, Handle)]
        patterns = [p for value in values for p in ([value] if isinstance(value, str) else value)]
        return {name for name in prototypes if any(fnmatchcase(name, p) for p in patterns)}

    assert {name for name in prototypes if re.match("TFE?_New", name)} <= named("create")
    assert {name for name in prototypes if re.match("TFE?_Delete", name)} <= named("destroy")


def test_no_status_or_count_is_left_to_the_caller(prototypes):
    counts = re.compile(r"n(x|y|inputs|outputs|targets|control_outputs|containers)|num_.*|.*_?len")
    # Sizes of what the call allocates or returns, and the rank of each of several shapes.
    asked_for = {
        ("TF_AllocateTensor", "len"),
        ("TF_GraphGetTensorShape", "num_dims"),
        ("TF_GraphImportGraphDefWithReturnOutputs", "num_return_outputs"),
        ("TF_OperationGetAttrShape", "num_dims"),
        ("TF_OperationGetAttrShapeList", "num_shapes"),
        ("TF_SetAttrShapeList", "num_dims"),
        ("TFE_Execute", "num_retvals"),
        ("TFE_OpSetAttrShapeList", "num_dims"),
    }
    about_statuses = "TF_(DeleteStatus|SetStatus.*|SetPayload|ForEachPayload|GetCode|Message)"
    left = set()
    for name, (_, parameters) in prototypes.items():
        taken = list(inspect.signature(getattr(tf, name)).parameters)
        left |= {(name, parameter) for parameter in taken if counts.fullmatch(parameter)}
        if "TF_Status" in parameters and not re.fullmatch(about_statuses, name):
            assert len(taken) <= parameters.count(",") and "status" not in taken, name
    assert left == asked_for


def test_a_wrong_index_count_shape_or_output_never_crashes():
    result = run_python("from presets.tensorflow_misuse import main; main()", check=False)
    assert result.returncode == 0, (result.stdout.splitlines()[-1:], result.stderr[-2000:])


def test_every_function_with_an_index_a_count_or_an_output_is_misused(prototypes):
    tried = set(re.findall(r"\w+", str(CASES)))
    # Values, where any number will do.
    values = {"value", "error_code", "keep_alive_secs"}
    for name, (_, parameters) in prototypes.items():
        numbers = set(re.findall(r"\b(?:int|int64_t|size_t) (\w+)", parameters)) - values
        takes_number = numbers & inspect.signature(getattr(tf, name)).parameters.keys()
        takes_port = re.search(r"\bTF_(Output|Input) |const TF_Output\*", parameters)
        assert name in tried or not (takes_number or takes_port), name


def test_a_server_that_has_started_lasts_as_long_as_the_process():
    code = """
        import pytest
        from ferrule.presets import tensorflow as tf

        def field(number, content):
            return bytes([number << 3 | 2, len(content)]) + content

        job = field(1, b"local") + field(2, b"\\x08\\x00" + field(2, b"localhost:0"))
        definition = field(1, field(1, job)) + field(2, b"local") + field(5, b"grpc")
        tf.TF_DeleteServer(tf.TF_NewServer(definition))
        tf.TF_NewServer(definition).close()
        with tf.TF_NewServer(definition) as server:
            tf.TF_ServerStart(server=server)
            with pytest.raises(RuntimeError, match="_stops_cleanly"):
                tf.TF_DeleteServer(server)
            assert tf.TF_ServerTarget(server).startswith("grpc://localhost:")
        del server
    """
    assert "Exception" not in run_python(code).stderr


def test_a_status_can_still_be_used_by_hand():
    status, payloads = tf.TF_NewStatus(), {}
    tf.TF_SetStatus(status, tf.TF_NOT_FOUND, "gone")
    tf.TF_SetPayload(status, "key", "value")
    tf.TF_ForEachPayload(status, lambda key, value, _: payloads.update({key: value}), None)
    assert (tf.TF_GetCode(status), tf.TF_Message(status)) == (tf.TF_NOT_FOUND, "gone")
    assert payloads == {"key": "value"}
    tf.TSL_DeleteStatus(status)
    assert status.closed


def test_registries():
    definitions = tf.TF_NewApiDefMap(tf.TF_GetAllOpList())
    tf.TF_ApiDefMapPut(definitions, 'op { graph_op_name: "Neg" summary: "Turns signs." }')
    assert b"Turns signs." in bytes(tf.TF_ApiDefMapGet(definitions, "Neg").data)
    assert tf.TF_ApiDefMapGet(definitions, "NoSuchOp") is None
    kernels = tf.TF_GetRegisteredKernelsForOp("Neg")
    copy = tf.TF_GetBuffer(kernels)
    del kernels
    assert b"CPU" in bytes(copy.data)
    with pytest.raises(ferrule.NativeError, match=r"absent\.so"):
        tf.TF_LoadLibrary("./absent.so")
    with pytest.raises(ferrule.NativeError, match="ServerDef"):
        tf.TF_NewServer(b"\xff")


def test_a_tensor_takes_a_python_deallocator():
    sizes = []
    tensor = tf.TF_NewTensor(tf.TF_DOUBLE, [2], np.ones(2), lambda _, n, __: sizes.append(n), None)
    assert np.asarray(tensor).tolist() == [1, 1]
    tensor.close()
    assert sizes == [16]


def test_the_stub_passes_mypy():
    check_stub(tf)


def test_without_the_wheel_the_error_says_how_to_install_it():
    code = """
        import os, sys, ferrule.presets
        sys.path[:] = [p for p in sys.path if not os.path.exists(f"{p}/tensorflow/__init__.py")]
        import ferrule.presets.tensorflow
    """
    result = run_python(code, check=False)
    assert result.returncode and re.search(r"pip install .*\[tensorflow\]", result.stderr)
