"""Parameters that refer to a C++ stream, which also take a Python file."""

import re
from dataclasses import replace

from ... import model
from ..abi import TypeFlag
from ..code.fragments import Aspect, Description
from ..context import Context
from ..naming.names import symbol
from ..stubs.annotations import Name
from .base import Converter

_STREAM = re.compile(r"std::(?:\w+::)?basic_(?:i|o|io)stream<char(?:, [\w:]+_traits<char> ?)?>")


def taking_files(context: Context, type: model.Type, plain: Converter) -> Converter:
    target = type.target if isinstance(type, model.Pointer | model.Reference) else None
    if not (isinstance(target, model.RecordType) and _STREAM.fullmatch(target.key)):
        return plain
    name = symbol("stream", target.key)
    if name in context.failures:
        return plain
    operations = Description(name=name, aspect=Aspect.STREAM, types=[model.RecordType(target.key)])
    return replace(
        plain,
        flags=(*plain.flags, TypeFlag.TAKES_STREAM),
        detail=context.require(operations),
        accepts=plain.accepts | Name("typing", "IO")[Name("typing", "Any")],
    )
