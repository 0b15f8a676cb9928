"""Models for the TensorFlow Lite tests, and the stock interpreter's answers."""

import subprocess
import sys
from pathlib import Path

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter
from filelock import FileLock

import support


def converted(name):
    """The path of a model from tflite_models.py. They are all converted at the first request."""
    support.require_module("tensorflow", "tensorflow")
    script = Path(__file__).with_name("tflite_models.py")
    folder = support.scratch(f"tflite-models-{script.stat().st_mtime_ns}")
    with FileLock(folder / "lock"):
        if not (folder / "done").exists():
            result = subprocess.run([sys.executable, script, folder], capture_output=True)
            assert result.returncode == 0, result.stderr.decode()[-4000:]
            (folder / "done").touch()
    return folder / f"{name}.tflite"


def tensor(name, dtype="FLOAT32", shape=(1,), **fields):
    kind = getattr(schema.TensorType, dtype)
    return schema.TensorT(name=name, type=kind, shape=list(shape), **fields)


def operator(name, inputs, outputs, options=None):
    """A built-in operator if `name` is in capitals, and otherwise a custom one."""
    return name, schema.OperatorT(inputs=inputs, outputs=outputs, customOptions=options)


def assemble(tensors, operators, inputs, outputs, constants=None):
    """The bytes of a model with no signature. `constants` maps tensor numbers to arrays."""
    codes, buffers = [], [schema.BufferT()]
    for name, node in operators:
        node.opcodeIndex = len(codes)
        code = getattr(schema.BuiltinOperator, name if name.isupper() else "CUSTOM")
        custom = None if name.isupper() else name
        codes.append(schema.OperatorCodeT(min(code, 127), custom, builtinCode=code))
    for index, value in (constants or {}).items():
        tensors[index].buffer = len(buffers)
        buffers.append(schema.BufferT(data=np.frombuffer(value.tobytes(), np.uint8)))
    graph = schema.SubGraphT(tensors, inputs, outputs, [node for _, node in operators])
    model = schema.ModelT(version=3, operatorCodes=codes, subgraphs=[graph], buffers=buffers)
    return serialise(model)


def serialise(model):
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def unary(name, dtype="FLOAT32", result=None, shape=(1,), options=None):
    """A model of one operator, from `x` to `y`."""
    tensors = [tensor("x", dtype, shape), tensor("y", result or dtype, shape)]
    return assemble(tensors, [operator(name, [0], [1], options)], [0], [1])


def stock(path, signature=None, **inputs):
    return Interpreter(str(path)).get_signature_runner(signature)(**inputs)


def invoke(interpreter, *inputs):
    """Run the main subgraph on inputs of any shape, and give the list of outputs."""
    indices = [detail["index"] for detail in interpreter.get_input_details()]
    for index, value in zip(indices, inputs, strict=True):
        interpreter.resize_tensor_input(index, value.shape)
    interpreter.allocate_tensors()
    for index, value in zip(indices, inputs, strict=True):
        interpreter.set_tensor(index, value)
    interpreter.invoke()
    return [interpreter.get_tensor(detail["index"]) for detail in interpreter.get_output_details()]


def assert_same(ours, theirs):
    assert ours.keys() == theirs.keys()
    for name, value in theirs.items():
        np.testing.assert_array_equal(ours[name], value, name, strict=True)
