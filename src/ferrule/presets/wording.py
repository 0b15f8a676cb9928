"""How the TensorFlow and TensorFlow Lite presets write a dtype and a signature."""

from collections.abc import Mapping
from typing import Any

import numpy as np


def spell(dtype: np.dtype[Any] | None) -> str:
    return "opaque" if dtype is None else "string" if dtype.kind in "OSUT" else str(dtype)


def signature_repr(name: str, inputs: Mapping[str, object], outputs: Mapping[str, object]) -> str:
    taken, given = (", ".join(map(str, specs.values())) for specs in (inputs, outputs))
    return f"<Signature {name}({taken}) -> ({given})>"
