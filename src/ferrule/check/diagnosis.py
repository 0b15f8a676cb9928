"""From what happened to the rule that would have prevented it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from math import prod

from .events import NO_PARAMETER, RESULT, Event, Site, Use, Value, function_in
from .findings import Finding, Kind, Remedy, Report, place

_COUNT = re.compile(r"(?i)len|size|count|num|bytes|^n$|^n[_b]")


def diagnose(events: Sequence[Event], program_status: int) -> Report:
    report = Report(program_status)
    destructions = [each for each in events if each.kind == "destructor"]
    found: dict[object, tuple[Event, Finding]] = {}
    for event in events:
        if finding := _explain(event, destructions):
            # One mistake often shows several times in one call, as with an object and its parts.
            parameter = event.at.parameter if finding.kind in ("leak", "overrun") else None
            key = (finding.kind, finding.file, finding.line, finding.function, parameter)
            earliest, first = found.setdefault(key, (event, finding))
            if event is not earliest and (event.kind, event.at) == (earliest.kind, earliest.at):
                first.count += finding.count
            first.is_fatal |= finding.is_fatal
        elif event.is_fatal:
            report.notes.append(_crash_note(event))
    report.findings = [finding for _, finding in found.values()]
    if not events and not program_status:
        report.notes.append("no call through Ferrule was seen in a process that ran to its end")
    if program_status > 128 and not any(each.is_fatal for each in events):
        report.notes.append(
            f"the program ended with status {program_status}, as if by signal "
            f"{program_status - 128}, so findings may be missing"
        )
    return report


def _explain(event: Event, destructions: Sequence[Event]) -> Finding | None:
    match event.kind:
        case "leak":
            return _leak(event, destructions)
        case "passed freed" | "touched freed" | "freed again":
            return _freed(event)
        case "freed buffer":
            message = f"{_actor(event.at)} freed the memory of a Python object."
            advice = "Pass it memory from ferrule.memory.malloc."
            return _finding("use-after-free", event, message, _consumes(event), advice)
        case "released callback":
            return _not_kept(event, "called a callback")
        case "overrun":
            return _overrun(event)
        case "null":
            return _null(event)
    return None


def _finding(
    kind: Kind, event: Event, message: str, remedies: list[Remedy], advice: str = ""
) -> Finding:
    """On a library's own thread there is no Python line, so it is that of the call that lent."""
    site = event.at.site if event.at.site.file or not event.lent else event.lent.site
    function = site.function or (event.freed.site.function if event.freed else "")
    return Finding(
        kind, site.file, site.line, function, message, remedies, advice, event.count, event.is_fatal
    )


def _actor(use: Use) -> str:
    return use.site.function or ("Python" if use.site.file else "A thread of the library")


def _call(use: Use) -> str:
    return f"{use.site.function} ({place(use.site.file, use.site.line)})"


def _on_parameter(rule: str, use: Use, is_certain: bool = True, **more: str) -> Remedy:
    param = "self" if use.value.is_self else use.value.name
    return Remedy(rule, {"function": use.site.function, "param": param, **more}, is_certain)


def _objects(site: Site) -> list[Use]:
    return [Use(site, i) for i, each in enumerate(site.parameters) if each.sort == "object"]


def _is_destructor(use: Use) -> bool:
    """One that returns an address may have turned its argument into another object."""
    site = use.site
    gives_address = site.result.sort in ("object", "pointer")
    return use.parameter == 0 and len(site.parameters) == 1 and not gives_address


