"""zstd with no rules, against frames made and read by hand from its format (RFC 8878)."""

import random
import struct

import pytest

import ferrule
from c_coverage import check_coverage
from support import check_stub, require_header

require_header("zstd.h", "libzstd-dev")

MAGIC = 0xFD2FB528


@pytest.fixture(scope="module")
def zstd():
    return ferrule.load("zstd.h", libraries=["zstd"])


def block(kind, size, content, last=False):
    return (last | kind << 1 | size << 3).to_bytes(3, "little") + content


def frame(size, *blocks):
    """A single segment whose size fits one byte."""
    return struct.pack("<IBB", MAGIC, 0x20, size) + b"".join(blocks)


def test_functions_are_bound(zstd):
    check_coverage(zstd, ["zstd.h"], ["zstd"], at_least=60)


def test_stub_is_strictly_typed(zstd):
    check_stub(zstd)


def test_unsigned_and_64_bit_constants(zstd):
    assert zstd.ZSTD_MAGICNUMBER == MAGIC
    assert (zstd.ZSTD_CONTENTSIZE_UNKNOWN, zstd.ZSTD_CONTENTSIZE_ERROR) == (2**64 - 1, 2**64 - 2)
    assert zstd.ZSTD_versionString() == zstd.ZSTD_VERSION_STRING


def test_a_handmade_frame_is_read(zstd):
    packed = frame(105, block(0, 5, b"hello"), block(1, 100, b"!", last=True))
    out = bytearray(zstd.ZSTD_getFrameContentSize(packed, len(packed)))
    assert zstd.ZSTD_decompress(out, len(out), packed, len(packed)) == 105
    assert out == b"hello" + b"!" * 100


def test_noise_is_written_as_one_raw_block(zstd):
    noise = random.Random(1).randbytes(200)
    out = bytearray(zstd.ZSTD_compressBound(200))
    size = zstd.ZSTD_compress(out, len(out), noise, 200, 3)
    assert out[:size] == frame(200, block(0, 200, noise, last=True))


def test_errors_are_huge_sizes(zstd):
    code = zstd.ZSTD_decompress(bytearray(9), 9, b"not a frame", 11)
    assert code > 2**63 and zstd.ZSTD_isError(code)
    assert zstd.ZSTD_getErrorName(code) == "Unknown frame descriptor"


def test_streaming_through_structs_and_enums(zstd):
    data = bytes(random.Random(2).choices(b"abc", k=300_000))
    context, window, packed = zstd.ZSTD_createCCtx(), bytearray(4096), bytearray()
    zstd.ZSTD_CCtx_setParameter(context, zstd.ZSTD_c_checksumFlag, 1)
    source, remaining = zstd.ZSTD_inBuffer(src=data, size=len(data)), True
    while remaining:
        sink = zstd.ZSTD_outBuffer(dst=window, size=len(window))
        remaining = zstd.ZSTD_compressStream2(context, sink, source, zstd.ZSTD_e_end)
        assert not zstd.ZSTD_isError(remaining)
        packed += window[: sink.pos]
    zstd.ZSTD_freeCCtx(context)
    assert len(packed) < len(data) / 3
    assert packed[4] & 0b100, "the frame header announces a checksum"
    out = bytearray(len(data))
    assert zstd.ZSTD_decompress(out, len(out), packed, len(packed)) == len(data)
    assert out == data


def test_a_struct_by_value(zstd):
    bounds = zstd.ZSTD_cParam_getBounds(zstd.ZSTD_cParameter.ZSTD_c_compressionLevel)
    assert (bounds.lowerBound, bounds.upperBound) == (zstd.ZSTD_minCLevel(), zstd.ZSTD_maxCLevel())
