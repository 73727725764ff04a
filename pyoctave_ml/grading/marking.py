"""Marking one submission: each answer goes through `harness.check`, in a cell of its own."""

import contextlib
import errno
import signal
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pyoctave_ml import harness
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.answers import MAX_RIVALS, Answer, Library, with_own_files
from pyoctave_ml.grading.assignment import Assignment
from pyoctave_ml.grading.isolation.rations import Cell, Ration
from pyoctave_ml.grading.isolation.runtimes import open_to_all
from pyoctave_ml.grading.isolation.walls import Isolation
from pyoctave_ml.grading.marks import Mark, Sheet, Status, not_graded, unfinished
from pyoctave_ml.grading.ranking import Ranking
from pyoctave_ml.grading.rubric import Rubric
from pyoctave_ml.grading.standin import STANDINS, stand_in
from pyoctave_ml.grading.submissions import Files, Refused, Submission
from pyoctave_ml.grading.verdicts import Verdict, no_evidence
from pyoctave_ml.harness.names import plain
from pyoctave_ml.harness.sides import Found

READING_SECONDS = 20
# A call that never ran, or never ended, fares no better under another convention.
_WORTH_REREADING = (Status.WRONG, Status.PARTLY, Status.EDGE, Status.ERROR)


def mark_submission(
    assignment: Assignment,
    rubric: Rubric,
    isolation: Isolation,
    submission: Submission,
    so_far: Callable[[Sheet], None] = lambda sheet: None,
) -> Sheet:
    """`so_far` is given the marks that can no longer change, after each function."""
    began, provided, ranking = time.monotonic(), assignment.provided_files(), Ranking(rubric)
    marks = {name: unfinished(name) for name in assignment.functions}
    try:
        with _desk(assignment, ranking, isolation, submission.files, provided) as desk:
            for name in marks:
                marks[name] = desk.mark(name)
                so_far(Sheet(desk.settled(marks), submission.notes))
            excused = _retry_callers(desk, marks)
            for name, mark in marks.items():
                helpers = [h for h in desk.failed_helpers(name, marks) if (name, h) not in excused]
                mark.notes += [
                    f"It depends on {helper}, which failed too ({marks[helper].status})."
                    for helper in helpers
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


def _retry_callers(desk: "_Desk", marks: dict[str, Mark]) -> set[tuple[str, str]]:
    """Mark again, with a right helper, the callers of a wrong one. Return those pairs."""
    assignment, ranking, excused = desk.assignment, desk.ranking, set()
    for helper in marks:
        callers = [name for name in marks if helper in desk.failed_helpers(name, marks)]
        is_builtin = any(subject.suite for subject in assignment.subjects(helper))
        if not (callers and is_builtin and plain(helper) in STANDINS):
            continue
        answers = [answer for name in callers for answer in desk.all_answers(name)]
        replaced, added = stand_in(helper, _names(assignment, helper), desk.library, answers)
        files, provided = desk.files | replaced, assignment.provided_files() | added
        with _desk(assignment, ranking, desk.cell.isolation, files, provided) as second:
            for name in callers:
                again = second.mark(name)
                if again == marks[name]:  # The helper had no part in it.
                    excused.add((name, helper))
                elif (
                    ranking.best([again, marks[name]]) is again or not marks[name].status.is_decided
                ):
                    again.notes.append(f"It was judged with a right {helper} in place of its own.")
                    marks[name] = again
                    excused.add((name, helper))
    return excused


@dataclass(frozen=True)
class _Desk:
    """A staged copy of a submission, and the processes that run it."""

    assignment: Assignment
    ranking: Ranking
    files: Files
    library: Library
    readings: dict[str, list[tuple[str, list[Answer]]]]
    cell: Cell

    def mark(self, function: str) -> Mark:
        """The best mark under any reading that fits: a mapping suits some students only."""
        if why := self.assignment.recording.undecided.get(function):
            return no_evidence(function, why)
        marks: list[Mark] = []
        for mapping, answers in self.readings[function]:
            if len(answers) > MAX_RIVALS:
                message = f"More than {MAX_RIVALS} files could each be the answer."
                marks.append(Mark(function, Status.AMBIGUOUS, message))
            elif answers:
                rivals = [self._best(function, mapping, answer) for answer in answers]
                marks.append(_consensus(rivals, self.ranking))
                marks[-1].notes += [f"It was called as {mapping}."] * bool(mapping)
                if marks[-1].status is Status.RIGHT:
                    break
        return self.ranking.best(marks) if marks else self._missing(function)

    def settled(self, marks: dict[str, Mark]) -> list[Mark]:
        """The caller of a failed helper may yet be tried again."""
        return [unfinished(f) if self.failed_helpers(f, marks) else marks[f] for f in marks]

    def all_answers(self, function: str) -> list[Answer]:
        return [answer for _, answers in self.readings[function] for answer in answers]

    def failed_helpers(self, function: str, marks: dict[str, Mark]) -> list[str]:
        if marks[function].status in (Status.RIGHT, Status.NO_EVIDENCE):
            return []
        calls = {plain(name) for answer in self.all_answers(function) for name in answer.calls}
        return [
            helper
            for helper, mark in marks.items()
            if helper != function
            and mark.status not in (Status.RIGHT, Status.NO_EVIDENCE)
            and calls.intersection(map(plain, _names(self.assignment, helper)))
        ]

    def _missing(self, function: str) -> Mark:
        mark = Mark(function, Status.MISSING, f"No function called {function} was found.")
        mark.notes = [f"{problem[:300]}." for problem in self.library.problems[:3]]
        if others := ", ".join(sorted(self.library.others)[:12]):
            mark.private = f"If it is one of these, --map can say so: {others[:300]}"
        return mark

    def _best(self, function: str, mapping: str, answer: Answer) -> Mark:
        marks: list[Mark] = []
        for declarations in self.assignment.declarations:
            marks.append(self._check(function, mapping, answer, declarations))
            if marks[-1].status not in _WORTH_REREADING:
                break
        best = self.ranking.best(marks)
        # A right cost earns its share even if the gradient is never returned.
        gave_no_value = best.example and not best.example.expected
        if (
            best.status in (Status.WRONG, Status.ERROR)
            and gave_no_value
            and (narrower := self.assignment.first_output(function))
        ):
            desk = replace(self, assignment=narrower)
            if desk._check(function, mapping, answer, {}).status is Status.RIGHT:
                first, *rest = self.assignment.outputs[function]
                best.status, best.outputs = Status.PARTLY, {first: "right"}
                best.outputs |= dict.fromkeys(rest, "wrong")
                best.message += f" Asked for {first} alone, it is right."
        return best

    def _check(
        self, function: str, mapping: str, answer: Answer, declarations: dict[str, list[str]]
    ) -> Mark:
        assignment = self.assignment
        self.cell.ration = Ration.of(assignment.options["timeout"], assignment.weights[function])
        signatures = list(dict.fromkeys(part.signature for part in answer.parts))
        try:
            report = harness.check(
                Found("the submission", signatures, answer.folders),
                assignment.recording,
                only=function,
                mapping=mapping,
                exhaustive=True,
                lenient=True,
                launcher=self.cell,
                **assignment.options,
                **declarations,
            )
            verdict = Verdict(function, report.results, answer, assignment, self.library, self.cell)
            return verdict.mark()
        except CannotRun as error:
            return not_graded(function, error)
        except Exception:
            return not_graded(function, traceback.format_exc(limit=-4))


@contextlib.contextmanager
def _desk(
    assignment: Assignment, ranking: Ranking, isolation: Isolation, files: Files, provided: Files
) -> Iterator[_Desk]:
    wanted = [name for function in assignment.functions for name in _names(assignment, function)]
    with tempfile.TemporaryDirectory(prefix="pyoctave-ml-", ignore_cleanup_errors=True) as private:
        stage = Path(private).resolve() / "stage"
        with _limited_reading():
            files = with_own_files(files, wanted)
            _write(stage / "submission", files)
            _write(stage / "provided", provided)
            open_to_all(stage)
            library = Library(stage / "submission", stage / "provided", wanted)
            readings = {name: _readings(assignment, library, name) for name in assignment.functions}
        with Cell(isolation, stage, max(assignment.weights.values())) as cell:
            yield _Desk(assignment, ranking, files, library, readings, cell)


def _readings(
    assignment: Assignment, library: Library, function: str
) -> list[tuple[str, list[Answer]]]:
    return [
        (mapping, library.answers(reading, len(subject.signature.inputs), assignment.suite))
        for subject in assignment.subjects(function)[:1]
        for mapping, reading in assignment.readings(function)
    ]


def _names(assignment: Assignment, function: str) -> list[str]:
    return [mapped.name for _, reading in assignment.readings(function) for mapped in reading]


def _write(folder: Path, files: Files) -> None:
    folder.mkdir(parents=True)
    for name, data in files.items():
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        except OSError as error:
            if error.errno not in (errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG):
                raise
            raise Refused(f"{name[:100]} cannot be unpacked: {error.strerror}") from error


@contextlib.contextmanager
def _limited_reading() -> Iterator[None]:
    """Files can be written to make a parser crawl. CPU time, so that a busy machine is fair."""
    if not hasattr(signal, "SIGPROF") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def give_up(*_: object) -> None:
        raise Refused(f"reading its code takes more than {READING_SECONDS} s")

    before = signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, READING_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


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
