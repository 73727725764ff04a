"""Making cases that reach what the drawn ones did not, until nothing new is found."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.checks import ExpectedCase
from pyoctave_ml.harness.compare import Steps
from pyoctave_ml.harness.inputs.cases import Case, bulk
from pyoctave_ml.harness.inputs.handles.scaling import (
    can_scale,
    has_fractions,
    is_rescaled,
    with_unknowns_times,
)
from pyoctave_ml.harness.inputs.rng import Rng, ValueEdge
from pyoctave_ml.harness.inputs.spec import Recipe
from pyoctave_ml.harness.reasons import Edge
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.harness.search.goals import WITHIN_ROUNDING, Goals, Watched
from pyoctave_ml.harness.search.growing import Growth
from pyoctave_ml.harness.search.moves import MAX_ELEMENTS, Moves
from pyoctave_ml.harness.search.stopping import at_tolerances
from pyoctave_ml.harness.watching import STEPS_IN_ALL, Trace, Watch
from pyoctave_ml.runtime.protocol.traces import remoteness

# One case that takes a branch may hide a fault in it, so a goal is rare until so many have.
ENOUGH_HITS = 6
PATIENCE = 3  # Rounds that find nothing new.
_FAR = (1e-7, 1e4)
_RUNAWAY = 20  # A case that takes so many times the steps of any drawn one may well never end.
_FEWEST_FIRST, _FIRST, _ROUND, _TARGETS, _CLOSING = 12, 60, 64, 12, 4


class _Attempt(NamedTuple):
    """A `bold` one may be far from usual input, so it counts only if it is the first somewhere."""

    case: Case | None
    parent: Watched | None
    bold: bool = False


class Search:
    """The last of the `watches` is the port's, if that is watched."""

    def __init__(self, live: Live, watches: Sequence[Watch]) -> None:
        self._live, self._watches = live, watches
        self._rng = Rng(live.seed, 1)
        self._moves = Moves(self._rng, stretches=live.discard is not None)
        self._nearest: dict[int, Watched] = {}
        self._rare: list[Watched] = []
        self._steps: list[_Attempt] = []

    def batches(self, drawn: Sequence[Case]) -> Iterator[list[ExpectedCase]]:
        """`drawn` are the cases so far that the reference answered."""
        starts = [
            c for c in drawn if isinstance(c.recipe, Recipe) and bulk(c.arguments) < MAX_ELEMENTS
        ]
        if not starts:
            return
        # A side that cannot be watched, or only slowly, is left out from the start.
        self._watches = [w for w in self._watches if any(t.returned for t in w.traces(starts[:2]))]
        first = [*self._live.originals, *starts[: self._first_count(starts)]]
        seen = self._watch([_Attempt(case, None) for case in first])
        self._credit(seen)
        recipes = [case.recipe for case in starts[::-1][:_FIRST]]
        # These need no watching, which slow code can ill afford.
        zeroed = (
            c._replace(edge=c.edge or ValueEdge.ZEROS.value)
            for c in self._moves.each_times(recipes, 0)
        )
        yield [answer for answer in self._live.ask(list(zeroed)) if not answer.discard]
        yield Growth(self._live, self._watches, self._moves).large_cases(starts)
        if not seen:
            return
        self._pool = [each for each, _ in seen]
        self._goals = Goals(self._pool, is_iteration=isinstance(self._live.agreement, Steps))
        for watch in self._watches:
            watch.limit_steps(_RUNAWAY * max(each.steps for each in self._pool))
        yield self._other_options()
        if self._moves.stretches:
            with contextlib.ExitStack() as stack:
                for watch in self._watches:
                    stack.enter_context(watch.uncounted())
                found = self._beyond_the_script(starts)
            yield found
        self._learn(self._pool)
        self._rare = [each for each in self._pool if self._is_rare(each)]
        if self._goals.open_comparisons():  # Chance moves seldom take a whole argument so far.
            far = (case for by in _FAR for case in self._moves.each_times(recipes, by))
            self._steps += [_Attempt(case, self._pool[0], bold=True) for case in far]
        idle, left = 0, self._live.budget
        while idle < PATIENCE and left > 0 and not any(watch.is_spent for watch in self._watches):
            if not (attempts := self._attempts()):
                break
            found, has_advanced = self._round(attempts)
            idle, left = 0 if has_advanced else idle + 1, left - len(attempts)
            yield found

    def _first_count(self, starts: Sequence[Case]) -> int:
        """Slow code must keep most of its steps for the search."""
        usual = max((watch.steps / len(starts[:2]) for watch in self._watches), default=0)
        return min(max(int(STEPS_IN_ALL / 4 / max(usual, 1)), _FEWEST_FIRST), _FIRST)

    def _other_options(self) -> list[ExpectedCase]:
        """One value for each branch of the reference that needs one: if any, one the port takes."""
        goals, first = self._goals, self._watches[0]
        unreached = goals.hits[: len(first.blocks)] == 0
        if first.side != "reference" or not unreached.any():
            return []
        cases = self._moves.other_options(self._pool[0].case.recipe)
        seen, chosen = self._watch([_Attempt(case, None) for case in cases]), []
        for each, traces in sorted(seen, key=lambda pair: pair[0].has_port_failed):
            if (unreached & traces[0].ran).any():
                unreached &= ~traces[0].ran
                chosen.append((each, traces))
        return self._accept(chosen)

    def _beyond_the_script(self, starts: Sequence[Case]) -> list[ExpectedCase]:
        """Empty intervals, and other units. They are watched first, since they may never end."""

        def watch(cases: Sequence[Case]) -> list[Watched | None]:
            seen = {id(w.case): w for w, _ in self._watch([_Attempt(c, None) for c in cases])}
            return [seen.get(id(case)) for case in cases]

        def answers(seen: Iterable[Watched | None]) -> list[ExpectedCase]:
            found = self._live.ask([each.case for each in seen if each])
            return [each for each in found if not each.discard]

        ranked = sorted(starts[:_FIRST], key=lambda case: -sum(map(has_fractions, case.arguments)))
        found = answers(watch(list(self._moves.with_empty_intervals(ranked[0].recipe))))
        for usual in self._live.ask([case for case in ranked[:3] if can_scale(case.arguments)]):
            for factor in _FAR:
                call = with_unknowns_times(usual.case.arguments, factor)
                far = answers(watch([Case(call, usual.case.roles, Edge.UNITS)]))
                found += [each for each in far if is_rescaled(usual.outputs, each.outputs, factor)]
        if isinstance(steps := self._live.agreement, Steps):
            # Rounding may keep one problem off a tie.
            near = [each for start in ranked[:2] for each in at_tolerances(start, watch)]
            found += [
                each._replace(noise=steps.without_leeway(each.noise or (), len(each.outputs)))
                for each in self._live.measured(answers(near))
            ]
        return found

    def _attempts(self) -> list[_Attempt]:
        moves, rng, attempts = self._moves, self._rng, self._steps
        targets = [k for k in self._goals.open_comparisons() if k in self._nearest]
        targets = rng.arrays.permutation(targets)[:_TARGETS].tolist()
        for k in targets:
            parent = self._nearest[k]
            left, right = parent.nearest(k)
            for old, new in ((left, right), (right, left)):
                for value in self._beside(k, new, old):
                    cases = moves.with_value(parent.case.recipe, old, value)
                    attempts += [_Attempt(case, parent) for case in cases]
        self._rare = list(filter(self._is_rare, self._rare))
        for parent in self._rare[-_ROUND // 4 :]:
            attempts.append(_Attempt(moves.gentle(parent.case.recipe), parent))
        has_unreached_blocks = not self._goals.hits[: self._goals.blocks].all()
        for _ in range(_ROUND if targets or has_unreached_blocks else 0):
            is_aimed = targets and rng.random() < 0.7
            parent = self._nearest[rng.pick(targets)] if is_aimed else rng.pick(self._pool)
            attempts.append(_Attempt(moves.bold(parent.case.recipe), parent, bold=True))
        self._steps = []
        return attempts

    def _beside(self, k: int, threshold: float, other: float) -> list[float]:
        """A threshold, and a value just to either side of it."""
        if threshold.is_integer() and other.is_integer():
            return [threshold, threshold - 1, threshold + 1]
        step = self._goals.beside / 4 * self._goals.scale(k, threshold, threshold)
        return [threshold, threshold - step, threshold + step]

    def _round(self, attempts: Sequence[_Attempt]) -> tuple[list[ExpectedCase], bool]:
        """Return the cases that are worth judging, and whether any goal came nearer."""
        goals, seen = self._goals, self._watch(attempts)
        bold = {id(attempt.case) for attempt in attempts if attempt.bold}
        hits, chosen = goals.hits.copy(), []
        for each, traces in seen:
            reached = goals.reached(each)
            if (
                hits[reached] < (1 if id(each.case) in bold else ENOUGH_HITS)
            ).any() and goals.is_fair(each):
                hits += reached
                chosen.append((each, traces))
        before = np.count_nonzero(goals.hits)
        found = self._accept(chosen)
        fair = {id(each): each for each, _ in seen if goals.is_fair(each)}
        is_nearer = self._learn(list(fair.values()))
        if len(self._watches) > 1:
            self._close_in([each for each, _ in seen if id(each) not in fair])
        return found, is_nearer or bool(np.count_nonzero(goals.hits) > before)

    def _accept(self, chosen: Sequence[tuple[Watched, list[Trace]]]) -> list[ExpectedCase]:
        """Make cases of the check of those that are valid."""
        answers = self._live.ask([self._labelled(each) for each, _ in chosen])
        valid = [pair for pair, answer in zip(chosen, answers, strict=True) if not answer.discard]
        for each, _ in valid:
            self._goals.hits += self._goals.reached(each)
        self._credit(valid)
        self._rare += [each for each, _ in valid]
        self._pool += [each for each, _ in valid]
        return [answer for answer in answers if not answer.discard]

    def _learn(self, cases: Sequence[Watched]) -> bool:
        """Keep the nearest case to each threshold, and plan a secant step from each good move."""
        is_nearer = False
        for k in self._goals.open_comparisons():
            gaps = [(_signed_gap(each, k), each) for each in cases]
            gaps = [(gap, each) for gap, each in gaps if not np.isnan(gap)]
            if not gaps:
                continue
            gaps.sort(key=lambda pair: remoteness(*pair[1].nearest(k)))
            (gap, best), kept = gaps[0], self._nearest.get(k)
            former = abs(_signed_gap(kept, k)) if kept else np.inf
            if not kept or remoteness(*best.nearest(k)) < remoteness(*kept.nearest(k)):
                self._nearest[k] = best
                # A count of steps nears its limit only slowly, however far the start is moved.
                enough = 0.9 if gap.is_integer() else 0.25
                was_far = former > self._goals.beside * self._goals.scale(k, *best.nearest(k))
                is_nearer |= abs(gap) < enough * former and was_far
            moved = [
                (gap, each)
                for gap, each in gaps
                if each.parent and gap != _signed_gap(each.parent, k)
            ]
            for gap, each in moved[:2]:
                self._steps += self._secant(k, each, gap)
        return bool(is_nearer)

    def _close_in(self, unfair: Sequence[Watched]) -> None:
        """From within rounding of a threshold, one more step may land on it."""
        for k in self._goals.open_comparisons():
            gaps = ((_signed_gap(each, k), each) for each in unfair)
            near = [
                (gap, each)
                for gap, each in gaps
                if 0 < abs(gap) <= WITHIN_ROUNDING * self._goals.scale(k, *each.nearest(k))
            ]
            for gap, each in near[:_CLOSING]:
                assert each.parent
                if (start := _signed_gap(each.parent, k)) != gap and not np.isnan(start):
                    line = each.parent.case.recipe, each.case.recipe
                    case = self._moves.along(*line, start / (start - gap))
                    self._steps.append(_Attempt(case, each.parent, bold=True))

    def _secant(self, k: int, child: Watched, gap: float) -> list[_Attempt]:
        assert child.parent
        start = _signed_gap(child.parent, k)
        if np.isnan(start):
            return []
        left, right = child.nearest(k)
        step = (
            1
            if left.is_integer() and right.is_integer()
            else self._goals.beside / 4 * self._goals.scale(k, right, right)
        )
        nearer = child if abs(gap) < abs(start) else child.parent
        targets = (-step, 0, step, -np.sign(start) * 4e4 * step)
        shares = ((target - start) / (gap - start) for target in targets)
        line = child.parent.case.recipe, child.case.recipe
        return [_Attempt(self._moves.along(*line, share), nearer, bold=True) for share in shares]

    def _is_rare(self, watched: Watched) -> bool:
        return bool((self._goals.hits[self._goals.reached(watched)] < ENOUGH_HITS).any())

    def _labelled(self, watched: Watched) -> Case:
        """A case for a branch of the reference is no edge: its author wrote that branch for it."""
        is_for_a_block = (self._goals.hits[: self._goals.blocks][watched.ran] < ENOUGH_HITS).any()
        return watched.case._replace(
            edge=watched.case.edge or ("" if is_for_a_block else Edge.THRESHOLD)
        )

    def _watch(self, attempts: Sequence[_Attempt]) -> list[tuple[Watched, list[Trace]]]:
        """Those that the reference answers. The port is not run on the others."""
        alive: list[tuple[_Attempt, list[Trace]]] = [(a, []) for a in attempts if a.case]
        for watch in self._watches:
            traces = watch.traces([attempt.case for attempt, _ in alive if attempt.case])
            alive = [
                (attempt, [*earlier, trace])
                for (attempt, earlier), trace in zip(alive, traces, strict=False)
                if trace.returned or watch.side != "reference"
            ]
        return [(Watched.of(a.case, own, a.parent), own) for a, own in alive if a.case and own]

    def _credit(self, seen: Sequence[tuple[Watched, list[Trace]]]) -> None:
        for place, watch in enumerate(self._watches):
            watch.credit(traces[place] for _, traces in seen)


def _signed_gap(watched: Watched, k: int) -> float:
    left, right = watched.nearest(k)
    return left - right
