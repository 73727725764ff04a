"""Finding the text in a script's calls that no answer depends on, such as a student's name."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from pyoctave_ml.harness.binding import Binding
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.oracle import Trial
from pyoctave_ml.worker.values import Arguments, Value, cell
from pyoctave_ml.worker.wire import pack

_MAX_NUMBERED, _AT_ONCE = 24, 50


def idle_places(reference: Binding, trials: Sequence[Trial], modes: Sequence[str]) -> list[str]:
    """The places, such as `1.name`, where other text changes none of these outcomes.

    Any text gives a function's default mode, so the `modes` written in its code are tried too.
    """
    if not any(trial.case.captured for trial in trials):
        return []
    places: dict[str, None] = {}
    for trial in trials:
        _replaced(trial.case.arguments, lambda place, text: places.setdefault(place) or text)
    answered = [trial for trial in trials if trial.expected]

    def keeps_answers(change: Callable[[Arguments], Arguments], some: Sequence[Trial]) -> bool:
        for start in range(0, len(some), _AT_ONCE):
            batch = some[start : start + _AT_ONCE]
            outcomes = reference.run([Case(change(t.case.arguments), t.case.roles) for t in batch])
            if any(
                pack(o.outputs) != pack(t.expected) for o, t in zip(outcomes, batch, strict=True)
            ):
                return False
        return True

    def is_idle(chosen: list[str]) -> bool:
        def as_mode(mode: str) -> Callable[[Arguments], Arguments]:
            return lambda values: _replaced(values, lambda p, text: mode if p in chosen else text)

        return keeps_answers(lambda values: anonymous(values, chosen), answered) and all(
            keeps_answers(as_mode(mode), answered[:_AT_ONCE]) for mode in modes
        )

    idle: list[str] = []
    suspects = [list(places)] if places else []
    while suspects:
        if is_idle(idle + (group := suspects.pop())):
            idle += group
        elif len(group) > 1:
            suspects += [group[len(group) // 2 :], group[: len(group) // 2]]
    return idle


def anonymous(arguments: Arguments, places: Collection[str]) -> Arguments:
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
