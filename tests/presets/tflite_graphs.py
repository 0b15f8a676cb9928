"""Random models for the differential test, built from steps that each keep a `[rows, 4]` value."""

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from presets.tflite_support import serialise

ROWS = [None, 4]


class Builder:
    """A model of several subgraphs. Tensors and operators go to the one that was begun last."""

    def __init__(self, random=None):
        self.random = random or np.random.default_rng(0)
        self.model = schema.ModelT(
            version=3, operatorCodes=[], subgraphs=[], buffers=[schema.BufferT()], signatureDefs=[]
        )

    def begin(self):
        self.graph = schema.SubGraphT([], [], [], [])
        self.model.subgraphs.append(self.graph)
        self.ends = {"inputs": {}, "outputs": {}}
        return self

    def tensor(self, shape=ROWS, dtype="float32", **fields):
        self.graph.tensors.append(
            schema.TensorT(
                shape=[1 if size is None else size for size in shape],
                shapeSignature=[-1 if size is None else size for size in shape],
                type=getattr(schema.TensorType, dtype.upper()),
                name=f"t{len(self.graph.tensors)}",
                hasRank=True,
                **fields,
            )
        )
        return len(self.graph.tensors) - 1

    def constant(self, value, dtype="float32"):
        value = np.asarray(value, dtype)
        self.model.buffers.append(schema.BufferT(data=np.frombuffer(value.tobytes(), np.uint8)))
        return self.tensor(value.shape, dtype, buffer=len(self.model.buffers) - 1)

    def weights(self, *shape):
        return self.constant(self.random.normal(scale=0.5, size=shape))

    def input(self, name, shape=ROWS, dtype="float32"):
        self.ends["inputs"][name] = index = self.tensor(shape, dtype)
        return index

    def output(self, index):
        self.ends["outputs"][f"y{len(self.ends['outputs'])}"] = index

    def node(self, name, inputs, outputs, options=None):
        code = getattr(schema.BuiltinOperator, name)
        node = schema.OperatorT(len(self.model.operatorCodes), inputs, outputs)
        self.model.operatorCodes.append(schema.OperatorCodeT(min(code, 127), builtinCode=code))
        if options:
            node.builtinOptionsType = getattr(schema.BuiltinOptions, type(options).__name__[:-1])
            node.builtinOptions = options
        self.graph.operators.append(node)

    def apply(self, name, *inputs, shape=ROWS, dtype="float32", options=None):
        self.node(name, list(inputs), [result := self.tensor(shape, dtype)], options)
        return result

    def variable(self):
        options = schema.VarHandleOptionsT(container="", sharedName="total")
        return self.apply("VAR_HANDLE", shape=[], dtype="resource", options=options)

    def end(self, name):
        sides = [[schema.TensorMapT(*pair) for pair in side.items()] for side in self.ends.values()]
        self.graph.inputs, self.graph.outputs = (
            list(dict.fromkeys(side.values())) for side in self.ends.values()
        )
        index = len(self.model.subgraphs) - 1
        self.model.signatureDefs.append(schema.SignatureDefT(*sides, name, index))
        return self

    def content(self):
        return serialise(self.model)


# Steps that XNNPACK takes.


def unary(b, x):
    return b.apply(b.random.choice(["ABS", "NEG", "LOGISTIC"]), x)


def binary(b, x):
    return b.apply(b.random.choice(["ADD", "MUL"]), x, b.random.choice([x, b.weights(4)]))


def dense(b, x):
    options = schema.FullyConnectedOptionsT()
    return b.apply("FULLY_CONNECTED", x, b.weights(4, 4), b.weights(4), options=options)


def doubled_rows(b, x):
    return b.apply("CONCATENATION", x, x, options=schema.ConcatenationOptionsT())


def side_output(b, x):
    b.output(b.random.choice([x, x, b.ends["inputs"]["x"], b.weights(2)]))
    return x


def second_input(b, x):
    return b.apply("ADD", x, b.input(f"shift{x}", [4]))


# Steps that it leaves.


def running_sum(b, x):
    return b.apply("CUMSUM", x, b.constant(0, "int32"), options=schema.CumsumOptionsT())


def _sum(b, x, axis, shape):
    options = schema.ReducerOptionsT(keepDims=axis == 0)
    return b.apply("SUM", x, b.constant([axis], "int32"), shape=shape, options=options)


def positive_rows(b, x):
    mask = b.apply("GREATER", _sum(b, x, 1, [None]), b.constant(0), shape=[None], dtype="bool")
    found = b.apply("WHERE", mask, shape=[None, 1], dtype="int64")
    if b.random.random() < 0.5:
        b.output(found)
    return b.apply("GATHER_ND", x, found)


def tiled(b, x):
    return b.apply("TILE", x, b.input(f"times{x}", [2], "int32"))


def recurrent(b, x):
    state = b.tensor([1, 4], isVariable=True)
    inputs = _sum(b, x, 0, [1, 4]), b.weights(4, 4), b.weights(4, 4), b.weights(4), state
    options = schema.RNNOptionsT(schema.ActivationFunctionType.TANH)
    return b.apply("ADD", x, b.apply("RNN", *inputs, shape=[1, 4], options=options))


def accumulated(b, x):
    """All the signatures share the variable. The subgraph that first sets it is added last."""
    b.node("CALL_ONCE", [], [], schema.CallOnceOptionsT(b.initialiser))
    variable = b.variable()
    old = b.apply("READ_VARIABLE", variable, shape=[1, 4])
    new = b.apply("ADD", old, _sum(b, x, 0, [1, 4]), shape=[1, 4])
    b.node("ASSIGN_VARIABLE", [variable, new], [])
    return b.apply("ADD", x, new)


def strings(b, x):
    words = b.input(f"words{len(b.graph.tensors)}", [None], "string")
    if b.random.random() < 0.5:
        at, options = b.input(f"at{words}", [None], "int32"), schema.GatherOptionsT()
        words = b.apply("GATHER", words, at, shape=[None], dtype="string", options=options)
    b.output(words)
    return x


PLAIN_STEPS = [unary, binary, dense, doubled_rows, side_output, second_input]
OTHER_STEPS = [running_sum, positive_rows, tiled, recurrent, accumulated, strings]


def random_model(random):
    b = Builder(random)
    b.initialiser = count = int(random.integers(1, 4))
    steps = PLAIN_STEPS if random.random() < 0.4 else PLAIN_STEPS + OTHER_STEPS
    used = []
    for number in range(count):
        x = unary(b.begin(), b.input("x"))
        for index in random.choice(len(steps), random.integers(5), replace=False):
            x = steps[index](b, x)
            used.append(steps[index])
        if accumulated not in used or random.random() < 0.8:
            b.output(x)
        b.end(f"s{number}")
    if accumulated in used:
        b.begin().node("ASSIGN_VARIABLE", [b.variable(), b.weights(1, 4)], [])
    return b.content()


def random_input(random, spec, rows):
    shape = [rows if size is None else size for size in spec.shape]
    if spec.name.startswith("times"):
        return np.int32([random.integers(1, 40), 1])
    if spec.name.startswith("at"):  # now and then out of range
        return random.integers(0, max(rows, 1) + (random.random() < 0.1), shape, np.int32)
    if spec.name.startswith("words"):
        return np.array([random.bytes(random.integers(9)) for _ in range(rows)], object)
    return random.normal(size=shape).astype(np.float32)
