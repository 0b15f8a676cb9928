"""Four libraries of different styles, with no rules but what each test shows."""

import json
import re

import pytest

import ferrule
from ferrule.rules import Handle, Out
from support import check_stub, require_header


def load(header, package, library, **fields):
    require_header(header, package)
    module = ferrule.load(header, language="c++", libraries=[library], **fields)
    check_stub(module)
    return module


def test_pugixml_handles_are_values_that_keep_their_document():
    pugi = load("pugixml.hpp", "libpugixml-dev", "pugixml").pugi
    document = pugi.xml_document()
    assert document.load_string("<a><b n='1'/><b n='2'/><c/></a>")
    root = document.child("a")
    del document
    assert [child.name() for child in root] == ["b", "b", "c"]
    assert [each.attribute("n").as_int() for each in root.children("b")] == [1, 2]
    assert not root.child("absent")
    assert pugi.xpath_query("sum(//b/@n)").evaluate_number(root) == 3
    with pytest.raises(RuntimeError):
        pugi.xpath_query("//[")


def test_jsoncpp_converts_implicitly_and_assigns_items():
    Json = load("jsoncpp/json/json.h", "libjsoncpp-dev", "jsoncpp").Json
    value = Json.Value()
    assert Json.Reader().parse('{"sizes": [1, 2]}', value)
    value["name"], value["ratio"], value["on"] = "é", 0.5, True
    value["sizes"].append(2**40)
    assert [each.asInt64() for each in value["sizes"]] == [1, 2, 2**40]
    assert json.loads(str(value)) == {"sizes": [1, 2, 2**40], "name": "é", "ratio": 0.5, "on": True}


def test_re2_takes_strings_for_its_own_slices():
    rules = [Out("re2::RE2::Extract", "out")]
    RE2 = load("re2/re2.h", "libre2-dev", "re2", rules=rules).re2.RE2
    assert RE2.QuoteMeta("1+1") == re.escape("1+1")
    assert RE2.Extract("key=value", r"(\w+)=(\w+)", r"\2:\1") == (True, "value:key")
    assert RE2(r"(?P<year>\d+)-(\d+)").NamedCapturingGroups() == {"year": 1}


def test_leveldb_has_no_type_information_and_still_works(tmp_path):
    rules = [
        Out("leveldb::DB::Open", "dbptr"),
        Out("leveldb::DB::Get", "value"),
        Handle("leveldb::DB", create="leveldb::DB::Open"),
    ]
    leveldb = load("leveldb/db.h", "libleveldb-dev", "leveldb", rules=rules).leveldb
    options = leveldb.Options()
    options.create_if_missing = True
    for expected in ("", "stored"):
        status, database = leveldb.DB.Open(options, tmp_path)
        assert status.ok(), status.ToString()
        with database:
            assert database.Get(leveldb.ReadOptions(), "key")[1] == expected
            assert database.Put(leveldb.WriteOptions(), "key", "stored").ok()
