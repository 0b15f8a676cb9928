"""SQLite, with no rules and with a user's rules, against Python's `sqlite3`."""

import contextlib
import gc
import sqlite3

import pytest

import ferrule
from c_coverage import check_coverage, exported
from ferrule.rules import Cast, Handle, Keeps, Length, Out, Raises, Transient, Variadic
from support import bind, check_stub, report_of, require_header

require_header("sqlite3.h", "libsqlite3-dev")

ROWS = [(1, "Zoë", 1.5, b"\0\1"), (2**62, "", -0.25, b"\xff" * 300), (-3, "日本", 1e300, b"x")]
SCHEMA = "create table t(i integer, s text, f real, b blob)"

RULES = [
    Handle("sqlite3", destroy="sqlite3_close", create="sqlite3_open"),
    Handle("sqlite3_stmt", destroy="sqlite3_finalize", create="sqlite3_prepare_v2"),
    Handle("char", destroy="sqlite3_free", create="sqlite3_mprintf"),
    Out("sqlite3_open", "ppDb"),
    Out("sqlite3_prepare_v2", "ppStmt"),
    Out("sqlite3_prepare_v2", "pzTail"),
    Length("sqlite3_prepare_v2", "zSql", "nByte"),
    Length(["sqlite3_bind_text", "sqlite3_bind_blob"], 2, 3),
    Keeps("sqlite3_prepare_v2", "db"),
    Cast("sqlite3_column_text", "return", "const char *"),
    Raises(["sqlite3_open", "sqlite3_exec", "sqlite3_prepare_v2"], message="sqlite3_errmsg"),
    Raises(["sqlite3_bind_text", "sqlite3_bind_blob"], message="sqlite3_errstr"),
    Raises("sqlite3_step", ok=(100, 101), message="sqlite3_errstr"),
    Transient("sqlite3_exec", "callback"),
    Variadic("sqlite3_mprintf", ["const char *", "int"]),
    Variadic("sqlite3_mprintf", ["double"]),
    Variadic("sqlite3_db_config", ["int", "int *"], name="db_config_flag"),
]


@pytest.fixture(scope="module")
def raw():
    return ferrule.load("sqlite3.h", name="sqlite", libraries=["sqlite3"])


@pytest.fixture(scope="module")
def ruled():
    return ferrule.load("sqlite3.h", name="sqlite_ruled", libraries=["sqlite3"], rules=RULES)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "données.db"
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(SCHEMA)
        connection.executemany("insert into t values(?, ?, ?, ?)", ROWS)
    return path


@pytest.fixture
def db(raw, path):
    db = raw.sqlite3()
    assert raw.sqlite3_open(path, db) == raw.SQLITE_OK
    yield db
    assert raw.sqlite3_close(db) == raw.SQLITE_OK


def ask(path, query):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


def prepare(raw, db, query):
    statement = raw.sqlite3_stmt()
    assert raw.sqlite3_prepare_v2(db, query, -1, statement, None) == 0, raw.sqlite3_errmsg(db)
    return statement


def test_functions_are_bound(raw):
    check_coverage(raw, ["sqlite3.h"], ["sqlite3"], at_least=250)


def test_stubs_type_a_program(raw, ruled):
    check_stub(raw)
    check_stub(
        ruled,
        """
        import sqlite_ruled as s

        db = s.sqlite3_open(":memory:")
        assert db is not None
        changes: int = s.sqlite3_changes(db)
        """,
    )


def test_declared_functions_that_the_library_lacks_fail_only_when_called(raw):
    assert "sqlite3_win32_set_directory8" not in exported("sqlite3")
    assert "sqlite3_win32_set_directory8" in report_of(raw)["absent"]
    with pytest.raises(ferrule.MissingSymbolError, match="sqlite3_win32_set_directory8"):
        raw.sqlite3_win32_set_directory8(1, "folder")


