"""zlib with no rules, against Python's `zlib` and `gzip`."""

import gzip
import random
import zlib

import pytest

import ferrule
from c_coverage import check_coverage
from support import check_stub, require_header

require_header("zlib.h", "zlib1g-dev")

DATA = bytes(random.Random(1).choices(b"abcdefgh \n\0", k=200_000))


@pytest.fixture(scope="module")
def z():
    return ferrule.load("zlib.h", libraries=["z"])


def pump(z, stream, step, data, last_flush):
    """Feed `data` in pieces through a small output window."""
    output, window = bytearray(), bytearray(777)
    for start in range(0, len(data), 5000):
        # The stream alone holds this piece.
        stream.next_in = bytearray(data[start : start + 5000])
        stream.avail_in = min(5000, len(data) - start)
        flush = last_flush if start + 5000 >= len(data) else z.Z_NO_FLUSH
        while True:
            stream.next_out, stream.avail_out = window, len(window)
            code = step(stream, flush)
            output += window[: len(window) - stream.avail_out]
            if stream.avail_out:
                break
    assert code == z.Z_STREAM_END
    return bytes(output)


def test_functions_are_bound(z):
    check_coverage(z, ["zlib.h"], ["z"], at_least=75)


def test_stub_is_strictly_typed(z):
    check_stub(z)


def test_constants_and_checksums(z):
    assert (z.Z_BEST_COMPRESSION, z.MAX_WBITS, z.Z_DEFAULT_COMPRESSION) == (9, zlib.MAX_WBITS, -1)
    assert z.zlibVersion() == z.ZLIB_VERSION
    assert z.crc32(0, DATA, len(DATA)) == zlib.crc32(DATA)
    assert z.adler32(1, DATA, len(DATA)) == zlib.adler32(DATA)


def test_streaming_deflate_through_the_init_macro(z):
    stream = z.z_stream()
    assert z.deflateInit(stream, 6) == z.Z_OK
    packed = pump(z, stream, z.deflate, DATA, z.Z_FINISH)
    assert (stream.total_in, stream.adler) == (len(DATA), zlib.adler32(DATA))
    assert z.deflateEnd(stream) == z.Z_OK
    assert zlib.decompress(packed) == DATA


def test_streaming_inflate_of_gzip(z):
    stream = z.z_stream()
    assert z.inflateInit2(stream, 16 + z.MAX_WBITS) == z.Z_OK
    assert pump(z, stream, z.inflate, gzip.compress(DATA), z.Z_NO_FLUSH) == DATA
    assert z.inflateEnd(stream) == z.Z_OK


def test_damaged_input_gives_the_message_in_a_field(z):
    stream = z.z_stream(next_in=bytearray(b"not zlib"), avail_in=8)
    stream.next_out, stream.avail_out = bytearray(10), 10
    z.inflateInit(stream)
    assert z.inflate(stream, z.Z_FINISH) == z.Z_DATA_ERROR
    with pytest.raises(zlib.error, match=stream.msg.string()):
        zlib.decompress(b"not zlib")
    z.inflateEnd(stream)


def test_python_allocators_in_fields(z):
    blocks = {}

    def allocate(opaque, items, size):
        block = ferrule.memory.calloc(items, size)
        blocks[int(block)] = block
        return block

    stream = z.z_stream(zalloc=allocate, zfree=lambda opaque, block: blocks.pop(int(block)).close())
    assert z.deflateInit(stream, 1) == z.Z_OK
    assert len(blocks) >= 1
    assert zlib.decompress(pump(z, stream, z.deflate, DATA, z.Z_FINISH)) == DATA
    z.deflateEnd(stream)
    assert not blocks


def test_one_shot_with_an_in_out_length(z):
    room = bytearray(z.compressBound(len(DATA)))
    length = ferrule.ULongPointer([len(room)])
    assert z.compress2(room, length, DATA, len(DATA), 9) == z.Z_OK
    assert zlib.decompress(room[: length[0]]) == DATA


def test_gzip_files_with_a_path_and_a_variadic_call(z, tmp_path):
    path = tmp_path / "café.gz"
    file = z.gzopen(path, "wb")
    assert z.gzprintf(file, "100%% ") == 5
    assert z.gzwrite(file, DATA, len(DATA)) == len(DATA)
    assert z.gzclose(file) == z.Z_OK
    assert gzip.decompress(path.read_bytes()) == b"100% " + DATA
    file = z.gzopen(path, "rb")
    assert z.gzgetc(file) == ord("1")
    z.gzclose(file)
    assert z.gzopen(tmp_path / "absent.gz", "rb") is None
