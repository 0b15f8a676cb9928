from ferrule import Preset
from ferrule.rules import Length, Raises, ReadOnly, Requires, Unchecked

preset = Preset(
    rules=[
        Length("Image", "data", "stride * height"),
        ReadOnly("Image", ["stride", "height"]),
        Requires("image_at", "index >= 0 && index < image_size(image)", raises=IndexError),
        Length("image_bytes", "return", "image_size(image)"),
        Length("fill", "pixels", "width * height"),
        Raises("step", ok="result >= 0", message="last_error(-result)", errors={"DONE": EOFError}),
        Unchecked("grow", "buf"),
    ]
)
