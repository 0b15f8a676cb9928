"""List or clear the cached modules."""

import argparse
import time
from pathlib import Path

from ..driver.cache import Manifest, cache_dir
from ..errors import Error


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action",
        nargs="?",
        choices=["list", "clear", "dir"],
        default="list",
        help="list the entries (the default), remove them, or print the cache's folder",
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these modules or entries")
    parser.add_argument("--stale", action="store_true", help="only entries that are out of date")


def run(options: argparse.Namespace) -> None:
    from ..driver.cache import eviction

    if options.action == "dir":
        print(cache_dir())
        return
    entries = [] if options.names else eviction.entries()
    for name in options.names:
        if not (named := eviction.entries(name)):
            raise Error(f"the cache has no module {name}. `ferrule cache list` shows what it has.")
        entries += named
    entries = [entry for entry in entries if not options.stale or _state(entry) != "fresh"]
    sizes = {entry: eviction.size_of(entry) for entry in entries}
    is_all = not options.names and not options.stale
    objects = eviction.object_folders() if is_all else {}
    total_size = sum(sizes.values()) + sum(map(eviction.size_of, objects.values()))
    if options.action == "clear":
        for entry in sizes:
            eviction.remove_entry(entry)
        for name in objects:
            eviction.remove_unused_objects(name)
    elif sizes:
        width = max(len(entry.name) for entry in sizes)
        print(f"{'Entry':{width}}  {'State':10}  {'Size':>9}  Built")
        for entry, size in sizes.items():
            print(
                f"{entry.name:{width}}  {_state(entry):10}  {_megabytes(size):>9}  {_date(entry)}"
            )
    total = f"{len(sizes)} {'entry' if len(sizes) == 1 else 'entries'}"
    verb = "removed from" if options.action == "clear" else "in"
    print(f"{total} ({_megabytes(total_size)}) {verb} {cache_dir()}")


def _state(entry: Path) -> str:
    manifest = Manifest.read(str(entry))
    return "unfinished" if not manifest else "fresh" if manifest.is_fresh() else "stale"


def _megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB"


def _date(entry: Path) -> str:
    if not entry.exists():
        return ""
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.stat().st_mtime))
