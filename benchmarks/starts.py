"""The time to load a cached module in a new interpreter."""

from functools import partial

from .results import Results, Row, compare, take_turns
from .workspace import run_python

ROUNDS = 15

TIMED = """
import time
{before}
start = time.perf_counter()
{statement}
seconds = time.perf_counter() - start
assert {check}
print(seconds)
"""
COUNT_PROCESSES = """
import sys
STARTS = "subprocess.Popen", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.system"
started = []
sys.addaudithook(lambda event, _: event in STARTS and started.append(event))
{statement}
print(len(started))
"""

SQLITE = 'm = ferrule.load("sqlite3.h", libraries=["sqlite3"])'
SQLITE_WORKS = "m.sqlite3_libversion_number() == m.SQLITE_VERSION_NUMBER"
SSL = 'm = ferrule.load("openssl/ssl.h", libraries=["ssl", "crypto"])'
SSL_WORKS = "m.OPENSSL_init_ssl(0, None) == 1"


def measure() -> Results:
    imported = "import ferrule; ferrule.load"
    sides = {
        "numpy": partial(_seconds, "import numpy", "numpy.ones(2).sum() == 2"),
        "sqlite": partial(_seconds, f"import ferrule; {SQLITE}", SQLITE_WORKS),
        "ssl": partial(_seconds, f"import ferrule; {SSL}", SSL_WORKS),
        "sqlite alone": partial(_seconds, SQLITE, SQLITE_WORKS, imported),
        "ssl alone": partial(_seconds, SSL, SSL_WORKS, imported),
    }
    take_turns(sides, 1)  # Fills the caches of modules, bytecode and files.
    times = take_turns(sides, ROUNDS)
    started = int(run_python(COUNT_PROCESSES.format(statement=f"import ferrule; {SQLITE}; {SSL}")))
    sqlite, ssl = (f"Warm `import ferrule` and `load` of `{h}`" for h in ("sqlite3.h", "ssl.h"))
    alone = "Warm `load` of `ssl.h`, without the import"
    return Results(
        [
            compare(sqlite, times["sqlite"], "`import numpy`", times["numpy"], at_most=0.5),
            Row("Processes that a warm `load` starts", started, unit="", at_most=0),
            compare(ssl, times["ssl"], "`sqlite3.h`", times["sqlite"], at_most=3),
            compare(alone, times["ssl alone"], "`sqlite3.h`", times["sqlite alone"]),
        ]
    )


def _seconds(statement: str, check: str, before: str = "") -> float:
    return float(run_python(TIMED.format(before=before, statement=statement, check=check)))
