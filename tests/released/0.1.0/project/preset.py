"""Three presets, each inheriting those before. Between them they use every field and rule."""

import ferrule
from ferrule import Preset
from ferrule.presets import package_dir
from ferrule.rules import (
    Borrows,
    Cast,
    Consumes,
    Extend,
    Handle,
    Instantiate,
    Invalidates,
    Keeps,
    Length,
    NonNull,
    Nullable,
    Opaque,
    Out,
    Raises,
    ReleaseGIL,
    Rename,
    Skip,
    Status,
    Transient,
    Variadic,
    Virtual,
)

ledger = Preset(
    name="ledger",
    headers=["ledger.h"],
    include_dirs=["."],
    defines={"PAGES": 12},
    libraries=["ledger_core"],
    library_dirs=[package_dir("ledger_core")],
    packages=["zlib"],
    sources=["extra.c"],
    flags=["-fsigned-char"],
    load_globally=True,
    rules=[
        Handle("ledger", destroy="ledger_close", create=["ledger_open*"]),
        Raises("ledger_add", ok=0, message="ledger_error"),
        Raises("fail_with", ok="nonnegative", errno=True),
        Borrows("ledger_at", "book"),
        Invalidates("ledger_clear", param="book"),
        Consumes("ledger_merge", "other", on_failure=False),
        Keeps("ledger_watch", "changed", by="book", replace=True),
        Transient(function="ledger_visit", param=1),
        Length("visitor", "amounts", "count"),
        Length("schedule", pointer="days", length="count"),
        Length("total", "amounts", "count", none=0),
        Length("ledger_amounts", "out", "count"),
        Out("ledger_amounts", "out"),
        Out("share", "left"),
        Status(
            "outcome",
            create="outcome_new",
            destroy="outcome_free",
            code="outcome_code",
            message="outcome_text",
            ok=0,
            exclude=[],
        ),
        Nullable("ledger_size", "book"),
        NonNull("bump", "number"),
        ReleaseGIL("holds_gil"),
        Variadic("pick", types=["int", "int"], name="pick_of_two"),
        Cast(target="is_even", member="return", type="bool"),
        Extend("entry", mixin="ledger_methods:EntryMethods"),
        Rename("ledger_title", name="title_of"),
        Skip("ledger_debug"),
        Opaque("vault"),
    ],
)

shapes = ferrule.Preset(
    name="shapes",
    headers="shapes.hpp",
    language="c++",
    std="c++17",
    inherit=ledger,
    only="geo",
    rules=[
        Virtual("geo::Shape"),
        Transient("geo::describe", "shape"),
        Instantiate(template="geo::Box<int>", name="IntBox"),
    ],
)

preset = Preset(
    name="tiles",
    headers="shapes.hpp",
    inherit=[ledger, shapes],
    only=["Tile"],
    language="c++",
    code="struct Tile : geo::Square { Tile() : Square(2) {} geo::Point corner{3, 4}; };",
)
