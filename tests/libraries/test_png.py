"""libpng with no rules, against PNG files made and read with `struct` and `zlib`."""

import io
import random
import struct
import zlib

import pytest

import ferrule
from c_coverage import check_coverage
from support import check_stub, require_header

require_header("png.h", "libpng-dev")

WIDTH, HEIGHT = 7, 5
ROWS = [random.Random(row).randbytes(WIDTH * 3) for row in range(HEIGHT)]
SIGNATURE = b"\x89PNG\r\n\x1a\n"
HEADER = struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 2, 0, 0, 0)
UNFILTERED = b"".join(b"\0" + row for row in ROWS)


def chunk(kind, content):
    body = kind + content
    return struct.pack(">I", len(content)) + body + struct.pack(">I", zlib.crc32(body))


FILE = SIGNATURE + b"".join(
    chunk(*each)
    for each in [(b"IHDR", HEADER), (b"IDAT", zlib.compress(UNFILTERED)), (b"IEND", b"")]
)


def chunks_of(data):
    assert data.startswith(SIGNATURE)
    found, position = {}, len(SIGNATURE)
    while position < len(data):
        size, kind = struct.unpack_from(">I4s", data, position)
        found[kind] = found.get(kind, b"") + data[position + 8 : position + 8 + size]
        position += size + 12
    return found


@pytest.fixture(scope="module")
def png():
    return ferrule.load("png.h", packages=["libpng"])


def test_functions_are_bound(png):
    check_coverage(png, ["png.h"], ["png"], at_least=230)


def test_stub_is_strictly_typed(png):
    check_stub(png)


def test_the_simplified_reader(png):
    image = png.png_image(version=png.PNG_IMAGE_VERSION)
    assert png.png_image_begin_read_from_memory(image, FILE, len(FILE)) == 1
    assert (image.width, image.height, image.format) == (WIDTH, HEIGHT, png.PNG_FORMAT_RGB)
    pixels = bytearray(WIDTH * HEIGHT * 3)
    assert png.png_image_finish_read(image, None, pixels, 0, None) == 1
    assert pixels == b"".join(ROWS)


def test_an_error_inside_the_library_fills_a_character_array(png):
    image = png.png_image(version=png.PNG_IMAGE_VERSION)
    assert png.png_image_begin_read_from_memory(image, b"GIF89a" * 9, 54) == 0
    assert image.message.string() == "Not a PNG file"


def test_writing_rows_and_text_through_a_callback(png):
    sink = io.BytesIO()
    writer = png.png_create_write_struct(png.PNG_LIBPNG_VER_STRING, None, None, None)
    info = png.png_create_info_struct(writer)

    def write(writer, data, size):
        sink.write(data[:size])

    png.png_set_write_fn(writer, None, write, lambda writer: None)
    png.png_set_IHDR(writer, info, WIDTH, HEIGHT, 8, png.PNG_COLOR_TYPE_RGB, 0, 0, 0)
    png.png_set_filter(writer, 0, png.PNG_FILTER_NONE)
    note = png.png_text(compression=png.PNG_TEXT_COMPRESSION_NONE)
    note.key, note.text = ferrule.BytePointer("Title"), ferrule.BytePointer("Noise")
    png.png_set_text(writer, info, [note], 1)
    png.png_write_info(writer, info)
    png.png_write_image(writer, [bytearray(row) for row in ROWS])
    png.png_write_end(writer, None)
    png.png_destroy_write_struct([writer], [info])
    chunks = chunks_of(sink.getvalue())
    assert (chunks[b"IHDR"], chunks[b"tEXt"]) == (HEADER, b"Title\0Noise")
    assert zlib.decompress(chunks[b"IDAT"]) == UNFILTERED


def test_reading_rows_through_a_callback(png):
    source = io.BytesIO(FILE)
    reader = png.png_create_read_struct(png.PNG_LIBPNG_VER_STRING, None, None, None)
    info = png.png_create_info_struct(reader)

    def read(reader, data, size):
        source.readinto(data[:size])

    png.png_set_read_fn(reader, None, read)
    png.png_read_png(reader, info, png.PNG_TRANSFORM_IDENTITY, None)
    rows, size = png.png_get_rows(reader, info), png.png_get_rowbytes(reader, info)
    assert [bytes(rows[i][:size]) for i in range(png.png_get_image_height(reader, info))] == ROWS
    png.png_destroy_read_struct([reader], [info], None)
