"""Each kind of fragment as lines of C or C++."""

from functools import singledispatch

from ..plan.fragments import Address, Datum, Fragment, Invoker, Thunk, Trampoline
from .text import c_comment


def render(fragment: Fragment) -> list[str]:
    lines = _definition(fragment)
    for macro in fragment.hidden_macros:
        lines = [
            f'#pragma push_macro("{macro}")',
            f"#undef {macro}",
            *lines,
            f'#pragma pop_macro("{macro}")',
        ]
    return [c_comment(fragment.location), *lines] if fragment.location else lines


def _block(head: str, body: list[str], tail: str = "}") -> list[str]:
    return [f"{head} {{", *(f"    {line}" for line in body), tail]


@singledispatch
def _definition(fragment: Fragment) -> list[str]:
    raise NotImplementedError(type(fragment))


@_definition.register
def _(invoker: Invoker) -> list[str]:
    *shorter, (_, whole) = invoker.bodies
    body = [
        *invoker.setup,
        *(
            f"if (ferrule_count == {count}) {{ {statement} return; }}"
            for count, statement in shorter
        ),
        whole,
    ]
    if invoker.inside:
        run = _block("static void ferrule_run(FERRULE_VALUES)", body)
        body = _block(f"struct ferrule_access : ::ferrule::Same<{invoker.inside}>", run, "};")
        body.append("ferrule_access::ferrule_run(ferrule_v, ferrule_count);")
    lines = _block(f"FERRULE_INVOKE({invoker.name})", body)
    if name := invoker.defines_inline:
        lines.insert(0, f"extern __typeof__({name}) ({name});")
    return lines


@_definition.register
def _(datum: Datum) -> list[str]:
    return [f"FERRULE_SHARED {datum.declaration} = {datum.value};"]


@_definition.register
def _(address: Address) -> list[str]:
    head = f"FERRULE_SHARED void *{address.name}(void)"
    return _block(head, [f"return FERRULE_ADDRESS({address.variable});"])


@_definition.register
def _(thunk: Thunk) -> list[str]:
    return _block(f"FERRULE_SHARED {thunk.declaration}", list(thunk.statements))


@_definition.register
def _(trampoline: Trampoline) -> list[str]:
    name = trampoline.class_name
    members = [
        f"using ferrule_base = {trampoline.base};",
        "template <class... Arguments>",
        f"explicit {name}(Arguments &&...arguments)",
        "    : ferrule_base(static_cast<Arguments &&>(arguments)...) {}",
    ]
    for override in trampoline.overrides:
        members += _block(f"{override.declaration} override", [override.statement])
    bases = f"::ferrule::Same<{trampoline.base}>, ::ferrule::Overrides"
    return [
        *(f"FERRULE_EXTERN FerruleSignature {each.signature};" for each in trampoline.overrides),
        *_block(f"struct FERRULE_HIDDEN {name} final : {bases}", members, "};"),
        f"FERRULE_SHARED const FerruleSubclass {trampoline.name} = ::ferrule::subclass<{name}>();",
    ]
