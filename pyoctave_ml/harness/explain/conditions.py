"""The one condition on the arguments that best tells the failing cases from the passing ones."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.explain.traits import Quantity, Traits
from pyoctave_ml.runtime.protocol.values import Array

# The share of the passing cases that may meet a condition, and the odds that chance made it fit.
_NEARLY_NONE, CHANCE = 0.1, 1e-4
_FEWEST_PASSING, _CENTRES = 5, 16
_SMALL = 4  # A larger size is seldom part of a function's meaning.


class Condition(NamedTuple):
    """`freedom` counts the bounds that were fitted to the cases. A `broad` one need not be rare."""

    text: str
    holds: Callable[[Traits], bool]
    freedom: int = 0
    is_broad: bool = False


def best_condition(
    failing: Sequence[Traits],
    passing: Sequence[Traits],
    scripts: Sequence[Traits],
    chance: float = CHANCE,
) -> Condition | None:
    """`scripts` are the script's own calls. The odds of a fit by luck must be under `chance`."""
    if len(passing) < _FEWEST_PASSING:
        return None
    total, fitting = len(failing) + len(passing), []
    for condition in _candidates(failing, passing, scripts):
        if not all(map(condition.holds, failing)):
            continue
        met = sum(map(condition.holds, passing))
        odds = math.comb(len(failing) + met, met) / math.comb(total, len(failing))
        is_proved = odds * len(passing) ** condition.freedom < chance
        if is_proved and (met <= _NEARLY_NONE * len(passing) or condition.is_broad):
            fitting.append((met, condition))
    # A plainer condition yields only to one that is clearly sharper.
    fewest = min((met for met, _ in fitting), default=0)
    return next((condition for met, condition in fitting if met <= 1.5 * fewest + 1), None)


def _candidates(
    failing: Sequence[Traits], passing: Sequence[Traits], scripts: Sequence[Traits]
) -> Iterator[Condition]:
    """The plainest first."""
    for fact in failing[0].facts:
        yield Condition(fact, partial(_has_fact, fact))
    for name in scripts[0].arrays if scripts else ():
        shape, *others = {call.shape_of(name) for call in scripts}
        if not others and math.prod(shape) > 1:
            # Code for 3 x 3 may be right at other sizes by luck, as when a branch is not taken.
            text = f"{name} is not {' x '.join(map(str, shape))}"
            yield Condition(text, partial(_lacks_shape, name, shape), is_broad=max(shape) <= _SMALL)
    shared = [q for q in failing[0].quantities if all(q in each.quantities for each in failing)]
    bounds = [bound for quantity in shared for bound in _bounds(quantity, failing, passing)]
    yield from sorted(bounds, key=lambda condition: condition.freedom)


def _has_fact(fact: str, traits: Traits) -> bool:
    return fact in traits.facts


def _lacks_shape(name: str, shape: tuple[int, ...], traits: Traits) -> bool:
    return traits.shape_of(name) != shape


def _is_within(quantity: Quantity, low: float, high: float, traits: Traits) -> bool:
    values = traits.quantities.get(quantity, np.zeros(0))
    return bool(((low <= values) & (values <= high)).any())


def _bounds(
    quantity: Quantity, failing: Sequence[Traits], passing: Sequence[Traits]
) -> Iterator[Condition]:
    """Each stretch that every failing case enters, widened as far as the nearest passing value."""
    own = [np.unique(v[np.isfinite(v)]) for v in (each.quantities[quantity] for each in failing)]
    others = np.concatenate([[], *(each.quantities.get(quantity, []) for each in passing)])
    if not all(values.size for values in own):
        return
    stretches = [
        (min(values[-1] for values in own), math.inf),
        (-math.inf, max(values[0] for values in own)),
        _narrowest(own, np.sort(others)),
    ]
    for least, most in stretches:
        # Cases that the search made from one parent share its values, whatever the fault.
        if least == most and float(f"{least:.6g}") != least:
            continue
        below = others[others < least].max(initial=-math.inf)
        above = others[others > most].min(initial=math.inf)
        if quantity.is_count:
            low, high = below + 1, above - 1
            more, less = f"more than {below:.0f}", f"less than {above:.0f}"
        else:
            low, high = _roundest(least, below), _roundest(most, above)
            more = f"{'at least' if low == least else 'more than'} {low:.12g}"
            less = f"{'at most' if high == most else 'less than'} {high:.12g}"
        if math.isfinite(low) and math.isfinite(high):
            words = f"{low:.12g}" if low == high else f"between {low:.12g} and {high:.12g}"
            freedom = 2
        elif math.isfinite(low) or math.isfinite(high):
            words, freedom = more if math.isfinite(low) else less, 1
        else:
            continue
        # A passing value that is itself the bound lies outside.
        low, high = max(low, np.nextafter(below, least)), min(high, np.nextafter(above, most))
        yield Condition(
            quantity.phrase.format(words), partial(_is_within, quantity, low, high), freedom
        )


def _narrowest(own: Sequence[Array], others: Array) -> tuple[float, float]:
    """A stretch with a value of each case, and as few of the sorted `others` as can be found."""

    ranks = [np.searchsorted(others, values) for values in own]

    def stretch_about(centre: int) -> tuple[float, float]:
        nearest = [v[np.abs(rank - centre).argmin()] for v, rank in zip(own, ranks, strict=True)]
        return min(nearest), max(nearest)

    stretches = map(stretch_about, min(ranks, key=len)[:_CENTRES])
    return min(stretches, key=lambda ends: np.ptp(np.searchsorted(others, ends)))


def _roundest(inside: float, outside: float) -> float:
    """The number with the fewest digits from one to the other, both included."""
    low, high = sorted((inside, outside))
    if math.isinf(outside):
        return outside
    if low <= 0 <= high:
        return 0.0
    top = math.ceil(math.log10(max(abs(low), abs(high))))
    for decimals in range(-top, 12 - top):
        for end in (outside, (low + high) / 2, inside):
            if low <= (rounded := round(float(end), decimals)) <= high:
                return rounded
    return inside
