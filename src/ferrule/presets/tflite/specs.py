"""What a model's file says of its signatures.

It is read with the wheel's own schema. The C API gives two outputs of one tensor the same name, and
reports the free dimensions of an older file as fixed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ai_edge_litert import schema_py_generated as schema

from . import _native as c
from .arrays import DTYPES, DType, Shape, spell

DEFAULT_SIGNATURE = "serving_default"

# The file and the library number element types differently, but name them alike.
_LIBRARY_TYPES = {t.name.removeprefix("kTfLite").upper(): t for t in c.TfLiteType}
_ELEMENT_TYPES = {
    number: _LIBRARY_TYPES[name]
    for name, number in vars(schema.TensorType).items()
    if name in _LIBRARY_TYPES
}


@dataclass(frozen=True)
class Quantization:
    """`real = scale * (stored - zero_point)`, with one pair in all or one per index of `axis`."""

    scales: tuple[float, ...]
    zero_points: tuple[int, ...]
    axis: int = 0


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
    element_type: int
    initial_shape: Shape
    is_fixed: bool  # an older file cannot say, and neither can one that does not know the rank


@dataclass(frozen=True)
class Definition:
    """A signature. `sources` and `sinks` are its tensors, in the order that the C API takes."""

    name: str
    subgraph: int
    inputs: list[Port]
    outputs: list[Port]
    sources: list[int]
    sinks: list[int]


def definitions(content: bytes) -> Iterator[Definition]:
    """The signatures of a verified model, in the order that the C API numbers them."""
    model = schema.Model.GetRootAs(content)
    for signature in _each(model, "SignatureDefs"):
        inputs, outputs = (
            [(_text(entry.Name()), entry.TensorIndex()) for entry in _each(signature, side)]
            for side in ("Inputs", "Outputs")
        )
        name = _text(signature.SignatureKey())
        yield _definition(model, name, signature.SubgraphIndex(), inputs, outputs)
    if not model.SignatureDefsLength():
        main = model.Subgraphs(0)
        inputs, outputs = _named(main, "Inputs"), _named(main, "Outputs")
        yield _definition(model, DEFAULT_SIGNATURE, 0, inputs, outputs)


def _definition(
    model: Any, name: str, index: int, inputs: list[tuple[str, int]], outputs: list[tuple[str, int]]
) -> Definition:
    graph = model.Subgraphs(index)
    return Definition(
        name,
        index,
        [_port(graph, *entry) for entry in inputs],
        [_port(graph, *entry) for entry in outputs],
        _each(graph, "Inputs"),
        _each(graph, "Outputs"),
    )


def _named(graph: Any, side: str) -> list[tuple[str, int]]:
    """Tensors go by their own names, or by position where those are absent or repeated."""
    tensors = _each(graph, side)
    names = [_text(graph.Tensors(index).Name()) for index in tensors]
    if not all(names) or len(set(names)) < len(names):
        names = [f"{side[:-1].lower()}_{position}" for position in range(len(names))]
    return list(zip(names, tensors, strict=True))


def _port(graph: Any, name: str, index: int) -> Port:
    tensor = graph.Tensors(index)
    element_type = _ELEMENT_TYPES.get(tensor.Type(), c.kTfLiteNoType)
    initial = tuple(_each(tensor, "Shape"))
    shape = tuple(None if size < 0 else size for size in _each(tensor, "ShapeSignature") or initial)
    spec = TensorSpec(name, DTYPES.get(element_type), shape, _quantization(tensor.Quantization()))
    return Port(spec, index, element_type, initial, tensor.HasRank() and None not in shape)


def _quantization(table: Any) -> Quantization | None:
    if table is None or not table.ScaleLength():
        return None
    scales, zero_points = tuple(_each(table, "Scale")), tuple(_each(table, "ZeroPoint"))
    return Quantization(scales, zero_points, table.QuantizedDimension())


def _each(table: Any, field: str) -> list[Any]:
    return list(map(getattr(table, field), range(getattr(table, f"{field}Length")())))


def _text(name: bytes | None) -> str:
    return (name or b"").decode(errors="surrogateescape")
