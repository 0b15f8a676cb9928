"""libyaml with no rules. JSON is YAML, so Python's `json` gives the answers."""

import io
import json

import pytest

import ferrule
from c_coverage import check_coverage
from support import check_stub, require_header

require_header("yaml.h", "libyaml-dev")

VALUE = {"name": "Zoë", "tags": ["a", "b c", []], "nested": {"k": {"deep": "日本"}}}
TEXT = json.dumps(VALUE, ensure_ascii=False).encode()


@pytest.fixture(scope="module")
def yaml():
    return ferrule.load("yaml.h", libraries=["yaml"])


@pytest.fixture
def parser(yaml):
    parser = yaml.yaml_parser_t()
    assert yaml.yaml_parser_initialize(parser) == 1
    yield parser
    yaml.yaml_parser_delete(parser)


def text_of(scalar):
    return bytes(scalar.value[: scalar.length]).decode()


def items_of(stack):
    count = (int(stack.top) - int(stack.start)) // ferrule.sizeof(stack.start)
    return [stack.start[i] for i in range(count)]


def test_functions_are_bound(yaml):
    check_coverage(yaml, ["yaml.h"], ["yaml"], at_least=45)


def test_stub_is_strictly_typed(yaml):
    check_stub(yaml)


def test_a_document_is_walked_through_nested_unnamed_unions(yaml, parser):
    document = yaml.yaml_document_t()
    yaml.yaml_parser_set_input_string(parser, TEXT, len(TEXT))
    assert yaml.yaml_parser_load(parser, document) == 1

    def value(index):
        node = yaml.yaml_document_get_node(document, index)
        if node.type is yaml.YAML_SCALAR_NODE:
            return text_of(node.data.scalar)
        if node.type is yaml.YAML_SEQUENCE_NODE:
            return [value(item) for item in items_of(node.data.sequence.items)]
        return {value(pair.key): value(pair.value) for pair in items_of(node.data.mapping.pairs)}

    assert value(1) == VALUE
    yaml.yaml_document_delete(document)


def test_events_flow_from_a_python_reader_to_a_python_writer(yaml, parser):
    source, sink = io.BytesIO(TEXT), io.BytesIO()

    def read(context, buffer, size, size_read):
        size_read[0] = source.readinto(buffer[: min(size, 7)])
        return 1

    def write(context, buffer, size):
        return sink.write(buffer[:size]) == size

    emitter, event = yaml.yaml_emitter_t(), yaml.yaml_event_t()
    yaml.yaml_emitter_initialize(emitter)
    yaml.yaml_parser_set_input(parser, read, None)
    yaml.yaml_emitter_set_output(emitter, write, None)
    yaml.yaml_emitter_set_width(emitter, -1)
    while event.type != yaml.YAML_STREAM_END_EVENT:
        assert yaml.yaml_parser_parse(parser, event) == 1
        assert yaml.yaml_emitter_emit(emitter, event) == 1
    yaml.yaml_emitter_delete(emitter)
    assert json.loads(sink.getvalue().replace(b"\\xEB", b"\\u00EB")) == VALUE


def test_an_error_has_its_place(yaml, parser):
    text = b"a: 1\nb: [1, 2}\n"
    yaml.yaml_parser_set_input_string(parser, text, len(text))
    assert yaml.yaml_parser_load(parser, yaml.yaml_document_t()) == 0
    assert parser.error is yaml.yaml_error_type_t.YAML_PARSER_ERROR
    assert (parser.problem_mark.line, parser.problem_mark.index) == (1, text.index(b"}"))
    assert "']'" in parser.problem
