"""Finding what the user could declare for a port to agree, and putting it as options."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.calling.conventions import ways_to_call
from pyoctave_ml.harness.calling.declarations import count_changes, declarations
from pyoctave_ml.harness.checks import CaseResult, ExpectedCase
from pyoctave_ml.harness.discovery.mappings import Mapped
from pyoctave_ml.harness.judging import Judge
from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.harness.report.results import Cause, Result
from pyoctave_ml.harness.settings import Settings

_ATTEMPTS = 400


class Finding(NamedTuple):
    """One convention: a clause to follow "agrees if", its name as a cause, and how to drop it."""

    clause: str
    cause: str
    remedy: str


@dataclass(frozen=True)
class Proposal:
    """The port's functions, and what to add to the settings for it to be called that way."""

    parts: Sequence[Mapped]
    findings: Sequence[Finding] = ()
    mapping: Sequence[str] = ()
    zero_based: Sequence[str] = ()
    row_major: Sequence[str] = ()

    @property
    def clause(self) -> str:
        return ", and ".join(finding.clause for finding in self.findings)

    @property
    def words(self) -> list[str]:
        options = [("--map", text) for text in self.mapping]
        options += [("--zero-based", text) for text in self.zero_based]
        options += [("--row-major", text) for text in self.row_major]
        return [word for option in options for word in option]

    @property
    def cause(self) -> Cause:
        remedies = "; ".join(dict.fromkeys(finding.remedy for finding in self.findings))
        names = " and ".join(dict.fromkeys(finding.cause for finding in self.findings))
        return Cause(names, f"{self.clause}; unless that is meant, {remedies}.")

    def note_in(self, result: Result) -> None:
        result.agrees_if, result.agrees_with = self.clause, self.words

    def added_to(self, settings: Settings) -> Settings:
        return replace(
            settings,
            mapping=(*settings.mapping, *self.mapping),
            zero_based=(*settings.zero_based, *self.zero_based),
            row_major=(*settings.row_major, *self.row_major),
        )


def proposals(
    judge: Judge,
    port: Binding,
    probes: Sequence[ExpectedCase],
    settings: Settings,
    *,
    is_paired: bool,
) -> Iterator[Proposal]:
    """Those under which the port passes the first probe and most of the rest, simplest first."""
    deadline = time.monotonic() + settings.timeout
    settings = replace(settings, declarations_are_optional=False)
    trials = [  # Ways with a mention are many, and would use up the attempts.
        (2 * count_changes(port, declared) + 3 * len(way.mentions), number, declared, way)
        for number, declared in enumerate(declarations(port, judge.check, probes))
        if number or not is_paired
        for way in ways_to_call(declared, probes, settings)
    ]
    proposed = set()
    for _, number, declared, way in sorted(trials, key=lambda trial: trial[:2])[:_ATTEMPTS]:
        if number in proposed:
            continue
        (first,) = judge.first_look(way, probes[:1])
        if Fault.TIMED_OUT in first.faults or time.monotonic() > deadline:
            return
        if _passes(first):
            passed = 1 + sum(map(_passes, judge.first_look(way, probes[1:])))
            if passed > len(probes) / 2:
                proposed.add(number)
                yield _proposal(judge, port, declared, way, is_paired=is_paired)


def _passes(result: CaseResult) -> bool:
    comparison = result.comparison
    is_wrong = set(result.faults) - {Fault.STRICT}
    return not (is_wrong or comparison.discard or comparison.waiver)


def _proposal(
    judge: Judge, port: Binding, declared: Binding, way: Binding, *, is_paired: bool
) -> Proposal:
    """`way` is the `declared` one with whatever harmless conventions the port needs too."""
    signature, before, after = port.signature, port.parts[0], declared.parts[0]
    parts = [part.mapped(signature) for part in way.parts]
    # A lone callable, which may have no name, pairs under any.
    named = [p if p.name.isidentifier() else p._replace(name=signature.name) for p in parts]
    call, findings = "+".join(map(str, named)), []
    if not is_paired:
        findings.append(Finding(f"it is {call}", "another name", "rename it"))
    elif after.order != before.order:
        clause = f"it takes its arguments as {', '.join(parts[0].arguments or ())}"
        findings.append(Finding(clause, "another argument order", "reorder its parameters"))
    if after.with_ones != before.with_ones:
        clause = f"the caller adds a column of ones to {' and '.join(parts[0].with_ones)}"
        findings.append(Finding(clause, "ones added by the caller", "add them in the function"))
    if after.one_hot != before.one_hot:
        clause = f"the caller turns {parts[0].one_hot[0]} into rows of zeros with a one"
        findings.append(Finding(clause, "one-hot labels", "make those rows in the function"))
    if after.outputs != before.outputs:
        clause = f"it returns {', '.join(parts[0].outputs or ())} in that order"
        findings.append(Finding(clause, "another output order", "reorder what it returns"))
    for name, first in parts[0].led if after.led != before.led else ():
        extra = ("an unused element", "a column of ones")[first]
        findings.append(Finding(f"{name} has {extra} in front", extra, "leave that out"))
    mapping = [f"{signature.name}={call}"] if findings else []
    if labels := sorted(declared.zero_based - port.zero_based):
        clause = f"it takes {', '.join(labels)} as 0-based"
        findings.append(Finding(clause, "off by one", "count from 1, as Octave does"))
    layouts = {k: shapes for k, shapes in declared.row_major.items() if k not in port.row_major}
    if layouts:
        clause = f"it unrolls {', '.join(layouts)} by rows"
        remedy = "pass `order='F'` to `reshape` and `ravel`"
        if port.language == "Octave":
            remedy = "look for a stray transpose"
        findings.append(Finding(clause, "row-major", remedy))
    return Proposal(
        parts if mapping else [part.mapped(signature) for part in port.parts],
        findings,
        mapping,
        [f"{signature.name}.{name}" for name in labels],
        [
            f"{signature.name}.{name}" + ("" if name in judge.check.unrolled else f"={shapes}")
            for name, shapes in layouts.items()
        ],
    )
