"""Programs under `ferrule check`, and by themselves."""

import sys
from functools import partial

from .results import Results, compare, take_turns
from .workspace import WORK, run

ROUNDS = 5
START = """
import time, ferrule
from ferrule.rules import Handle, Out
sql = ferrule.load("sqlite3.h", libraries=["sqlite3"], rules=[
    Handle("sqlite3", create="sqlite3_open", destroy="sqlite3_close"),
    Handle("sqlite3_stmt", create="sqlite3_prepare_v2", destroy="sqlite3_finalize"),
    Out("sqlite3_open", "ppDb"), Out("sqlite3_prepare_v2", "ppStmt"),
])
_, db = sql.sqlite3_open(":memory:")
sql.sqlite3_exec(db, "create table t (n, name)", None, None, None)
start = time.perf_counter()
"""
# The first allocates as much as a library can, and the second makes the shortest calls.
PROGRAMS = {
    "SQLite statements": """
for n in range(50_000):
    sql.sqlite3_exec(db, f"insert into t values ({n}, 'row {n}')", None, None, None)
""",
    "SQLite rows": """
query = "with recursive c(n) as (values (1) union all select n + 1 from c) select n from c"
with sql.sqlite3_prepare_v2(db, query, -1, None)[1] as rows:
    for n in range(1, 500_000):
        sql.sqlite3_step(rows)
        assert sql.sqlite3_column_int(rows, 0) == n
""",
}


def seconds(*command: str) -> float:
    return float(run(sys.executable, *command))


def measure() -> Results:
    script = WORK / "checked.py"
    script.parent.mkdir(parents=True, exist_ok=True)
    rows = []
    for name, program in PROGRAMS.items():
        script.write_text(f"{START}{program}print(time.perf_counter() - start)\n")
        sides = {
            "checked": partial(seconds, "-m", "ferrule", "check", str(script)),
            "plain": partial(seconds, str(script)),
        }
        times = take_turns(sides, ROUNDS)
        label = f"{name} under `ferrule check`"
        rows.append(compare(label, times["checked"], "unchecked", times["plain"], at_most=10))
    return Results(rows)
