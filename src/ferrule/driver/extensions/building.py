"""Builds the extension that answers a question, and writes the answer."""

import os
import pickle
import secrets
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path

from filelock import FileLock

from ...errors import BuildError
from ...model import Api
from ...parse import Host, ParseRequest
from ...parse.reader import Headers
from ...plan import Failure, Plan, as_host, deferring, make_plan, supplying
from ...rules import Array, Convert, Instantiate, Virtual
from ..cache import Build
from ..cache.eviction import remove, size_limit, trim
from ..parser_process import within_limits
from ..process import log
from ..progress import Progress
from ..rounds import Planner, Settled, compile_module
from ..toolchain.compiling import Compilation
from .answers import Answer, Question
from .borrowing import Borrower, Lent
from .originals import Originals
from .recipe import Deferred, Recipe, save


class _Refused(Exception):
    """The instance cannot be had, now or later. A `BuildError` may be the machine's doing."""

    def __init__(self, rule: Instantiate, error: BuildError, kind: str = "refused") -> None:
        self.kind = kind
        cause = error.cause.replace(f"{rule!r}: ", "").replace(
            f'Instantiate("{rule.template}"): ', ""
        )
        advice = error.hint if error.hint and error.hint.startswith("Did you mean") else ""
        super().__init__(f"{rule.template}: {cause}\n{advice}".strip())


