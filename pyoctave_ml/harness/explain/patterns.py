"""Causes that show in how the port's numbers relate to the reference's."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.linalg import norm

from pyoctave_ml.harness.checks import CaseResult
from pyoctave_ml.harness.compare.alignment import Unlike, line_up, stacked
from pyoctave_ml.harness.explain.remedies import Finding, Usual
from pyoctave_ml.runtime.protocol.signature import Language
from pyoctave_ml.runtime.protocol.values import Arguments, Array, is_numeric

_ENOUGH_VALUES = 6  # Fewer may fall into a pattern by chance.
_OF_BOOLEANS = (Usual.LOGICAL_ARITHMETIC, Usual.INVERTED_BITS)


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


def by_pattern(failing: Sequence[CaseResult], language: Language) -> Finding | None:
    outputs = _wrong_outputs(failing)
    # The tests go by an array's largest element, so they cannot see a fault in a tiny one.
    if not outputs or any(_each(partial(is_close, within=1e-10), pairs) for pairs in outputs):
        return None
    is_thin = any(map(_is_thin, outputs))
    for usual, test in _TESTS.items():
        if is_thin and usual not in _OF_BOOLEANS:
            continue
        details = [usual.can_befall(language) and test(pairs) for pairs in outputs]
        if all(details):
            return Finding(usual, details[0] if isinstance(details[0], str) else "")
    return None


def _is_thin(pairs: Sequence[_Pair]) -> bool:
    """A few labels, or any number of noughts and ones, fit many a pattern by chance."""
    values = np.unique(np.concatenate([pair.want.ravel() * 1.0 for pair in pairs]))
    are_labels = not (values.real % 1).any()
    return values.size < 3 or (are_labels and len(pairs) < _ENOUGH_VALUES)


def _wrong_outputs(failing: Sequence[CaseResult]) -> list[list[_Pair]]:
    """The pairs of each output that is wrong, or nothing unless all of them are numbers."""
    outputs: dict[int, list[_Pair]] = {}
    for expected, outcome, comparison in failing:
        for output in (mismatch.output for mismatch in comparison.mismatches):
            if output is None:
                return []
            want, have = stacked(expected.outputs[output]), stacked(outcome.outputs[output])
            if not (is_numeric(want) and is_numeric(have) and want.size and have.size):
                return []
            outputs.setdefault(output, []).append(_Pair(expected.case.arguments, want, have))
    return list(outputs.values())


def is_close(want: Array, have: Array, within: float = 1e-8) -> bool:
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
        if pair.have.dtype == np.int64 and (np.abs(want[~np.isclose(want, have)]) >= 2**63).all():
            return True
        return any(not ((have - want).real % 256.0**value.itemsize).any() for value in typed)

    return all(map(wraps, pairs))


def _transposed(pairs: Sequence[_Pair]) -> bool:
    return all(is_close(p.want.T, p.have) and not is_close(p.want, p.have) for p in pairs)


def _row_major(pairs: Sequence[_Pair]) -> bool:
    def reads_by_rows(pair: _Pair) -> bool:
        want, have = pair.want.ravel("F"), pair.have.ravel("C")
        if want.size != have.size:
            return False
        if want.size not in pair.want.shape:
            return is_close(want, have)
        shapes = [v.shape for v in pair.arguments if is_numeric(v) and v.size == want.size]
        shapes += [(rows, -1) for rows in range(2, min(want.size, 100)) if want.size % rows == 0]
        return any(is_close(want.reshape(shape, order="F").ravel(), have) for shape in shapes)

    return any(pair.want.size > 4 for pair in pairs) and all(map(reads_by_rows, pairs))


def _square(pairs: Sequence[_Pair]) -> bool:
    return all(p.have.shape == (p.want.size,) * 2 != p.want.shape for p in pairs)


def _off_by_one(pairs: Sequence[_Pair]) -> str:
    for step, word in ((-1, "less"), (1, "more")):
        if _each(lambda want, have, step=step: is_close(want + step, have), pairs):  # type: ignore[misc]
            return f"every value is one {word}"
        if all(pair.have.size == pair.want.size + step for pair in pairs):
            return f"it has one element {word}"
    for early, late in ((slice(1, None), slice(-1)), (slice(-1), slice(1, None))):
        shifted = _each(lambda want, have, a=early, b=late: is_close(want[a], have[b]), pairs)  # type: ignore[misc]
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
        if not (ratio and np.isfinite(ratio) and is_close(want * ratio, have)):
            return []
        ratios.append(ratio)
    return ratios


def _divisor(pairs: Sequence[_Pair], sign: int) -> bool:
    """Whether a variance, or its root, is N / (N-1) to the power `sign` times the reference's."""
    # With N = 1, one side divides by zero.
    pairs = [
        pair for pair in pairs if np.isfinite(pair.have).any() and np.isfinite(pair.want).any()
    ]
    ratios = _ratios(pairs, wrong_only=True)
    counts = [
        np.array([n for v in pair.arguments if is_numeric(v) for n in (*v.shape, v.size) if n > 1])
        for pair in pairs
    ]
    # A root is never negative, so a result that is was divided by it, as a standard score is.
    is_signed = any((pair.want.real < 0).any() for pair in pairs)
    return len(set(np.round(ratios, 9))) > 1 and any(
        all(
            np.isclose((n / (n - 1)) ** power, r).any() for n, r in zip(counts, ratios, strict=True)
        )
        for power in (sign, -sign / 2 if is_signed else sign / 2)
    )


