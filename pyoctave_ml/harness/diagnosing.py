"""Finding out whether a port that differs, or seems to be absent, is really wrong."""

import contextlib
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.calling.conventions import best_way, oddity, ways_to_call
from pyoctave_ml.harness.calling.declarations import labels_of
from pyoctave_ml.harness.calling.signatures import (
    is_short_for,
    most_alike,
    wants_more,
)
from pyoctave_ml.harness.checker import Checker
from pyoctave_ml.harness.checks import Check, ExpectedCase
from pyoctave_ml.harness.discovery.mappings import Mapped
from pyoctave_ml.harness.discovery.templates import is_blank
from pyoctave_ml.harness.judging import Judge
from pyoctave_ml.harness.proposing import Proposal, proposals
from pyoctave_ml.harness.reasons import Fault, NotChecked, Undecided
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.harness.report.results import Cause, Difference, Result
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.runtime.protocol.outcomes import CallStatus, Failure
from pyoctave_ml.runtime.protocol.problems import LoadError, Problem
from pyoctave_ml.runtime.protocol.signature import Signature

# How many of the port's functions are tried for one that has no pair, how many cases each proposal
# meets at first, and how many proposals are then checked in full.
_SPARES, _PROBES, _PROPOSALS = 4, 6, 3
_BLANK = Cause("a blank template", "it computes nothing yet; fill it in.")
_BLANK_REFERENCE = Cause("a blank reference", "it is the reference that computes nothing yet.")


class Match(NamedTuple):
    """A proposal under which the port agrees, or else comes near, with what is `left` wrong."""

    proposal: Proposal | None = None
    left: Result | None = None
    tried: Sequence[str] = ()

    @property
    def agrees(self) -> bool:
        return bool(self.proposal) and not self.left


def diagnose(
    checker: Checker, check: Check, port: Binding, result: Result, settings: Settings
) -> None:
    """Amend the result of a port that is blank, cannot be called, or has its own convention."""
    difference = result.difference
    assert difference
    if difference.kind.ends_the_run or check.agreement.traced or not settings.explain:
        return
    if is_template(difference, [part.function.signature for part in port.parts]):
        if difference.got == "0" or not difference.cause:
            result.difference = replace(difference, cause=_BLANK)
        return
    if _is_blank_reference(check, difference):
        result.difference = replace(difference, cause=_BLANK_REFERENCE)
        return
    judge = Judge(check, checker.tolerance(settings))
    with contextlib.suppress(Undecided, LoadError):
        if not (probes := _probes(judge, result.failed)):
            return
        if len(result.failed) == result.evidence and (fault := _signature_fault(port, probes)):
            result.difference, result.problem = None, Problem.SIGNATURE
            result.reason = result.error = fault
            return
        probes = check.oracle.measured(probes)
        found = proposals(judge, port, probes, settings, is_paired=True)
        proposal, left, _ = _confirmed(checker, result.function, found, settings)
        if proposal and not left:
            proposal.note_in(result)
        elif proposal and left and 2 * _share_failed(left) < _share_failed(result):
            result.notes.append(_what_is_left(checker, proposal, left, settings))
        else:
            result.notes += _partly_zero_based(judge, port, probes, result, settings)
            return
        result.difference = replace(difference, cause=proposal.cause)


def _what_is_left(checker: Checker, proposal: Proposal, left: Result, settings: Settings) -> str:
    """A convention hides any other difference, so that one is explained under the convention."""
    text = f"with {shlex.join(proposal.words)}, {len(left.failed)} of {left.cases} cases"
    text += " still differ"
    examined = checker.examined(left.function, proposal.parts, proposal.added_to(settings))
    difference = next((result.difference for *_, result in examined if result.difference), None)
    if difference and difference.condition:
        text += f", only when {difference.condition}"
    if difference and difference.cause:
        text += f". Likely cause of those: {difference.cause.name}: {difference.cause.remedy}"
    return text


def _partly_zero_based(
    judge: Judge, port: Binding, probes: Sequence[ExpectedCase], result: Result, settings: Settings
) -> list[str]:
    """An index that counts from 0 spoils every output, and so hides which of them is wrong."""
    if len(result.wrong_outputs) < 2 or len(probes) < _PROBES:
        return []
    for name in [n for n in labels_of(port, judge.check, probes) if n in port.signature.inputs]:
        declared = replace(port, zero_based=port.zero_based | {name})
        _, results = best_way(ways_to_call(declared, probes, settings), probes, judge.first_look)
        places = {mismatch.output for each in results for mismatch in each.comparison.mismatches}
        wrong = [output for place, output in enumerate(result.outputs) if place in places]
        if wrong and None not in places and set(wrong) < set(result.wrong_outputs):
            right = " and ".join(output for output in result.wrong_outputs if output not in wrong)
            option = f"--zero-based {result.function}.{name}"
            rest = " or ".join(wrong)
            return [f"with {option}, {right} came right on {len(probes)} cases, but not {rest}"]
    return []