class Builder:
    def __init__(self, built: Build, scratch: str, give_up: Callable[[BuildError], None]) -> None:
        self._built = built
        self._scratch = scratch
        self._give_up = give_up
        self._recipe: Recipe = pickle.loads(Path(built.recipe_file).read_bytes())
        self._host = Lent(built, self._recipe)
        self._originals: Originals | None = None
        self._deferred = cache(self._read_deferred)

    def answer(self, question: Question, folder: str) -> None:
        """Of several processes that ask at once, one builds."""
        subject, owner = question.subject, question.owner
        batch: dict[str, int] = {}
        if isinstance(subject, int):
            batch = next(each for each in self._deferred(owner).batches if subject in each.values())
        first = Question(owner, min(batch.values(), default=subject))
        with Progress(self._built.name) as progress, FileLock(f"{folder}/{first.file_name}.lock"):
            if Answer.read(folder, question, self._built.name):
                return
            while not (answers := self._attempt(question, batch, folder, progress)):
                log.info("a header was saved meanwhile: starting again")
            for each, answer in answers.items():
                answer.write(folder, Question(owner, each))
        trim(size_limit())

    def _attempt(
        self, question: Question, batch: dict[str, int], folder: str, progress: Progress
    ) -> Mapping[int | str, Answer]:
        """Gives nothing if a header was touched meanwhile."""
        built = Build(os.path.join(folder, secrets.token_hex(8)), self._built.name)
        if not (self._originals and self._originals.are_untouched()):
            self._originals = Originals(self._host.recipe, built)
            self._recipe = self._originals.recipe
            for stale in ("_request", "_headers"):
                vars(self).pop(stale, None)
        originals, subject = self._originals, question.subject
        answers: Mapping[int | str, Answer] = {}
        os.mkdir(built.folder)
        try:
            if isinstance(subject, int):
                found = self._wrappers(question.owner, batch, built, progress)
            else:
                found = {subject: self._instance(subject, built, progress)}
            answers = found if originals.are_untouched() else {}
        except BuildError:
            if originals.are_untouched():
                raise
        finally:
            if not any(each.kind == "module" for each in answers.values()):
                remove(Path(built.folder))
        for each in answers.values():
            each.text = each.text if each.kind == "module" else originals.restore_paths(each.text)
        return answers

    def _read_deferred(self, owner: str) -> Deferred:
        path = Path(Build(owner, self._built.name).deferred_file)
        deferred: Deferred = pickle.loads(path.read_bytes())
        return deferred

    def _wrappers(
        self, owner: str, batch: dict[str, int], built: Build, progress: Progress
    ) -> dict[int | str, Answer]:
        deferred = self._deferred(owner)
        whole = deferred.wrappers

        def planner(failures: Mapping[str, Failure]) -> Plan:
            plan = deferred.plan(failures={**deferred.failures, **failures}) if failures else whole
            part = supplying(plan, batch)
            # One that reaches an absent symbol stays in the plan, but must not come with the rest.
            supplies = {at: name for at, name in part.supplies.items() if name not in failures}
            return replace(part, supplies=supplies)

        settled = self._compile(planner, built, progress)
        answers: dict[int | str, Answer] = {}
        for wrapper in supplying(whole, batch).wrappers:
            for signature in wrapper.signatures:
                names = [signature.invoke or "", *wrapper.fragments]
                failure = next(filter(None, map(settled.failures.get, names)), None)
                position = batch[signature.symbol]
                if not failure and position not in settled.plan.supplies:
                    # It went with another wrapper, and a call must not find it without code.
                    failure = next(iter(settled.failures.values()))
                if failure and (failure.missing_symbol or position not in settled.plan.supplies):
                    kind = "absent" if failure.missing_symbol else "refused"
                    answers[position] = Answer(
                        kind, f"{signature.name} is not bound: {failure.reason}"
                    )
                else:
                    answers[position] = Answer("module", built.module_file)
        return answers

    def _instance(self, text: str, built: Build, progress: Progress) -> Answer:
        rule, host = Instantiate(text), self._recipe.heritage
        try:
            progress.stage("parsing")
            api = self._read(rule)
            key = api.instances[text].key
            if key and key in host.annotations and key not in host.pending:
                return Answer("type", key)
            whole = partial(
                make_plan, api, name=host.name, rules=[rule], parents=[as_host(host, api)]
            )

            def planner(failures: Mapping[str, Failure]) -> Plan:
                try:
                    return replace(deferring(whole(failures=failures)), is_extension=True)
                except BuildError as error:
                    raise _Refused(rule, error) from error

            settled = self._compile(planner, built, progress)
        except _Refused as refusal:
            return Answer(refusal.kind, str(refusal))
        if text not in settled.plan.instances:
            return Answer("refused", f"{text}: a Skip rule leaves it out")
        if not settled.plan.is_complete:
            save(Deferred.of(whole, settled), built.deferred_file)
        return Answer("module", built.module_file)

    @cached_property
    def _request(self) -> ParseRequest:
        request, host = self._recipe.request, self._recipe.heritage
        has_subclasses = any(isinstance(each, Virtual) for each in host.rules)
        return replace(
            request,
            only=(),
            rules=tuple(each for each in request.rules if isinstance(each, Convert | Array)),
            host=Host(frozenset(host.annotations), host.pending, has_subclasses),
        )

    @cached_property
    def _headers(self) -> Headers:
        return Headers(self._request, self._scratch, ExitStack())

    def _read(self, rule: Instantiate) -> Api:
        with within_limits(self._give_up):
            headers = self._headers
            try:
                return headers.read(replace(self._request, rules=(rule, *self._request.rules)))
            except BuildError as error:
                # An ambiguous or private operator is one that C++ does have.
                kind = "unmatched" if "invalid operands" in error.cause else "refused"
                raise _Refused(rule, error, kind) from error

    def _compile(self, planner: Planner, built: Build, progress: Progress) -> Settled:
        compilation = Compilation(self._recipe.settings, built, progress, level="-O2")
        prelude, parents = self._recipe.prelude, [self._built, *self._built.ancestors]

        def with_prelude(failures: Mapping[str, Failure]) -> Plan:
            plan = planner(failures)
            if plan.api.prelude != prelude:
                return replace(plan, api=replace(plan.api, prelude=prelude))
            return plan

        share = Borrower(self._host, compilation)
        return compile_module(with_prelude, compilation, built, parents, share=share)
