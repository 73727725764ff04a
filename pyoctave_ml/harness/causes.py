"""The usual causes of a difference. One is named only if it explains every failing case."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.agreement.pairing import Unlike, line_up, stacked
from pyoctave_ml.harness.binding import Binding
from pyoctave_ml.harness.conventions import other_vectors, takes_vectors
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.judging import Judge, Judged, failures
from pyoctave_ml.harness.names import padded, place_of
from pyoctave_ml.harness.oracle import Live
from pyoctave_ml.harness.report import Cause
from pyoctave_ml.worker.values import Arguments, Array, is_numeric

REMEDIES = {
    "an argument modified in place": "Octave passes copies; change `x.copy()`, not `x`.",
    "only where the reference is NaN or Inf": (
        "that is the only difference; guard the same cases, or none."
    ),
    "single precision": "keep to float64; look for `float32`.",
    "integer overflow": "NumPy's integers wrap, Octave's saturate; compute in floats and clip.",
    "transposed": "return the transpose, `.T`.",
    "row-major": "pass `order='F'` to `reshape` and `ravel`, or declare it with --row-major.",
    "a broadcast to m x m": "an (m,1) array met an (m,) one; `ravel()` both, or keep both columns.",
    "off by one": "Octave counts from 1 and includes a range's end; for labels, see --zero-based.",
    "N for N-1": "Octave's `std`, `var` and `cov` divide by N-1, NumPy's by N; check `ddof`.",
    "a constant factor": "look for a missing or doubled factor.",
    "only the first element": "check how the first element, often the bias, is treated.",
    "another argument order": "reorder its parameters, or give their order with --map.",
}


class _Pair(NamedTuple):
    """One wrong output of one case."""

    arguments: Arguments
    want: Array
    have: Array

    def lined_up(self) -> tuple[Array, Array] | None:
        """Both as flat floats, where the reference is finite."""
        try:
            have = line_up(
                self.want * 1.0, self.have.astype(np.result_type(self.want * 1.0, self.have)), set()
            )
        except Unlike:
            return None
        finite = np.isfinite(self.want).ravel("F")
        return self.want.ravel("F")[finite] * 1.0, have.ravel("F")[finite]


def explain(judge: Judge, candidate: Binding, failing: Sequence[Judged]) -> Cause | None:
    kinds = [{mismatch.kind for mismatch in each.finding.mismatches} for each in failing]
    if all("modified" in kind for kind in kinds):
        return _cause("an argument modified in place")
    if all(kind == {"finite"} for kind in kinds):
        return _cause("only where the reference is NaN or Inf")
    if any(kind & {"timed out", "crashed"} for kind in kinds) or judge.subject.agreement.reach_unit:
        return None
    outputs = _wrong_outputs(failing)
    # The tests go by an array's largest element, so they cannot see a fault in a tiny one.
    if outputs and not any(_each(partial(_close, within=1e-10), pairs) for pairs in outputs):
        for name, test in _TESTS.items():
            details = [test(pairs) for pairs in outputs]
            if all(details):
                return _cause(name, details[0] if isinstance(details[0], str) else "")
    return _by_experiment(judge, candidate, failing) if candidate.language == "Python" else None


def _cause(name: str, detail: str = "") -> Cause:
    return Cause(name, f"{detail}; {REMEDIES[name]}" if detail else REMEDIES[name])


def _wrong_outputs(failing: Sequence[Judged]) -> list[list[_Pair]]:
    """The pairs of each output that is wrong, or nothing unless all of them are numbers."""
    outputs: dict[int, list[_Pair]] = {}
    for trial, outcome, finding in failing:
        for output in (mismatch.output for mismatch in finding.mismatches):
            if output is None:
                return []
            want, have = stacked(trial.expected[output]), stacked(outcome.outputs[output])
            if not (is_numeric(want) and is_numeric(have) and want.size and have.size):
                return []
            outputs.setdefault(output, []).append(_Pair(trial.case.arguments, want, have))
    return list(outputs.values())


def _close(want: Array, have: Array, within: float = 1e-8) -> bool:
    if want.shape != have.shape:
        return False
    floor = within * 1e-2 * np.abs(want[np.isfinite(want)] * 1.0).max(initial=0)
    return bool(np.allclose(have * 1.0, want * 1.0, within, floor, equal_nan=True))


def _each(test: Callable[[Array, Array], bool], pairs: Sequence[_Pair]) -> bool:
    return all((lined := pair.lined_up()) is not None and test(*lined) for pair in pairs)


def _single_precision(pairs: Sequence[_Pair]) -> bool:
    if any(pair.want.dtype.char in "fF" for pair in pairs):
        return False
    is_single = all(
        np.array_equal(p.have, p.have.astype(np.complex64), equal_nan=True) for p in pairs
    )
    errors = [
        np.abs(w - h).max(initial=0) / np.abs(w).max(initial=1e-300) for w, h in _lined(pairs)
    ]
    # Rounding is scattered over its range, as an epsilon added on purpose is not.
    scattered = len(errors) >= 20 and 5e-9 < np.median(errors) < 6e-8
    return len(errors) == len(pairs) and max(errors) < 1e-3 and bool(is_single or scattered)


def _lined(pairs: Sequence[_Pair]) -> list[tuple[Array, Array]]:
    return [lined for pair in pairs if (lined := pair.lined_up()) is not None]


def _overflow(pairs: Sequence[_Pair]) -> bool:
    def wraps(pair: _Pair) -> bool:
        if (lined := pair.lined_up()) is None:
            return False
        want, have = lined
        typed = [v for v in (pair.have, *pair.arguments) if is_numeric(v) and v.dtype.kind in "iu"]
        if pair.want.dtype.kind in "iu" and typed:
            limits = np.iinfo(pair.want.dtype)
            if np.isin(want[want != have], (limits.min, limits.max)).all():
                return True
        return any(not ((have - want).real % 256.0**value.itemsize).any() for value in typed)

    return all(map(wraps, pairs))


def _transposed(pairs: Sequence[_Pair]) -> bool:
    return all(_close(p.want.T, p.have) and not _close(p.want, p.have) for p in pairs)


def _row_major(pairs: Sequence[_Pair]) -> bool:
    def reads_by_rows(pair: _Pair) -> bool:
        want, have = pair.want.ravel("F"), pair.have.ravel("C")
        if want.size != have.size:
            return False
        if want.size not in pair.want.shape:
            return _close(want, have)
        shapes = [v.shape for v in pair.arguments if is_numeric(v) and v.size == want.size]
        shapes += [(rows, -1) for rows in range(2, min(want.size, 100)) if want.size % rows == 0]
        return any(_close(want.reshape(shape, order="F").ravel(), have) for shape in shapes)

    return any(pair.want.size > 4 for pair in pairs) and all(map(reads_by_rows, pairs))


def _square(pairs: Sequence[_Pair]) -> bool:
    return all(p.have.shape == (p.want.size,) * 2 != p.want.shape for p in pairs)


def _off_by_one(pairs: Sequence[_Pair]) -> str:
    for step, word in ((-1, "less"), (1, "more")):
        if _each(lambda want, have, step=step: _close(want + step, have), pairs):  # type: ignore[misc]
            return f"every value is one {word}"
        if all(pair.have.size == pair.want.size + step for pair in pairs):
            return f"it has one element {word}"
    for early, late in ((slice(1, None), slice(-1)), (slice(-1), slice(1, None))):
        shifted = _each(lambda want, have, a=early, b=late: _close(want[a], have[b]), pairs)  # type: ignore[misc]
        if shifted and any(pair.want.size > 3 for pair in pairs):
            return "the values are one place along"
    return ""


def _ratios(pairs: Sequence[_Pair], *, wrong_only: bool = False) -> list[float]:
    """Each case's ratio of result to reference, or nothing unless every case has just one."""
    ratios = []
    for pair in pairs:
        if (lined := pair.lined_up()) is None or not lined[0].any():
            return []
        want, have = (part[~np.isclose(*lined, 1e-9, 0)] for part in lined) if wrong_only else lined
        ratio = float((np.vdot(want, have) / np.vdot(want, want)).real)
        if not (ratio and np.isfinite(ratio) and _close(want * ratio, have)):
            return []
        ratios.append(ratio)
    return ratios


