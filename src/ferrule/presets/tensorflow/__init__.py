"""TensorFlow's C API under its own names, with `tensor` and `SavedModel` on top.

It is generated on first import from the installed wheel, whose Python is never imported.
"""

from . import wrappers as _wrappers  # noqa: F401 (it replaces some of what the next line imports)
from ._native import *  # noqa: F403
from .preset import preset as preset
from .saved_model import SavedModel as SavedModel
from .signatures import Signature as Signature
from .signatures import TensorSpec as TensorSpec
from .tensors import tensor as tensor
