"""Precision and recall of `ferrule init` against the TensorFlow preset's own rules.

Both sets of rules go through the planner, and their effects are compared, so that globs, parameter
numbers and typedefs make no difference. Pass -v to list every disagreement.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ferrule.draft import draft_rules
from ferrule.driver.built_in import read_built_in
from ferrule.driver.pipeline import read_api
from ferrule.model import Api
from ferrule.plan import make_plan
from ferrule.rules import Rule

Fact = tuple[str, ...]


def facts(api: Api, rules: Sequence[Rule]) -> Iterator[Fact]:
    """A Handle fact is an owned output and its destructor; the others are one per pointer."""
    plan = make_plan(api, name="measured", rules=rules)
    names = {signature.symbol: signature.name for signature in plan.signatures}
    destructors = {each.symbol: names[each.steps[-1]] for each in plan.handles if each.steps}
    for signature in plan.signatures:
        name, parameters = signature.name, signature.parameters
        if signature.result_handle:
            yield "Handle", name, "return", destructors[signature.result_handle]
        if signature.result_length is not None:
            yield "Length", name, "return", parameters[signature.result_length].name
        for each in parameters:
            if each.handle:
                yield "Handle", name, each.name, destructors[each.handle]
            if each.length is not None:
                yield "Length", name, each.name, parameters[each.length].name
            if each.role in ("OUT", "OUT_COUNT"):
                yield "Out", name, each.name
    for record in plan.classes:
        for field in record.fields:
            if field.length:
                yield "Length", record.qualname, field.name, field.length


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-v", "--verbose", action="store_true")
    verbose = parser.parse_args().verbose

    preset = read_built_in("tensorflow")
    reference = set(facts(read_api(preset), preset.own_rules))
    api = read_api(replace(preset, rules=(), code=""))
    suggestions = draft_rules(api)
    print("| Rules | Kind | In the preset | Drafted | Agree | Precision | Recall |")
    print("|---|---|--:|--:|--:|--:|--:|")
    notes = []
    for label, chosen in (
        ("In force", [each for each in suggestions if each.confident]),
        ("With the doubtful", suggestions),
    ):
        drafted = set(facts(api, [rule for each in chosen for rule in each.rules]))
        for kind in ("Handle", "Length", "Out"):
            wanted, got = ({f for f in found if f[0] == kind} for found in (reference, drafted))
            agree = len(wanted & got)
            print(
                f"| {label} | {kind} | {len(wanted)} | {len(got)} | {agree} "
                f"| {agree / len(got):.0%} | {agree / len(wanted):.0%} |"
            )
        notes += [f"{label}, extra: {' '.join(fact)}" for fact in sorted(drafted - reference)]
    notes += [f"Missed: {' '.join(fact)}" for fact in sorted(reference - drafted)]
    if verbose:
        print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
