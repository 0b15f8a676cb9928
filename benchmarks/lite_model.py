"""`Model` against the stock interpreter's signature runner, both on one thread."""

import importlib
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from .results import Row
from .timing import per_call, race
from .workspace import run_python

ROUNDS = 41
TABLE_SHAPE = (200_000, 256)  # 195 MiB of float32

PRIVATE_GROWTH = """
import sys, numpy as np, psutil
from ai_edge_litert.interpreter import Interpreter
from ferrule.presets.tflite import Model

def private():
    memory = psutil.Process().memory_info()
    return memory.rss - memory.shared

before = private()
serve = {load}
serve(x=np.array([7], np.int32))
print(private() - before)
"""
LOADS = (
    "Model(sys.argv[1]).signatures['serving_default']",
    "Interpreter(sys.argv[1]).get_signature_runner()",
)


def measure() -> list[Row]:
    tf = importlib.import_module("tensorflow")
    random = np.random.default_rng(0)

    def floats(*shape: int) -> Any:
        return random.normal(scale=0.05, size=shape).astype(np.float32)

    def convert(function: Callable[[Any], Any], *shape: int | None, dtype: Any = "float32") -> Any:
        traced = tf.function(lambda x: {"y": function(x)}, autograph=False)
        concrete = traced.get_concrete_function(tf.TensorSpec(shape, dtype, "x"))
        return tf.lite.TFLiteConverter.from_concrete_functions([concrete], tf.Module()).convert()

    def dense(x: Any) -> Any:
        return tf.nn.softmax(x @ floats(16, 4) + floats(4))

    def convolutions(x: Any) -> Any:
        for channels in (32, 64, 128, 256):
            x = tf.nn.relu(tf.nn.conv2d(x, floats(3, 3, x.shape[-1], channels), 2, "SAME"))
        return tf.reduce_mean(x, (1, 2)) @ floats(256, 1000)

    row, image = floats(1, 16), floats(1, 224, 224, 3)
    tiny, large = convert(dense, 1, 16), convert(convolutions, *image.shape)
    masked = convert(lambda x: tf.boolean_mask(x, x > 0), 1, 16)
    summed = convert(lambda x: tf.cumsum(dense(x), 1), 1, 16)
    picked = convert(lambda x: tf.gather(x, [0]), None, dtype="string")
    words = np.array([b"word %d" % n for n in range(100)], object)
    table = np.ones(TABLE_SHAPE, np.float32)
    return [
        _call("tiny model", tiny, [row], 2000, at_least=2),
        _in_place("tiny model", tiny, row, 2000),
        _call("large model", large, [image], 3, at_least=1),
        _in_place("large model", large, image, 3),
        _call("tiny model, stock engine", summed, [row], 2000, at_most=1.1),
        _call("`boolean_mask`", masked, [row, -row], 500, at_most=1.1),
        _call("100 strings", picked, [words], 1000, at_most=1.1),
        _call(
            "two batch sizes in turn",
            convert(dense, None, 16),
            [row, floats(2, 16)],
            1000,
            at_most=1.1,
        ),
        _private_memory(convert(lambda x: tf.gather(table, x), 1, dtype="int32")),
    ]


def _both(content: bytes, inputs: list[Any]) -> tuple[Any, Any]:
    from ai_edge_litert.interpreter import Interpreter

    from ferrule.presets.tflite import Model

    ours = Model(content, num_threads=1).signatures["serving_default"]
    theirs = Interpreter(model_content=content, num_threads=1).get_signature_runner()
    for x in inputs * 60:  # enough for the quick engine to take over
        np.testing.assert_array_equal(ours(x=x)["y"], theirs(x=x)["y"])
    return ours, theirs


def _call(name: str, content: bytes, inputs: list[Any], number: int, **target: float) -> Row:
    names = {f"x{index}": x for index, x in enumerate(inputs)}
    calls = "; ".join(f"serve(x={x})" for x in names)
    ours, theirs = (per_call(calls, number, serve=f, **names) for f in _both(content, inputs))
    return race(f"Model call, {name}", ours, "LiteRT", theirs, ROUNDS, **target)


def _in_place(name: str, content: bytes, x: Any, number: int) -> Row:
    model, stock = _both(content, [x])
    ours = per_call("view[...] = x; run()", number, view=model.input_view("x"), x=x, run=model.run)
    theirs = per_call("serve(x=x)", number, serve=stock, x=x)
    return race(f"Model in place, {name}", ours, "LiteRT", theirs, ROUNDS)


def _private_memory(content: bytes) -> Row:
    """What loading and one call add to a new process, over the size of the file."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "table.tflite")).write_bytes(content)
        ours, theirs = (int(run_python(PRIVATE_GROWTH.format(load=load), path)) for load in LOADS)
    return Row(
        f"Model private memory, over its file's {len(content) >> 20} MiB",
        ours / len(content),
        against="LiteRT",
        ours=f"{ours / 2**20:.1f} MiB",
        theirs=f"{theirs / 2**20:.1f} MiB",
        at_most=0.03,
    )
