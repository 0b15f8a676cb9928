import gc
import tracemalloc
from xml.etree import ElementTree

import pytest

import ferrule
from cpp_coverage import bound_share
from ferrule.rules import Virtual
from support import check_stub, require_header

TEXT = '<shelf><book year="1965">Dune</book><book year="1851">Moby-Dick<note/></book></shelf>'


@pytest.fixture(scope="module")
def module():
    require_header("tinyxml2.h", "libtinyxml2-dev")
    rules = [Virtual("tinyxml2::XMLVisitor")]
    return ferrule.load("tinyxml2.h", language="c++", libraries=["tinyxml2"], rules=rules)


@pytest.fixture
def xml(module):
    return module.tinyxml2


def parsed(xml, text):
    document = xml.XMLDocument()
    assert document.Parse(text) == xml.XML_SUCCESS
    return document


def test_reads_what_element_tree_reads(xml):
    books = []
    book = parsed(xml, TEXT).RootElement().FirstChildElement("book")
    while book:
        books.append((book.IntAttribute("year"), book.GetText()))
        book = book.NextSiblingElement()
    assert books == [(int(each.get("year")), each.text) for each in ElementTree.XML(TEXT)]


def test_writes_what_element_tree_reads(xml):
    document = xml.XMLDocument()
    element = document.InsertEndChild(document.NewElement("point"))
    assert type(element) is xml.XMLElement
    for name, value in [("n", 2**40), ("x", 0.5), ("on", True), ("label", "é<")]:
        element.SetAttribute(name, value)
    printer = xml.XMLPrinter()
    document.Print(printer)
    expected = {"n": str(2**40), "x": "0.5", "on": "true", "label": "é<"}
    assert ElementTree.XML(printer.CStr()).attrib == expected


def test_a_million_siblings_take_constant_memory(xml):
    node = parsed(xml, f"<r>{'<e/>' * 1_000_000}</r>").RootElement().FirstChildElement()
    count = 0
    tracemalloc.start()
    while node:
        node, count = node.NextSiblingElement(), count + 1
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 1_000_000 and peak < 100_000


def test_an_element_outlives_its_dropped_document(xml):
    element = parsed(xml, TEXT).RootElement()
    gc.collect()
    assert element.FirstChildElement().GetText() == "Dune"


def test_an_element_of_a_closed_document_raises(xml):
    with parsed(xml, TEXT) as document:
        element = document.RootElement()
    with pytest.raises(ReferenceError):
        element.Name()


def test_a_visitor_written_in_python(xml):
    class Names(xml.XMLVisitor):
        def __init__(self):
            super().__init__()
            self.seen = []

        def VisitEnter(self, node, *attribute):
            if isinstance(node, xml.XMLElement):
                self.seen.append(node.Name())
            return super().VisitEnter(node, *attribute)

    visitor = Names()
    assert parsed(xml, TEXT).Accept(visitor)
    assert visitor.seen == [each.tag for each in ElementTree.XML(TEXT).iter()]


def test_nearly_every_method_is_bound_and_typed(module):
    assert bound_share(module, "tinyxml2.h", "tinyxml2") >= 0.95
    check_stub(module)
