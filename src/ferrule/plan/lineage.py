"""What a module takes from the modules that it inherits, and leaves to its own heirs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from .. import model
from ..model import Api, Enum, Function, Record, Tagged, Type
from .bindings import Plan
from .context import Context
from .helpers import operands
from .spelling import parts


def with_parents_types(api: Api, parents: Sequence[Plan]) -> Api:
    """Inherited rules may need types that nothing in this module's headers has brought in."""
    records, enums, named_types = dict(api.records), dict(api.enums), dict(api.named_types)
    for parent in parents:
        named_types = {**parent.named_types, **named_types}
        for key, tagged in parent.rule_tags.items():
            if isinstance(tagged, Record):
                records.setdefault(key, tagged)
            elif isinstance(tagged, Enum):
                enums.setdefault(key, tagged)
    return replace(api, records=records, enums=enums, named_types=named_types)


def find_inherited(parents: Sequence[Plan], tagged: Tagged) -> tuple[str, str] | None:
    """The key and the annotation of a type that an inherited module has bound."""
    for parent in parents:
        # C++ drops the tag from a C type's key.
        for key in (tagged.key, f"{tag_word(tagged)} {tagged.key}"):
            if annotation := parent.annotations.get(key):
                return key, _as_parents(parent, annotation)
    return None


def tag_word(tagged: Tagged) -> str:
    return tagged.tag if isinstance(tagged, Record) else "enum"


def annotations(context: Context) -> dict[str, str]:
    found = {
        key: _as_parents(parent, annotation)
        for parent in context.parents
        for key, annotation in parent.annotations.items()
    }
    found |= {key: each.annotation for key, each in context.classes.items()}
    return found | {key: each.annotation for key, each in context.enums.items()}


def helpers(context: Context) -> dict[str, tuple[Function, ...]]:
    found = {name: each for parent in context.parents for name, each in parent.helpers.items()}
    for _, name, function in context.helpers.values():
        found[name] = tuple(dict.fromkeys([function, *found.get(name, ())]))
    return found


def rule_tags(context: Context) -> dict[str, Tagged]:
    types = list(context.api.named_types.values())
    for overloads in helpers(context).values():
        types += [type for each in overloads for type in (each.type.result, *operands(each))]
    return {tagged.key: tagged for tagged in _bare_tags(context.api, types)}


def _bare_tags(api: Api, types: Iterable[Type]) -> Iterator[Tagged]:
    """Without their members, which would need further types."""
    for part in (part for type in types for part in parts(type)):
        if isinstance(part, model.EnumType):
            yield replace(api.enums[part.key], parent="", own=False, enumerators=())
        elif isinstance(part, model.RecordType):
            record = replace(api.records[part.key], parent="", own=False, unnamed_in=None)
            yield replace(record, bases=(), fields=(), methods=(), variables=(), element=None)


def _as_parents(parent: Plan, annotation: str) -> str:
    return annotation.replace("@", f"{parent.name}:")
