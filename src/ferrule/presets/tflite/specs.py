"""What a model's file says of its signatures, read with the wheel's own schema."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from ai_edge_litert import schema_py_generated as schema

from ..wording import spell
from .arrays import DTYPES, PACKED_BITS, Array, DType, Shape

Reader: TypeAlias = Callable[[int], Array]

DEFAULT_SIGNATURE = "serving_default"
_BLOCKWISE = 2  # of the schema's QuantizationDetails
_TYPE_NAMES = {number: name.replace("_", "") for name, number in vars(schema.TensorType).items()}


@dataclass(frozen=True)
class Quantization:
    """`real = scale * (stored - zero_point)`, with one pair in all or one per index of `axis`.

    Or one per block, in C order: of `block_shape`, or else of `block_size` along the last axis.
    """

    scales: tuple[float, ...]
    zero_points: tuple[int, ...]
    axis: int = 0
    block_size: int = 0
    block_shape: Shape = ()


def blockwise(read: Reader, tensors: Shape, axis: int, size: int, shape: Any) -> Quantization:
    """The scales and zero points are tensors of their own. Those with no value yet give nothing."""
    try:
        scales, zeros = (read(index).ravel().tolist() if index >= 0 else [] for index in tensors)
    except ValueError:
        scales = zeros = []
    return Quantization(tuple(scales), tuple(zeros or [0] * len(scales)), axis, size, tuple(shape))


@dataclass(frozen=True)
class TensorSpec:
    """An input or output. `None` stands for any size, or a type that NumPy lacks."""

    name: str
    dtype: DType | None
    shape: tuple[int | None, ...]
    quantization: Quantization | None = None

    def __str__(self) -> str:
        sizes = ", ".join("?" if size is None else str(size) for size in self.shape)
        return f"{self.name}: {spell(self.dtype)}[{sizes}]"


@dataclass(frozen=True)
class Port:
    """A spec, and the tensor of the subgraph that it describes."""

    spec: TensorSpec
    tensor: int
    initial_shape: Shape
    has_rank: bool
    carrier: DType | None  # what the interpreter takes it as, if an array is not its very memory

    def takes(self, shape: Shape) -> bool:
        if len(shape) != len(self.spec.shape):
            return not self.has_rank
        for axis, wanted in enumerate(self.spec.shape):
            if wanted is not None and wanted != shape[axis]:
                return False
        return True


class Definition:
    """A signature, or for `None` the one that stands for the main subgraph."""

    def __init__(self, model: Any, signature: Any, interpreter: Any) -> None:
        self.name = _text(signature.SignatureKey()) if signature else DEFAULT_SIGNATURE
        self.subgraph: int = signature.SubgraphIndex() if signature else 0
        _check_index("subgraph", self.subgraph, model.SubgraphsLength())
        graph = model.Subgraphs(self.subgraph)
        read = partial(interpreter.get_tensor, subgraph_index=self.subgraph)
        self.inputs, self.outputs = (
            [_port(graph, *entry, read) for entry in _named(graph, signature, side)]
            for side in ("Inputs", "Outputs")
        )


class Contents:
    """Of a file that the interpreter has verified."""

    def __init__(self, content: Any, interpreter: Any) -> None:
        model = schema.Model.GetRootAs(content)
        signatures = _each(model, "SignatureDefs") or [None]
        self.definitions = [Definition(model, each, interpreter) for each in signatures]
        codes, count = _each(model, "OperatorCodes"), model.SubgraphsLength()
        self.custom_ops = {_text(code.CustomCode()) for code in codes if code.CustomCode()}
        # Each subgraph is a signature's, and has only whole-byte numbers at its ends.
        self.is_plain = len({each.subgraph for each in self.definitions}) == count and all(
            port.spec.dtype is not None and port.carrier is None
            for each in self.definitions
            for port in each.inputs + each.outputs
        )
        # The interpreter can reset only its first subgraph's tensors, and no resource variable.
        assign = schema.BuiltinOperator.ASSIGN_VARIABLE
        self.has_other_state = count > 1 or any(code.BuiltinCode() == assign for code in codes)


def _named(graph: Any, signature: Any, side: str) -> list[tuple[str, int]]:
    """With no signature, tensors go by their own names, or by position where those are unfit."""
    if signature:
        return [(_text(entry.Name()), entry.TensorIndex()) for entry in _each(signature, side)]
    tensors = [index for index in _each(graph, side) if index >= 0]
    names = [_text(graph.Tensors(index).Name()) for index in tensors]
    if not all(names) or len(set(names)) < len(names):
        names = [f"{side[:-1].lower()}_{position}" for position in range(len(names))]
    return list(zip(names, tensors, strict=True))


def _port(graph: Any, name: str, index: int, read: Reader) -> Port:
    _check_index("tensor", index, graph.TensorsLength())
    tensor = graph.Tensors(index)
    kind = _TYPE_NAMES.get(tensor.Type(), "")
    initial = tuple(_each(tensor, "Shape"))
    shape = tuple(None if size < 0 else size for size in _each(tensor, "ShapeSignature") or initial)
    spec = TensorSpec(name, DTYPES.get(kind), shape, _quantization(tensor.Quantization(), read))
    carrier = DTYPES["INT8"] if kind.startswith("FLOAT8") else None
    carrier = spec.dtype if kind in ("STRING", *PACKED_BITS) else carrier
    return Port(spec, index, initial, bool(shape) or tensor.HasRank(), carrier)


def _quantization(table: Any, read: Reader) -> Quantization | None:
    if table and table.ScaleLength():
        scales, zero_points = tuple(_each(table, "Scale")), tuple(_each(table, "ZeroPoint"))
        return Quantization(scales, zero_points, table.QuantizedDimension())
    if not table or table.DetailsType() != _BLOCKWISE:
        return None
    blocks = schema.BlockwiseQuantization()
    blocks.Init(table.Details().Bytes, table.Details().Pos)
    size, tensors = blocks.BlockSize(), (blocks.Scales(), blocks.ZeroPoints())
    shape = _each(blocks, "BlockShape") if hasattr(blocks, "BlockShape") else ()  # in 2.4
    return blockwise(read, tensors, table.QuantizedDimension(), size, shape)


def _check_index(kind: str, index: int, count: int) -> None:
    if not 0 <= index < count:
        raise ValueError(f"the model is damaged: a signature names {kind} {index}, of {count}")


def _each(table: Any, field: str) -> list[Any]:
    return list(map(getattr(table, field), range(getattr(table, f"{field}Length")())))


def _text(name: bytes | None) -> str:
    return (name or b"").decode(errors="surrogateescape")
