"""One slip costs once: the callers of a failed helper are marked again, with a right one."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pyoctave_ml.grading.feedback import message_for, wrong_in
from pyoctave_ml.grading.marks import Example, Mark, Status
from pyoctave_ml.grading.ranking import Ranking
from pyoctave_ml.grading.staging import StagedSubmission, staged
from pyoctave_ml.grading.standin import put_in_place
from pyoctave_ml.grading.submissions import Files
from pyoctave_ml.harness import Discard, plain

Marks = dict[str, Mark]

_SOUND = (Status.RIGHT, Status.NO_EVIDENCE)
_SETTLED = (*_SOUND, Status.MISSING, Status.TEMPLATE, Status.FORBIDDEN)
_JUDGED = (Status.RIGHT, Status.EDGE, Status.PARTLY, Status.WRONG, Status.ERROR)


def suspects(work: StagedSubmission, function: str, marks: Marks) -> list[str]:
    """The helpers that may be why it failed: those that failed too, or were never checked."""
    if marks[function].status in _SETTLED:
        return []
    assignment = work.assignment
    doubted = [
        name
        for name, mark in marks.items()
        if mark.status not in _SOUND or _has_disputes(work, name)
    ]
    return [
        helper
        for helper in dict.fromkeys([*doubted, *assignment.handed_out])
        if helper != function and _calls(work, function, helper)
    ]


def charged_once(
    work: StagedSubmission,
    files: Files,
    marks: Marks,
    ranking: Ranking,
    mark: Callable[[StagedSubmission, str, Ranking], Mark],
) -> Marks:
    """Callers share a run only if they need the same helpers, so none can reach its own answer."""
    assignment, final = work.assignment, dict(marks)
    runs: dict[tuple[str, ...], list[str]] = {}
    for name, first in marks.items():
        helpers = suspects(work, name, marks)
        usable = [helper for helper in helpers if _may_stand_in(work, helper, name, marks)]
        if lacking := [h for h in helpers if h not in usable and _has_failed(h, marks)]:
            first.private = first.private or (
                f"It calls {' and '.join(lacking)}, which failed too. With a right one in "
                "--stand-ins, a slip there would cost only once."
            )
        is_explained = first.is_known_mistake or first.status is Status.EDGE
        if usable and not (is_explained and not any(helper in marks for helper in usable)):
            runs.setdefault(tuple(usable), []).append(name)
    for standing_in, callers in runs.items():
        replaced, added = put_in_place(
            {helper: assignment.stand_ins[helper] for helper in standing_in},
            {helper: assignment.names_for(helper) for helper in standing_in},
            work.library,
            [answer for name in callers for answer in work.all_answers(name)],
        )
        isolation, provided = work.launcher.isolation, assignment.provided_files() | added
        with staged(assignment, isolation, files | replaced, provided, standing_in) as mended:
            for name in callers:
                first, again = marks[name], mark(mended, name, ranking)
                failed = [helper for helper in standing_in if _has_failed(helper, marks)]
                if _is_fairer(again, first, ranking, has_failed_helper=bool(failed)):
                    final[name] = _in_our_words(again, first, failed or standing_in)
    return final


def _calls(work: StagedSubmission, function: str, helper: str) -> bool:
    calls = {plain(name) for answer in work.all_answers(function) for name in answer.calls}
    return not calls.isdisjoint(map(plain, work.assignment.names_for(helper)))


def _has_failed(helper: str, marks: Marks) -> bool:
    return helper in marks and marks[helper].status not in _SOUND


def _has_disputes(work: StagedSubmission, function: str) -> bool:
    """It was not judged on those cases, and a caller may meet them."""
    checks = work.assignment.checks_of(function)
    return any(each.discard is Discard.DISPUTED for check in checks for each in check.all_cases())


def _may_stand_in(work: StagedSubmission, helper: str, caller: str, marks: Marks) -> bool:
    """Not if the caller could then be right with no work of its own."""
    assignment, stand_in = work.assignment, work.assignment.stand_ins.get(helper)
    languages = {answer.parts[0].language for answer in work.all_answers(caller)}
    if stand_in is None or languages.isdisjoint(stand_in.sources):
        return False
    if helper not in marks:
        return plain(caller) not in stand_in.holds
    own, other = (assignment.checks_of(name) for name in (caller, helper))
    are_twins = bool(own and other) and own[0].signature.inputs == other[0].signature.inputs
    return not ((are_twins and marks[helper].is_skipped) or _calls(work, helper, caller))


def _is_fairer(again: Mark, first: Mark, ranking: Ranking, *, has_failed_helper: bool) -> bool:
    """Whether the helpers had a part in the first mark."""
    if again.status not in _JUDGED:
        return False
    if not first.status.is_decided:
        return again.status is not Status.ERROR
    if ranking.best([first, again]) is again:
        return True
    if first.status is Status.EDGE:
        return False
    has_changed = (again.status, again.fingerprint) != (first.status, first.fingerprint)
    is_as_good = ranking.best([again, first]) is again and again.status is not Status.ERROR
    had_no_answer = first.status not in _JUDGED or first.status is Status.ERROR
    return has_changed and is_as_good and (has_failed_helper or had_no_answer)


def _in_our_words(again: Mark, first: Mark, helpers: Sequence[str]) -> Mark:
    """The submission could read the stand-ins, so nothing that it said or returned is kept."""
    mark = replace(again, file=first.file, private="", is_optional=first.is_optional)
    if mark.status is not Status.RIGHT:
        mark.accepted_with, mark.private = first.accepted_with, first.private
    # Of several, it is not known which were the cause.
    is_cause = mark.status is Status.RIGHT and len(helpers) == 1
    why = ", which it depends on" if is_cause else " in place of its own"
    note = f"It was judged with a right {' and '.join(helpers)}{why}."
    mark.notes = [note, *(first.notes if first.status.is_decided else ())]
    if not mark.is_known_mistake:
        mark.cause = mark.remedy = ""
    if example := again.example:
        shown = [each._replace(got="") for each in example.outputs]
        mark.example = Example(example.inputs, outputs=shown)
        if first.example and first.example.where:
            mark.example.where, mark.example.opening = first.example.where, first.example.opening
            mark.example.lines = example.lines
    if mark.status is Status.ERROR:
        mark.message, mark.fingerprint = "It raised an error.", ""
    elif mark.status is not Status.RIGHT:
        worst = "edge" if mark.status is Status.EDGE else "wrong"
        wrong = [name for name, how in mark.outputs.items() if how == worst]
        mark.message = message_for(mark, f"{wrong_in(wrong or ['it'])}.")
    return mark
