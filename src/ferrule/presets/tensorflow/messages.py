"""The parts of TensorFlow's protocol buffers that this preset reads and writes.

TensorFlow's generated classes cannot be imported without all of TensorFlow. These are described
in a pool of their own, so they do not clash with them, and the fields left out are passed over.
"""

from functools import cache
from typing import Any

# Field name: (number, type). A list of one type is repeated; a map is a list of its entries.
_MESSAGES: dict[str, dict[str, tuple[int, str | list[str]]]] = {
    "MetaGraphDef": {"signature_def": (5, ["SignatureEntry"])},
    "SignatureEntry": {"key": (1, "string"), "value": (2, "SignatureDef")},
    "SignatureDef": {
        "inputs": (1, ["TensorInfoEntry"]),
        "outputs": (2, ["TensorInfoEntry"]),
        "defaults": (4, ["DefaultEntry"]),
    },
    "TensorInfoEntry": {"key": (1, "string"), "value": (2, "TensorInfo")},
    "DefaultEntry": {"key": (1, "string"), "value": (2, "bytes")},
    "TensorInfo": {
        "name": (1, "string"),
        "dtype": (2, "int32"),
        "tensor_shape": (3, "TensorShapeProto"),
        "coo_sparse": (4, "CooSparse"),
        "composite_tensor": (5, "CompositeTensor"),
    },
    "CooSparse": {"values": (1, "string"), "indices": (2, "string"), "dense_shape": (3, "string")},
    "CompositeTensor": {"components": (2, ["TensorInfo"])},
    "TensorShapeProto": {"dim": (2, ["Dim"]), "unknown_rank": (3, "bool")},
    "RunOptions": {"inter_op_thread_pool": (3, "int32")},
    "ConfigProto": {
        "intra_op_parallelism_threads": (2, "int32"),
        "inter_op_parallelism_threads": (5, "int32"),
        "use_per_session_threads": (9, "bool"),
    },
    "Dim": {"size": (1, "int64")},
    "TensorProto": {
        "dtype": (1, "int32"),
        "tensor_shape": (2, "TensorShapeProto"),
    },
}


@cache
def _classes() -> dict[str, Any]:
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

    file = descriptor_pb2.FileDescriptorProto(name="tensorflow.proto", syntax="proto3")
    for message_name, fields in _MESSAGES.items():
        message = file.message_type.add(name=message_name)
        for name, (number, kind) in fields.items():
            field = message.field.add(name=name, number=number)
            field.label = field.LABEL_REPEATED if isinstance(kind, list) else field.LABEL_OPTIONAL
            element = kind[0] if isinstance(kind, list) else kind
            if element in _MESSAGES:
                field.type, field.type_name = field.TYPE_MESSAGE, f".{element}"
            else:
                field.type = getattr(field, f"TYPE_{element.upper()}")
    return dict(message_factory.GetMessages([file], descriptor_pool.DescriptorPool()))


def message_class(name: str) -> Any:
    """The class of the message that TensorFlow calls `name`."""
    return _classes()[name]
