from pathlib import Path

from ferrule import Preset
from ferrule.rules import (
    Borrows,
    Consumes,
    Handle,
    Invalidates,
    Keeps,
    Length,
    Out,
    Raises,
    ReleaseGIL,
    Transient,
)

preset = Preset(
    name="library",
    headers=[Path(__file__).with_suffix(".h")],
    libraries=["pthread"],
    rules=[
        Handle("Tree", destroy="tree_free", create=["tree_new", "tree_over", "tree_open"]),
        Keeps("tree_over", "kept"),
        Keeps("tree_keep", "kept", by="tree", replace=True),
        Keeps("tree_watch", "step", by="tree"),
        Borrows("tree_leaf", "tree"),
        Invalidates("tree_regrow", "tree"),
        Consumes("tree_burn", "tree"),
        Consumes("tree_try_burn", "tree", on_failure=False),
        Consumes("point_take", "point"),
        Raises(["tree_try_burn", "tree_open"]),
        ReleaseGIL("tree_wait"),
        Transient(["apply_now", "tree_visit", "step_on_thread"], "step"),
        Transient(["mixed", "point_from", "length_from", "send_wide"], "f"),
        Transient("send_three", "receiver"),
        Length("sum", "values", "count"),
        Length("points_sum", "points", "count"),
        Length("dot", "left", "count"),
        Length("dot", "right", "count"),
        Length("count_up", "out", "count"),
        Out("count_up", "out"),
        Length("Span", "items", "count"),
        Length("Columns", "left", "count"),
        Length("Columns", "right", "count"),
        Length("Packet", "data", "size"),
        Length("Receiver", "values", "count"),
    ],
)
