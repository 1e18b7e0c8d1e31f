"""The changes to enums, constants and pickling, which no call of a function shows."""

from collections.abc import Iterator

from ..model.library import PICKLING
from ..samples.calls import Example
from ..signatures.api import Api, source_of
from .changes import Change, phrase


def declared_changes(old: Api, new: Api, package: str) -> Iterator[Change]:
    """A class that only one side has is not among them."""
    news = {each.declared.path: each.declared for each in new.library.types}
    for before in (each.declared for each in old.library.types):
        subject, after = f"{package}.{before.path}", news.get(before.path)
        if after and after.sort != before.sort:
            yield Change(
                "stops", subject, phrase(f"now declared as {after.sort}, not as {before.sort}")
            )
        elif after:
            for name, _ in (each for each in before.members if each not in after.members):
                yield Change(
                    "stops",
                    subject,
                    phrase("the member {} is removed", name),
                    Example(f"{subject}.{name}"),
                )
            for name, _ in (each for each in after.members if each not in before.members):
                yield Change("added", subject, phrase("new member {}", name))
            yield from _pickling(old, new, before.path, subject)
    yield from _constants(old, new, package)


def _states(api: Api, path: str) -> list[list[str]]:
    """The types of each state that `__setstate__` takes."""
    found = (f for f in api.pickling if (f.scope, f.name) == (path, PICKLING[1]))
    schemas = (signature.operator.schema for function in found for signature in function.signatures)
    return [[str(argument.type) for argument in each.arguments] for each in schemas]


def _pickling(old: Api, new: Api, path: str, subject: str) -> Iterator[Change]:
    before, after = (_states(api, path) for api in (old, new))
    if before and not after:
        yield Change("stops", subject, phrase("can no longer be pickled or copied"))
    elif after and not before:
        yield Change("added", subject, phrase("can now be pickled and copied"))
    elif any(state not in after for state in before):
        yield Change(
            "stops", subject, phrase("{} no longer takes the state of an old pickle", PICKLING[1])
        )


def _constants(old: Api, new: Api, package: str) -> Iterator[Change]:
    olds, news = ({each.path: each for each in api.library.constants} for api in (old, new))
    for path in olds | news:
        subject = f"{package}.{path}"
        if path not in news:
            yield Change("stops", subject, phrase("constant removed"), Example(subject))
        elif path not in olds:
            yield Change("added", subject, phrase("new constant"))
        else:
            for what, before, after in [
                ("type", *(side[path].annotation for side in (olds, news))),
                ("value", *(source_of(side[path].value) for side in (olds, news))),
            ]:
                if before != after:
                    words = phrase(f"its {what} is {{}} instead of {{}}", after, before)
                    yield Change("differs", subject, words, Example(subject))
