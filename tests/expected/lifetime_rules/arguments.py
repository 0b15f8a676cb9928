from ferrule import Preset
from ferrule.rules import (
    Borrows,
    Consumes,
    Handle,
    Invalidates,
    Keeps,
    NonNull,
    Nullable,
    Raises,
    ReleaseGIL,
    Transient,
)

preset = Preset(
    rules=[
        Handle("list", destroy="list_free", create="list_new"),
        Keeps("list_new", "storage"),
        Keeps("list_watch", "changed", by="self", replace=True),
        Transient("list_each", 1),
        Borrows("list_at", "self"),
        Consumes("list_merge", "other", on_failure=False),
        Raises("list_merge"),
        Consumes("list_absorb", "other"),
        Invalidates("list_clear", "self"),
        Nullable("list_clear", "self"),
        NonNull("list_sort", "scratch"),
        ReleaseGIL("list_s*"),
    ]
)