def _n_for_n_minus_one(pairs: Sequence[_Pair]) -> bool:
    # With N = 1, one side divides by zero.
    pairs = [
        pair for pair in pairs if np.isfinite(pair.have).any() and np.isfinite(pair.want).any()
    ]
    ratios = _ratios(pairs, wrong_only=True)
    counts = [
        np.array([n for v in pair.arguments if is_numeric(v) for n in (*v.shape, v.size) if n > 1])
        for pair in pairs
    ]
    return len(set(np.round(ratios, 9))) > 1 and any(
        all(
            np.isclose((n / (n - 1)) ** power, r).any() for n, r in zip(counts, ratios, strict=True)
        )
        for power in (1, -1, 0.5, -0.5)
    )


def _factor(pairs: Sequence[_Pair]) -> str:
    ratios = _ratios(pairs)
    if len(ratios) < 2 or not np.allclose(ratios, ratios[0], 1e-8, 0) or abs(ratios[0] - 1) < 1e-8:
        return ""
    fraction = Fraction(ratios[0]).limit_denominator(100)
    shown = fraction if abs(fraction - ratios[0]) < 1e-12 else f"{ratios[0]:.9g}"
    return f"every value is {shown} times the reference's"


def _first_only(pairs: Sequence[_Pair]) -> str:
    if not any(pair.want.size > 2 for pair in pairs):
        return ""
    if all(p.have.size == 1 and _close(p.want.ravel()[:1], p.have.ravel()) for p in pairs):
        return "it returns the first element alone"
    if _each(lambda want, have: _close(want[1:], have[1:]), pairs):
        return "all the other elements agree"
    if _each(lambda want, have: _close(want[:1], have[:1]) and np.unique(have[1:]).size < 2, pairs):
        return "only the first element is computed"
    return ""


