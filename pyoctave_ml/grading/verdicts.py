"""From the harness's results for one answer to a mark, in plain words.

Every message and `problem` of a result may have been made up by the submission. So whatever would
spare it a zero is checked against its files.
"""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from pyoctave_ml.grading.answers import Answer, Library
from pyoctave_ml.grading.assignment import Assignment
from pyoctave_ml.grading.isolation.rations import TIMEOUTS_IN_ALL, Cell
from pyoctave_ml.grading.isolation.runtimes import runtime
from pyoctave_ml.grading.marks import Example, Mark, Standing, Status
from pyoctave_ml.grading.texts import DROPPED, computes_nothing, has_empty_gap
from pyoctave_ml.harness.report import Difference, Result
from pyoctave_ml.worker.source.errors import from_failure

_PACKAGE = re.compile(r"package (\w+) is not installed|No module named '(\w+)'")
_PARSE_ERROR = re.compile(r"near line (\d{1,9})\b.{0,30}? file (.+?\.m)\b")
_PREAMBLE = re.compile(r"the candidate (cannot be loaded|raised|timed out|crashed): ")
_MAX_MESSAGE = 600


@dataclass(frozen=True)
class Verdict:
    """The results of one function's checks, on one answer."""

    function: str
    results: Sequence[Result]
    answer: Answer
    assignment: Assignment
    library: Library
    cell: Cell

    def mark(self) -> Mark:
        mark = self._mark()
        files = dict.fromkeys(self.library.place(part.file) for part in self.answer.parts)
        mark.file = " and ".join(files)
        return mark

    def _mark(self) -> Mark:
        if unloadable := next((result for result in self.results if result.problem), None):
            return self._unloadable(unloadable)
        cases = sum(result.evidence for result in self.results)
        if wrong := [result for result in self.results if result.difference]:
            mark = self._wrong(max(wrong, key=lambda result: result.ordinary_failed > 0))
            mark.cases, mark.failed = cases, sum(len(result.failed) for result in wrong)
            return mark
        if any(result.verdict == "agree" for result in self.results):
            return Mark(
                self.function, Status.RIGHT, f"It is right on all {cases} cases.", cases=cases
            )
        return no_evidence(self.function, self.results[0].reason)

    def _unloadable(self, result: Result) -> Mark:
        said = self._said(result.reason)
        if result.package and self.answer.parts[0].language == "Octave":
            # Any submission may call a package's function, so a made-up reply would gain nothing.
            message = (
                f"It needs Octave's package {result.package}, which the grader has not loaded."
            )
            advice = "Install it, and grade again with --pkg."
            return Mark(self.function, Status.PACKAGE, message, private=advice)
        if known := self._known_trouble(result.reason):
            return known
        if result.problem == "python2":
            return Mark(self.function, Status.PYTHON_2, said)
        if result.problem == "syntax":
            said = re.sub(r" (syntax error )?>>>(.*) \^$", r":\2", said)
            return Mark(self.function, Status.SYNTAX, f"It has a syntax error: {said}")
        return Mark(self.function, Status.ERROR, f"It cannot be loaded: {said}")

    def _wrong(self, result: Result) -> Mark:
        difference = result.difference
        assert difference
        if difference.kind == "raised" and (known := self._known_trouble(difference.summary)):
            return known
        stopped = difference.kind in ("timed out", "crashed")
        if not stopped and self._is_template(difference):
            return Mark(self.function, Status.TEMPLATE, "The template has not been filled in.")
        mark = Mark(self.function, Status.WRONG)
        values = (
            self._said(text) for text in (difference.element, difference.expected, difference.got)
        )
        mark.example = Example(difference.inputs, *values)
        if difference.cause:
            mark.cause, mark.remedy = difference.cause.name, difference.cause.remedy
        # The cases after a hang or a crash were never run, so they cannot earn anything.
        asked = sum(subject.oracle.count for subject in self.assignment.subjects(self.function))
        if stopped or sum(each.cases for each in self.results) < asked:
            mark.status, mark.message = self._stopped(difference.kind, difference.summary)
            return mark
        said, outputs = self._said(difference.summary), self._standings()
        said = f"it raised an error: {said}" if difference.kind == "raised" else said
        said = re.sub(r"^the candidate ", "it ", said).rstrip(".") + "."
        if "wrong" not in outputs.values():
            edges = sorted({edge for each in self.results for edge in each.failed_edges})
            mark.status, mark.outputs = Status.EDGE, outputs
            said = f"It is right on ordinary input, but at an edge ({'; '.join(edges)}) {said}"
        elif good := [name for name, standing in outputs.items() if standing != "wrong"]:
            mark.status, mark.outputs = Status.PARTLY, outputs
            hedge = " on ordinary input" * ("edge" in outputs.values())
            said = (
                f"{' and '.join(good)} {'is' if len(good) == 1 else 'are'} right{hedge}, but {said}"
            )
        elif difference.kind == "raised":
            mark.status = Status.SYNTAX if _PARSE_ERROR.search(said) else Status.ERROR
        mark.message = re.sub(r"^it ", "It ", said)
        return mark

    def _standings(self) -> dict[str, Standing]:
        ordinary = {name for result in self.results for name in result.ordinary_wrong_outputs}
        ever = {name for result in self.results for name in result.wrong_outputs}
        return {
            name: "wrong" if name in ordinary else "edge" if name in ever else "right"
            for name in self.assignment.outputs[self.function]
        }

    def _stopped(self, kind: str, summary: str) -> tuple[Status, str]:
        timeout = self.assignment.options["timeout"]
        if self.cell.ration.seconds <= 0:
            limit = TIMEOUTS_IN_ALL * timeout
            return Status.TIMEOUT, f"It is too slow: its cases took more than {limit:g} s in all."
        if self.cell.ration.has_hung and kind != "crashed":
            return Status.TIMEOUT, f"It gave no answer in {timeout:g} s. Does a loop never end?"
        how = self._said(summary) if kind == "crashed" else "the process ended"
        return Status.CRASH, f"It crashed, or ran out of memory: {how}."

    def _is_template(self, difference: Difference) -> bool:
        is_zero = difference.got == "0"
        return (is_zero or difference.kind != "value") and all(
            computes_nothing(part.text, part.language) or (is_zero and has_empty_gap(part.text))
            for part in self.answer.parts
        )

    def _known_trouble(self, said: str) -> Mark | None:
        if found := _PACKAGE.search(said):
            package = found[1] or found[2]
            if package == "pyoctave_ml":
                message = "It imports pyoctave_ml, which a submission may not use."
                return Mark(self.function, Status.ERROR, message)
            if self._lacks(package):
                message = f"It needs the package {package}, which the grader does not have."
                advice = "Install it and grade again; --python names the students' environment."
                return Mark(self.function, Status.PACKAGE, message, private=advice)
        if self.answer.parts[0].language == "Octave" and (found := _PARSE_ERROR.search(said)):
            line = self.library.octave_line(found[2], int(found[1]))
            old = [
                (m[0], new) for pattern, new in DROPPED.items() if (m := re.search(pattern, line))
            ]
            version = self.cell.start("Octave").greeting() if old else "0"
            if int(re.findall(r"\d+", version)[0]) >= 9:
                place = f"{self._said(found[2])}, line {found[1]},"
                message = (
                    f"{place} uses {old[0][0]}, which {version} has dropped: write {old[0][1]}"
                )
                advice = "Octave 8 and older accept it; OCTAVE_EXECUTABLE chooses the Octave."
                return Mark(self.function, Status.DROPPED, message, private=advice)
        return None

    def _lacks(self, package: str) -> bool:
        if self.answer.parts[0].language == "Octave":
            return False
        python = runtime("Python", self.cell.isolation.python)
        kind = from_failure(ModuleNotFoundError(name=package), "", set()).kind
        is_there = python.has_package(package) or package in sys.stdlib_module_names
        return kind == "missing_package" and package in self.library.imports and not is_there

    def _said(self, text: str) -> str:
        """A submission's words, cut short, and without the staging folder's path."""
        for folder in (self.library.root, self.library.provided, self.cell.stage):
            text = text.replace(f"{folder}/", "")
        text = " ".join(_PREAMBLE.sub("", text, count=1).split())
        return text[:_MAX_MESSAGE] + "..." * (len(text) > _MAX_MESSAGE)


def no_evidence(function: str, why: str) -> Mark:
    message = "Too few cases could tell a right answer from a wrong one."
    return Mark(function, Status.NO_EVIDENCE, message, private=why)
