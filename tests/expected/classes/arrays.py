from ferrule import Preset
from ferrule.rules import Array

preset = Preset(
    rules=Array("View<T>", "at", ["count"], ["step"], make="View<T>{data, shape[0], strides[0]}")
)