_TESTS: dict[str, Callable[[Sequence[_Pair]], bool | str]] = {
    "transposed": _transposed,
    "row-major": _row_major,
    "a broadcast to m x m": _square,
    "integer overflow": _overflow,
    "off by one": _off_by_one,
    "N for N-1": _n_for_n_minus_one,
    "a constant factor": _factor,
    "single precision": _single_precision,
    "only the first element": _first_only,
}


def _by_experiment(judge: Judge, candidate: Binding, failing: Sequence[Judged]) -> Cause | None:
    """Call the port another way, and see whether every failing case then agrees."""
    subject, trials = judge.subject, [each.trial for each in failing]

    def is_cured(changed: Binding) -> bool:
        first = judge.run(changed, trials[:1])
        return not failures(first) and not failures(judge.run(changed, trials[1:]))

    if subject.unrolled and is_cured(replace(candidate, row_major=subject.unrolled)):
        return _cause("row-major")
    names = padded(subject.signature.inputs, len(trials[0].case.roles), "input")
    by_role = [name for name, role in zip(names, trials[0].case.roles, strict=True) if role in "lL"]
    labels = frozenset(subject.labels or by_role)
    if labels and is_cured(replace(candidate, zero_based=labels)):
        return _cause("off by one", f"it takes {', '.join(sorted(labels))} as 0-based")
    part, *others = candidate.parts
    places = [place_of(name, names) for name in part.function.signature.inputs[: len(names)]]
    order = tuple(place for place in places if place is not None)
    is_permuted = sorted(order) == list(range(len(names))) != list(order) and not others
    if is_permuted and is_cured(replace(candidate, parts=(part._replace(order=order),))):
        call = f"{part.function.signature.name}({', '.join(names[k] for k in order)})"
        return _cause("another argument order", f"it is {call}")
    silent = all(each.finding.mismatches[0].kind in ("value", "shape") for each in failing)
    if not (silent and takes_vectors(trials)):
        return None
    if is_cured(other_vectors(candidate)) or _ignores_pairing(judge, candidate, failing):
        return _cause("a broadcast to m x m")
    return None


def _ignores_pairing(judge: Judge, candidate: Binding, failing: Sequence[Judged]) -> bool:
    """A sum over an m x m broadcast depends on a vector's values, but not on their order."""
    oracle, cases = judge.subject.oracle, [each.trial.case for each in failing]
    if not isinstance(oracle, Live) or len({case.roles for case in cases}) > 1:
        return False

    def changed(place: int, change: Callable[[Array], Array]) -> list[Case]:
        return [
            case._replace(arguments=(*args[:place], change(args[place]), *args[place + 1 :]))
            for case in cases
            for args in [case.arguments]
        ]

    def same(before: Sequence[Arguments], after: Sequence[Arguments]) -> bool:
        firsts = [(a[0], b[0]) for a, b in zip(before, after, strict=True) if a and b]
        return all(is_numeric(a) and is_numeric(b) and _close(a, b) for a, b in firsts)

    got, expected = [f.outcome.outputs for f in failing], [f.trial.expected for f in failing]
    for place in (k for k, role in enumerate(cases[0].roles) if role in "vlw"):
        rolled, filled = changed(place, lambda v: np.roll(v, 1)), changed(place, np.ones_like)
        if (
            same(got, [outcome.outputs for outcome in candidate.run(rolled)])
            and not same(got, [outcome.outputs for outcome in candidate.run(filled)])
            and not same(expected, [trial.expected for trial in oracle.ask(rolled)])
        ):
            return True
    return False