def _factor(pairs: Sequence[_Pair]) -> str:
    ratios = _ratios(pairs)
    if len(ratios) < 2 or not np.allclose(ratios, ratios[0], 1e-8, 0) or abs(ratios[0] - 1) < 1e-8:
        return ""
    fraction = Fraction(ratios[0]).limit_denominator(100)
    shown = fraction if abs(fraction - ratios[0]) < 1e-12 else f"{ratios[0]:.9g}"
    return f"every value is {shown} times the reference's"


def _first_only(pairs: Sequence[_Pair]) -> str:
    if sum(pair.want.size > 2 for pair in pairs) < _ENOUGH_VALUES:
        return ""
    if all(p.have.size == 1 and is_close(p.want.ravel()[:1], p.have.ravel()) for p in pairs):
        return "it returns the first element alone"
    if _each(lambda want, have: is_close(want[1:], have[1:]), pairs):
        return "all the other elements agree"
    if _each(
        lambda want, have: is_close(want[:1], have[:1]) and np.unique(have[1:]).size < 2, pairs
    ):
        return "only the first element is computed"
    return ""


def _count_factor(pairs: Sequence[_Pair]) -> str:
    ratios = np.array(_ratios(pairs))
    if len(set(ratios.round(9))) < 3:
        return ""
    for place, axis in product(range(min(len(pair.arguments) for pair in pairs)), (0, 1)):
        values = [pair.arguments[place] for pair in pairs]
        if all(map(is_numeric, values)):
            counts = np.array([value.shape[axis] for value in values], float)
            for power, verb in ((1, "multiplied"), (-1, "divided")):
                if np.allclose(ratios, counts**power, 1e-8, 0):
                    lines = "columns" if axis else "rows"
                    return f"every value is {verb} by the number of {lines} of argument {place + 1}"
    return ""


def _wrong_elements(pairs: Sequence[_Pair]) -> tuple[Array, Array] | None:
    """Those of all the cases together, if each case has some."""
    parts = [np.array(lined)[:, ~np.isclose(*lined, 1e-9, 0)] for lined in _lined(pairs)]
    if len(parts) < len(pairs) or not all(part.size for part in parts):
        return None
    want, have = np.hstack(parts)
    return want, have


def _halves_to_even(pairs: Sequence[_Pair]) -> bool:
    if (wrong := _wrong_elements(pairs)) is None:
        return False
    want, have = np.real(wrong)
    # Rounding down gives odd numbers too, and `>` for `>=` gives only 0 for 1.
    is_even = (have % 2 == 0) & (want - have == np.sign(want))
    return bool(is_even.all()) and len(set(have)) >= _ENOUGH_VALUES


def _floor_division(pairs: Sequence[_Pair]) -> bool:
    if (wrong := _wrong_elements(pairs)) is None:
        return False
    want, have = wrong
    is_partial = want.size < 0.75 * sum(pair.want.size for pair in pairs)
    are_integers = all(pair.want.dtype.kind in "iu" for pair in pairs)
    is_lower = (want - have == 1).all() and len(set(have)) >= _ENOUGH_VALUES
    return bool(are_integers and is_partial and is_lower)


