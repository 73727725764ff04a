"""Marking one submission: each answer goes through the harness, in a sandbox."""

import contextlib
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.answers import MAX_RIVALS, Answer
from pyoctave_ml.grading.assignment import Assignment
from pyoctave_ml.grading.attempt import Attempt
from pyoctave_ml.grading.code import file_of, fingerprint
from pyoctave_ml.grading.conventions import Conventions, declaring, own_conventions, remarked
from pyoctave_ml.grading.feedback import Feedback, no_evidence, to_be_accepted, unfilled
from pyoctave_ml.grading.forbidden import forbidden_call
from pyoctave_ml.grading.helpers import charged_once, suspects
from pyoctave_ml.grading.isolation.limits import Budget
from pyoctave_ml.grading.isolation.sandbox import Isolation
from pyoctave_ml.grading.marks import Mark, Sheet, Status, not_graded, unfinished
from pyoctave_ml.grading.ranking import Ranking
from pyoctave_ml.grading.restoring import restored, unread_file
from pyoctave_ml.grading.rubric import Rubric
from pyoctave_ml.grading.scripts import as_chosen, no_script, script_answers
from pyoctave_ml.grading.staging import StagedSubmission, reading_in_time, staged
from pyoctave_ml.grading.submissions import Files, Refused, Submission
from pyoctave_ml.harness import (
    Chosen,
    Fault,
    Settings,
    could_be_gradient,
    parse_mapping,
    plain,
    run_check,
)
from pyoctave_ml.runtime.protocol.signature import Signature

_SPARES = 4  # Of a submission's other functions, so many are tried for one that is missing.


def mark_submission(
    assignment: Assignment,
    rubric: Rubric,
    isolation: Isolation,
    submission: Submission,
    so_far: Callable[[Sheet], None] = lambda sheet: None,
) -> Sheet:
    """`so_far` is given the marks that can no longer change, after each function."""
    began, ranking = time.monotonic(), Ranking(rubric)
    try:
        with reading_in_time():
            files, notes = restored(submission.files)
        notes = [*submission.notes, *notes]
        marks, conventions = _mark_all(
            assignment, isolation, files, ranking, lambda final: so_far(Sheet(final, notes))
        )
        if conventions:
            again, _ = _mark_all(declaring(assignment, conventions), isolation, files, ranking)
            for name, options in conventions.items():
                if ranking.best([marks[name], again[name]]) is again[name]:
                    marks[name] = remarked(again[name], options)
    except Refused as why:
        return refusal(assignment, why)
    seconds = round(time.monotonic() - began, 2)
    digest = rubric.digest() if ranking.has_used_points else ""
    return Sheet(list(marks.values()), notes, seconds=seconds, rubric=digest)


def _mark_all(
    assignment: Assignment,
    isolation: Isolation,
    files: Files,
    ranking: Ranking,
    so_far: Callable[[list[Mark]], None] = lambda final: None,
) -> tuple[dict[str, Mark], Conventions]:
    marks = {name: unfinished(name) for name in assignment.functions}

    def may_change(name: str) -> bool:
        has_a_way = assignment.allows_own_conventions and marks[name].accepted_with
        return bool(has_a_way or suspects(work, name, marks))

    with staged(assignment, isolation, files, assignment.provided_files()) as work:
        for name in marks:
            marks[name] = _mark(work, name, ranking)
            marks[name].is_optional = name in assignment.optional
            so_far([unfinished(f) if may_change(f) else marks[f] for f in marks])
        marks = charged_once(work, files, marks, ranking, _mark)
        with reading_in_time():
            return marks, own_conventions(work, marks)


def refusal(assignment: Assignment, why: Refused) -> Sheet:
    message = f"The submission was refused: {str(why)[:500]}."
    return Sheet([Mark(name, Status.REFUSED, message) for name in assignment.functions])


def failure(assignment: Assignment, why: object) -> Sheet:
    return Sheet([not_graded(name, why) for name in assignment.functions])


