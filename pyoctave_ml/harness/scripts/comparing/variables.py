"""Pairing and comparing the variables that two scripts end with."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

import numpy as np

from pyoctave_ml.harness.compare import Mismatch
from pyoctave_ml.harness.compare.alignment import Unlike, is_diagonal, on_diagonal, pair_up, stacked
from pyoctave_ml.harness.compare.scales import largest
from pyoctave_ml.harness.names import place_of, plain
from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.harness.scripts.comparing.closeness import Findings, Fit
from pyoctave_ml.harness.scripts.reading.variables import PLOTS, PRINTED, Purpose
from pyoctave_ml.harness.scripts.transcript import Transcript
from pyoctave_ml.runtime.literals import number, summary
from pyoctave_ml.runtime.protocol.values import Array, Value, is_numeric

_GROSS = 0.01


class Variables:
    """Those that are `named` are compared whatever they are for, and are never excused.

    `aliases` has the port's names for some, and those in `zero_based` it counts from 0.
    """

    def __init__(
        self,
        findings: Findings,
        named: Collection[str],
        aliases: Mapping[str, str],
        zero_based: Collection[str],
    ) -> None:
        self._findings, self._want, self._have = findings, findings.want, findings.have
        self._named, self._zero_based = named, zero_based
        self._pairs = paired(self._want, self._have, aliases)

    def compare(self, names: Sequence[str]) -> list[str]:
        """Return those that the port has nothing for. Call it once all else is compared."""
        findings, lacking = self._findings, []
        for name in names:
            own, use = self._pairs.get(name), self._want.use_of(name)
            if own and name not in self._named and use.purpose is not Purpose.RESULT:
                own = None if self._have.use_of(own).purpose is Purpose.TEMPORARY else own
            if own not in self._have.variables and use.purpose is Purpose.RESULT:
                own = own if name in self._named else self._with_its_value(name)
            if own in self._have.variables:
                self._note(name, str(own))
            else:
                lacking.append(name)
        for name in [name for name in names if name in findings.faults and self._is_excused(name)]:
            del findings.faults[name], findings.fits[name]
            findings.comparison.mentions.add(
                f"it has another {name}, which changes nothing that is computed from it"
            )
        return lacking

    def why_lacking(self, name: str) -> Mismatch:
        own, lines = self._pairs.get(name, ""), (self._want.use_of(name).line, 0)
        if own in self._have.unsent:
            expected, got = summary(self._want.variables[name]), self._have.unsent[own]
            return Mismatch(Fault.CLASS, "", None, "", expected, got, lines)
        return Mismatch(Fault.OUTPUTS, "it ends with no such variable", lines=lines)

    def _with_its_value(self, name: str) -> str | None:
        for own, value in self._have.variables.items():
            is_spare = own not in self._pairs.values()
            if is_spare and self._have.use_of(own).purpose in (Purpose.RESULT, Purpose.SHOWN):
                with suppress(Unlike):
                    if self._compared(name, value, set())[0] is Fit.CLOSE:
                        self._findings.comparison.mentions.add(f"it has {name} as {own}")
                        self._pairs[name] = own
                        return own
        return None

    def _note(self, name: str, own: str) -> None:
        findings, first = self._findings, None
        for value, mention in self._readings(name, self._have.variables[own]):
            mentions = {mention} if mention else set()
            try:
                fit, mismatch = self._compared(name, value, mentions)
            except Unlike as unlike:
                fit, mismatch = Fit.WRONG, unlike.in_output(None)
            if not mismatch:
                findings.fits[name] = fit
                findings.comparison.mentions |= {f"{text}, in {name}" for text in mentions}
                return
            first = first or mismatch
        assert first
        if _is_one_less(self._want.variables[name], self._have.variables[own]):
            first = first._replace(text=f"if it counts from 0, declare --zero-based {name}")
        lines = self._want.use_of(name).line, self._have.use_of(own).line
        findings.note_fault(name, first._replace(lines=lines))

    def _readings(self, name: str, have: Value) -> list[tuple[Value, str]]:
        """The port's value, and the other forms in which it may mean the same."""
        want, use = self._want.variables[name], self._want.use_of(name)
        readings = [(have, "")]
        if not (is_numeric(want) and is_numeric(have := stacked(have))):
            return readings
        if plain(name) in map(plain, self._zero_based):
            is_optional = self._findings.tolerance.lenient
            return [(have + 1, ""), *readings] if is_optional else [(have + 1, "")]
        if is_diagonal(want) and want.size > 1:
            readings.append((on_diagonal(have, want), "it gives a diagonal matrix as a vector"))
        if name not in self._named and use.purpose is not Purpose.RESULT:
            if use.is_subscript and _is_one_less(want, have):
                readings.append((have + 1, "it counts from 0"))
            if want.dtype != have.dtype and "c" not in (want.dtype.kind, have.dtype.kind):
                exact = have if "f" in (want.dtype.char, have.dtype.char) else have.astype(float)
                if np.array_equal(exact, cast := have.astype(want.dtype)):
                    readings.append((cast, "it has another class"))
            is_on_the_way = use.purpose is Purpose.INTERMEDIATE and use.feeds
            if have.ndim == 2 and (is_on_the_way or have.shape != want.shape):
                readings.append((have.conj().T, "it has the transpose"))
        return readings

    def _compared(self, name: str, have: Value, mentions: set[str]) -> tuple[Fit, Mismatch | None]:
        findings, start, fit, error = self._findings, 0, Fit.CLOSE, 0.0
        spread = findings.spreads.get(("variable", name))
        if spread and spread.moves.size and np.isinf(spread.moves).all():
            return Fit.ALL_NOISE, None
        for where, e, g in pair_up(self._want.variables[name], have, mentions):
            own = spread and spread.at(slice(start, start + e.size), e.shape)
            match, start = findings.match(e, g, own), start + e.size
            if match.fit is Fit.WRONG:
                return match.fit, _mismatch(where, e, g, match.worst)
            fit, error = max(fit, match.fit), max(error, match.error)
        findings.comparison.error = max(findings.comparison.error, error)
        return fit, None

    def _is_excused(self, name: str) -> bool:
        """Whether both scripts use it on the way to something else, which comes out the same."""
        findings, use = self._findings, self._want.use_of(name)
        own = self._have.use_of(self._pairs[name])
        if name in self._named or Purpose.RESULT in (use.purpose, own.purpose):
            return False
        want, have = self._want.variables[name], stacked(self._have.variables[self._pairs[name]])
        reached = self._reached(name, _is_whole(want))
        fits = {part: findings.fits[part] for part in reached if part in findings.fits}
        if not (is_numeric(want) and is_numeric(have)):  # As the options of a solver, or a name.
            is_form = findings.faults[name].fault is not Fault.VALUE or isinstance(want, str)
            return is_form and not any(part in findings.faults for part in fits)
        if want.size == have.size:
            sizes = [np.sort(np.abs(array.ravel() * 1.0)) for array in (want, have)]
            gap = largest(sizes[0] - sizes[1])
            if gap <= 1e-9 * largest(want):  # Sums and norms hide an order or a sign.
                return False
            if gap <= _GROSS * largest(want):  # A few printed digits hide it.
                fits.pop(PRINTED, None)
        return Fit.CLOSE in fits.values() and Fit.WRONG not in fits.values()

    def _reached(self, name: str, through_wholes: bool) -> list[str]:
        """The nearest compared parts that it feeds. Labels and counts hide what feeds them."""
        reached, findings = [name], self._findings
        for each in reached:
            if each == name or findings.fits.get(each, Fit.WRONG) is Fit.WRONG:
                for fed in self._want.use_of(each).feeds if each not in (PRINTED, PLOTS) else ():
                    is_coarse = _is_whole(self._want.variables.get(fed)) and not through_wholes
                    if fed not in reached and (fed in findings.faults or not is_coarse):
                        reached.append(fed)
        # One that differs in passing may itself be excused.
        return [
            each
            for each in reached[1:]
            if each not in findings.faults or not self._want.use_of(each).feeds
        ]


