"""Compares two versions of a library by what their callers see."""

from collections.abc import Iterator

from ..loader import STAND_IN_NAME
from ..samples.calls import RECEIVER, CallFormatter, Example, receiver
from ..signatures.api import Api, Function
from ..signatures.facts import DENSE, layouts
from ..typetable.kinds import ArrayKind
from .changes import Change, Effect, Phrase, phrase
from .declared import declared_changes
from .dispatch import Target
from .frameworks import framework_findings
from .functions import Comparison, fingerprint, first_call
from .gradients import gradient_findings
from .refusals import outline


def compare(old: Api, new: Api) -> list[Change]:
    """The changes to the package as a whole, then those to each function, by name."""
    libraries = _Libraries(old, new)
    by_name = sorted(libraries.function_changes(), key=lambda change: change.subject)
    return [*libraries.package_changes(), *by_name]


def _classes(api: Api) -> set[str]:
    own = ["Tensor"] if api.library.has_own_tensor else []
    own += [each.declared.path for each in api.library.types]
    return {*own, *api.classes, *(record.name for record in api.result_classes)}


class _Side:
    def __init__(self, api: Api, other: Api) -> None:
        self.api = api
        # The members of a class that only one side has come and go with that class.
        shared = _classes(other)
        self.functions = {f.path: f for f in api.functions if not f.is_member or f.scope in shared}
        self.classes = _classes(api)

    def target(self, spelling: Function) -> Target:
        return Target(self.api, self.functions, spelling)


