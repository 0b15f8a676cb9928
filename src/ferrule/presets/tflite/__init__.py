"""TensorFlow Lite: its structs, `Model` to run a model, and `PythonDelegate` to extend one."""

from ._native import *  # noqa: F403
from .delegate import PythonDelegate as PythonDelegate
from .graph import Graph as Graph
from .graph import Node as Node
from .graph import Tensor as Tensor
from .model import Model as Model
from .preset import preset as preset
from .signatures import Signature as Signature
from .specs import Quantization as Quantization
from .specs import TensorSpec as TensorSpec