def find_match(checker: Checker, name: str, settings: Settings) -> Match:
    """Look among the port's spare functions for one that is meant for the reference's."""
    check = checker.reference.checks_of(name)[0]
    judge, tried, nearest = Judge(check, checker.tolerance(settings)), [], Match()
    spares = most_alike(checker.spares, check.signature, _SPARES)
    probes = check.oracle.measured(_probes(judge)) if spares else []
    for spare in spares if probes else ():
        own = spare.signature
        port = checker.bound(check, [(spare, Mapped(own.name))], settings)
        with contextlib.suppress(LoadError):
            if _signature_fault(port, probes):
                continue
            found = proposals(judge, port, probes, settings, is_paired=False)
            match = _confirmed(checker, name, found, settings)
            if match.agrees:
                return match
            if not match.proposal and is_short_for(own, check.signature):
                proposal = Proposal([Mapped(own.name)], mapping=[f"{name}={own.name}"])
                match = Match(proposal, Result(name))
            nearest = nearest if nearest.proposal else match
            tried.append(own.name)
    return nearest._replace(tried=tried)


def _confirmed(checker: Checker, name: str, found: Iterator[Proposal], settings: Settings) -> Match:
    """Check the function as the command would with each proposal's options, until one agrees."""
    nearest = Match()
    for proposal in islice(found, _PROPOSALS):
        declared = replace(proposal.added_to(settings), explain=False)
        with contextlib.suppress(CannotRun, NotChecked, Undecided):
            results = (result for *_, result in checker.examined(name, proposal.parts, declared))
            left = next((result for result in results if result.verdict != "agree"), None)
            if left is None:
                return Match(proposal)
            if not nearest.proposal and 0 < _share_failed(left) < 1 / 2:
                nearest = Match(proposal, left)
    return nearest


def _share_failed(result: Result) -> float:
    return len(result.failed) / max(result.evidence, 1)


def _probes(judge: Judge, failed: Sequence[int] | None = None) -> list[ExpectedCase]:
    """A few telling cases of the first batch, from among those that `failed` if they are given."""
    batch = next(iter(judge.check.oracle.batches()), [])
    chosen = [e for k, e in enumerate(batch) if not e.discard and (failed is None or k in failed)]
    return sorted(chosen, key=oddity)[:_PROBES]


def is_template(difference: Difference, parts: Sequence[Signature]) -> bool:
    """Whether a port differs because nobody has filled it in."""
    gives_zero = difference.got == "0"
    if difference.kind is Fault.VALUE and not gives_zero:
        return False
    return all(is_blank(part, gives_zero=gives_zero) for part in parts)


def _is_blank_reference(check: Check, difference: Difference) -> bool:
    """A recording's file may be gone, or changed."""
    is_suspect = isinstance(check.oracle, Live) and difference.expected == "0"
    return is_suspect and is_blank(check.signature, gives_zero=True)


def _signature_fault(port: Binding, probes: Sequence[ExpectedCase]) -> str:
    """Why the port cannot take the reference's arguments at all, if it cannot."""
    case = max((expected.case for expected in probes), key=lambda case: len(case.arguments))
    for part in port.parts:
        own, count = part.function.signature, len(case.arguments)
        names = [*port.signature.inputs, *["..."] * count]
        names = [names[k] for k in part.places(count)]
        (outcome,) = replace(port, parts=(part,)).run([case])
        is_short = len(own.inputs) < len(names) and "varargin" not in own.inputs
        is_refused = own.language == "Python" and outcome.flag == Failure.WRONG_CALL
        # A function that is written in C raises its own TypeErrors with no frame either.
        is_refused = is_refused and len(own.inputs) > len(names) and "varargin" not in own.inputs
        if outcome.status is CallStatus.RAISED and (
            is_short or is_refused or wants_more(own, names)
        ):
            return (
                f"the signatures do not match: {own.name}({', '.join(own.inputs)}) "
                f"cannot be called with ({', '.join(names)})"
            )
    return ""