def _leak(event: Event, destructions: Sequence[Event]) -> Finding:
    site, value = event.at.site, event.at.value
    seen = [(each.made, each.at) for each in destructions if each.made and _is_destructor(each.at)]
    own = {end.site.function for made, end in seen if made.site.function == site.function}
    alike = {end.site.function for made, end in seen if made.value.target == value.target}
    alike |= {function_in(value.destroy)} if value.destroy else set()
    # One `char *` says nothing of another, but a struct nearly always has one destructor.
    is_struct = value.type_name not in ("char", "unsigned char", "void")
    choices = sorted(own or alike)
    arguments = {"type": value.type_name, "create": site.function}
    is_certain = len(choices) == 1 and (bool(own) or is_struct)
    remedies = [Remedy("Handle", {**arguments, "destroy": each}, is_certain) for each in choices]
    advice = ""
    if not choices:
        deletes = site.is_cpp and value.sort == "object"
        remedies = [
            Remedy("Handle", arguments if deletes else {**arguments, "destroy": "..."}, False)
        ]
        advice = "No function was seen to free one: " + (
            "this rule uses `delete`, unless you give it a `destroy`."
            if deletes
            else "the library's manual will name it."
        )
        for each in destructions:
            if each.made and each.made.value.target == value.target:
                advice = (
                    f"{each.at.site.function} frees one, but it takes more or returns a pointer. "
                    "If it makes nothing new, wrap it in the preset's `code` to use as `destroy`."
                )
    how = "returned" if event.at.parameter == RESULT else f"put in `{value.name}`"
    message = (
        f"{site.function} allocated the `{value.type_name} *` that it {how}, "
        "and Python dropped it without freeing it."
    )
    return _finding("leak", event, message, remedies, advice)


def _freed(event: Event) -> Finding:
    at, freed = event.at, event.freed
    by_python = not freed or freed.site.frees
    again = event.kind == "freed again" or (event.kind == "passed freed" and at.site.frees)
    if event.kind == "touched freed" and at.site.frees and not by_python:
        again = event.is_owned
    python_uses = event.kind == "passed freed" or (at.site.file and not at.site.name)
    if by_python and not python_uses and (event.lent or event.is_pythons) and not again:
        return _not_kept(event, "used memory")
    if event.kind == "freed again" or again:
        what = f"{_actor(at)} freed memory a second time"
        what += ", for Python, which owned it" * (at.site.frees and bool(at.site.name))
    elif event.kind == "passed freed":
        what = f"{_actor(at)} was given freed memory as `{at.value.name}`"
    else:
        what = f"{_actor(at)} used freed memory"
    message = f"{what}. "
    if source := event.made or event.given:
        message += f"It came from {_call(source)}. "
    message += f"{_call(freed)} had freed it." if freed else "Python had freed it."
    return _finding("use-after-free", event, message, _freed_remedies(event, again))


def _freed_remedies(event: Event, again: bool) -> list[Remedy]:
    freed, source = event.freed, event.made or event.given
    if event.is_owned and freed and not freed.site.frees and freed.parameter >= 0:
        return [_on_parameter("Consumes", freed)]
    if event.is_owned and (again or (freed and not freed.site.frees)) and event.lent:
        return _consumes(event)
    if not freed or event.is_owned:
        return _borrows(event.given)
    if freed.parameter >= 0:
        if not _is_destructor(freed):
            return [_on_parameter("Consumes", freed)]
        made = source if source and source.value.type_name != "void" else freed
        arguments = {"type": made.value.type_name}
        arguments |= {"create": event.made.site.function} if event.made else {}
        return [Remedy("Handle", {**arguments, "destroy": freed.site.function})]
    # It was a part of something, which the call freed or changed.
    remedies, parents = _borrows(event.given or source), _objects(freed.site)
    if freed.site.frees:
        return remedies
    if event.freed_with_argument and parents and _is_destructor(parents[0]):
        arguments = {"type": parents[0].value.type_name, "destroy": freed.site.function}
        return [Remedy("Handle", arguments), *remedies]
    rule = "Consumes" if event.freed_with_argument else "Invalidates"
    return [*(_on_parameter(rule, each, len(parents) == 1) for each in parents), *remedies]


def _borrows(given: Use | None) -> list[Remedy]:
    """A method's result is a view of its object already."""
    lenders = _objects(given.site) if given else []
    if any(each.value.is_self for each in lenders):
        return []
    return [_on_parameter("Borrows", each, len(lenders) == 1) for each in lenders]


def _lenders(event: Event) -> list[Use]:
    """The calls that may have stored the address, the likeliest first."""
    if event.lent and event.lent.keeper != NO_PARAMETER:
        return [event.lent]
    uses = filter(None, [event.first_lent, event.lent])
    return list({(each.site.function, each.parameter): each for each in uses}.values())


def _consumes(event: Event) -> list[Remedy]:
    lenders = [event.at] if event.kind == "freed buffer" and event.at.parameter >= 0 else []
    lenders = lenders or _lenders(event)
    return [_on_parameter("Consumes", each, len(lenders) == 1) for each in lenders]


