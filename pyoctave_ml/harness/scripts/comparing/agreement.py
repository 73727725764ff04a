"""Whole scripts: their variables, printed numbers and plots."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from pyoctave_ml.harness.compare import Agreement, Comparison, Mismatch, Noise, Tolerance
from pyoctave_ml.harness.compare.alignment import stacked
from pyoctave_ml.harness.compare.rounding import magnitude
from pyoctave_ml.harness.names import place_of
from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.harness.scripts.comparing import noise as noises
from pyoctave_ml.harness.scripts.comparing.closeness import Findings, Fit
from pyoctave_ml.harness.scripts.comparing.noise import Source, Trial, trials
from pyoctave_ml.harness.scripts.comparing.plots import Plots
from pyoctave_ml.harness.scripts.comparing.printed import Printed
from pyoctave_ml.harness.scripts.comparing.variables import Variables, paired
from pyoctave_ml.harness.scripts.reading.printed import Need
from pyoctave_ml.harness.scripts.reading.variables import PLOTS, PRINTED, Purpose
from pyoctave_ml.harness.scripts.transcript import Transcript
from pyoctave_ml.runtime.protocol.values import Arguments, Value, is_numeric

LOADED = "a loaded variable"
WORDS = {PRINTED: "the printed numbers", PLOTS: "the plots"}

_ELEMENTS = {PRINTED: "a printed number", PLOTS: "a plot"}
_REMARKS = {
    Fit.UP_TO_SIGN: "compared up to the signs that svd, eig and qr leave open",
    Fit.WITHIN_NOISE: "compared within the reference's own noise",
    Fit.ALL_NOISE: "not compared, being timings or all noise",
}
_ENDS = (Purpose.RESULT, Purpose.SHOWN, Purpose.LAST)
_MAX_LISTED, _MAX_PARTS = 12, 20


@dataclass(frozen=True)
class WholeScript(Agreement):
    """The script in `file` assigns the variables in `assigned`, and takes `inputs`.

    `sources` name those of its noise. `only` and `skip` hold variables, `PRINTED` and `PLOTS`.
    `places` says where a notebook's lines are. Nothing is random above the line `first_draw`.
    The rest are as in `Variables`.
    """

    kind = "script"

    file: str
    assigned: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    places: Mapping[str, str] = field(default_factory=dict)
    first_draw: int = 0
    only: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    zero_based: tuple[str, ...] = ()

    def describe(self, largest_error: float) -> str:
        return "as a script"

    def parts(self) -> Sequence[str]:
        every = self.only or dict.fromkeys([*self.assigned, LOADED, PRINTED, PLOTS])
        return [part for part in every if part not in self.skip]

    def nudged(self, arguments: Arguments, rng: np.random.Generator) -> list[Arguments]:
        return [(*arguments, trial) for trial in self._trials()]

    def measure(
        self, arguments: Arguments, expected: Arguments, reruns: list[Arguments | None]
    ) -> Noise:
        runs = [Transcript.from_value(each[0]) if each else None for each in reruns]
        pairs = list(zip(self._trials(), runs, strict=True))
        return noises.measure(Transcript.from_value(expected[0]), pairs)

    def compared(
        self, expected: Arguments, outputs: Arguments, wrong: Collection[int | None]
    ) -> dict[str, Value]:
        """Only what is sure to mean the same on both sides: all else would look like a bias."""
        want, have = Transcript.from_value(expected[0]), Transcript.from_value(outputs[0])
        names = {name for place, name in enumerate(self.parts()) if place in wrong}
        found: dict[str, Value] = {}
        for name, own in paired(want, have, self.aliases).items():
            is_an_end = name in self.only or want.use_of(name).purpose in _ENDS
            if name in names and is_an_end and own in have.variables:
                value = stacked(have.variables[own])
                is_shifted = name in self.zero_based and outputs is not expected
                found[name] = value + 1 if is_shifted and is_numeric(value) else value
        ours, theirs = ([n for n in run.printed if n.need is Need.DUE] for run in (want, have))
        if PRINTED in names and len(ours) == len(theirs):
            for k, (a, b) in enumerate(zip(ours[-_MAX_PARTS:], theirs[-_MAX_PARTS:], strict=True)):
                is_same = abs(a.value - b.value) <= max(a.unit, b.unit) / 2
                found[f"{PRINTED} {k}"] = np.array([[a.value if is_same else b.value]])
        for k, series in enumerate(want.series[:_MAX_PARTS] if PLOTS in names else ()):
            heights = series.points[:, -1]
            if alike := [s.points[:, -1] for s in have.series if len(s.points) == len(heights)]:
                found[f"{PLOTS} {k}"] = alike[np.argmin([abs(y - heights).sum() for y in alike])]
        return found

    def _trials(self) -> list[Trial]:
        return trials([Source[name] for name in self.sources])

    def judge(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise | None,
        tolerance: Tolerance,
    ) -> Comparison:
        want, have = Transcript.from_value(expected[0]), Transcript.from_value(got[0])
        zero = 1e-14 * min(magnitude(tuple(want.variables.values())), 1e4)
        findings = Findings(want, have, noises.spreads(want, noise), tolerance, zero)
        parts, echoed = self.parts(), set[int]()
        if PRINTED in parts and (want.is_cut or have.is_cut):
            findings.comparison.unproved = "more is printed than the limit: --skip printed"
        elif PRINTED in parts:
            echoed = Printed(findings, strict=self.only == (PRINTED,)).compare()
        if PLOTS in parts:
            Plots(findings).compare()
        names = self._variables(want)
        variables = Variables(findings, self.only, self.aliases, self.zero_based)
        lacking = variables.compare(names)
        lacking = [n for n in lacking if self.only or want.use_of(n).line not in echoed]
        for name in lacking if self.only else ():
            findings.note_fault(name, variables.why_lacking(name))
        self._remark(findings, lacking)
        comparison = findings.comparison
        comparison.unproved = comparison.unproved or self._unproved(findings, lacking)
        comparison.mismatches = self._mismatches(findings)
        lines = (each.lines[0] for each in comparison.mismatches)
        comparison.is_before_draws = any(0 < line < self.first_draw for line in lines)
        return comparison

    def _variables(self, want: Transcript) -> list[str]:
        """Those to compare. An input that is never changed is the same on both sides."""
        if self.only:
            return [name for name in self.parts() if name in want.variables]
        return [
            name
            for name in sorted(want.variables, key=lambda name: want.use_of(name).line)
            if name not in self.skip and want.use_of(name).purpose is not Purpose.TEMPORARY
            if name != "ans"
        ]

    def _mismatches(self, findings: Findings) -> list[Mismatch]:
        """In the order of the reference's lines. What the port never got to comes last."""
        have, parts, found = findings.have, list(self.parts()), []
        stop = Mismatch(Fault.RAISED, have.error, lines=(0, have.line))
        for part, mismatch in findings.faults.items():
            if have.error and not 0 < mismatch.lines[1] < have.line:
                mismatch = stop._replace(lines=(mismatch.lines[0], have.line))
            place = place_of(part, parts)
            mismatch = mismatch._replace(where=_ELEMENTS.get(part, part) + mismatch.where)
            found.append(mismatch._replace(output=parts.index(LOADED) if place is None else place))
        found.sort(key=lambda each: (each.fault is Fault.RAISED, each.lines[0] or np.inf))
        # A student keeps the points for what was done before an error.
        is_forgiven = findings.tolerance.lenient and self.only
        if have.error and not (is_forgiven or any(each.fault is Fault.RAISED for each in found)):
            found.append(stop)
        return found

    def _unproved(self, findings: Findings, lacking: Sequence[str]) -> str:
        """Why it would not be enough that nothing differs."""
        want, fits = findings.want, findings.fits
        for name in (name for name in self.parts() if self.only and name not in WORDS):
            if name not in want.variables:
                what = want.unsent.get(name)
                return f"{name} is {what}" if what else f"{self.file} ends with no variable {name}"
        results = [name for name in lacking if want.use_of(name).purpose is Purpose.RESULT]
        if results := [name for name in results if not isinstance(want.variables[name], str)]:
            return (
                f"the candidate has nothing for {_listed(results)}, which {self.file} computes: "
                f"pair it with --map {results[0]}=NAME, or leave it out with --skip"
            )
        told = [name for name, fit in fits.items() if fit is not Fit.ALL_NOISE]
        if not (self.only or self.skip):
            given = [n for n in self.inputs if want.use_of(n).purpose is not Purpose.RESULT]
            has_ends = any(use.purpose in _ENDS for use in want.uses.values())
            told = [name for name in told if name not in given or name in WORDS]
            if has_ends or want.printed or want.series or want.other_plots:
                told = [n for n in told if n in WORDS or want.use_of(n).purpose in _ENDS]
        if told:
            return ""
        if fits:
            return f"nothing that {self.file} ends in was compared; --only can name what matters"
        return "nothing was compared: the scripts share no variable, printed number or plot"

    def _remark(self, findings: Findings, lacking: Sequence[str]) -> None:
        want, have, notes = findings.want, findings.have, findings.comparison.notes
        close = [name for name, fit in findings.fits.items() if fit is Fit.CLOSE]
        groups = {"compared": sorted(close, key=lambda name: name in WORDS)}
        for fit, remark in _REMARKS.items():
            groups[remark] = [name for name, own in findings.fits.items() if own is fit]
        if not self.only:
            groups["not compared, being only in the reference"] = list(lacking)
            groups["not compared, being counters or temporaries"] = [
                name for name in want.variables if want.use_of(name).purpose is Purpose.TEMPORARY
            ]
            groups["not compared, being functions, objects or too large"] = list(want.unsent)
        if PLOTS in self.parts():
            others = dict.fromkeys([*want.other_plots, *have.other_plots])
            groups["other kinds of plot, not compared"] = list(others)
        notes |= {f"{remark}: {_listed(names)}" for remark, names in groups.items() if names}


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
    return ", ".join(WORDS.get(name, name) for name in names[:_MAX_LISTED]) + more