def test_constants_and_globals(raw):
    assert raw.SQLITE_IOERR_READ == sqlite3.SQLITE_IOERR_READ
    assert raw.sqlite3_version == raw.sqlite3_libversion() == raw.SQLITE_VERSION
    assert raw.variables.sqlite3_temp_directory is None


def test_statements_read_what_python_wrote(raw, db):
    statement, rows = prepare(raw, db, "select * from t"), []
    while raw.sqlite3_step(statement) == raw.SQLITE_ROW:
        text, blob = raw.sqlite3_column_text(statement, 1), raw.sqlite3_column_blob(statement, 3)
        text.capacity = raw.sqlite3_column_bytes(statement, 1)
        blob = ferrule.UBytePointer.from_pointer(blob)[: raw.sqlite3_column_bytes(statement, 3)]
        numbers = raw.sqlite3_column_int64(statement, 0), raw.sqlite3_column_double(statement, 2)
        rows.append((numbers[0], bytes(text).decode(), numbers[1], bytes(blob)))
    raw.sqlite3_finalize(statement)
    assert rows == ROWS


def test_python_reads_what_statements_wrote(raw, db, path):
    statement = prepare(raw, db, "insert into t values(?, ?, ?, ?)")
    blob = bytearray(b"a\0b")
    raw.sqlite3_bind_int64(statement, 1, -(2**63))
    raw.sqlite3_bind_text(statement, 2, "naïve", -1, raw.SQLITE_TRANSIENT)
    raw.sqlite3_bind_double(statement, 3, 0.1)
    raw.sqlite3_bind_blob(statement, 4, blob, 3, raw.SQLITE_TRANSIENT)
    blob[:] = b"xyz"
    assert raw.sqlite3_step(statement) == raw.SQLITE_DONE
    raw.sqlite3_finalize(statement)
    assert ask(path, "select * from t")[-1] == (-(2**63), "naïve", 0.1, b"a\0b")


