"""What a module takes from the modules that it inherits, and leaves to its own heirs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from .. import model
from ..model import Api, Enum, Record, Tagged, Type
from ..model.spelling import parts
from .abi import ClassFlag
from .bindings import Heritage
from .context import Context
from .rules.helpers import operands
from .stubs.annotations import Home, Name


def with_parents_types(api: Api, parents: Sequence[Heritage]) -> Api:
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


def find_inherited(parents: Sequence[Heritage], tagged: Tagged) -> tuple[str, Name] | None:
    """The key and the annotation of a type that an inherited module has bound."""
    for parent in parents:
        # C++ drops the tag from a C type's key.
        for key in (tagged.key, f"{tag_word(tagged)} {tagged.key}"):
            if annotation := parent.annotations.get(key):
                return key, annotation
    return None


def tag_word(tagged: Tagged) -> str:
    return tagged.tag if isinstance(tagged, Record) else "enum"


def heritage(context: Context, name: str) -> Heritage:
    parents, named_types = context.parents, context.api.named_types
    helpers = {key: each for parent in parents for key, each in parent.helpers.items()}
    for _, key, function in context.helpers.values():
        helpers[key] = tuple(dict.fromkeys([function, *helpers.get(key, ())]))
    types = list(named_types.values())
    for overloads in helpers.values():
        types += [type for each in overloads for type in (each.type.result, *operands(each))]
        types += [model.RecordType(each.parent) for each in overloads if each.kind == "entry"]
    annotations = {key: each for parent in parents for key, each in parent.annotations.items()}
    pending = {
        key: each for key, each in context.classes.items() if ClassFlag.PENDING in each.flags
    }
    for key, plan in (context.classes | context.enums).items():
        exported = Name(name, plan.qualname, Home.ELSEWHERE)
        # An heir that uses a class with no layout has to bring one.
        if key not in pending or pending[key].layout:
            annotations[key] = plan.annotation if plan.imported else exported
    return Heritage(
        name=name,
        strict=context.strict,
        rules=context.rules.rules,
        helpers=helpers,
        named_types=named_types,
        rule_tags={tagged.key: tagged for tagged in _bare_tags(context.api, types)},
        exceptions=frozenset(
            context.inherited_exceptions.union(k for k, c in context.classes.items() if c.exception)
        ),
        annotations=annotations,
        pending=frozenset(pending).union(*(parent.pending for parent in parents)),
    )


def as_host(host: Heritage, api: Api) -> Heritage:
    """What an extension inherits. It completes one pending class, or it is given some objects."""
    annotations = dict(host.annotations)
    for instance in api.instances.values():
        if instance.key in host.pending:
            annotations.pop(instance.key, None)
        owners = [each.parent for each in instance.functions if each.kind == "static"]
        for key in (*instance.objects, *owners) if instance.is_call else ():
            # The stream of an `operator<<` is no object of the program's.
            if key in api.records and not key.startswith("std::"):
                annotations.setdefault(key, Name(host.name, api.records[key].name, Home.ELSEWHERE))
    return replace(host, annotations=annotations)


def _bare_tags(api: Api, types: Iterable[Type]) -> Iterator[Tagged]:
    """Without their members, which would need further types."""
    for part in (part for type in types for part in parts(type)):
        if isinstance(part, model.EnumType):
            yield replace(api.enums[part.key], parent="", own=False, enumerators=())
        elif isinstance(part, model.RecordType):
            record = replace(api.records[part.key], parent="", own=False, unnamed_in=None)
            yield replace(record, bases=(), fields=(), methods=(), variables=(), element=None)
