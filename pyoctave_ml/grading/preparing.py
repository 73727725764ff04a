"""Making the assignment, from the solution and the teacher's other files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading import mistakes as wrong_solutions
from pyoctave_ml.grading.assignment import Assignment, encoded, graded_in, stored
from pyoctave_ml.grading.disputes import Dispute, discard_disputed
from pyoctave_ml.grading.edges import label_edges
from pyoctave_ml.grading.forbidden import forbidden_in
from pyoctave_ml.grading.rubric import Rules
from pyoctave_ml.grading.scope import Handed, parts_to_fill, stand_ins_for, unchanged_by
from pyoctave_ml.grading.submissions import read_given
from pyoctave_ml.grading.trying import Trial
from pyoctave_ml.harness import (
    OPTIONAL,
    Check,
    Recording,
    Settings,
    bulk,
    is_of_a_script,
    is_recording,
    lesson_of,
    parse_mapping,
    place_of,
    recording_of,
)

# Of each function's calls in the script. Every submission is run on them.
MAX_SCRIPT_ELEMENTS = 1_000_000
# Added to the seed, so that students who were given a recording are graded on other cases.
GRADING_SEEDS = 2**30

_FOR_SUBMISSIONS = ("timeout", "strict", "rtol", "atol", "pkg", "zero_based", "row_major")


def prepare(
    against: str | None,
    *,
    provide: Sequence[Path] = (),
    solution_is_right: bool = False,
    points: Path | None = None,
    template: Path | None = None,
    forbid: Sequence[str] = (),
    mistakes: Path | None = None,
    stand_ins: Path | None = None,
    is_for_students: bool = False,
    **options: Any,
) -> tuple[Assignment, list[Dispute]]:
    """Run the solution, once. The other options are those of `harness.check`."""
    settings, rules = Settings(**options), Rules.read(points)
    if against is None and not settings.suite:
        raise CannotRun("name the solution with --against, or a built-in one with --suite")
    provided = {k: v for path in provide for k, v in read_given(path, "--provide").items()}
    lesson = lesson_of(settings.suite) if settings.suite else None
    named = [*settings.only, *rules.functions]  # The teacher wants these graded.
    usual = lesson.handed_out if lesson and not template else ()
    handed_out = _without(usual if rules.handed_out is None else rules.handed_out, named)
    drawing = replace(settings, seed=settings.seed + (0 if is_for_students else GRADING_SEEDS))
    if lesson and against is None:  # They are not even run.
        unrun = [name for name in handed_out if lesson.suite.contracts_of(name)]
        drawing = replace(drawing, skip=(*settings.skip, *unrun))
    recording = _recorded(against, drawing, rules.parts, is_for_students=is_for_students)
    if template:
        _require_apart(against, template)
    unchanged: list[str] = []
    if template and not is_of_a_script(recording):
        unchanged = unchanged_by(against, template, recording, settings)
        handed_out += _without(unchanged, named) if rules.handed_out is None else []
    elif template and not named:
        recording = parts_to_fill(recording, template, settings)
    offered = [*recording.names(), *(lesson.functions if lesson else ())]
    _require_known("handed_out", rules.handed_out, offered)
    recording = recording.narrowed(_without(recording.names(), handed_out))
    recording.left_out = {
        n: recording.left_out[n] for n in _without([*recording.left_out], handed_out)
    }
    if not (functions := graded_in(recording)):
        raise CannotRun(f"nothing is left to grade, since students have {', '.join(handed_out)}")
    _require_known("optional", rules.optional, functions)

    is_doubted = lesson and against is not None and not solution_is_right
    disputes = discard_disputed(recording, settings) if is_doubted else []
    can_run = against is not None and not (is_recording(against) or is_of_a_script(recording))
    solution = Trial(against if can_run else None, settings)
    harmless = label_edges(recording, rules.harmless, solution if can_run else None)
    known = list(wrong_solutions.of_suites(recording, harmless, settings))
    if can_run:
        known += wrong_solutions.of_slips(recording, harmless, solution)
    if mistakes:
        known[:0] = wrong_solutions.of_teacher(mistakes, recording, harmless, solution)

    handed = Handed()
    if template:
        handed.add_template(template, functions)
    if lesson:
        handed.add_suite(lesson, _without(lesson.handed_out, functions))
        if lesson.not_covered and not settings.only:
            recording.notes.append(
                f"The suite cannot grade the exercise's {' or '.join(lesson.not_covered)}."
            )
    is_in_python = any(check.signature.language == "Python" for check in recording.checks)
    is_specified = bool(template) or is_in_python or settings.strict
    usually_optional = _without(lesson.optional if lesson else (), settings.only)
    assignment = Assignment(
        encoded(recording.to_bytes()),
        settings.suite or "",
        {name: getattr(settings, name) for name in _FOR_SUBMISSIONS},
        _mappings(() if is_of_a_script(recording) else settings.mapping, recording, handed_out),
        {name: encoded(data) for name, data in (handed.files | provided).items()},
        seed=recording.seed if is_recording(against) else settings.seed,
        harmless=harmless,
        handed_out=list(dict.fromkeys([*handed_out, *handed.names])),
        optional=_among(functions, usually_optional if rules.optional is None else rules.optional),
        may_lapse=[] if template or lesson else _without(functions, named),
        starters=handed.starters,
        to_fill=_without(functions, unchanged),
        forbidden=forbidden_in(forbid, functions),
        stand_ins=stand_ins_for(recording, settings.suite, stand_ins, against) | handed.stand_ins,
        mistakes=list(map(stored, known)),
        allows_own_conventions=rules.own_conventions and bool(lesson) and not is_specified,
    )
    return assignment, disputes


def _recorded(
    against: str | None, settings: Settings, parts: Sequence[str], *, is_for_students: bool
) -> Recording:
    recording = recording_of(against, settings, parts)
    if is_recording(against) and not is_for_students:
        if recording.annex:
            raise CannotRun(f"students have the answers in {against}: grade against the solution")
        recording.notes.append(
            f"The cases are those of {against}. If students have it, grade against the solution."
        )
    tools = () if settings.only else recording.called.get(OPTIONAL, ())  # The script's own.
    recording = recording.narrowed(set(recording.names()).difference(tools)).for_strangers()
    recording.checks = [_lightened(check, recording.notes) for check in recording.checks]
    return recording


def _require_apart(solution: str | None, template: Path) -> None:
    if not template.exists():
        raise CannotRun(f"{template} does not exist")
    if solution and Path(solution).resolve().is_relative_to(template.resolve()):
        raise CannotRun(f"the solution is in --template {template}, which students can read")


def _among(names: Sequence[str], others: Sequence[str]) -> list[str]:
    return [name for name in names if place_of(name, others) is not None]


def _without(names: Sequence[str], others: Sequence[str]) -> list[str]:
    return [name for name in names if place_of(name, others) is None]


def _require_known(key: str, names: Sequence[str] | None, known: Sequence[str]) -> None:
    for name in _without(names or (), known):
        raise CannotRun(f"{key} names {name}, and the assignment has only {', '.join(known)}")


def _lightened(check: Check, notes: list[str]) -> Check:
    """Leave out the script's calls that would be too much to send to every submission."""
    kept, elements = [], 0
    for expected in check.all_cases():
        size = bulk((*expected.case.arguments, *expected.outputs)) if expected.case.captured else 0
        if elements + size <= MAX_SCRIPT_ELEMENTS:
            elements += size
            kept.append(expected)
    if left_out := check.left_out + check.oracle.count - len(kept):
        name = check.signature.name
        notes.append(f"{name}: {left_out:,} of the script's calls are left out, for their size.")
    return replace(check, left_out=0).with_cases(kept)


def _mappings(
    texts: Sequence[str], recording: Recording, handed_out: Sequence[str]
) -> dict[str, list[str]]:
    signatures = [check.signature for check in recording.checks]
    mappings: dict[str, list[str]] = {}
    for text in texts:
        name, parts = parse_mapping(text)
        if (place := place_of(name, handed_out)) is not None:
            mappings.setdefault(handed_out[place], []).append(text)
            continue
        if (place := place_of(name, [signature.name for signature in signatures])) is None:
            raise CannotRun(f"the mapping names {name}, which the assignment does not have")
        for part in parts:  # A fault in it is found now, and not once for each student.
            part.order(signatures[place])
            part.output_order(signatures[place])
            part.one_hot_places(signatures[place])
        mappings.setdefault(signatures[place].name, []).append(text)
    return mappings