def test_a_row_callback(raw, db, path):
    query, seen = "select s, cast(i as text) as n from t order by i", []

    def on_row(context, count, values, names):
        assert [names[i].string() for i in range(count)] == ["s", "n"]
        seen.append(tuple(values[i].string() for i in range(count)))
        return 0

    assert raw.sqlite3_exec(db, query, on_row, None, None) == raw.SQLITE_OK
    assert seen == ask(path, query)
    with pytest.raises(ZeroDivisionError):
        raw.sqlite3_exec(db, query, lambda *row: 1 // 0, None, None)


def test_an_error_message_through_a_pointer_to_a_pointer(raw, db, path):
    message = ferrule.BytePointer.from_address(0)
    assert raw.sqlite3_exec(db, "select * from nowhere", None, None, message) == raw.SQLITE_ERROR
    with pytest.raises(sqlite3.OperationalError, match=message.string()):
        ask(path, "select * from nowhere")
    raw.sqlite3_free(message)


def test_a_user_function_outlives_its_registration(raw, db, path):
    def halve(context, count, values):
        raw.sqlite3_result_double(context, raw.sqlite3_value_double(values[0]) / 2)

    raw.sqlite3_create_function(db, "halve", 1, raw.SQLITE_UTF8, None, halve, None, None)
    del halve
    gc.collect()
    statement, halves = prepare(raw, db, "select halve(f) from t"), []
    while raw.sqlite3_step(statement) == raw.SQLITE_ROW:
        halves.append((raw.sqlite3_column_double(statement, 0),))
    raw.sqlite3_finalize(statement)
    assert halves == ask(path, "select f / 2 from t")


def test_native_function_pointers_in_a_struct_are_callable(raw, path):
    system, found = raw.sqlite3_vfs_find(None), ferrule.IntPointer(1)
    assert system.zName == "unix"
    for name, exists in ((path, 1), (path.with_name("absent"), 0)):
        assert system.xAccess(system, name, raw.SQLITE_ACCESS_EXISTS, found) == raw.SQLITE_OK
        assert found[0] == exists


def test_rules_return_outputs_and_join_lengths(ruled, path):
    db = ruled.sqlite3_open(path)
    statement, tail = ruled.sqlite3_prepare_v2(db, "select ? || s from t; select 2")
    assert tail == " select 2"
    assert ruled.sqlite3_bind_text(statement, 1, "¡", ruled.SQLITE_TRANSIENT) is None
    del db
    gc.collect()
    rows = []
    while ruled.sqlite3_step(statement) == ruled.SQLITE_ROW:
        rows.append((ruled.sqlite3_column_text(statement, 0),))
    assert rows == ask(path, "select '¡' || s from t")


def test_handles_free_exactly_what_was_made(ruled, path):
    gc.collect()
    before = ruled.sqlite3_memory_used()
    with ruled.sqlite3_open(path) as db:
        statement, _ = ruled.sqlite3_prepare_v2(db, "select * from t")
    with pytest.raises(ReferenceError, match="sqlite3_changes"):
        ruled.sqlite3_changes(db)
    assert ruled.sqlite3_step(statement) == ruled.SQLITE_ROW
    assert ruled.sqlite3_memory_used() > before
    ruled.sqlite3_finalize(statement)
    assert statement.closed
    assert ruled.sqlite3_memory_used() == before


def test_failures_raise_with_the_message_of_the_library(ruled, path):
    db = ruled.sqlite3_open(path)
    with pytest.raises(sqlite3.OperationalError) as expected:
        ask(path, "select missing from t")
    with pytest.raises(ferrule.NativeError, match=str(expected.value)) as raised:
        ruled.sqlite3_prepare_v2(db, "select missing from t")
    assert raised.value.code == expected.value.sqlite_errorcode
    # A failed open gives a connection too, which holds the message and must be closed.
    before = ruled.sqlite3_memory_used()
    with pytest.raises(ferrule.NativeError, match="unable to open database file"):
        ruled.sqlite3_open(path / "no" / "such")
    assert ruled.sqlite3_memory_used() == before


def test_a_transient_callback_is_let_go(ruled):
    seen, released = [], []

    class Collector:
        def __call__(self, context, count, values, names):
            seen.append(values[0].string())
            return 0

        def __del__(self):
            released.append(True)

    ruled.sqlite3_exec(ruled.sqlite3_open(":memory:"), "select 6 * 7", Collector(), None, None)
    assert (seen, released) == (["42"], [True])


def test_variadic_shapes(ruled):
    assert ruled.sqlite3_mprintf("%Q %d", "it's", -7).string() == "'it''s' -7"
    assert ruled.sqlite3_mprintf("%.2f", 2.5).string() == "2.50"
    db, state = ruled.sqlite3_open(":memory:"), ferrule.IntPointer(1)
    assert ruled.db_config_flag(db, ruled.SQLITE_DBCONFIG_ENABLE_FKEY, 1, state) == 0
    assert state[0] == 1


def test_a_module_that_inherits_shares_handles(ruled, path):
    helpers = bind(
        """
        #include <sqlite3.h>
        static inline sqlite3_stmt *count_rows(sqlite3 *db) {
            sqlite3_stmt *statement;
            sqlite3_prepare_v2(db, "select count(*) from t", -1, &statement, 0);
            return statement;
        }
        """,
        inherit=ruled,
        rules=[Handle("sqlite3_stmt", create="count_rows"), Keeps("count_rows", "db")],
    )
    gc.collect()
    before = ruled.sqlite3_memory_used()
    with helpers.count_rows(ruled.sqlite3_open(path)) as statement:
        assert type(statement) is ruled.sqlite3_stmt
        ruled.sqlite3_step(statement)
        assert ruled.sqlite3_column_int(statement, 0) == len(ROWS)
    assert ruled.sqlite3_memory_used() == before