def _not_complex(pairs: Sequence[_Pair]) -> bool:
    is_real = not any(np.iscomplexobj(v) for p in pairs for v in (p.have, *p.arguments))
    wrong = _wrong_elements(pairs)
    return is_real and wrong is not None and bool((np.isnan(wrong[1]) & (wrong[0].imag != 0)).all())


def _nan_wins(pairs: Sequence[_Pair]) -> bool:
    def has_lost_an_element(pair: _Pair) -> bool:
        given = np.concatenate([[], *(v.ravel() for v in pair.arguments if is_numeric(v))])
        if (wrong := _wrong_elements([pair])) is None or not np.isnan(given).any():
            return False
        return bool(np.isnan(wrong[1]).all() and np.isin(wrong[0], given).all())

    return len(pairs) >= _ENOUGH_VALUES and all(map(has_lost_an_element, pairs))


def _logical_arithmetic(pairs: Sequence[_Pair]) -> bool:
    return all(pair.have.dtype == bool for pair in pairs) and _each(
        lambda want, have: np.array_equal(want.clip(0, 1), have) and not (want % 1).any(),
        [pair._replace(want=pair.want.real) for pair in pairs],
    )


def _inverted_bits(pairs: Sequence[_Pair]) -> bool:
    are_logical = all(pair.want.dtype == bool for pair in pairs)
    return are_logical and _each(lambda want, have: np.array_equal(want - 2, have), pairs)


def _no_conjugate(pairs: Sequence[_Pair]) -> bool:
    are_complex = all(any(map(np.iscomplexobj, pair.arguments)) for pair in pairs)
    return are_complex and _each(lambda want, have: is_close(want.conj(), have), pairs)


def _of_a_matrix(pair: _Pair, test: Callable[[Array], bool]) -> bool:
    matrices = [v * 1.0 for v in pair.arguments if is_numeric(v) and v.ndim == 2 and v.size]
    return any(np.isfinite(matrix).all() and test(matrix) for matrix in matrices)


def _lower_cholesky(pairs: Sequence[_Pair]) -> bool:
    def is_factor(pair: _Pair) -> bool:
        upper = np.triu(pair.want)
        return _of_a_matrix(pair, partial(is_close, upper.T @ upper))

    return (
        all(p.want.ndim == 2 for p in pairs) and _transposed(pairs) and all(map(is_factor, pairs))
    )


def _frobenius(pairs: Sequence[_Pair]) -> bool:
    def are_norms(pair: _Pair) -> bool:
        both = np.append(pair.want, pair.have)
        return _of_a_matrix(pair, lambda A: is_close(both, np.array([norm(A, 2), norm(A)])))

    return all(pair.want.size == 1 and are_norms(pair) for pair in pairs)


def _inner_for_outer(pairs: Sequence[_Pair]) -> bool:
    def is_trace(want: Array, have: Array) -> bool:
        is_square = want.shape == (len(want),) * 2 and want.size > have.size == 1
        return is_square and is_close(want * have.item(), want @ want)

    is_telling = any(pair.have.any() for pair in pairs)
    return is_telling and all(is_trace(pair.want * 1.0, pair.have) for pair in pairs)


_TESTS: dict[Usual, Callable[[Sequence[_Pair]], bool | str]] = {
    Usual.NOT_COMPLEX: _not_complex,
    Usual.NAN_WINS: _nan_wins,
    Usual.NO_CONJUGATE: _no_conjugate,
    Usual.LOGICAL_ARITHMETIC: _logical_arithmetic,
    Usual.INVERTED_BITS: _inverted_bits,
    Usual.HALVES_TO_EVEN: _halves_to_even,
    Usual.FLOOR_DIVISION: _floor_division,
    Usual.LOWER_CHOLESKY: _lower_cholesky,
    Usual.FROBENIUS: _frobenius,
    Usual.INNER_FOR_OUTER: _inner_for_outer,
    Usual.TRANSPOSED: _transposed,
    Usual.ROW_MAJOR: _row_major,
    Usual.BROADCAST: _square,
    Usual.OVERFLOW: _overflow,
    Usual.OFF_BY_ONE: _off_by_one,
    Usual.N_FOR_N_MINUS_ONE: partial(_divisor, sign=-1),
    Usual.N_MINUS_ONE_FOR_N: partial(_divisor, sign=1),
    Usual.FACTOR: _factor,
    Usual.COUNT_FACTOR: _count_factor,
    Usual.SINGLE: _single_precision,
    Usual.FIRST_ONLY: _first_only,
}
