"""Decode a JPEG file to a NumPy array with libjpeg: python libjpeg.py FILE"""

import sys
from pathlib import Path

import numpy as np

import ferrule
from ferrule.rules import (
    Handle,
    Invalidates,
    Keeps,
    Length,
    Methods,
    NoReturn,
    Out,
    ReadOnly,
    Requires,
)

DECODER = "jpeg_decompress_struct"
STEPS = ["jpeg_mem_src", "jpeg_read_header", "jpeg_start_decompress", "jpeg_read_scanlines"]
STEPS += ["jpeg_finish_decompress"]
CALLS_EXIT = "jpeg_std_error(&(struct jpeg_error_mgr){0})->error_exit"
ROW = "cinfo->output_width * cinfo->output_components"

PRESET = ferrule.Preset(
    name="jpeg",
    headers="jpeglib.h",
    packages="libjpeg",
    only=[*STEPS, "jpeg_create_decompress", "jpeg_std_error", "JCS_*", "JMSG_*"],
    strict=True,
    rules=[
        # The caller allocates the decoder, and a macro sets it up.
        Handle(DECODER, create="jpeg_create_decompress", destroy="jpeg_destroy_decompress"),
        Out("jpeg_create_decompress", "cinfo"),
        Methods(DECODER, "jpeg_"),
        ReadOnly(DECODER, ["image_*", "output_*", "*_components"]),
        # An error handler must not return, and libjpeg's own ends the process.
        NoReturn("jpeg_error_mgr::error_exit"),
        Requires(STEPS, "cinfo->err && cinfo->err->error_exit"),
        Requires(STEPS, f"cinfo->err->error_exit != {CALLS_EXIT}"),
        Length("jpeg_error_mgr::format_message", "buffer", "JMSG_LENGTH_MAX"),
        Invalidates("jpeg_finish_decompress", "cinfo"),
        # The input is read later, as it is needed.
        Length("jpeg_mem_src", "inbuffer", "insize"),
        Keeps("jpeg_mem_src", "inbuffer", by="cinfo", replace=True),
        Requires("jpeg_read_header", "cinfo->src != NULL"),
        Length("jpeg_read_scanlines", "scanlines", "max_lines"),
        Length("jpeg_read_scanlines", "scanlines[]", ROW),
    ],
)
jpeg = ferrule.load(PRESET)


class JpegError(ValueError):
    """What libjpeg has to say about a file."""


def fail(decoder):
    text = bytearray(jpeg.JMSG_LENGTH_MAX)
    decoder.err.format_message(decoder, text)
    raise JpegError(text.partition(b"\0")[0].decode())


def warn(decoder, level):
    if level < 0:  # The data is damaged, and libjpeg would fill in with grey.
        fail(decoder)


def new_decoder():
    errors = jpeg.jpeg_error_mgr()
    jpeg.jpeg_std_error(errors)
    errors.error_exit, errors.emit_message = fail, warn
    decoder = jpeg.jpeg_create_decompress()
    decoder.err = errors
    return decoder


def decode(data: bytes) -> np.ndarray:
    """The image's rows, columns and channels."""
    with new_decoder() as decoder:
        decoder.mem_src(data)
        decoder.read_header(True)
        decoder.start_decompress()
        shape = decoder.output_height, decoder.output_width, decoder.output_components
        image = np.empty(shape, np.uint8)
        for row in image:
            decoder.read_scanlines([row])
        decoder.finish_decompress()
    return image


if __name__ == "__main__":
    pixels = decode(Path(sys.argv[1]).read_bytes())
    print(pixels.shape, "with the mean colour", pixels.mean(axis=(0, 1)).round())
