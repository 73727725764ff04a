"""From the harness's verdict on one answer to a mark, in plain words.

Every error and `problem` of a result may have been made up by the submission. So whatever would
spare it a zero is checked against its files.
"""

import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pyoctave_ml import syntax
from pyoctave_ml.grading.answers import Answer
from pyoctave_ml.grading.attempt import Attempt
from pyoctave_ml.grading.code import data_read_from_outside, file_of
from pyoctave_ml.grading.examples import example_of, shortened, shortest
from pyoctave_ml.grading.isolation.limits import TIMEOUTS_IN_ALL
from pyoctave_ml.grading.isolation.runtimes import runtime
from pyoctave_ml.grading.marks import Example, Mark, Standing, Status
from pyoctave_ml.grading.naming import known_cause
from pyoctave_ml.grading.python_versions import version_needed
from pyoctave_ml.grading.staging import StagedSubmission
from pyoctave_ml.harness import Difference, Fault, Result, is_blank, verdict_of
from pyoctave_ml.runtime.octave.layout import remarks_on
from pyoctave_ml.runtime.protocol.problems import Problem

_MAX_MESSAGE, _MAX_REMARKS = 600, 5


@dataclass(frozen=True)
class Feedback:
    """`results` are those of one function's checks, on one answer."""

    function: str
    results: Sequence[Result]
    attempt: Attempt
    answer: Answer
    work: StagedSubmission

    def mark(self) -> Mark:
        mark = self._mark()
        files = dict.fromkeys(self.work.library.place(file_of(part)) for part in self.answer.parts)
        mark.file = " and ".join(files)
        if mark.status is Status.ERROR and not mark.cause:
            mark.notes += self._on_outer_data()
        if self.answer.parts[0].language == "Octave":
            own = (
                file for file in self.answer.files if file.is_relative_to(self.work.library.root)
            )
            mark.notes += [f"{self._said(remark)}." for remark in remarks_on(own)[:_MAX_REMARKS]]
        return mark

    def _on_outer_data(self) -> list[str]:
        """In a notebook this goes unnoticed, since the caller passes those very variables."""
        names = " and ".join(data_read_from_outside(self.answer.parts[0])[:_MAX_REMARKS])
        advice = "It is tried on other data, so it must use its own arguments."
        return [self._said(f"It reads {names} from outside the function. {advice}")] * bool(names)

    def _mark(self) -> Mark:
        if unloadable := next((result for result in self.results if result.problem), None):
            return self._unloadable(unloadable)
        verdict, cases = verdict_of(self.results), sum(result.evidence for result in self.results)
        if verdict == "undecided":
            for result in (result for result in self.results if result.draws_otherwise):
                message = f"It may be right, but it cannot be compared: {result.reason}."
                return Mark(self.function, Status.NO_EVIDENCE, message)
            return no_evidence(self.function, "; ".join(r.reason for r in self.results if r.reason))
        if verdict == "agree":
            message = f"It is right on all {cases} cases." if cases > 1 else "It is right."
            return Mark(self.function, Status.RIGHT, message, cases=cases)
        wrong = [result for result in self.results if result.difference]
        telling = self.attempt.telling[0].judge.check.inputs
        shown = max(wrong, key=lambda result: result.inputs == telling)
        assert shown.difference
        mark = self._wrong(shown.difference)
        if place := shown.difference.places.get("reference"):
            mark.private = f"In the solution, that is {place}"
        mark.cases, mark.failed = cases, sum(len(result.failed) for result in wrong)
        return to_be_accepted(mark, shown.agrees_with)

    def _unloadable(self, result: Result) -> Mark:
        said = self._said(result.error)
        if result.package == "pyoctave_ml":
            message = "It imports pyoctave_ml, which a submission may not use."
            return Mark(self.function, Status.ERROR, message)
        if result.package and (absent := self._absent_package(result.package)):
            return absent
        if result.problem is Problem.REMOVED_NAME:
            return Mark(self.function, Status.PACKAGE, f"It needs an older package: {said}")
        if result.problem is Problem.SIGNATURE:
            return Mark(self.function, Status.ERROR, f"It cannot run: {said}.")
        if result.problem is Problem.PYTHON_2:
            return self._newer_python() or Mark(self.function, Status.PYTHON_2, said)
        if result.problem is Problem.SYNTAX:
            mark = Mark(self.function, Status.SYNTAX, f"It has a syntax error: {said}")
            return self._bad_syntax() or self._newer_python() or mark
        return Mark(self.function, Status.ERROR, f"It cannot be loaded: {said}")

    def _wrong(self, found: Difference) -> Mark:
        """`found` is the harness's own account, which has the likely cause."""
        attempt, outputs = self.attempt, self.attempt.standings()
        if self._is_unfilled(outputs):
            return unfilled(self.function)
        difference, example = self._example(found)
        mark = Mark(self.function, Status.WRONG, example=example)
        if place := difference.places.get("candidate"):  # The solution's line is not for students.
            mark.notes.append(self._said(f"It first goes wrong at {place}"))
        if self._was_cut_short():
            mark.status, mark.message = self._stopped(difference)
            return mark
        mark.cause, mark.remedy = known_cause(self.work.assignment, self.function, attempt)
        mark.is_known_mistake = bool(mark.cause)
        if found.cause and not mark.cause:
            mark.cause, mark.remedy = found.cause.name, found.cause.remedy
        said = self._what_went_wrong(difference, example)
        mark.fingerprint = attempt.fingerprint() or difference.error.partition(" (")[0][:200]
        # A template gives what never varies, so that earns nothing by itself.
        earning = {name for name, how in outputs.items() if how != "wrong"}
        if "wrong" not in outputs.values():
            mark.status, mark.outputs = Status.EDGE, outputs
        elif earning and (self.work.assignment.is_script or earning - attempt.constant_outputs()):
            mark.status, mark.outputs = Status.PARTLY, outputs
        elif difference.kind is Fault.RAISED:
            # In a helper, which Octave reads when it is called.
            if bad_syntax := self._bad_syntax():
                return bad_syntax
            mark.status = Status.ERROR
        mark.edges = attempt.edges() if "edge" in mark.outputs.values() else []
        mark.message = message_for(mark, said)
        return mark

    def _example(self, found: Difference) -> tuple[Difference, Example]:
        if self.work.assignment.is_script:
            expected, got = map(self._said, shortened(found.expected, found.got))
            return found, Example(found.inputs, self._said(found.element), expected, got)
        failure = shortest(self.attempt.telling)
        difference, example = example_of(failure, self.answer, self.work.library)
        example.element, example.got = self._said(example.element), self._said(example.got)
        if declared := sorted({*failure.port.zero_based, *failure.port.row_major}):
            example.where += f" (they count and unroll {' and '.join(declared)} as you do)"
        return difference, example

    def _what_went_wrong(self, difference: Difference, example: Example) -> str:
        if difference.kind is Fault.RAISED:
            said = f"it raised an error: {difference.error}"
        elif difference.kind.ends_the_run:
            said = "it gave no answer"
        elif difference.kind is Fault.VALUE and example.outputs and not example.element:
            said = wrong_in([each.name for each in example.outputs])
            if "\n" in example.outputs[0].expected:  # In a matrix it is not seen at a glance.
                said += f", as at {difference.element}"
        else:
            said = difference.summary
        return self._said(said).rstrip(".") + "."

    def _is_unfilled(self, outputs: dict[str, Standing]) -> bool:
        """By its text, and by its answers, since work may have been put outside the gap."""
        attempt, parts = self.attempt, self.answer.parts
        if self.work.assignment.is_script or self._was_cut_short():
            return False
        right = {name for name, how in outputs.items() if how != "wrong"}
        if right - attempt.constant_outputs():
            return False
        is_idle = any(map(attempt.is_idle, outputs.keys() - right))
        has_values = any(Fault.VALUE in each.result.faults for each in attempt.telling)
        if has_values and not is_idle:
            return False
        return all(is_blank(part, is_idle=is_idle) for part in parts)

    def _was_cut_short(self) -> bool:
        """The cases after a hang or a crash are never run, so they cannot earn anything. Those at
        an edge come last, so only the rest of them are lost if it happens there."""
        stops = [e for e in self.attempt.failures if any(f.ends_the_run for f in e.result.faults)]
        if self.work.launcher.budget.seconds <= 0 or any(not each.edges for each in stops):
            return True
        checks = self.work.assignment.checks_of(self.function)
        ran = [result.inputs for result in self.results]
        asked = sum(check.oracle.count for check in checks if check.suite or check.inputs in ran)
        if stops:
            return len(checks) > 1
        has_all = sum(result.cases for result in self.results) >= asked
        return not (has_all or set(self.attempt.standings().values()) == {"wrong"})

    def _stopped(self, difference: Difference) -> tuple[Status, str]:
        timeout, budget = self.work.assignment.options["timeout"], self.work.launcher.budget
        has_crashed = difference.kind is Fault.CRASHED
        if budget.seconds <= 0:
            limit = TIMEOUTS_IN_ALL * timeout
            return Status.TIMEOUT, f"It is too slow: its cases took more than {limit:g} s in all."
        if budget.has_hung and not has_crashed:
            return Status.TIMEOUT, f"It gave no answer in {timeout:g} s. Does a loop never end?"
        how = self._said(difference.error) if has_crashed else "the process ended"
        return Status.CRASH, f"It crashed, or ran out of memory: {how}."

    def _absent_package(self, package: str) -> Mark | None:
        if self.answer.parts[0].language == "Octave":
            # Any submission may call a package's function, so a made-up reply would gain nothing.
            message = f"It needs Octave's package {package}, which the grader has not loaded."
            advice = "Install it, and grade again with --pkg."
            return Mark(self.function, Status.PACKAGE, message, private=advice)
        python = runtime("Python", self.work.launcher.isolation.python)
        is_there = python.has_package(package) or package in sys.stdlib_module_names
        if is_there or not self.work.library.may_import(package):
            return None
        message = f"It needs the package {package}, which the grader does not have."
        advice = "Install it and grade again; --python names the students' environment."
        return Mark(self.function, Status.PACKAGE, message, private=advice)

    def _bad_syntax(self) -> Mark | None:
        """The first of its .m files that this Octave cannot read, and why."""
        for file in (file for file in self.answer.files if file.suffix == ".m"):
            text = syntax.read_source(file)
            try:
                syntax.parse(text)
            except syntax.ParseError as error:
                if error.reason is syntax.Refusal.SYNTAX:
                    name, line = syntax.located(file, error.line)
                    where = f"{syntax.source_of(file).parent / name}, {replace(error, line=line)}"
                    message = self._said(f"It has a syntax error: {where}")
                    return Mark(self.function, Status.SYNTAX, message)
        return None

    def _newer_python(self) -> Mark | None:
        """The first of its files that a Python newer than the grader's could read."""
        library = self.work.library
        for file in (file for file in self.answer.files if file.is_relative_to(library.root)):
            if version := version_needed(file, self.work.launcher.isolation.python):
                message = f"{library.place(file)} needs Python {version}, which the grader lacks."
                advice = f"Grade again, with --python naming an environment of Python {version}."
                return Mark(self.function, Status.NEWER_PYTHON, message, private=advice)
        return None

    def _said(self, text: str) -> str:
        """A submission's words, cut short, and without the staging folder's path."""
        library = self.work.library
        for folder in (library.root, library.provided, self.work.launcher.stage):
            text = text.replace(f"{folder}/", "")
        text = " ".join(text.split())
        return text if len(text) <= _MAX_MESSAGE else f"{text[:_MAX_MESSAGE]}..."


