import sys
import tracemalloc

import numpy as np
import pytest

from ferrule import BytePointer, IntPointer, PointerPointer, memory
from support import run_python


@pytest.fixture
def limits():
    yield
    memory.set_max_bytes(None)
    memory.set_max_physical_bytes(None)


def test_malloc_calloc_realloc_and_free(owned):
    block = memory.calloc(2, 3)
    assert isinstance(block, BytePointer) and bytes(block) == bytes(6) and owned() == (6, 1)
    view = block.put(b"abc") + 1
    larger = memory.realloc(block, 4000)
    assert block.closed and view.closed and bytes(larger[:3]) == b"abc" and owned() == (4000, 1)
    for wrong in (larger + 1, BytePointer.from_buffer(bytearray(1))):
        with pytest.raises(ValueError, match="not the start of a block"):
            memory.free(wrong)
    memory.free(IntPointer.from_pointer(larger))
    with pytest.raises(ReferenceError):
        memory.free(larger)
    memory.free(None)
    assert len(memory.realloc(None, 5)) == len(memory.malloc(5)) == 5
    assert owned() == (0, 0)
    with pytest.raises(ValueError, match="negative"):
        memory.malloc(-1)


def test_realloc_cannot_wait_but_free_can(owned):
    block = memory.calloc(4, 1)
    holder, array = PointerPointer([block]), np.asarray(block)
    with pytest.raises(BufferError):
        memory.realloc(block, 8)
    del array
    block = memory.realloc(block, 8)
    with pytest.raises(ReferenceError):
        holder[0]
    array = np.asarray(block)
    memory.free(block)
    assert block.closed and array[0] == 0 and owned() == (8, 1)


def test_the_mem_functions_check_bounds():
    text, block = BytePointer("hello"), memory.calloc(5, 1)
    assert memory.memcpy(block, text, 5) is block and memory.memcmp(block, b"hello", 5) == 0
    memory.memmove(block + 1, block, 4)
    assert bytes(memory.memset(block, ord("x"), 1)) == b"xhell"
    assert (memory.memcmp(b"a", b"b", 1), memory.memcmp(b"b", b"a", 1)) == (-1, 1)
    assert bytes(memory.memchr(text, ord("l"), 5)) == b"llo" and memory.memchr(text, 0, 5) is None
    for overrun in (
        lambda: memory.memcpy(block, bytes(9), 6),
        lambda: memory.memmove(bytearray(9), block, 6),
        lambda: memory.memset(block + 1, 0, 5),
        lambda: memory.memcmp(block, b"ab", 3),
        lambda: memory.memchr(b"ab", 0, 3),
    ):
        with pytest.raises(IndexError):
            overrun()
    with pytest.raises(TypeError, match="read-only"):
        memory.memset(b"abc", 0, 1)
    with pytest.raises(ValueError, match="null"):
        memory.memset(BytePointer(), 0, 1)


def test_buffer_address():
    array = np.zeros(3)
    assert memory.buffer_address(array) == array.ctypes.data == int(BytePointer.from_buffer(array))


def test_format_and_parse_bytes():
    sizes = (0, 102399, 102400, 100 * 2**20 - 1, 100 * 2**20, 200 * 2**30, 2**60)
    texts = ["0", "102399", "100K", "102399K", "100M", "200G", "1048576T"]
    assert [memory.format_bytes(size) for size in sizes] == texts
    texts = ["7", "7b", "1k", "1.5 KB", "3m", "2 gb", "1T"]
    assert list(map(memory.parse_bytes, texts)) == [7, 7, 1024, 1536, 3 << 20, 2 << 30, 1 << 40]
    assert memory.parse_bytes("25%", 400) == 100
    assert memory.parse_bytes("100%") == memory.total_physical_bytes()
    for text in ("", "k", "-1", "1 x", "1kk"):
        with pytest.raises(ValueError, match="not a size"):
            memory.parse_bytes(text)


def test_physical_memory():
    before = memory.physical_bytes()
    block = memory.malloc(32 << 20).fill(1)
    assert memory.physical_bytes_inaccurate(0) > before + (16 << 20)
    assert 0 < memory.available_physical_bytes() < memory.total_physical_bytes()
    block.close()
    assert isinstance(memory.trim_memory(), bool)


def test_over_the_limit_it_collects_and_then_refuses(limits, owned, lib):
    assert memory.max_bytes() is memory.max_physical_bytes() is None
    limit = memory.total_bytes() + 1000
    memory.set_max_bytes(limit)
    garbage = [BytePointer(900)]
    garbage.append(garbage)
    del garbage
    kept = BytePointer(990)
    for make in (lambda: BytePointer(11), lib.Point, lambda: lib.point_make(1, 2)):
        with pytest.raises(MemoryError, match="max_bytes"):
            make()
    assert memory.max_bytes() == limit and owned() == (len(kept), 1)


def test_the_physical_limit(limits):
    memory.set_max_physical_bytes("1M")
    assert memory.max_physical_bytes() == 1 << 20
    with pytest.raises(MemoryError, match="max_physical_bytes"):
        IntPointer(1)
    with pytest.raises(ValueError, match="negative"):
        memory.set_max_bytes(-1)


def test_limits_from_the_environment():
    code = "from ferrule import memory; print(memory.max_bytes(), memory.max_physical_bytes())"
    env = {"FERRULE_MAX_BYTES": "2k", "FERRULE_MAX_PHYSICAL_BYTES": "1T"}
    assert run_python(code, env=env).stdout.split() == ["2048", str(1 << 40)]
    result = run_python(code, env={"FERRULE_MAX_BYTES": "lots"}, check=False)
    assert "FERRULE_MAX_BYTES: 'lots' is not a size" in result.stderr


def test_deallocate_references_frees_cycles(owned):
    p = PointerPointer(1)
    p[0] = PointerPointer([p])
    del p
    memory.deallocate_references()
    assert owned() == (0, 0)


def test_tracemalloc_shows_the_line_that_allocated():
    tracemalloc.start()
    try:
        p, line = BytePointer(3 << 20), sys._getframe().f_lineno
        top = tracemalloc.take_snapshot().statistics("lineno")[0]
        assert (top.traceback[0].filename, top.traceback[0].lineno) == (__file__, line)
        assert top.size >= 3 << 20
        p.close()
        assert tracemalloc.get_traced_memory()[0] < 1 << 20
    finally:
        tracemalloc.stop()


def test_spans_keep_their_strings_and_read_back():
    def read(spans, dtype=object):
        memory.read_spans(spans, into := np.empty(len(spans) // 2, dtype))
        return into.tolist()

    spans = memory.spans_of(text * 2 for text in (b"a\0", "é", "", "\udcff"))
    assert list(spans)[1::2] == [4, 4, 0, 2]
    assert read(spans) == [b"a\0a\0", "éé".encode(), b"", b"\xff\xff"]
    assert read(memory.spans_of([])) == []
    for array in (np.array(["a", "b", "c"], object), np.array(["a", "b", "c"])):
        assert read(memory.spans_of(array[::-2])) == [b"c", b"a"]
    with pytest.raises(TypeError, match="str or bytes, not bytearray"):
        memory.spans_of([bytearray(1)])
    with pytest.raises(TypeError, match="array of objects"):
        read(spans, np.int64)
    for wrong in ([0, 1], [1]):
        with pytest.raises(ValueError, match="read_spans"):
            read(np.array(wrong, np.uintp))
