"""From the harness's verdict on one answer to a mark, in plain words.

Every error and `problem` of a result may have been made up by the submission. So whatever would
spare it a zero is checked against its files.
"""

import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pyoctave_ml import syntax
from pyoctave_ml.grading.answers import Answer, file_of
from pyoctave_ml.grading.isolation.limits import TIMEOUTS_IN_ALL
from pyoctave_ml.grading.isolation.runtimes import runtime
from pyoctave_ml.grading.marks import Example, Mark, Standing, Status
from pyoctave_ml.grading.staging import StagedSubmission
from pyoctave_ml.harness import Difference, Fault, Result, is_template, verdict_of
from pyoctave_ml.runtime.octave.layout import remarks_on
from pyoctave_ml.runtime.protocol.problems import Problem

_MAX_MESSAGE, _MAX_REMARKS = 600, 5


@dataclass(frozen=True)
class Feedback:
    """`results` are those of one function's checks, on one answer."""

    function: str
    results: Sequence[Result]
    answer: Answer
    work: StagedSubmission

    def mark(self) -> Mark:
        mark = self._mark()
        files = dict.fromkeys(self.work.library.place(file_of(part)) for part in self.answer.parts)
        mark.file = " and ".join(files)
        if self.answer.parts[0].language == "Octave":
            own = (
                file for file in self.answer.files if file.is_relative_to(self.work.library.root)
            )
            mark.notes += [f"{self._said(remark)}." for remark in remarks_on(own)[:_MAX_REMARKS]]
        return mark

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
        shown = max(wrong, key=lambda result: result.ordinary_failed > 0)
        assert shown.difference
        mark = self._wrong(shown.difference)
        if place := shown.difference.places.get("reference"):
            mark.private = f"In the solution, that is {place}"
        mark.cases, mark.failed = cases, sum(len(result.failed) for result in wrong)
        if shown.agrees_with:
            mark.private = f"To accept it, grade again with {shlex.join(shown.agrees_with)}"
        return mark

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
            return Mark(self.function, Status.PYTHON_2, said)
        if result.problem is Problem.SYNTAX:
            message = f"It has a syntax error: {said}"
            return self._bad_syntax() or Mark(self.function, Status.SYNTAX, message)
        return Mark(self.function, Status.ERROR, f"It cannot be loaded: {said}")

    def _wrong(self, difference: Difference) -> Mark:
        may_be_blank = not (difference.kind.ends_the_run or self.work.assignment.is_script)
        if may_be_blank and is_template(difference, self.answer.parts):
            return Mark(self.function, Status.TEMPLATE, "The template has not been filled in.")
        values = map(self._said, (difference.element, difference.expected, difference.got))
        mark = Mark(self.function, Status.WRONG, example=Example(difference.inputs, *values))
        if place := difference.places.get("candidate"):  # The solution's line is not for students.
            mark.notes.append(self._said(f"It first goes wrong at {place}"))
        if difference.cause:
            mark.cause, mark.remedy = difference.cause.name, difference.cause.remedy
        # The cases after a hang or a crash were never run, so they cannot earn anything.
        checks, ran = (
            self.work.assignment.checks_of(self.function),
            [r.inputs for r in self.results],
        )
        asked = sum(check.oracle.count for check in checks if check.suite or check.inputs in ran)
        if difference.kind.ends_the_run or sum(each.cases for each in self.results) < asked:
            mark.status, mark.message = self._stopped(difference)
            return mark
        has_raised, outputs = difference.kind is Fault.RAISED, self._standings()
        said = f"it raised an error: {difference.error}" if has_raised else difference.summary
        said = self._said(said).rstrip(".") + "."
        if "wrong" not in outputs.values():
            edges = sorted({edge for each in self.results for edge in each.failed_edges})
            mark.status, mark.outputs = Status.EDGE, outputs
            said = f"It is right on ordinary input, but at an edge ({'; '.join(edges)}) {said}"
        elif good := [name for name, standing in outputs.items() if standing != "wrong"]:
            mark.status, mark.outputs = Status.PARTLY, outputs
            right = "is right" if len(good) == 1 else "are right"
            hedge = " on ordinary input" if "edge" in outputs.values() else ""
            said = f"{' and '.join(good)} {right}{hedge}, but {said}"
        elif has_raised:
            if (
                bad_syntax := self._bad_syntax()
            ):  # In a helper, which Octave reads when it is called.
                return bad_syntax
            mark.status = Status.ERROR
        mark.message = f"It {said.removeprefix('it ')}" if said.startswith("it ") else said
        return mark

    def _standings(self) -> dict[str, Standing]:
        ordinary = {name for result in self.results for name in result.ordinary_wrong_outputs}
        ever = {name for result in self.results for name in result.wrong_outputs}
        return {
            name: "wrong" if name in ordinary else "edge" if name in ever else "right"
            for name in self.work.assignment.outputs[self.function]
        }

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

    def _said(self, text: str) -> str:
        """A submission's words, cut short, and without the staging folder's path."""
        library = self.work.library
        for folder in (library.root, library.provided, self.work.launcher.stage):
            text = text.replace(f"{folder}/", "")
        text = " ".join(text.split())
        return text if len(text) <= _MAX_MESSAGE else f"{text[:_MAX_MESSAGE]}..."


def no_evidence(function: str, why: str) -> Mark:
    message = "Too few cases could tell a right answer from a wrong one."
    return Mark(function, Status.NO_EVIDENCE, message, private=why)
