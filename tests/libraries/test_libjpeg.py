"""examples/libjpeg.py: a library whose errors never return, with rules alone."""

import numpy as np
import pytest

import ferrule
from ferrule.rules import Handle, Length, Out
from support import assert_no_leak, check_stub, example, require_header

require_header("jpeglib.h", "libjpeg-dev")

IMAGE = np.zeros((32, 48, 3), np.uint8) + np.arange(0, 240, 5, np.uint8)[:, None]


@pytest.fixture(scope="module")
def e():
    return example("libjpeg")


@pytest.fixture(scope="module")
def data():
    code = """
        #include <stdio.h>
        #include <stdlib.h>
        #include <jpeglib.h>
        static inline void encode(unsigned char *rgb, int width, int height,
                                  unsigned char **data, unsigned long *size) {
            struct jpeg_error_mgr errors;
            struct jpeg_compress_struct c = {.err = jpeg_std_error(&errors)};
            jpeg_create_compress(&c);
            jpeg_mem_dest(&c, data, size);
            c.image_width = width, c.image_height = height;
            c.input_components = 3, c.in_color_space = JCS_RGB;
            jpeg_set_defaults(&c);
            jpeg_start_compress(&c, TRUE);
            for (; height--; rgb += 3 * width) jpeg_write_scanlines(&c, &rgb, 1);
            jpeg_finish_compress(&c);
            jpeg_destroy_compress(&c);
        }
    """
    rules = [Out("encode", "data"), Out("encode", "size"), Length("encode", "data", "size")]
    rules.append(Handle("unsigned char", create="encode", destroy="free"))
    lib = ferrule.load(name="encoder", code=code, libraries="jpeg", only="encode", rules=rules)
    return bytes(lib.encode(IMAGE, 48, 32))


def test_an_image_decodes(e, data):
    assert np.abs(e.decode(data).astype(int) - IMAGE).max() <= 4


def started(e, data):
    decoder = e.new_decoder()
    decoder.mem_src(data)
    decoder.read_header(True)
    decoder.start_decompress()
    return decoder


def with_exiting_handler(e, data):
    decoder = e.jpeg.jpeg_create_decompress()
    decoder.err = e.jpeg.jpeg_std_error(e.jpeg.jpeg_error_mgr())
    decoder.mem_src(data)


def with_no_handler(e, data):
    decoder = e.new_decoder()
    decoder.err = e.jpeg.jpeg_error_mgr()
    decoder.mem_src(b"")


def after_close(e, data):
    with started(e, data) as decoder:
        pass
    decoder.read_scanlines([bytearray(144)])


@pytest.mark.parametrize(
    ("error", "text", "mistake"),
    [
        (ValueError, "Not a JPEG file: starts with 0x47", lambda e, data: e.decode(b"GIF89a")),
        (ValueError, "Empty input file", lambda e, data: e.decode(b"")),
        (ValueError, "Premature end", lambda e, data: e.decode(data[:-20])),
        (ValueError, "Improper call", lambda e, data: e.new_decoder().start_decompress()),
        (ValueError, "too few scanlines", lambda e, data: started(e, data).finish_decompress()),
        (ValueError, "has 48 bytes", lambda e, d: started(e, d).read_scanlines([bytearray(48)])),
        (TypeError, "", lambda e, data: started(e, data).read_scanlines([bytes(144)])),
        (ValueError, "requires", lambda e, data: e.new_decoder().read_header(True)),
        (ValueError, "requires", with_exiting_handler),
        (ValueError, "requires", with_no_handler),
        (AttributeError, "", lambda e, data: setattr(started(e, data), "output_width", 1)),
        (TypeError, "", lambda e, data: e.jpeg.jpeg_decompress_struct()),
        (ReferenceError, "closed", after_close),
    ],
)
def test_a_mistake_raises(e, data, error, text, mistake):
    with pytest.raises(error, match=text or None):
        mistake(e, data)


def test_a_thousand_jobs_and_corrupt_files_leak_nothing(e, data):
    def job():
        assert e.decode(data).shape == IMAGE.shape
        with pytest.raises(e.JpegError, match="Premature end of JPEG file"):
            e.decode(data[:-20])

    assert_no_leak(job)


def test_the_stub_knows_the_rules(e):
    check_stub(e.jpeg, "import jpeg\njpeg.jpeg_create_decompress().mem_src(b'')")
