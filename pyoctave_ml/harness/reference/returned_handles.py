"""Choosing where to call the handles that a reference returns, so that they compare as values."""

from collections.abc import Callable, Sequence

import numpy as np

from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.runtime.protocol.outcomes import Outcome
from pyoctave_ml.runtime.protocol.values import (
    Arguments,
    Array,
    Opaque,
    Sampled,
    Value,
    handles_in,
    is_numeric,
    leaves,
    mapped,
    sampled_in,
)

MAX_ARGUMENTS = 3
_SHARES, _PLAIN_NUMBERS = (0.13, 0.41, 0.77), (0.37, -1.3, 2.6)
_MAX_ELEMENTS, _MAX_SHAPES = 10_000, 8
_NOT_ASKED = Opaque("not asked")


def with_values(
    cases: Sequence[Case],
    outcomes: Sequence[Outcome],
    used: Sequence[Arguments],
    run: Callable[[Sequence[Case]], list[Outcome]],
) -> list[tuple[Case, Outcome]]:
    """Run again the cases that returned handles. `used` are the points that the script used.

    Many points are offered, and each handle keeps those of the one form that suits it best.
    """
    pairs = list(zip(cases, outcomes, strict=True))
    places = [k for k, outcome in enumerate(outcomes) if handles_in(outcome.outputs)]
    if not places:
        return pairs
    offered = [
        cases[k]._replace(asked=Sampled((*used, *_near(cases[k].arguments, outcomes[k].outputs))))
        for k in places
    ]
    for place, case, outcome in zip(places, offered, run(offered), strict=True):
        pairs[place] = _narrowed(case, outcome, len(used))
    return pairs


def is_uncalled(outputs: Arguments) -> bool:
    return any(all(isinstance(r, Opaque) for r in each.results) for each in sampled_in(outputs))


def _near(arguments: Arguments, outputs: Arguments) -> list[Arguments]:
    arrays = [
        leaf
        for value in (*arguments, *outputs)
        for leaf in leaves(value)
        if is_numeric(leaf) and leaf.dtype == float and 1 < leaf.size <= _MAX_ELEMENTS
    ]
    numbers = list(_PLAIN_NUMBERS)
    if arrays and np.isfinite(first := arrays[0].ravel()).all():  # Such as the nodes of a spline.
        low, high = first.min(), first.max()
        numbers = [*(low + share * (high - low) for share in _SHARES), low, high, first[1]]
    shapes = [(length, 1) for array in arrays for length in array.shape if length > 1]
    shapes += [(2, 1), (3, 1), *((array.size, 1) for array in arrays), *(a.shape for a in arrays)]
    lasts = [np.array([[number]]) for number in numbers]
    lasts += map(_plain_array, list(dict.fromkeys(shapes))[:_MAX_SHAPES])
    leading = [np.array([[number]]) for number in _PLAIN_NUMBERS]
    return [
        (np.ones((1, 1)), *(leading[(k + j) % len(leading)] for j in range(count)), last)
        for count in range(MAX_ARGUMENTS)
        for k, last in enumerate(lasts)
    ]


def _plain_array(shape: tuple[int, ...]) -> Array:
    return np.random.default_rng(0).uniform(0.2, 2, shape).round(2)


def _narrowed(case: Case, outcome: Outcome, used: int) -> tuple[Case, Outcome]:
    assert case.asked
    chosen = {
        id(each): _suited(Sampled(case.asked.points, each.results), used)
        for each in sampled_in(outcome.outputs)
    }
    kept = sorted(set().union(*chosen.values()))
    points = tuple(case.asked.points[k] for k in kept)

    def narrowed(leaf: Value) -> Value:
        if not isinstance(leaf, Sampled):
            return leaf
        own = chosen[id(leaf)]
        return Sampled(points, tuple(leaf.results[k] if k in own else _NOT_ASKED for k in kept))

    outputs = tuple(mapped(output, narrowed) for output in outcome.outputs)
    return case._replace(asked=Sampled(points)), outcome._replace(outputs=outputs)


def _suited(handle: Sampled, used: int) -> set[int]:
    """Octave answers much that no author meant, such as `A * x` for a number, or too few arguments.

    So the script's form comes first. Else it is the most arguments, as numbers if the results are.
    """

    def form(k: int) -> tuple[object, ...]:
        return tuple(map(np.shape, handle.points[k]))

    def is_for_numbers(k: int) -> bool:
        return all(np.size(value) == 1 for value in (*handle.points[k], handle.results[k]))

    answered = [k for k, result in enumerate(handle.results) if not isinstance(result, Opaque)]
    by_script = [k for k in answered if k < used]
    ranked = sorted(
        answered,
        key=lambda k: (-len(form(k)), not is_for_numbers(k), np.size(handle.points[k][-1]) == 1),
    )
    forms = {form(k) for k in by_script or ranked[:1]}
    count = len(next(iter(forms), ()))
    is_elementwise = all(np.shape(handle.results[k]) == form(k)[-1] for k in by_script)
    return {
        k
        for k in answered
        if form(k) in forms
        or (by_script and is_elementwise and len(form(k)) == count and is_for_numbers(k))
    }
