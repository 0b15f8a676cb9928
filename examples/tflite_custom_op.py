"""An operator written in Python, inside the stock TensorFlow Lite interpreter."""

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

from ferrule.presets.tflite import PythonDelegate


def sinh_model():
    """y = Sinh(x), as the converter writes it under `allow_custom_ops`."""
    custom = schema.BuiltinOperator.CUSTOM
    graph = schema.SubGraphT(
        tensors=[schema.TensorT(name=name, shape=[3]) for name in "xy"],
        operators=[schema.OperatorT(inputs=[0], outputs=[1])],
        inputs=[0],
        outputs=[1],
    )
    model = schema.ModelT(
        version=3,
        operatorCodes=[schema.OperatorCodeT(custom, "Sinh", builtinCode=custom)],
        subgraphs=[graph],
        buffers=[schema.BufferT()],
    )
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


delegate = PythonDelegate(custom_ops={"Sinh": np.sinh})
interpreter = Interpreter(model_content=sinh_model(), experimental_delegates=[delegate])
interpreter.allocate_tensors()
interpreter.set_tensor(0, np.array([0, 0.5, 1], np.float32))
interpreter.invoke()

graph = delegate.graph
for node in graph.nodes:
    x, y = (graph.tensor(numbers.data[0]).numpy() for numbers in (node.inputs, node.outputs))
    print(f"{node.name}({x.tolist()}) = {y.astype(float).round(3).tolist()}")
