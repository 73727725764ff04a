"""Finding the text in a script's calls that no answer depends on, such as a student's name."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import Check, ExpectedCase
from pyoctave_ml.runtime.protocol.values import Arguments, Handle, Sampled, Value, cell, mapped
from pyoctave_ml.runtime.protocol.wire import pack

_MAX_NUMBERED, _AT_ONCE = 24, 50


def idle_places(
    reference: Binding, cases: Sequence[ExpectedCase], modes: Sequence[str]
) -> list[str]:
    """The places, such as `1.name`, where other text changes none of these outcomes.

    Any text gives a function's default mode, so the `modes` written in its code are tried too.
    """
    if not any(expected.case.captured for expected in cases):
        return []
    places = _places_in(cases)
    answered = [expected for expected in cases if expected.outputs]

    def keeps_answers(
        change: Callable[[Arguments], Arguments], some: Sequence[ExpectedCase]
    ) -> bool:
        for start in range(0, len(some), _AT_ONCE):
            batch = some[start : start + _AT_ONCE]
            outcomes = reference.run(
                [t.case._replace(arguments=change(t.case.arguments)) for t in batch]
            )
            if any(
                _digest(o.outputs) != _digest(t.outputs)
                for o, t in zip(outcomes, batch, strict=True)
            ):
                return False
        return True

    def is_idle(chosen: list[str]) -> bool:
        def as_mode(mode: str) -> Callable[[Arguments], Arguments]:
            return lambda values: _replaced(values, lambda p, text: mode if p in chosen else text)

        return keeps_answers(lambda values: _anonymous(values, chosen), answered) and all(
            keeps_answers(as_mode(mode), answered[:_AT_ONCE]) for mode in modes
        )

    idle: list[str] = []
    suspects = [places] if places else []
    while suspects:
        if is_idle(idle + (group := suspects.pop())):
            idle += group
        elif len(group) > 1:
            suspects += [group[len(group) // 2 :], group[: len(group) // 2]]
    return idle


def _digest(outputs: Arguments) -> bytes:
    """Only a recorded handle has the points of its values."""

    def bare(leaf: Value) -> Value:
        return Sampled((), leaf.results) if isinstance(leaf, Sampled) else leaf

    return pack([mapped(output, bare) for output in outputs])


def without_private_text(check: Check) -> Check:
    cases, places = check.all_cases(), check.idle_text
    if places is None and _places_in(cases):
        name = check.signature.name
        raise CannotRun(
            f"students would see the text that the script passes to {name}: record it again"
        )
    hidden = (e.case._replace(arguments=_anonymous(e.case.arguments, places or ())) for e in cases)
    return check.with_cases([e._replace(case=case) for e, case in zip(cases, hidden, strict=True)])


def _places_in(cases: Sequence[ExpectedCase]) -> list[str]:
    places: dict[str, None] = {}
    for expected in cases:
        _replaced(expected.case.arguments, lambda place, text: places.setdefault(place) or text)
    return list(places)


def _anonymous(arguments: Arguments, places: Collection[str]) -> Arguments:
    """Put `text1`, `text2` and so on in these places. Equal texts stay equal."""
    numbers: dict[str, int] = {}

    def stand_in(place: str, text: str) -> str:
        if place not in places or not text:
            return text
        return f"text{numbers.setdefault(text, len(numbers) + 1)}"

    return _replaced(arguments, stand_in) if places else arguments


def _replaced(arguments: Arguments, change: Callable[[str, str], str]) -> Arguments:
    def visit(place: str, value: Value) -> Value:
        if isinstance(value, str):
            return change(place, value)
        if isinstance(value, Handle):
            return replace(value, captured=visit(place, dict(value.captured)))
        if isinstance(value, dict):
            return {name: visit(f"{place}.{name}", item) for name, item in value.items()}
        if not (isinstance(value, np.ndarray) and value.size):
            return value
        if value.dtype.kind == "S":
            rows = [row.tobytes().decode("latin-1") for row in value]
            new = [change(place, row) for row in rows]
            width = max(map(len, new))
            padded = [
                np.frombuffer(row.ljust(width).encode("latin-1", "replace"), "S1") for row in new
            ]
            return value if new == rows else np.array(padded)
        if value.dtype != object:
            return value
        # In a long table, a place is a whole column.
        is_long = value.size > _MAX_NUMBERED
        step = (len(value) if 1 not in value.shape else value.size) if is_long else 1
        items = (visit(f"{place}{{{k // step + 1}}}", v) for k, v in enumerate(value.ravel("F")))
        return cell(items, value.shape).view(type(value))

    return tuple(visit(str(number), value) for number, value in enumerate(arguments, 1))
