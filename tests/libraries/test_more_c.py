"""Five more C libraries with no rules, each against a module of Python's standard library."""

import io
import math
import tarfile
from fractions import Fraction
from xml.etree import ElementTree

import ferrule
from c_coverage import check_coverage
from support import require_header

XML = '<shop><item id="1">café &amp; tea</item><item id="2">日本</item><empty/></shop>'.encode()


def test_expat_calls_python_handlers():
    require_header("expat.h", "libexpat1-dev")
    expat = ferrule.load("expat.h", libraries=["expat"])
    check_coverage(expat, ["expat.h"], ["expat"], at_least=60)
    builder, parser = ElementTree.TreeBuilder(), expat.XML_ParserCreate(None)

    def start(context, name, attributes):
        pairs, index = {}, 0
        while attributes[index]:
            pairs[attributes[index]] = attributes[index + 1]
            index += 2
        builder.start(name, pairs)

    expat.XML_SetElementHandler(parser, start, lambda context, name: builder.end(name))
    expat.XML_SetCharacterDataHandler(
        parser, lambda context, text, size: builder.data(bytes(text[:size]).decode())
    )
    assert expat.XML_Parse(parser, XML, len(XML), expat.XML_TRUE) == expat.XML_STATUS_OK
    expat.XML_ParserFree(parser)
    expected = ElementTree.fromstring(XML)
    assert ElementTree.tostring(builder.close()) == ElementTree.tostring(expected)


def test_libxml2_trees_and_a_function_pointer_in_a_global():
    require_header("libxml2/libxml/xpath.h", "libxml2-dev")
    xml = ferrule.load(["libxml/parser.h", "libxml/xpath.h"], packages=["libxml-2.0"])
    document = xml.xmlReadMemory(XML, len(XML), None, None, xml.XML_PARSE_NONET)
    context = xml.xmlXPathNewContext(document)
    found = xml.xmlXPathEvalExpression(b"//item", context)
    texts = []
    for index in range(found.nodesetval.nodeNr):
        content = xml.xmlNodeGetContent(found.nodesetval.nodeTab[index])
        texts.append(bytes(content[: xml.xmlStrlen(content)]).decode())
        xml.variables.xmlFree(content)
    assert texts == [item.text for item in ElementTree.fromstring(XML).iter("item")]
    assert xml.xmlDocGetRootElement(document).last.name.string() == "empty"
    xml.xmlXPathFreeObject(found)
    xml.xmlXPathFreeContext(context)
    xml.xmlFreeDoc(document)


def test_gmp_array_typedefs_and_renaming_macros():
    require_header("gmp.h", "libgmp-dev")
    gmp = ferrule.load("gmp.h", libraries=["gmp"])
    check_coverage(gmp, ["gmp.h"], ["gmp"], at_least=300)
    number, text = gmp.mpz_t(), bytearray(400)
    gmp.mpz_init(number)
    gmp.mpz_fac_ui(number, 150)
    assert int(gmp.mpz_get_str(text, 10, number).string()) == math.factorial(150)
    gmp.mpz_clear(number)
    total, term = gmp.mpq_t(), gmp.mpq_t()
    gmp.mpq_init(total)
    gmp.mpq_init(term)
    for denominator in range(1, 30):
        gmp.mpq_set_ui(term, 1, denominator)
        gmp.mpq_add(total, total, term)
    expected = sum(Fraction(1, denominator) for denominator in range(1, 30))
    assert Fraction(gmp.mpq_get_str(text, 10, total).string()) == expected
    gmp.mpq_clear(total)
    gmp.mpq_clear(term)


def test_libarchive_reads_and_writes_tar():
    require_header("archive.h", "libarchive-dev")
    headers = ["archive.h", "archive_entry.h"]
    lib = ferrule.load(headers, libraries=["archive"])
    check_coverage(lib, headers, ["archive"], at_least=400)
    files, sink = {"a.txt": b"first", "dir/b.bin": bytes(range(256)) * 9}, io.BytesIO()

    def write(archive, context, data, size):
        return sink.write(ferrule.BytePointer.from_pointer(data)[:size])

    writer = lib.archive_write_new()
    lib.archive_write_set_format_ustar(writer)
    assert lib.archive_write_open(writer, None, None, write, None) == lib.ARCHIVE_OK
    for name, content in files.items():
        entry = lib.archive_entry_new()
        lib.archive_entry_set_pathname(entry, name)
        lib.archive_entry_set_filetype(entry, lib.AE_IFREG)
        lib.archive_entry_set_size(entry, len(content))
        lib.archive_write_header(writer, entry)
        lib.archive_write_data(writer, content, len(content))
        lib.archive_entry_free(entry)
    lib.archive_write_free(writer)
    data = sink.getvalue()
    with tarfile.open(fileobj=io.BytesIO(data)) as tar:
        assert {each.name: tar.extractfile(each).read() for each in tar} == files

    reader, entry, seen = lib.archive_read_new(), lib.archive_entry(), {}
    lib.archive_read_support_format_tar(reader)
    lib.archive_read_open_memory(reader, data, len(data))
    while lib.archive_read_next_header(reader, entry) == lib.ARCHIVE_OK:
        seen[lib.archive_entry_pathname_w(entry)] = lib.archive_entry_stat(entry).st_size
    lib.archive_read_free(reader)
    assert seen == {name: len(content) for name, content in files.items()}


def test_lz4_reads_a_handmade_block_and_its_own_frames():
    require_header("lz4frame.h", "liblz4-dev")
    headers = ["lz4.h", "lz4frame.h"]
    lz4 = ferrule.load(headers, libraries=["lz4"])
    check_coverage(lz4, headers, ["lz4"], at_least=55)
    # Three literals, twelve bytes copied from three back, and five literals.
    block, out = b"\x38abc\x03\x00\x50hello", bytearray(20)
    assert lz4.LZ4_decompress_safe(block, out, len(block), len(out)) == 20
    assert out == b"abc" * 5 + b"hello"

    data, preferences = XML * 500, lz4.LZ4F_preferences_t()
    preferences.frameInfo.contentChecksumFlag = lz4.LZ4F_contentChecksumEnabled
    frame = bytearray(lz4.LZ4F_compressFrameBound(len(data), preferences))
    size = lz4.LZ4F_compressFrame(frame, len(frame), data, len(data), preferences)
    assert frame[:4] == b"\x04\x22\x4d\x18" and frame[4] & 0b100
    context, out = lz4.LZ4F_dctx(), bytearray(len(data))
    assert lz4.LZ4F_createDecompressionContext(context, lz4.LZ4F_VERSION) == 0
    room, used = ferrule.SizeTPointer([len(out)]), ferrule.SizeTPointer([size])
    assert lz4.LZ4F_decompress(context, out, room, frame, used, None) == 0
    lz4.LZ4F_freeDecompressionContext(context)
    assert (out, used[0]) == (data, size)