def _mark(work: StagedSubmission, function: str, ranking: Ranking) -> Mark:
    """The best mark under any reading that fits: a mapping suits some students only."""
    if why := work.assignment.recording.undecided.get(function):
        return no_evidence(function, why)
    marks: list[Mark] = []
    readings, is_script = work.readings[function], work.assignment.is_script
    is_absent = not (is_script or any(readings.values()))
    if is_absent and (mark := _under_another_name(work, function)):
        return mark
    for mapping, answers in (
        {"": script_answers(work, function)} if is_script else readings
    ).items():
        if len(answers) > MAX_RIVALS:
            message = f"More than {MAX_RIVALS} files could each be the answer."
            marks.append(Mark(function, Status.AMBIGUOUS, message))
        elif answers:
            rivals = [_checked(work, function, mapping, answer) for answer in answers]
            marks.append(_consensus(rivals, ranking))
            if mapping:
                marks[-1].notes.append(f"It was called as {mapping}.")
            if marks[-1].status is Status.RIGHT:
                break
    if marks:
        return ranking.best(marks)
    return no_script(function) if is_script else _missing(work, function)


def _under_another_name(work: StagedSubmission, function: str) -> Mark | None:
    """Ports name their own functions. One is taken if it is right, or shows that it is meant: it
    is partly right, or is a known mistake. It is added to the readings, unless it needs more than
    a name: its mark is then returned."""
    assignment, library = work.assignment, work.library
    names = [*assignment.functions, *assignment.handed_out]
    taken = {plain(name) for each in names for name in assignment.names_for(each)}
    spares = [
        each
        for each in library.functions
        if each.language == "Python" and each.readable and each.returns and not each.imported
        if plain(each.name) not in taken
    ]
    count = len(assignment.checks_of(function)[0].signature.inputs)

    def answers(mapping: str) -> list[Answer]:
        return library.answers(parse_mapping(mapping)[1], count, assignment.suite)

    if words := _agreeing(work, function, spares):
        parts = parse_mapping(words[1])[1]
        if len(words) > 2 or any(part.with_ones or part.one_hot or part.led for part in parts):
            return to_be_accepted(_missing(work, function), words)
        work.readings[function][words[1]] = answers(words[1])
        return None
    alike = (f.name for f in spares if len(f.inputs) == count and not could_be_gradient(f.name))
    for mapping in [f"{function}={name}" for name in dict.fromkeys(alike)][:_SPARES]:
        for mark in (_run(work, function, mapping, each) for each in answers(mapping)[:1]):
            if mark.status is Status.PARTLY or mark.is_known_mistake:
                work.readings[function][mapping] = answers(mapping)
    return None


def _agreeing(work: StagedSubmission, function: str, spares: Sequence[Signature]) -> list[str]:
    """The fewest options under which one of these is right. Two files may use one name."""
    found: list[str] = []
    for file in list(dict.fromkeys(map(file_of, spares)))[:MAX_RIVALS]:
        own = [each for each in spares if each.file == file]
        port = Chosen("the submission", own, [work.library.root, work.library.provided], None)
        with contextlib.suppress(CannotRun):
            results = run_check(port, work.assignment.recording, _settings(work, function)).results
            words = next((result.agrees_with for result in results if result.agrees_with), [])
            found = min(filter(None, (found, words)), key=len, default=[])
        if len(found) == 2 or work.launcher.budget.has_hung:
            break
    return found


def _settings(work: StagedSubmission, function: str, **options: Any) -> Settings:
    """For one run, which gets a new budget."""
    assignment = work.assignment
    work.launcher.budget = Budget.of(assignment.options["timeout"], assignment.sizes[function])
    return Settings(
        only=() if assignment.is_script else function,
        exhaustive=True,
        lenient=True,
        declarations_are_optional=True,
        launcher=work.launcher,
        **assignment.options,
        **options,
    )


def _checked(work: StagedSubmission, function: str, mapping: str, answer: Answer) -> Mark:
    """Seeking a cause is dear, and most failures are blanks, edges or known mistakes."""
    assignment, attempt = work.assignment, Attempt(work.assignment, function)
    mark = _by_reading(work, function, answer.parts)
    mark = mark or _run(work, function, mapping, answer, attempt)
    is_open = mark.status in (Status.PARTLY, Status.WRONG, Status.ERROR) and mark.example
    # One student's extra column is a mistake, and another's a convention.
    is_misshapen = any(Fault.SHAPE in each.result.faults for each in attempt.telling)
    is_known = mark.is_known_mistake and not (is_misshapen and assignment.allows_own_conventions)
    if is_open and not (is_known or work.standing_in or assignment.is_script):
        explained = _run(work, function, mapping, answer, explain=True)
        return explained if explained.status in (mark.status, Status.ERROR) else mark
    return mark


