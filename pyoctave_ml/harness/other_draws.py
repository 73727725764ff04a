"""Telling a port that is wrong from one that only puts the same random numbers to other uses.

The second kind gives answers that the reference might as well have given. So wherever the two
differ, either is as likely as the other to be the larger, or the further from what is usual. A port
differs if that is disproved, or if its draws cannot be the cause. docs/random.md has the rules.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import CaseResult, ExpectedCase, failures
from pyoctave_ml.harness.compare.samples import Samples, numbers_in
from pyoctave_ml.harness.inputs.cases import bulk
from pyoctave_ml.harness.inputs.draws import numbered_seed
from pyoctave_ml.harness.judging import Judge
from pyoctave_ml.harness.reasons import DrawsOtherwise, Fault, OtherDraws
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.runtime.protocol.draws import NO_STREAMS, Draws, Method, Seeding
from pyoctave_ml.runtime.protocol.outcomes import CallStatus
from pyoctave_ml.runtime.protocol.wire import pack

_BY_CHANCE = {Fault.VALUE, Fault.SHAPE, Fault.FINITE}
_PAIRS, _FAR_PAIRS, _FRESH_RUNS, _DRAWS_IN_A_TEST = 48, 8, 4, 20_000_000
# How seldom a sign test may wrong a port: one that draws just as the reference does, and any other.
_CHANCE_IF_ALIKE, _CHANCE = 1e-5, 1e-9
# A sign test cannot reach the first of those with fewer pairs.
_FEW_PAIRS = math.ceil(1 - math.log2(_CHANCE_IF_ALIKE))
_CLOSE, _CLOSE_IF_FEW, _RARE = 2e-4, 0.02, 0.2

Fared = tuple[Binding, list[CaseResult]]


class _Pair(NamedTuple):
    """A case that differs, with the samples of each part of the answer that does."""

    result: CaseResult
    parts: dict[str, Samples]


def best_filling(
    port: Binding,
    cases: Sequence[ExpectedCase],
    best_way: Callable[[Binding, Sequence[ExpectedCase]], Fared],
) -> Fared:
    """Matrices of draws fill by columns, unless it suits the port better that they fill by rows."""

    def rank(fared: Fared) -> tuple[bool, int, float]:
        failing = failures(fared[1])
        unlike = sum(_unlikeness(result) is not None for result in failing)
        return bool(failing), unlike, sum(min(result.comparison.error, 1) for result in failing)

    by_columns = best_way(port, cases)
    failing = [r for r in failures(by_columns[1]) if r.outcome.draws and r.outcome.draws.pattern]
    if port.language != "Python" or not failing:
        return by_columns
    largest = max(failing, key=lambda result: _given(result.expected).total)
    columns, rows = (
        replace(by_columns[0], fills_by_rows=by_rows).run([largest.expected.case])[0]
        for by_rows in (False, True)
    )
    if pack(columns.outputs) == pack(rows.outputs) and columns.draws == rows.draws:
        return by_columns  # It draws only vectors.
    measured = [result.expected for result in by_columns[1]]
    return min(by_columns, best_way(replace(port, fills_by_rows=True), measured), key=rank)


def proven(
    judge: Judge, port: Binding, failing: Sequence[CaseResult], passing: Sequence[CaseResult]
) -> list[CaseResult]:
    """Return the failures that show the port to be wrong, or raise `DrawsOtherwise`."""
    certain = [result for result in failing if _is_certain(result)]
    if not any(result.expected.case.draws for result in failing):
        return certain
    if silent := [result for result in certain if _draws_nothing(result)][:_FRESH_RUNS]:
        again = judge.first_look(port, [result.expected for result in silent])
        if [pack(r.outcome.outputs) for r in again] != [pack(r.outcome.outputs) for r in silent]:
            raise DrawsOtherwise(OtherDraws.SOURCE)
    # A fault at an edge says nothing of the ordinary cases, on which a mark and a count depend.
    is_enough = not all(result.expected.case.edge for result in certain)
    failing = [result for result in failing if not _is_certain(result)]
    if certain and (is_enough or not failing):
        return certain
    reasons = {_unlikeness(result) for result in failing}
    reason = next((each for each in OtherDraws if each in reasons), None)
    if not _is_disproved(judge, port, failing, passing, reason):
        raise DrawsOtherwise(reason or OtherDraws.USE)
    return [result for result in failing if not _unlikeness(result)] or list(failing)


def is_reseeded_alone(result: CaseResult) -> bool:
    """Whether one side would repeat its numbers and the other not, which the same draws hide."""
    given, taken = result.expected.case.draws, result.outcome.draws
    if not (given and taken and 0 < given.total <= taken.total):
        return False
    return (given.seeding is Seeding.AGAIN) != (taken.seeding is Seeding.AGAIN)


def remarks(failing: Sequence[CaseResult]) -> list[str]:
    """What a reader needs to make sense of these proven failures."""
    if all(map(_draws_nothing, failing)):
        return ["it draws no random numbers where the reference does"]
    if not any(map(_is_certain, failing)) and all(map(_unlikeness, failing)):
        return ["it draws in another way, but its answers lie to one side of the reference's"]
    return []


def _draws_nothing(result: CaseResult) -> bool:
    given, taken = result.expected.case.draws, result.outcome.draws
    has_returned = result.outcome.status is CallStatus.RETURNED
    return bool(has_returned and given and given.total and taken and not taken.total)


def _is_certain(result: CaseResult) -> bool:
    """Whether no other use of the draws could have put it right."""
    given, taken = result.expected.case.draws, result.outcome.draws
    has_drawn = given and given.total and taken and taken.total
    may_be_chance = _BY_CHANCE.issuperset(result.faults) and not result.comparison.is_before_draws
    return not (has_drawn and may_be_chance)


def _unlikeness(result: CaseResult) -> OtherDraws | None:
    given, taken = result.expected.case.draws, result.outcome.draws
    if not (given and taken):
        return None
    theirs, own = _by_kind(given), _by_kind(taken)
    if list(map(bool, theirs)) != list(map(bool, own)) or taken.counts[Method.OTHER]:
        return OtherDraws.METHOD
    if theirs != own:
        return OtherDraws.COUNT
    return None if given.pattern == taken.pattern else OtherDraws.ORDER


def _by_kind(draws: Draws) -> list[int]:
    """`randi (n)` is no other method than `ceil (n * rand)`."""
    counts = list(draws.counts)
    counts[Method.UNIFORM] += counts.pop(Method.INTEGER)
    return counts


def _is_disproved(
    judge: Judge,
    port: Binding,
    failing: Sequence[CaseResult],
    passing: Sequence[CaseResult],
    reason: OtherDraws | None,
) -> bool:
    """`reason` is how the port's requests differ from the reference's, if they do."""
    pairs = _paired(judge, port, _affordable(failing))
    if reason in (None, OtherDraws.ORDER) and _follows(pairs, _CLOSE):
        return True
    is_usual = len(failing) > len(passing) and (not reason or len(pairs) >= _FAR_PAIRS)
    if is_usual and all(any(map(Samples.is_far, pair.parts.values())) for pair in pairs):
        return True
    most = 0
    for independent in _tests(judge, port, pairs):
        if _least_chance(independent) < (_CHANCE if reason else _CHANCE_IF_ALIKE):
            return True
        most = max(most, len(independent))
    if reason or most >= _FEW_PAIRS:
        return False
    is_rare = len(failing) < _RARE * (len(failing) + len(passing))
    return _follows(pairs, _CLOSE_IF_FEW) or (is_rare and _need_their_draws(judge, port, passing))


def _need_their_draws(judge: Judge, port: Binding, passing: Sequence[CaseResult]) -> bool:
    """Whether these agree because the port uses the draws rightly, and not by chance."""
    reruns = [_on_its_own(result.expected, 1) for result in _affordable(passing)]
    return len(failures(judge.first_look(port, reruns))) > 2 * _RARE * len(reruns)


def _affordable(results: Sequence[CaseResult]) -> list[CaseResult]:
    return list(results[: _room(max(_given(result.expected).total for result in results))])


def _room(draws: int) -> int:
    """For how many cases that draw so many."""
    return min(_PAIRS, max(_DRAWS_IN_A_TEST // max(draws, 1), 1))


def _given(expected: ExpectedCase) -> Draws:
    assert expected.case.draws
    return expected.case.draws


def _tests(judge: Judge, port: Binding, pairs: Sequence[_Pair]) -> Iterator[list[_Pair]]:
    """Sets of pairs with independent draws: those found, then one case under many draws.

    The cases in which a reference keeps its own seed all start their streams alike.
    """
    starts = (
        tuple(stream[:1].tobytes() for stream in _given(pair.result.expected).streams or ())
        for pair in pairs
    )
    yield list(dict(zip(starts, pairs, strict=True)).values())
    if isinstance(live := judge.check.oracle, Live):
        cases = [pair.result.expected for pair in pairs]
        cases.sort(key=lambda each: _given(each).total + bulk(each.case.arguments))
        for place in dict.fromkeys((0, len(cases) // 2)):
            results = failures(judge.first_look(port, _redrawn(live, cases[place])))
            yield _paired(judge, port, [each for each in results if not _is_certain(each)])


def _redrawn(live: Live, expected: ExpectedCase) -> list[ExpectedCase]:
    given = _given(expected)
    seeds = (numbered_seed(given.seed, number) for number in range(_room(given.total)))
    answers = live.ask([expected.case._replace(draws=Draws(seed)) for seed in seeds])
    return [answer for answer in answers if not answer.discard]


def _on_its_own(expected: ExpectedCase, number: int) -> ExpectedCase:
    """The case, for a port that is to draw fresh numbers."""
    draws = Draws(numbered_seed(_given(expected).seed, -number), NO_STREAMS)
    return expected._replace(case=expected.case._replace(draws=draws))


def _paired(judge: Judge, port: Binding, failing: Sequence[CaseResult]) -> list[_Pair]:
    """The port's answers under draws of its own show what is usual."""
    reruns = [_on_its_own(result.expected, k + 1) for result in failing for k in range(_FRESH_RUNS)]
    fresh, pairs = iter(judge.first_look(port, reruns)), []
    for result in failing:
        wanted, wrong = result.expected.outputs, {m.output for m in result.comparison.mismatches}
        own = [next(fresh).outcome.outputs for _ in range(_FRESH_RUNS)]
        runs = [wanted, result.outcome.outputs, *(run for run in own if len(run) == len(wanted))]
        named, parts = [judge.check.agreement.compared(wanted, run, wrong) for run in runs], {}
        for name in set(named[0]).intersection(*named) if len(runs) > 2 else ():
            expected, got, *others = (numbers_in(run[name]) for run in named)
            if (samples := Samples(expected, got, others)).differ():
                parts[name] = samples
        pairs.append(_Pair(result, parts))
    return pairs


def _least_chance(pairs: Sequence[_Pair]) -> float:
    """Of the signs of any one trait being so one-sided, were each as likely as the other."""
    signs: dict[tuple[str, int], list[int]] = defaultdict(list)
    for pair in pairs:
        for name, part in pair.parts.items():
            for trait, sign in enumerate(part.signs()):
                signs[name, trait].append(sign)

    def chance(own: list[int]) -> float:
        fewer, more = sorted((own.count(1), own.count(-1)))
        return 2 * sum(math.comb(fewer + more, k) for k in range(fewer + 1)) * 0.5 ** (fewer + more)

    return min(map(chance, signs.values()), default=1.0)


def _follows(pairs: Sequence[_Pair], share: float) -> bool:
    """Whether the port's answer moves with the reference's, but for this share of its variance."""
    for slack in (Samples.slack, Samples.slack_from_a_line):
        known = ([x for x in map(slack, pair.parts.values()) if x is not None] for pair in pairs)
        if (least := [min(own) for own in known if own]) and np.median(least) < share:
            return True
    return False
