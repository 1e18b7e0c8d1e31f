"""Makes the calls with which two versions of a function are compared."""

from collections.abc import Iterator, Sequence

from ..samples.calls import RECEIVER, REFLECTED, Call, Key, receiver
from ..samples.values import samples
from ..signatures.api import Parameter, Signature
from ..typetable.kinds import ArrayKind
from ..typetable.samples import Array, Sample
from .dispatch import Target, missing

# Real operators need a few dozen.
_MOST_STATES = 512


class Prober:
    """Makes calls of the overloads of `targets`, with arrays of one kind."""

    def __init__(self, targets: Sequence[Target], kind: ArrayKind) -> None:
        self._kind = kind
        self._function = targets[0].spelling
        self._overloads = [(t, s) for t in targets for s in (*t.signatures, *t.fallbacks)]
        self._parameters = [(t, p) for t, s in self._overloads for p in s.parameters]
        words = (word for _, p in self._parameters for word in p.choices)
        self._words = tuple(dict.fromkeys(word for word in words if isinstance(word, str)))

    def plain_calls(self, signature: Signature) -> Iterator[Call]:
        """The shortest call, then those that differ from it in one argument or how it is passed."""
        values = {p.name: self._samples(p) for p in signature.parameters}
        if not all(values.values()):
            return
        usual = {name: each[0] for name, each in values.items()}
        required = sum(p.required for p in signature.positional)

        def call(count: int, extra: Parameter | None = None, value: Sample | None = None) -> Call:
            arguments = self._start(signature)
            for index, p in enumerate(signature.parameters):
                if index < count or p.required or p is extra:
                    chosen = value if p is extra and value else usual[p.name]
                    arguments[index if index < count else p.name] = chosen
            return arguments

        yield call(required)
        for index, parameter in enumerate(signature.parameters):
            counts = []
            if parameter.takes_keyword:
                counts.append(min(index, required))
            if parameter.passing != "keyword":
                counts.insert(0 if parameter.required else 1, max(index + 1, required))
            for count in counts:
                for value in values[parameter.name]:
                    yield call(count, parameter, value)
            if parameter.passing == "varargs":
                yield _with_second_item(call(1), usual[parameter.name])

    def combined_calls(self, signature: Signature) -> Iterator[Call]:
        """A call for each set of overloads that the signature's calls can satisfy.

        Overloads may take each argument alone and yet refuse a combination. Calls grow by one
        parameter at a time, and of those that no overload can tell apart, the first stays.
        """
        calls: list[Call] = [self._start(signature)]
        for index, parameter in enumerate(signature.parameters):
            values = self._distinct(self._samples(parameter))
            states: dict[object, Call] = {}
            for call in calls:
                grown = [] if parameter.required else [call]
                keys: list[Key] = []
                if parameter.passing != "keyword" and (index == 0 or index - 1 in call):
                    keys.append(index)
                if parameter.takes_keyword:
                    keys.append(parameter.name)
                grown += [{**call, key: value} for key in keys for value in values]
                for each in grown:
                    states.setdefault((index in each, self._state(each)), each)
            calls = list(states.values())[:_MOST_STATES]
        return iter(sorted(calls, key=len))

    def _start(self, signature: Signature) -> dict[Key, Sample]:
        return {RECEIVER: receiver(self._function)} if signature.has_self else {}

    def _samples(self, parameter: Parameter) -> list[Sample]:
        """The parameter's values. Those that the other side takes too come first."""
        values = samples(parameter.type, parameter.choices, self._kind, self._words)
        if self._function.role == "operator" and self._function.name in REFLECTED:
            # Python never asks the right operand if the left one has the same class.
            values = [v for v in values if not (isinstance(v, Array) and v.kind.is_own)]
        namesakes = [(t, p) for t, p in self._parameters if p.name == parameter.name]
        return sorted(values, key=lambda v: -len({t for t, p in namesakes if t.takes(p, v)}))

    def _distinct(self, values: list[Sample]) -> list[Sample]:
        classes: dict[tuple[bool, ...], Sample] = {}
        for value in values:
            classes.setdefault(tuple(t.takes(p, value) for t, p in self._parameters), value)
        return list(classes.values())

    def _state(self, call: Call) -> tuple[tuple[str, ...] | None, ...]:
        bindings = ((s, target.bind(s, call)) for target, s in self._overloads)
        return tuple(None if given is None else missing(s, given) for s, given in bindings)


def _with_second_item(call: Call, value: Sample) -> Call:
    positional: dict[Key, Sample] = {k: v for k, v in call.items() if isinstance(k, int)}
    return {**positional, 1: value, **call}