def _run(
    work: StagedSubmission,
    function: str,
    mapping: str,
    answer: Answer,
    attempt: Attempt | None = None,
    *,
    explain: bool = False,
) -> Mark:
    assignment, attempt = work.assignment, attempt or Attempt(work.assignment, function)
    settings = _settings(work, function, mapping=mapping, observer=attempt, explain=explain)
    names = [name for check in assignment.checks_of(function) for name in check.callees]
    callees = [found for name in names for found in work.library.reached_from(answer, name)]
    parts = (part for each in (answer, *callees) for part in each.parts)
    folders = dict.fromkeys(folder for each in (answer, *callees) for folder in each.folders)
    functions = dict.fromkeys([*parts, *answer.gradients])
    copy = work.copy if answer.parts[0].language == "Octave" else None
    port = Chosen("the submission", list(functions), list(folders), copy)
    try:
        port = as_chosen(work, answer) if assignment.is_script else port
        results = run_check(port, assignment.recording, settings).results
        attempt.keep(results)
        used = [each for each in answer.gradients if any(each.name in r.port for r in results)]
        mark = _by_reading(work, function, [*answer.parts, *used]) if used else None
        return mark or Feedback(function, results, attempt, answer, work).mark()
    except CannotRun as error:
        return not_graded(function, error)
    except Exception:
        return not_graded(function, traceback.format_exc(limit=-4))


def _by_reading(work: StagedSubmission, function: str, parts: Sequence[Signature]) -> Mark | None:
    """The mark of an answer that need not be run."""
    assignment, library = work.assignment, work.library
    file = library.place(file_of(parts[0]))
    graded = [name for each in assignment.functions for name in assignment.names_for(each)]
    may_be_blank = assignment.starters and function in assignment.to_fill
    if may_be_blank and library.is_unchanged(parts, assignment.starters, graded):
        return replace(unfilled(function), file=file)
    if not (forbidden := assignment.forbidden.get(function)):
        return None
    # A helper that is graded pays for its own calls, and the teacher's pays for none.
    passed = graded if assignment.starters else [*graded, *assignment.handed_out]
    code = [
        each
        for each in library.own_code(parts, passed)
        if each in parts or fingerprint(each) not in assignment.starters
    ]
    if found := forbidden_call(code, forbidden, library.defines):
        place = library.place(file_of(found[0]))
        message = f"{place} calls {found[1]}, which this assignment forbids."
        return Mark(function, Status.FORBIDDEN, message, file)
    return None


def _missing(work: StagedSubmission, function: str) -> Mark:
    if file := unread_file(work.library.root, function):
        message = f"{work.library.place(file)} seems to define it, but could not be read as code."
        advice = "Put its code in a .m or .py file, and grade again."
        return Mark(function, Status.UNREAD, message, private=advice)
    mark = Mark(function, Status.MISSING, f"No function called {function} was found.")
    mark.notes = [f"{hint[:300]}." for hint in work.library.why_missing(function)[:3]]
    asked = set(map(plain, work.assignment.functions))
    names = {f.name for f in work.library.functions if not (f.imported or plain(f.name) in asked)}
    if others := ", ".join(sorted(names)[:12]):
        mark.private = f"If it is one of these, --map can say so: {others[:300]}"
    return mark


def _consensus(marks: Sequence[Mark], ranking: Ranking) -> Mark:
    """Rival files need the teacher only if the choice changes the points."""
    filled = [mark for mark in marks if mark.status is not Status.TEMPLATE] or marks
    # Of those that earn the same, the one that is nearest to right says most.
    first, *others = sorted(filled, key=lambda mark: not mark.accepted_with)
    if not others:
        return first
    if all(ranking.share(mark) == ranking.share(first) for mark in others):
        files = " and ".join(mark.file for mark in filled)
        note = f"{files} could each be the answer, and earn the same."
        return replace(first, notes=[*first.notes, note])
    files = " and ".join(f"{mark.file} ({mark.status})" for mark in filled)
    named = [mark for mark in filled if plain(Path(mark.file).stem) == plain(mark.function)]
    if len(named) == 1 and named[0].status is Status.RIGHT:
        note = f"Of {files}, it is the one with the function's name."
        return replace(named[0], notes=[*named[0].notes, note])
    return Mark(first.function, Status.AMBIGUOUS, f"{files} could each be the answer: keep one.")