def paired(want: Transcript, have: Transcript, aliases: Mapping[str, str]) -> dict[str, str]:
    """A script may have both `x` and `X`, so a name that has its twin pairs with no other."""
    wanted, own = [*want.variables, *want.unsent], [*have.variables, *have.unsent]
    pairs = {name: alias for name, alias in aliases.items() if alias in own}
    pairs |= {n: n for n in wanted if n in own and n not in (*pairs, *pairs.values())}
    for name in (name for name in wanted if name not in pairs):
        spare = [each for each in own if each not in pairs.values()]
        if (place := place_of(name, spare)) is not None:
            pairs[name] = spare[place]
    return pairs


def _is_whole(value: Value) -> bool:
    return is_numeric(value) and not (np.nan_to_num(value.real * 1.0) % 1).any()


def _is_one_less(want: Value, have: Value) -> bool:
    if not (_is_whole(want) and _is_whole(have) and 0 < want.size == have.size):
        return False
    return bool((want.ravel() * 1.0 - have.ravel() == 1).all() and (want >= 1).all())


def _mismatch(where: str, want: Array, have: Array, worst: int) -> Mismatch:
    index = np.unravel_index(worst, want.shape)
    if want.size > 1:
        shown = [worst] if want.size in want.shape else index
        where += f"({','.join(str(k + 1) for k in shown)})"
    return Mismatch(Fault.VALUE, "", None, where, number(want[index]), number(have[index]))