def _not_kept(event: Event, action: str) -> Finding:
    lenders = _lenders(event)
    message = f"{_actor(event.at)} {action} that Python had let go."
    if lenders:
        calls = (f"to {_call(each)} as `{each.value.name}`" for each in lenders)
        message += f" It had been passed {', and '.join(calls)}."
    remedies = [remedy for each in lenders for remedy in _keeps(each, len(lenders) == 1)]
    advice = "" if remedies else "No object is there to hold it, so keep a reference in Python."
    return _finding("not-kept", event, message, remedies, advice)


def _keeps(lent: Use, is_certain: bool) -> list[Remedy]:
    site = lent.site
    keepers = [each for each in _objects(site) if each.parameter != lent.parameter]
    keepers += [Use(site, RESULT)] * (site.result.sort == "object" or site.is_constructor)
    if lent.keeper != NO_PARAMETER:
        keepers = [Use(site, lent.keeper)]
    return [
        _on_parameter("Keeps", lent, is_certain and len(keepers) == 1, **_by(each))
        for each in keepers
    ]


def _by(keeper: Use) -> dict[str, str]:
    name = "self" if keeper.value.is_self else keeper.value.name
    return {} if keeper.parameter == RESULT else {"by": name}


def _overrun(event: Event) -> Finding:
    at = event.at
    where = f"`{at.value.name}`" if at.parameter >= 0 else "a buffer from Python"
    message = f"{_actor(at)} went past the end of {where}, which has {event.size} bytes."
    if at.parameter < 0:
        advice = (
            f"It had been passed to {_call(event.lent)} as `{event.lent.value.name}`."
            if event.lent
            else "If a field points to it, that needs the rule."
        )
        remedies = [_length(event.lent, "...", False)] if event.lent else []
        return _finding("overrun", event, message, remedies, advice)
    integers = {
        each.name: value
        for each, value in zip(at.site.parameters, event.values, strict=False)
        if each.sort == "integer"
    }
    lengths = _lengths(integers, event.size // at.value.item_size, at)
    if integers:
        message += f" The call had {', '.join(f'{k}={v}' for k, v in integers.items())}."
    if at.value.item_size > 1 and len(lengths) == 1 and "byte" in lengths[0].lower():
        lengths.insert(0, f"{lengths[0]} / {at.value.item_size}")  # A Length counts elements.
    remedies = [_length(at, each, len(lengths) == 1) for each in lengths]
    advice = "" if lengths else "No argument explains that: the manual will give the length."
    return _finding("overrun", event, message, remedies or [_length(at, "...", False)], advice)


def _length(use: Use, length: str, is_certain: bool) -> Remedy:
    arguments = {"target": use.site.function, "pointer": use.value.name, "length": length}
    return Remedy("Length", arguments, is_certain)


def _lengths(integers: dict[str, int], elements: int, at: Use) -> list[str]:
    """The arguments, and products of them, that ask for more elements than there are."""
    groups = [
        names
        for count in (1, 2, 3)
        for names in combinations(integers, count)
        if prod(integers[name] for name in names) > elements
    ]
    following: Value = (*at.site.parameters, Value())[at.parameter + 1]
    counts = {name for name in integers if _COUNT.search(name)}
    if counts == {following.name} and (following.name,) in groups:
        return [following.name]
    groups.sort(key=lambda names: following.name not in names)
    return [" * ".join(names) for names in groups[:4]]


def _null(event: Event) -> Finding | None:
    site = event.at.site
    nulls = [
        replace(event.at, parameter=index)
        for index, value in enumerate(event.values)
        if not value and site.parameters[index].sort in ("object", "pointer", "callback")
    ]
    if not nulls:
        return None
    names = " and ".join(f"`{each.value.name}`" for each in nulls)
    message = f"{site.function} followed a null pointer, and had been given None for {names}."
    remedies = [_on_parameter("NonNull", each, len(nulls) == 1) for each in nulls]
    return _finding("null", event, message, remedies)


def _crash_note(event: Event) -> str:
    where = f"in {_call(event.at)}" if event.at.site.name else "outside any native call"
    cause = "on a null pointer that was no argument" if event.kind == "null" else "on a bad address"
    return f"a process crashed {where}, {cause}. No rule is known to prevent that"