class _Libraries:
    def __init__(self, old: Api, new: Api) -> None:
        self._old, self._new = _Side(old, new), _Side(new, old)
        self._names = [api.library.name for api in (old, new) if api.library.name != STAND_IN_NAME]
        self._package = next(iter(self._names), STAND_IN_NAME)
        self._kinds = [kind for kind in old.library.kinds if kind in new.library.kinds]
        self._formatter = CallFormatter(self._package, (self._kinds or old.library.kinds)[0])

    def package_changes(self) -> Iterator[Change]:
        old, new, package = self._old, self._new, self._package
        if len(set(self._names)) > 1:
            renamed = phrase("renamed to {}", self._names[1])
            yield Change("stops", package, renamed, Example(f"import {package}"))
        for kind in old.api.library.kinds:
            if kind not in self._kinds and (example := self._call_with(kind, old)):
                lost = phrase("no longer takes {}", kind.short_name)
                yield Change("stops", package, lost, example)
        for kind in new.api.library.kinds:
            if kind not in self._kinds and (example := self._call_with(kind, new)):
                yield Change("added", package, phrase("now takes {}", kind.short_name), example)
        for what, before, after, statement in (
            ("submodule", old.api.submodules, new.api.submodules, f"import {package}.{{}}"),
            ("class", old.classes, new.classes, ""),
        ):
            for name in sorted({*before} - {*after}):
                home, _, last = f"{package}.{name}".rpartition(".")
                example = Example(statement.format(name) or f"from {home} import {last}")
                yield Change("stops", f"{package}.{name}", phrase(f"{what} removed"), example)
            for name in sorted({*after} - {*before}):
                yield Change("added", f"{package}.{name}", phrase(f"new {what}"))
        yield from declared_changes(old.api, new.api, package)

    def _call_with(self, kind: ArrayKind, side: _Side) -> Example | None:
        for function in side.functions.values():
            target = side.target(function)
            if kind in target.kinds and (call := first_call(target, kind, with_array=True)):
                return self._formatter.example(function, call)
        return None

    def function_changes(self) -> Iterator[Change]:
        olds, news = self._old.functions, self._new.functions
        added = {path: f for path, f in news.items() if path not in olds and f.role != "operator"}
        heirs = {_identity(function): function for function in added.values()}
        for path, function in (news | olds).items():
            if path not in olds and function.role != "operator":
                continue
            if path in news and news[path].role != function.role:
                yield self._changed_role(function, news[path])
            elif path in news or function.role == "operator":
                # Python may find another way to apply an operator that one side lacks.
                yield from self._compare(function)
                if path in olds and path in news:
                    yield from self._beside_calls(function, news[path])
            elif _is_recognisable(function) and (heir := heirs.pop(_identity(function), None)):
                del added[heir.path]
                yield self._removed(function, "renamed to {}", self._subject(heir))
            else:
                yield self._removed(function, "removed")
        for function in added.values():
            example = self._example(function, self._new)
            yield Change("added", self._subject(function), phrase("new"), example)

    def _compare(self, function: Function) -> list[Change]:
        old, new = self._old.target(function), self._new.target(function)
        before, after = ([*map(fingerprint, t.signatures + t.fallbacks)] for t in (old, new))
        if before == after and old.kinds == new.kinds and old.signatures and new.signatures:
            return []
        return Comparison(old, new).changes(self._subject(function), self._formatter)

    def _beside_calls(self, old: Function, new: Function) -> Iterator[Change]:
        """What no call on plain arrays shows."""
        subject = self._subject(old)
        libraries = self._old.api.library, self._new.api.library
        for finding in gradient_findings(old, new, libraries):
            yield Change(finding.effect, subject, finding.phrase)
        before, after = (
            {name for each in function.signatures for name in layouts(each, library) or [DENSE]}
            for function, library in zip((old, new), libraries, strict=True)
        )
        if before - after:
            yield Change("stops", subject, _layouts("no longer takes", before - after, after))
        if after - before:
            yield Change("added", subject, _layouts("now takes", after - before, before))
        for finding in framework_findings(old, new, libraries):
            yield Change(finding.effect, subject, finding.phrase)
        if old.setter and not new.setter:
            yield Change("stops", subject, phrase("can no longer be assigned to"))
        elif new.setter and not old.setter:
            yield Change("added", subject, phrase("can now be assigned to"))
        elif (
            old.setter
            and new.setter
            and outline(old.setter.signatures[0]) != outline(new.setter.signatures[0])
        ):
            yield Change("unsure", subject, phrase("is assigned another type"))

    def _changed_role(self, old: Function, new: Function) -> Change:
        words = phrase(f"now a {new.role} instead of a {old.role}")
        if old.role == "property":
            example = self._formatter.example(old, {RECEIVER: receiver(old)})
            return Change("differs", self._subject(old), words, example)
        return Change("stops", self._subject(old), words, self._example(old, self._old))

    def _removed(self, function: Function, words: str, *code: str) -> Change:
        example = self._example(function, self._old)
        is_inherited = function.is_member and function.name in vars(object)
        effect: Effect = "differs" if is_inherited else "stops"
        return Change(effect, self._subject(function), phrase(words, *code), example)

    def _example(self, function: Function, side: _Side) -> Example | None:
        target = side.target(function)
        kind = self._formatter.kind if self._formatter.kind in target.kinds else target.kinds[0]
        call = first_call(target, kind)
        return None if call is None else self._formatter.example(function, call)

    def _subject(self, function: Function) -> str:
        return f"{self._package}.{function.callee}"


def _identity(function: Function) -> tuple[object, ...]:
    """What a function keeps when it only gets another name."""
    first = function.signatures[0]
    summary = first.operator.doc and first.operator.doc.summary
    return (
        function.role,
        str(function.owner),
        first.in_place,
        summary,
        *map(outline, function.signatures),
    )


def _is_recognisable(function: Function) -> bool:
    """Many functions have the same parameters, so it takes a doc to tell a new name."""
    return function.signatures[0].operator.doc is not None


def _layouts(verb: str, changed: set[str], others: set[str]) -> Phrase:
    if others == {DENSE}:
        return phrase(f"{verb} sparse tensors")
    return phrase(f"{verb} {', '.join(['{}'] * len(changed))}", *sorted(changed))
