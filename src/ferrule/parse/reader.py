"""Drives the importers, and assembles the `Api`."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from tempfile import TemporaryDirectory

from ..errors import BuildError
from ..model import (
    Alias,
    Api,
    Declaration,
    EnumType,
    Function,
    FunctionType,
    Namespace,
    Pointer,
    Record,
    RecordType,
    Synonym,
    Type,
    Variable,
)
from ..rules import Virtual
from .clang.frontend import Frontend
from .clang.kinds import ALIASES, RECORDS, TAGS, TEMPLATES, Kind, TypeKind
from .clang.libclang import Cursor
from .context import Context
from .declarations.attributes import restore_gcc_attributes
from .declarations.functions import implied_equality, import_function
from .declarations.linkage import defines_symbols
from .declarations.reallocation import judge_reallocation
from .declarations.records import Contents, protected_members, signature_of
from .declarations.thrown import thrown_names
from .declarations.variables import import_variable
from .macros.fields import add_field_macros
from .macros.importer import import_macros
from .macros.table import MacroTable
from .request import ParseRequest
from .select.index import Entry, is_standard
from .select.member_types import member_typedefs
from .select.needed_types import ASKED, BARE, NAMED, USED, Closure
from .select.selection import Selection, is_reserved
from .templates.equality import mark_comparisons
from .templates.expression_results import evaluate_expressions
from .templates.instances import Templates
from .templates.members import Bodies, is_implicit
from .templates.offers import offer_template, omit_template
from .types.conversion import tag_keys
from .types.in_rules import named_types
from .types.naming import innermost, join
from .types.patterns import Patterns


def read(request: ParseRequest) -> Api:
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory(prefix="ferrule-parse-"))
        return Headers(request, folder, stack).read(request)


class Headers:
    """Parsed once, and then read for any number of requests that differ in their rules."""

    def __init__(self, request: ParseRequest, folder: str, stack: ExitStack) -> None:
        """Files go in `folder`, and `stack` frees the rest."""
        with _explaining_depth(request):
            self._context = Context(request, Frontend(request, folder, stack))
            self._thrown_names = thrown_names(self._context)
            self._defines_symbols = defines_symbols(self._context)
        self._bodies = Bodies(self._context)

    def read(self, request: ParseRequest) -> Api:
        context = self._context
        context.request, context.omissions, context.templates = request, {}, {}
        with _explaining_depth(request):
            api = _Reader(context, self._bodies).read()
        api = replace(api, thrown_names=self._thrown_names, defines_symbols=self._defines_symbols)
        if request.host or not context.is_cpp:
            return api
        entries = (each for each in context.index.entries if each.cursor.kind != Kind.NAMESPACE)
        return replace(api, declared=frozenset(each.qualified_name for each in entries))


@contextmanager
def _explaining_depth(request: ParseRequest) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise BuildError(
            "types or scopes are nested hundreds of levels deep",
            next(iter(request.headers), None),
            hint="Name what you need in `only`.",
        ) from None


class _Reader:
    def __init__(self, context: Context, bodies: Bodies) -> None:
        self._context = context
        self._patterns = Patterns(context)
        context.types.has_rule = self._patterns.names
        self._selection = Selection(context)
        self._closure = Closure(context, bodies, self._patterns.may_read_fields)
        self._templates = Templates(context, self._closure, self._add_function)
        self._functions: dict[object, Function] = {}
        self._variables: dict[str, Variable] = {}
        self._aliases: dict[str, Alias] = {}
        self._synonyms: dict[str, Synonym] = {}
        self._namespaces: dict[str, Namespace] = {}
        self._imported: set[int] = set()
        self._vias: list[Type] = []
        self._operators: list[Entry] = []

    def read(self) -> Api:
        context, closure = self._context, self._closure
        for entry in context.index.entries:
            if self._selection.includes(entry):
                self._import(entry)
            elif entry.cursor.kind == Kind.FUNCTION and entry.name.startswith("operator"):
                self._operators.append(entry)
        table = MacroTable(context)
        macros = import_macros(context, table, self._macro_names())
        for synonym in macros.synonyms:
            self._add_synonym(synonym)
        for alias in macros.aliases:
            self._aliases.setdefault(alias.name, alias)
            closure.use(alias.type)
        self._add_macro_functions(macros.functions)
        spelled = named_types(context)
        loose_types = [*(macro.type for macro in macros.constants), *spelled.values()]
        loose_types += [each.accessors[0].type for each in macros.computed]
        for type in loose_types:
            closure.use(type)
        self._templates.resolve_rules()
        self._close()
        field_macros = add_field_macros(context, closure, table)
        self._close()
        loose_types += self._add_protected_members()
        self._close()
        mark_comparisons(context, closure.contents)
        evaluate_expressions(context, closure, self._functions)
        for group in (self._functions, self._variables):
            loose_types += [declaration.type for declaration in group.values()]
        loose_types += self._vias
        instances = self._templates.instances
        for function in (each for instance in instances.values() for each in instance.functions):
            loose_types += [function.type, RecordType(function.parent)]
        closure.sweep(loose_types, [alias.type for alias in self._aliases.values()])
        self._add_needed_aliases()
        records = closure.records()
        for alias in member_typedefs(context, closure, records):
            self._aliases.setdefault(alias.qualified_name, alias)
        functions = list(self._functions.values())
        restore_gcc_attributes(context, functions)
        members = [m for r in records.values() for m in (*r.fields, *r.methods, *r.variables)]
        constants = [each for enum in closure.enums.values() for each in enum.enumerators]
        names = {
            each.name for each in (*functions, *self._variables.values(), *members, *constants)
        }
        instantiated = {
            each.qualified_name
            for each in (*functions, *members, *records.values())
            if isinstance(each, Function | Record) and each.requested_as
        }
        declarations = (functions, records.values(), closure.enums.values(), self._aliases.values())
        for each in (*declarations, self._variables.values(), self._synonyms.values()):
            self._add_namespaces_of(each)
        return Api(
            language=context.request.language,
            prelude=context.frontend.prelude,
            files=tuple(context.index.read),
            namespaces=tuple(self._namespaces.values()),
            functions=tuple(functions),
            records=records,
            enums=closure.enums,
            variables=tuple(self._variables.values()),
            macros=tuple(macros.constants),
            computed=tuple(macros.computed),
            aliases=tuple(self._aliases.values()),
            synonyms=tuple(self._synonyms.values()),
            omissions=tuple(
                omission
                for omission in context.omissions.values()
                if omission.kind != "template" or omission.qualified_name not in instantiated
            ),
            templates=tuple(context.templates.values()),
            instances=instances,
            named_types=spelled,
            fits={key: each for key, each in self._patterns.fits.items() if key in records},
            patterns=self._patterns.known(),
            reallocation=judge_reallocation(context, closure, functions, self._patterns.unshared),
            shadowed=frozenset(
                name
                for name in (names & context.index.macros.keys()) - field_macros
                if table[name].parameters is None
            ),
        )

    def _add_protected_members(self) -> list[Type]:
        """For each class that Python may subclass, and its bases."""
        context, closure = self._context, self._closure
        rules, host = context.request.rules, context.request.host
        if not (host.has_subclasses if host else any(isinstance(each, Virtual) for each in rules)):
            return []
        virtual = {
            k for k, c in closure.contents.items() if any(m.virtual for m in c.record.methods)
        }
        families = (set(closure.bodies.ancestry(key)) for key in closure.with_members)
        related = {key for family in families if family & virtual for key in family}
        types = []
        for key, contents in closure.contents.items():
            if key in related and key in closure.with_members and not is_standard(key):
                members = tuple(protected_members(context, closure.bodies, key))
                contents.record = replace(contents.record, protected=members)
                types += [each.type for each in members]
        for type in types:
            closure.use(type, BARE)
        return types

    def _macro_names(self) -> list[str]:
        placed, includes = self._context.index.macro_files.items(), self._selection.includes_macro
        return [name for name, file in placed if file.path and includes(name, file)]

    def _add_macro_functions(self, macros: list[Function]) -> None:
        """Each takes the place of a function with its name and as many parameters."""
        shapes = {(each.name, len(each.type.parameters)) for each in macros}
        for key, function in list(self._functions.items()):
            if (function.qualified_name, len(function.type.parameters)) in shapes:
                del self._functions[key]
        for function in macros:
            self._add_function(function)

    def _close(self) -> None:
        """Import types until nothing more is needed."""
        while True:
            fresh: list[Contents] = []
            while (batch := self._closure.advance()) is not None:
                fresh += batch
            for contents in fresh:
                self._add_friends(contents)
            progressed = self._templates.advance(fresh)
            for via in self._patterns.advance(list(self._closure.contents)):
                self._vias.append(via)
                self._closure.use(via)
                progressed = True
            if not self._add_operators() and not fresh and not progressed:
                return

    def _import(self, entry: Entry) -> None:
        context, cursor, kind = self._context, entry.cursor, entry.cursor.kind
        if kind == Kind.FUNCTION:
            if not self._is_twin(entry):
                self._import_function(cursor, entry.parent)
        elif kind == Kind.VARIABLE:
            if not self._is_twin(entry):
                self._import_variable(entry)
        elif kind in TAGS:
            self._import_tag(entry)
        elif kind in ALIASES:
            self._import_alias(entry)
        elif kind == Kind.NAMESPACE and not is_standard(entry.qualified_name):
            self._add_namespace(entry.qualified_name)
        elif kind == Kind.NAMESPACE_ALIAS:
            self._import_namespace_alias(entry)
        elif kind == Kind.USING:
            self._import_using(entry)
        elif kind in TEMPLATES:
            self._templates.offer(cursor, entry.name, entry.parent)
        elif kind == Kind.UNEXPOSED and entry.name.isidentifier():
            reason = "it is a variable template; give an instance a name in the preset's code"
            context.omit(cursor, entry.name, entry.parent, "template", reason)

    def _is_twin(self, entry: Entry) -> bool:
        """The C library declares `__sin` beside `sin`, through the same macro, for its own use."""
        if not entry.file.is_platform or not entry.name.startswith("__"):
            return False
        place = entry.cursor.place()
        return any(
            each.cursor.place() == place for each in self._context.index.named(entry.name[2:])
        )

    def _import_function(self, cursor: Cursor, parent: str) -> None:
        if cursor.id not in self._imported:
            same = self._context.index.redeclarations(cursor, join(parent, cursor.name()))
            self._imported.update(each.id for each in (cursor, *same))
            function = import_function(self._context, cursor, parent)
            if function.deleted and not self._context.is_cpp:
                self._context.omit_imported(function, "function", "it is marked as unavailable")
            else:
                for each in filter(None, (function, implied_equality(function, cursor))):
                    self._add_function(each)

    def _add_function(self, function: Function, distance: int = USED) -> None:
        is_overloadable = self._context.is_cpp or function.is_macro
        key = signature_of(function) if is_overloadable else function.name
        if key not in self._functions or function.requested_as:
            self._functions[key] = function
        self._closure.use(function.type, distance)

    def _import_variable(self, entry: Entry) -> None:
        if entry.qualified_name not in self._variables and (
            variable := import_variable(self._context, entry.cursor, entry.parent)
        ):
            self._variables[entry.qualified_name] = variable
            self._closure.use(variable.type)

    def _import_tag(self, entry: Entry) -> None:
        context, cursor = self._context, entry.cursor
        if cursor.kind in RECORDS and cursor.has("Cursor_isAnonymous"):
            return
        tag = context.names.tag(cursor)
        if is_standard(tag.key) and not self._selection.is_limited:
            if tag.arguments:
                reason = "it specializes a template of the standard library"
                context.omit(cursor, tag.name + tag.arguments, tag.parent, "template", reason)
        elif tag.name and tag.problem:
            context.omit(cursor, tag.name + tag.arguments, tag.parent, "type", tag.problem)
        elif tag.arguments:
            is_specialization = not is_implicit(cursor)
            self._closure.ask(cursor, ASKED if is_specialization else NAMED)
        else:
            # `struct tm;` in the library's header does not make the C library's struct its own.
            definition = cursor.definition()
            if definition is None or self._selection.is_limited or context.files.of(definition).own:
                key = self._closure.ask(cursor)
                if cursor.kind in RECORDS and (wanted := self._selection.member_filter(entry)):
                    self._closure.method_filters[key] = wanted

    def _import_alias(self, entry: Entry) -> None:
        type = self._context.types.typedef(entry.cursor)
        is_noise = is_reserved(entry.name) and not any(tag_keys(type))
        if not is_noise or self._selection.is_limited:
            self._add_alias(entry.cursor, entry.name, entry.parent, type)
            if isinstance(type, RecordType) and not is_standard(type.key):
                cursor = self._context.types.tags[type.key]
                if self._selection.is_limited or cursor.template() is not None:
                    self._closure.ask(cursor, NAMED)
            self._closure.use(type)

    def _add_alias(self, cursor: Cursor, name: str, parent: str, type: Type) -> None:
        if join(parent, name) not in self._aliases:
            alias = Alias(**self._context.describe(cursor, name, parent), type=type)
            self._aliases[alias.qualified_name] = alias

    def _import_namespace_alias(self, entry: Entry) -> None:
        target: Cursor | None = entry.cursor
        while target is not None and target.kind == Kind.NAMESPACE_ALIAS:
            references = [c for c in target.children() if c.kind == Kind.NAMESPACE_REFERENCE]
            target = references[-1].referenced() if references else None
        if target is not None:
            key = self._context.names.scope(target)
            self._add_namespace(key)
            self._add_namespace(entry.parent)
            described = self._context.describe(entry.cursor, entry.name, entry.parent)
            self._namespaces[entry.qualified_name] = Namespace(**described, alias_of=key)

    def _import_using(self, entry: Entry) -> None:
        context = self._context
        for target in entry.cursor.targets():
            name = context.names.qualified(target)
            # These are conveniences for the library's own code, not part of its interface.
            if is_standard(name) or not (self._selection.is_limited or self._is_own(target)):
                continue
            if target.kind in (Kind.FUNCTION, Kind.VARIABLE) and name != entry.qualified_name:
                described = context.describe(entry.cursor, entry.name, entry.parent)
                self._add_synonym(Synonym(**described, target=name))
            elif target.kind in TAGS or target.kind in ALIASES:
                type = context.types.convert(target.type())
                self._add_alias(entry.cursor, entry.name, entry.parent, type)
                self._closure.use(type)
            elif target.kind in TEMPLATES:
                omit_template(context, target, entry.name, entry.parent)
                offer_template(context, target, entry.name, entry.parent)

    def _is_own(self, cursor: Cursor) -> bool:
        return self._context.files.of(cursor).own

    def _add_synonym(self, synonym: Synonym) -> None:
        self._synonyms[f"{synonym.qualified_name} {synonym.target}"] = synonym
        for entry in self._context.index.named(synonym.target):
            if entry.cursor.kind == Kind.FUNCTION:
                self._import_function(entry.cursor, entry.parent)
            elif entry.cursor.kind == Kind.VARIABLE:
                self._import_variable(entry)

    def _add_friends(self, contents: Contents) -> None:
        names = self._context.names
        for friend in contents.friends:
            is_concrete = friend.kind == Kind.FUNCTION and not self._templates.is_dependent(friend)
            if is_concrete and not is_standard(parent := names.parent(friend)):
                self._import_function(friend, parent)
            elif friend.kind == Kind.FUNCTION_TEMPLATE and not contents.record.template_arguments:
                self._templates.offer(friend, friend.name(), names.parent(friend))

    def _add_operators(self) -> bool:
        """Import the free operators of the records that came in, even though nothing asked."""
        remaining = []
        for entry in self._operators:
            operands = [innermost(each) for each in entry.cursor.type().parameters()]
            records = [each.declaration() for each in operands if each.kind == TypeKind.RECORD]
            keys = [self._context.names.tag(record).key for record in records]
            if any(k in self._closure.with_members and not is_standard(k) for k in keys):
                self._import_function(entry.cursor, entry.parent)
            else:
                remaining.append(entry)
        added = len(remaining) < len(self._operators)
        self._operators = remaining
        return added

    def _add_needed_aliases(self) -> None:
        """Add the typedefs that nothing asked for, but that name types which came in."""
        context, closure = self._context, self._closure
        candidates = dict(context.types.typedefs)
        for entry in context.index.entries if self._selection.is_limited else ():
            if entry.file.own and entry.cursor.kind in ALIASES:
                canonical = entry.cursor.underlying().canonical()
                if canonical.kind in (TypeKind.RECORD, TypeKind.ENUM):
                    converted = context.types.typedef(entry.cursor)
                    candidates[entry.qualified_name] = entry.cursor, converted
        for name, (cursor, type) in candidates.items():
            target = type.target if isinstance(type, Pointer) else type
            is_useful = isinstance(target, RecordType | EnumType | FunctionType)
            is_private = is_reserved(cursor.name()) or is_standard(name)
            if is_useful and not is_private and all(map(closure.has, tag_keys(type))):
                self._add_alias(cursor, cursor.name(), context.names.parent(cursor), type)

    def _add_namespaces_of(self, declarations: Iterable[Declaration]) -> None:
        for parent in dict.fromkeys(declaration.parent for declaration in declarations):
            self._add_namespace(parent)

    def _add_namespace(self, key: str) -> None:
        cursor = self._context.names.namespaces.get(key)
        if cursor is not None and key not in self._namespaces:
            parent = self._context.names.parent(cursor)
            self._add_namespace(parent)
            self._namespaces[key] = Namespace(
                **self._context.describe(cursor, cursor.name(), parent),
                inline=cursor.has("Cursor_isInlineNamespace"),
            )