def message_for(mark: Mark, said: str) -> str:
    """`said` is what went wrong, as a clause with its full stop."""
    good = [name for name, how in mark.outputs.items() if how != "wrong"]
    if mark.status is Status.EDGE:
        return f"It is right on ordinary input, but at an edge ({'; '.join(mark.edges)}) {said}"
    if good:
        hedge = " on ordinary input" if mark.edges else ""
        return f"{_subject(good)} right{hedge}, but {said}"
    return f"It {said.removeprefix('it ')}" if said.startswith("it ") else said


def to_be_accepted(mark: Mark, words: Sequence[str]) -> Mark:
    """Tell the teacher of the options under which it agrees, if there are any."""
    if words:
        mark.accepted_with = [shlex.join(words[k : k + 2]) for k in range(0, len(words), 2)]
        mark.private = f"To accept it, grade again with {shlex.join(words)}"
    return mark


def wrong_in(outputs: Sequence[str]) -> str:
    return f"{_subject(outputs)} wrong"


def _subject(outputs: Sequence[str]) -> str:
    *others, last = outputs
    return f"{', '.join(others)} and {last} are" if others else f"{last} is"


def unfilled(function: str) -> Mark:
    return Mark(function, Status.TEMPLATE, "The template has not been filled in.")


def no_evidence(function: str, why: str) -> Mark:
    message = "Too few cases could tell a right answer from a wrong one."
    return Mark(function, Status.NO_EVIDENCE, message, private=why)
