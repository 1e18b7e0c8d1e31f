"""Makes a library's calls, and runs each."""

from collections.abc import Container, Iterator
from contextlib import suppress
from functools import cache, partial
from random import Random
from typing import Any, NamedTuple

from ..model.schema import Type
from ..signatures import typed
from ..signatures.api import Api, Function, Signature
from ..typetable.kinds import NUMPY, ArrayKind
from . import gradients
from .calls import Arguments, Call, Statement, arranged, statement
from .examples import calls_in
from .findings import Fault, Finding, Options
from .pages import Page
from .process import Outcome, Worker, WorkerLostError
from .search import Search
from .values import Array, Values
from .variations import Sampler, Variations

# A library gets about this many sampled values in all, and each parameter at least a few.
_SAMPLED_VALUES = 1500
_LEAST_QUOTA = 3
_TO_GPU = ".to('cuda')"
_MIXED_KINDS = "To a checker a tensor is an ArrayLike, also beside arguments that are NumPy's."


class Trial(NamedTuple):
    function: Function
    statement: Statement
    outcome: Outcome


def finding(
    fault: Fault, subject: str, detail: str, call: Statement, checkers: tuple[str, ...] = ()
) -> Finding:
    setup = tuple(f"{variable.name} = {variable.recipe}" for variable in call.variables)
    return Finding(fault, subject, detail, call.source, setup, checkers)


def _can_make_more(signature: Signature, made: Container[str]) -> bool:
    def is_lacking(type_: Type) -> bool:
        return bool(type_.declared and not type_.declared.members) and type_.base not in made

    needs = (parameter.type for parameter in signature.bound if parameter.required)
    return is_lacking(signature.operator.schema.returns[0].type) and not any(map(is_lacking, needs))


class Trials:
    """`done` holds the calls that ended, and `findings` those that did not.

    `errors` has the ways in which each function's calls ended, as an `Outcome` names them.
    Two functions may make the same statement, as `__add__` and `__radd__` do. It is run once.
    """

    def __init__(self, api: Api, values: Values, worker: Worker, options: Options) -> None:
        self._api = api
        self._values = values
        self._worker = worker
        self._seed = options.seed
        self._options = options
        parameters = sum(len(s.parameters) for f in api.functions for s, _ in self._overloads(f))
        self._sampler = Sampler(max(_LEAST_QUOTA, _SAMPLED_VALUES // max(parameters, 1)))
        self._current = Statement("", ())
        tensors = (
            Array("", kind, is_subclass=each)
            for kind in values.kinds
            if kind is not NUMPY
            for each in (False, True)
        )
        self._tensor_classes = set(map(values.annotation, tensors))
        self.done: dict[Statement, Trial] = {}
        self.errors: dict[Function, set[str]] = {}
        self.findings: list[Finding] = []
        self.gradients = 0
        self.has_gpu = cache(self._has_gpu)

    def make_objects(self) -> None:
        """Find a call that makes an object of each class and struct. It may need other objects."""
        makers = [
            (function, signature, kind)
            for function in sorted(self._api.functions, key=lambda f: f.role != "constructor")
            for signature, kind in self._overloads(function)
            if [
                result.type.required.own is not None for result in signature.operator.schema.returns
            ]
            == [True]
        ]
        made = self._values.made
        while ready := next((each for each in makers if _can_make_more(each[1], made)), None):
            makers.remove(ready)
            function, signature, kind = ready
            # The function's own calls will report it.
            with suppress(WorkerLostError):
                call = self._search(function, signature, kind, Random(self._seed)).success()
                if call is not None:
                    source, variables, _, _ = statement(function, call, self._values)
                    defaults = ", ".join(f"{each.name}={each.recipe}" for each in variables)
                    made[signature.operator.schema.returns[0].type.base] = (
                        f"(lambda {defaults}: {source})()" if variables else source
                    )

    def _search(
        self, function: Function, signature: Signature, kind: ArrayKind, random: Random
    ) -> Search:
        def attempt(call: Call) -> Outcome:
            return self._run(statement(function, call, self._values))

        examples = partial(calls_in, function, signature, self._values.package, self._worker)
        return Search(signature, kind, self._values, random, attempt, examples)

    def run(self, function: Function) -> None:
        """A crash or a hang ends the function's calls, as most of the rest would repeat it."""
        random = Random(f"{self._seed} {function.path}")
        try:
            for signature, kind in self._overloads(function):
                search = self._search(function, signature, kind, random)
                usual = search.arguments()
                variations = Variations(
                    function, signature, usual, search.models, self._values, self._sampler, random
                )
                for each in variations.statements():
                    self._keep(function, each)
                if not self._options.acceptance_only:
                    self._check_page(function, signature, kind, usual)
        except WorkerLostError as lost:
            subject = f"{self._values.package}.{function.path}"
            self.findings.append(finding(lost.fault, subject, lost.detail, self._current))

    def _check_page(
        self, function: Function, signature: Signature, kind: ArrayKind, usual: Arguments
    ) -> None:
        library = self._api.library

        def spell(arguments: Arguments) -> Statement:
            count = len(signature.parameters)
            given = next(
                (i for i, p in enumerate(signature.parameters) if p.name not in arguments), count
            )
            return statement(function, arranged(signature, arguments, given), self._values)

        def run(arguments: Arguments) -> Outcome:
            call = spell(arguments)
            outcome = self.done[call].outcome if call in self.done else self._run(call)
            if not outcome.error and "" not in self.errors[function]:
                self._keep(function, call)
            return outcome

        def differentiate(arguments: Arguments, names: list[str]) -> dict[str, Any]:
            source, variables, _, _ = self._current = spell(arguments)
            compares = self._options.gradients
            reply = self._worker.ask(
                "gradient",
                is_import=True,
                source=source,
                variables=variables,
                names=names,
                package=package,
                compares=compares,
            )
            self.gradients += compares and reply.get("reaches", False)
            return reply

        package = gradients.autograd_of(kind, library)
        on_gpu = _TO_GPU if package and self.has_gpu(package) else ""
        page = Page(library, signature, kind, usual, on_gpu, run)
        found: list[tuple[Fault, str, Arguments]] = [("page", *each) for each in page.untruths()]
        if package and not spell(usual).target:
            found += gradients.faults(signature, library, usual, run, differentiate)
        subject = f"{library.name}.{function.path}"
        self.findings += [finding(fault, subject, text, spell(call)) for fault, text, call in found]

    def _has_gpu(self, package: str) -> bool:
        question = Statement(f"1 // {package}.cuda.is_available()", ())
        return not self._worker.run(question).error

    def _keep(self, function: Function, call: Statement) -> None:
        if call not in self.done:
            self.done[call] = self._trial(function, call)
        self.errors.setdefault(function, set()).add(self.done[call].outcome.error)

    def _trial(self, function: Function, call: Statement) -> Trial:
        outcome = self._run(call)
        converts = any(signature.operator.follows_numpy for signature in function.signatures)
        has_tensor = any(each.annotation in self._tensor_classes for each in call.variables)
        if converts and has_tensor and outcome.error == "TypeError":
            call = call._replace(limit=_MIXED_KINDS)
        return Trial(function, call, outcome)

    def _run(self, call: Statement) -> Outcome:
        self._current = call
        return self._worker.run(call)

    def _overloads(self, function: Function) -> Iterator[tuple[Signature, ArrayKind]]:
        for signature in function.signatures:
            kinds = typed.kinds(function, signature, self._api.library)
            # Where none is installed, calls with an ndarray still show what is refused.
            for kind in [kind for kind in kinds if kind in self._values.kinds] or [NUMPY]:
                yield signature, kind
