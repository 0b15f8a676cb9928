"""Precision and recall of `ferrule init`, against what libraries' authors state in `.gir` files.

The drafted rules go through the planner, and their effects are compared, so that globs, parameter
numbers and typedefs make no difference. Pass -v to list every disagreement.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ferrule import Preset
from ferrule.draft import draft_rules
from ferrule.driver.anchoring import make_preset
from ferrule.driver.pipeline import read_api
from ferrule.plan import Plan, make_plan
from ferrule.plan.abi import RESULT, Role

GIR_FOLDER = Path("/usr/share/gir-1.0")
CORE = "{http://www.gtk.org/introspection/core/1.0}"
C_NAME = "{http://www.gtk.org/introspection/c/1.0}identifier"
KINDS = ("Handle", "Length", "Out")


@dataclass(frozen=True)
class Library:
    gir: str
    header: str
    package: str
    debian: str
    tuned: bool = False
    """Its disagreements were read while the conventions were written."""


LIBRARIES = [
    Library("Pango-1.0", "pango/pango.h", "pango", "libpango1.0-dev", tuned=True),
    Library(
        "GdkPixbuf-2.0",
        "gdk-pixbuf/gdk-pixbuf.h",
        "gdk-pixbuf-2.0",
        "libgdk-pixbuf-2.0-dev",
        tuned=True,
    ),
    Library("Gst-1.0", "gst/gst.h", "gstreamer-1.0", "libgstreamer1.0-dev", tuned=True),
    Library("Json-1.0", "json-glib/json-glib.h", "json-glib-1.0", "libjson-glib-dev"),
    Library("Soup-3.0", "libsoup/soup.h", "libsoup-3.0", "libsoup-3.0-dev"),
    Library("Secret-1", "libsecret/secret.h", "libsecret-1", "libsecret-1-dev"),
    Library("HarfBuzz-0.0", "hb.h", "harfbuzz", "libharfbuzz-dev"),
]


class Fact(NamedTuple):
    """An owned pointer, a counted one or an output. Parameters go by their position."""

    kind: str
    function: str
    pointer: int
    counter: int | None = None


def drafted(plan: Plan) -> Iterator[Fact]:
    for signature in plan.signatures:
        name = signature.name
        if signature.result_handle:
            yield Fact("Handle", name, RESULT)
        if signature.result_length is not None:
            yield Fact("Length", name, RESULT, signature.result_length)
        for index, each in enumerate(signature.parameters):
            if each.handle:
                yield Fact("Handle", name, index)
            if each.length is not None:
                yield Fact("Length", name, index, each.length)
            if each.role in (Role.OUT, Role.OUT_COUNT):
                yield Fact("Out", name, index)


def stated(function: ElementTree.Element) -> Iterator[Fact]:
    name = function.attrib[C_NAME]
    first = len(function.findall(f".//{CORE}instance-parameter"))
    parameters = enumerate(function.findall(f".//{CORE}parameter"), first)
    for index, value in [(RESULT, function.findall(f"{CORE}return-value")[0]), *parameters]:
        is_output = value.get("direction") == "out"
        # A number that is an output is marked "full" too, though there is nothing to free.
        stars = "".join(value[-1].attrib.values()).count("*") if len(value) else 0
        if value.get("transfer-ownership") == "full" and (
            index == RESULT or (is_output and stars > 1)
        ):
            yield Fact("Handle", name, index)
        if is_output:
            yield Fact("Out", name, index)
        for array in value.findall(f"{CORE}array[@length]"):
            yield Fact("Length", name, index, first + int(array.attrib["length"]))


def compare(library: Library) -> tuple[set[Fact], set[Fact]]:
    """What the authors state and what is in force, of the functions that both describe."""
    path = GIR_FOLDER / f"{library.gir}.gir"
    if not path.exists():
        raise SystemExit(f"{path} is missing: apt install {library.debian}")
    api = read_api(make_preset(Preset(headers=library.header, packages=library.package), {}))
    rules = [rule for each in draft_rules(api) if each.confident for rule in each.rules]
    plan = make_plan(api, name="measured", rules=rules)
    bound = {signature.name for signature in plan.signatures}
    # Nobody keeps the annotations of what other languages cannot call.
    functions = {
        each.attrib[C_NAME]: each
        for each in ElementTree.parse(path).iter()
        if each.tag.removeprefix(CORE) in ("function", "method", "constructor")
        and each.get("introspectable") != "0"
        and each.get(C_NAME) in bound
    }

    def is_described(fact: Fact) -> bool:
        """A file leaves out the parameter for errors, and cannot state the length of a string."""
        if fact.function not in functions:
            return False
        listed = functions[fact.function].findall(f"{CORE}parameters/*")
        if fact.kind == "Length" and 0 <= fact.pointer < len(listed):
            return listed[fact.pointer].find(f"{CORE}type[@name='utf8']") is None
        return fact.pointer < len(listed)

    wanted = {fact for function in functions.values() for fact in stated(function)}
    return wanted, set(filter(is_described, drafted(plan)))


def row(label: str, wanted: set[Fact], got: set[Fact]) -> str:
    cells = []
    for kind in KINDS:
        theirs, ours = ({fact for fact in each if fact.kind == kind} for each in (wanted, got))
        cells += [share(len(theirs & ours), len(whole)) for whole in (ours, theirs)]
    return f"| {label} | {' | '.join(cells)} |"


def share(part: int, whole: int) -> str:
    return f"{part / whole:.0%} of {whole}" if whole else "none"


def report(title: str, libraries: Sequence[Library], verbose: bool) -> None:
    all_wanted, all_got = set[Fact](), set[Fact]()
    for library in libraries:
        wanted, got = compare(library)
        print(row(library.gir.partition("-")[0], wanted, got))
        all_wanted |= wanted
        all_got |= got
    print(row(f"**{title}**", all_wanted, all_got))
    for label, facts in [
        ("Extra", all_got - all_wanted),
        ("Missed", all_wanted - all_got),
    ] * verbose:
        for fact in sorted(facts, key=str):
            print(label, *(part for part in fact if part not in (None, RESULT)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-v", "--verbose", action="store_true")
    parser.add_argument("--tuned", action="store_true", help="leave the other libraries unseen")
    options = parser.parse_args()
    print("| Library |", *(f"{kind} precision | {kind} recall |" for kind in KINDS))
    print("|---|" + "--:|" * 2 * len(KINDS))
    report("Tuned on", [each for each in LIBRARIES if each.tuned], options.verbose)
    if not options.tuned:
        report("Not tuned on", [each for each in LIBRARIES if not each.tuned], options.verbose)


if __name__ == "__main__":
    main()
