"""Known wrong solutions. Each is run once, and its answers are kept with its message."""

import contextlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.edges import edges_of
from pyoctave_ml.grading.submissions import visible
from pyoctave_ml.grading.trying import Trial
from pyoctave_ml.harness import (
    Binding,
    CaseResult,
    Check,
    ExpectedCase,
    Judge,
    Recording,
    Settings,
    answers_with_slips,
    bulk,
    lesson_of,
)
from pyoctave_ml.runtime.protocol.values import Arguments, Value, is_numeric
from pyoctave_ml.runtime.protocol.wire import pack

MESSAGE = "message.txt"

_ORDINARY, _AT_EACH_EDGE, _MAX_ELEMENTS, _MAX_MESSAGE = 20, 6, 20_000, 2000
_SLIPPED = 12


@dataclass(frozen=True)
class KnownMistake:
    """Its `answers` are by the place of the case, in the check at the place `check`."""

    name: str
    message: str
    check: int
    answers: dict[int, Arguments]


def of_suites(
    recording: Recording, harmless: Collection[str], settings: Settings
) -> Iterator[KnownMistake]:
    """They would mislead where the solution is not the suite's function."""
    for place, check in enumerate(recording.checks):
        wrong = lesson_of(check.suite).mistakes(check.signature.name) if check.suite else ()
        sample = _sample(check, harmless)
        if wrong and not recording.is_builtin:
            own = Trial(None, settings).result(
                check.with_cases([*sample.values()]), exhaustive=True
            )
            wrong = wrong if own and 2 * len(own.failed) < len(sample) else ()
        for name, message, outputs in wrong:
            answers = {}
            for number, expected in sample.items():
                with np.errstate(all="ignore"), contextlib.suppress(ValueError, TypeError):
                    given = outputs(*expected.case.arguments)
                    answers[number] = tuple(map(_shaped, given, expected.outputs))
            yield KnownMistake(name, message, place, answers)


def of_teacher(
    folder: Path, recording: Recording, harmless: Collection[str], solution: Trial
) -> Iterator[KnownMistake]:
    """Each folder in `folder` is one. It may call the solution's other functions."""
    if not folder.is_dir() or not (each_one := [f for f in visible(folder) if f.is_dir()]):
        raise CannotRun(f"--mistakes {folder} must hold a folder for each wrong solution")
    suite = solution.given.suite
    home = [Path(solution.source)] if solution.source else []
    home += lesson_of(suite).suite.folders if suite else ()
    path = (*(each if each.is_dir() else each.parent for each in home), *solution.given.path)
    for own in each_one:
        name, message = own.name.replace("-", " ").replace("_", " "), _message(own / MESSAGE)
        trial = Trial(str(own), replace(solution.given, path=path))
        found = [
            KnownMistake(name, message, place, answers)
            for place, check in enumerate(recording.checks)
            if (answers := _wrong_answers(trial, check, harmless))
        ]
        if not found:
            raise CannotRun(f"{own} gives no wrong answer for any function of the assignment")
        yield from found


def of_slips(
    recording: Recording, harmless: Collection[str], solution: Trial
) -> Iterator[KnownMistake]:
    """The solution with one slip at a time, where no suite knows the usual mistakes."""
    for place, check in enumerate(recording.checks):
        if not (check.suite or check.agreement.random):
            for (name, message), answers in _slipped_answers(solution, check, harmless):
                yield KnownMistake(name, message, place, answers)


def _slipped_answers(
    solution: Trial, check: Check, harmless: Collection[str]
) -> list[tuple[tuple[str, str], dict[int, Arguments]]]:
    """One that always gives the same, or no number, would fit all manner of other faults."""
    ordinary = (pair for pair in _sample(check, harmless).items() if bulk(pair[1].outputs) < 500)
    sample, found = dict(islice(ordinary, _SLIPPED)), []
    seen = {_packed(expected.outputs for expected in sample.values())}

    def run(judge: Judge, port: Binding, batch: Sequence[CaseResult]) -> bool:
        for slip, outcomes in answers_with_slips(port, [each.case for each in sample.values()]):
            answers = {k: o.outputs for k, o in zip(sample, outcomes, strict=True) if o.outputs}
            usable = {pack(own) for own in answers.values() if _is_finite(own)}
            if 2 * len(usable) > len(sample) and (packed := _packed(answers.values())) not in seen:
                seen.add(packed)
                found.append((slip, answers))
        return True

    solution.observe(check.with_cases([*sample.values()]), run)
    return found


def _packed(answers: Iterable[Arguments]) -> bytes:
    return pack([value for outputs in answers for value in outputs])


def _is_finite(outputs: Arguments) -> bool:
    return all(np.isfinite(value).all() for value in outputs if is_numeric(value))


def _message(file: Path) -> str:
    try:
        message = " ".join(file.read_text("utf-8-sig").split())
    except OSError as error:
        raise CannotRun(
            f"cannot read {file}, the message for students: {error.strerror}"
        ) from error
    except UnicodeError as error:
        raise CannotRun(f"{file} is not UTF-8: save it so") from error
    if not 0 < len(message) <= _MAX_MESSAGE or "\0" in message:
        raise CannotRun(f"{file} must hold a message in UTF-8, of {_MAX_MESSAGE:,} letters at most")
    return message


def _wrong_answers(trial: Trial, check: Check, harmless: Collection[str]) -> dict[int, Arguments]:
    """On the usual sample, and on some cases that it fails, since those may be rare."""
    results: list[CaseResult] = []

    def collect(judge: Judge, port: Binding, batch: Sequence[CaseResult]) -> bool:
        results.extend(each for each in batch if each.outcome.outputs)
        return False

    trial.observe(check, collect)
    places = {id(each.case): place for place, each in enumerate(check.all_cases())}
    by_place = {places[id(each.expected.case)]: each for each in results}
    failed = [place for place, each in by_place.items() if each.faults][:_ORDINARY]
    kept = {*_sample(check, harmless), *failed} & by_place.keys() if failed else set()
    return {
        place: tuple(
            map(_shaped, by_place[place].outcome.outputs, by_place[place].expected.outputs)
        )
        for place in sorted(kept)
    }


def _sample(check: Check, harmless: Collection[str]) -> dict[int, ExpectedCase]:
    sample, counts = {}, Counter[str]()
    for place, expected in enumerate(check.all_cases()):
        kinds = edges_of(expected.case, harmless) or [""]
        is_wanted = any(counts[kind] < (_AT_EACH_EDGE if kind else _ORDINARY) for kind in kinds)
        is_small = bulk((*expected.case.arguments, *expected.outputs)) <= _MAX_ELEMENTS
        if is_wanted and is_small and not expected.discard:
            sample[place] = expected
            counts.update(kinds)
    return sample


def _shaped(value: Value, expected: Value) -> Value:
    """In the solution's form, since it is to stand where the solution's answer stood."""
    if not is_numeric(expected) or np.asarray(value).dtype.kind not in "biufc":
        return value
    array = np.asarray(value) * 1.0
    is_vector = array.size == expected.size == max(array.shape, default=1)
    return array.reshape(expected.shape, order="F") if is_vector else np.atleast_2d(array)
