"""Marking one submission: each answer goes through the harness, in a sandbox."""

import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.answers import MAX_RIVALS, Answer
from pyoctave_ml.grading.assignment import Assignment
from pyoctave_ml.grading.feedback import Feedback, no_evidence
from pyoctave_ml.grading.isolation.limits import Budget
from pyoctave_ml.grading.isolation.sandbox import Isolation
from pyoctave_ml.grading.marks import Mark, Sheet, Status, not_graded, unfinished
from pyoctave_ml.grading.ranking import Ranking
from pyoctave_ml.grading.rubric import Rubric
from pyoctave_ml.grading.scripts import as_chosen, no_script, script_answers
from pyoctave_ml.grading.staging import StagedSubmission, staged
from pyoctave_ml.grading.standin import STANDINS, stand_in
from pyoctave_ml.grading.submissions import Files, Refused, Submission
from pyoctave_ml.harness import Chosen, Settings, plain, run_check

Marks = dict[str, Mark]


def mark_submission(
    assignment: Assignment,
    rubric: Rubric,
    isolation: Isolation,
    submission: Submission,
    so_far: Callable[[Sheet], None] = lambda sheet: None,
) -> Sheet:
    """`so_far` is given the marks that can no longer change, after each function."""
    began, ranking = time.monotonic(), Ranking(rubric)
    marks = {name: unfinished(name) for name in assignment.functions}
    try:
        with staged(assignment, isolation, submission.files, assignment.provided_files()) as work:
            for name in marks:
                marks[name] = _mark(work, name, ranking)
                # The caller of a failed helper may yet be tried again.
                final = [
                    unfinished(f) if _failed_helpers(work, f, marks) else marks[f] for f in marks
                ]
                so_far(Sheet(final, submission.notes))
            cleared = _retry_callers(work, submission.files, marks, ranking)
            for name, mark in marks.items():
                mark.notes += [
                    f"It depends on {helper}, which failed too ({marks[helper].status})."
                    for helper in _failed_helpers(work, name, marks)
                    if (name, helper) not in cleared
                ]
    except Refused as why:
        return refusal(assignment, why)
    seconds = round(time.monotonic() - began, 2)
    digest = rubric.digest() if ranking.has_used_points else ""
    return Sheet(list(marks.values()), submission.notes, seconds=seconds, rubric=digest)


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


def _checked(work: StagedSubmission, function: str, mapping: str, answer: Answer) -> Mark:
    assignment = work.assignment
    settings = Settings(
        only=() if assignment.is_script else function,
        mapping=mapping,
        exhaustive=True,
        lenient=True,
        declarations_are_optional=True,
        launcher=work.launcher,
        **assignment.options,
    )
    work.launcher.budget = Budget.of(settings.timeout, assignment.sizes[function])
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
        return Feedback(function, results, answer, work).mark()
    except CannotRun as error:
        return not_graded(function, error)
    except Exception:
        return not_graded(function, traceback.format_exc(limit=-4))


def _missing(work: StagedSubmission, function: str) -> Mark:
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
    first, *others = filled
    if not others:
        return first
    if all(ranking.share(mark) == ranking.share(first) for mark in others):
        files = " and ".join(mark.file for mark in filled)
        note = f"{files} could each be the answer, and earn the same."
        return replace(first, notes=[*first.notes, note])
    files = " and ".join(f"{mark.file} ({mark.status})" for mark in filled)
    return Mark(first.function, Status.AMBIGUOUS, f"{files} could each be the answer: keep one.")


def _failed_helpers(work: StagedSubmission, function: str, marks: Marks) -> list[str]:
    failed = [
        f for f, mark in marks.items() if mark.status not in (Status.RIGHT, Status.NO_EVIDENCE)
    ]
    if function not in failed:
        return []
    calls = {plain(name) for answer in work.all_answers(function) for name in answer.calls}
    return [
        helper
        for helper in failed
        if helper != function and calls.intersection(map(plain, work.assignment.names_for(helper)))
    ]


def _retry_callers(
    work: StagedSubmission, files: Files, marks: Marks, ranking: Ranking
) -> set[tuple[str, str]]:
    """Mark again, with a right helper, the callers of a wrong one. Return those pairs."""
    assignment, isolation, cleared = work.assignment, work.launcher.isolation, set()
    for helper in marks:
        callers = [name for name in marks if helper in _failed_helpers(work, name, marks)]
        is_builtin = any(check.suite for check in assignment.checks_of(helper))
        if not (callers and is_builtin and plain(helper) in STANDINS):
            continue
        answers = [answer for name in callers for answer in work.all_answers(name)]
        replaced, added = stand_in(helper, assignment.names_for(helper), work.library, answers)
        provided = assignment.provided_files() | added
        with staged(assignment, isolation, files | replaced, provided) as mended:
            for name in callers:
                first, again = marks[name], _mark(mended, name, ranking)
                if again == first:  # The helper had no part in it.
                    cleared.add((name, helper))
                elif ranking.best([again, first]) is again or not first.status.is_decided:
                    again.notes.append(f"It was judged with a right {helper} in place of its own.")
                    marks[name] = again
                    cleared.add((name, helper))
    return cleared
