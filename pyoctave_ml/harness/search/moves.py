"""Ways to make a new case from one in hand. Each keeps to its spec, so to what made it valid."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from pyoctave_ml.harness.inputs.captured.structure import ORDERS
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.inputs.domains import Numbers, OneOf
from pyoctave_ml.harness.inputs.rng import Rng, ValueEdge
from pyoctave_ml.harness.inputs.sizes import Size, Sizes
from pyoctave_ml.harness.inputs.spec import LARGE_SIZE, Argument, Recipe, Spec
from pyoctave_ml.harness.reasons import Edge
from pyoctave_ml.runtime.protocol.values import Array, Value, is_numeric

MAX_ELEMENTS, MAX_SIZE = 40_000, 1100  # Two square matrices can grow past 128.
_MAX_REACH, _USUAL_OPTIONS = 1e7, range(11)


class Moves:
    """If the specs only guess at the valid sizes, as those of a script do, it `stretches` them."""

    def __init__(self, rng: Rng, *, stretches: bool) -> None:
        self.rng, self.stretches = rng, stretches

    def gentle(self, recipe: Recipe) -> Case | None:
        """Another case that is likely to take the same path."""
        return self._changed(recipe, self.rng.pick((self._jitter, self._jitter, self._redraw_some)))

    def bold(self, recipe: Recipe) -> Case | None:
        if recipe.sizes and self.rng.random() < 0.1:
            name = self.rng.pick(sorted(recipe.sizes))
            return self.resized(recipe, name, recipe.sizes[name] + self.rng.pick((-2, -1, 1, 2, 7)))
        if self.rng.random() < 0.1:
            return self._in_other_units(recipe)
        moves = (self._scale, self._scale, self._zero, self._zero, self._negate, self._round)
        others = (self._jitter, self._repeat, self._thin, self._redraw_one)
        return self._changed(recipe, self.rng.pick((*moves, *others)))

    def with_value(self, recipe: Recipe, old: float, new: float) -> Iterator[Case | None]:
        """Where a side of a comparison is an element or a size as given, put another there. An
        order or a spacing would undo that, so such an array is also stretched as a whole."""
        for place in _numeric(recipe):
            argument, values = recipe.spec.arguments[place], recipe.values[place]
            is_ordered = not {*ORDERS}.isdisjoint(argument.patterns) and not argument.cast
            values = argument.finish(values) if is_ordered else values
            if old and (found := np.abs(values) == abs(old)).any():
                put = np.where(found, np.sign(values) * np.sign(old) * new, values)
                yield self._with(recipe, {place: put}, is_named_by_code=True)
                if is_ordered and new:
                    stretched = values * abs(new / old)
                    yield self._with(recipe, {place: stretched}, is_named_by_code=True)
        for name, size in recipe.sizes.items():
            if size == old and new.is_integer():
                yield self.resized(recipe, name, int(new))

    def each_times(self, recipes: Sequence[Recipe], factor: float) -> list[Case]:
        """Each argument in turn, where only the script's calls say what is valid. The first case
        that allows it is taken: an interval can end at zero only if it starts below."""
        found: dict[int, Case] = {}
        for recipe in recipes if self.stretches else ():
            for k in (k for k in _numeric(recipe) if k not in found and recipe.values[k].any()):
                case = self._with(recipe, {k: factor * recipe.values[k]})
                if case is None:
                    continue
                # It may be kept whole, or be given a pattern.
                kept = case.recipe.values[k]
                made = recipe.spec.arguments[k].finish(kept)
                if not is_numeric(made) or kept.any() == made.any() == bool(factor):
                    found[k] = case
        return list(found.values())

    def with_empty_intervals(self, recipe: Recipe) -> Iterator[Case]:
        """Two ends that increase can never both be drawn as zero."""
        spec, sizes, values = recipe
        free = {size.name for size in spec.sizes if size.low != size.high}
        for k, argument in enumerate(spec.arguments):
            is_fixed = all(free.isdisjoint(length.names) for length in argument.shape)
            if argument.patterns == ("increasing",) and is_fixed and values[k].shape == (1, 2):
                arguments = list(spec.arguments)
                arguments[k] = replace(argument, patterns=())
                ends = [*values[:k], np.zeros((1, 2)), *values[k + 1 :]]
                case = replace(spec, arguments=tuple(arguments)).case(sizes, ends, "")
                yield Case(case.arguments, case.roles, Edge.EMPTY_INTERVAL)

    def other_options(self, recipe: Recipe) -> Iterator[Case | None]:
        """An `else` is for a value that neither the script nor the code names."""
        for place in _numeric(recipe) if self.stretches else ():
            domain, value = recipe.spec.arguments[place].domain, recipe.values[place]
            if isinstance(domain, OneOf) and value.size == 1 and value.dtype != bool:
                for option in np.setdiff1d(_USUAL_OPTIONS, domain.options):
                    values = [*recipe.values]
                    values[place] = np.full_like(value, option)
                    yield self._case(recipe.spec, dict(recipe.sizes), values)

    def along(self, start: Recipe, end: Recipe, share: float) -> Case | None:
        """On the line through two cases of the same sizes."""
        if start.spec is not end.spec or start.sizes != end.sizes or abs(share) > _MAX_REACH:
            return None
        pairs = {place: (start.values[place], end.values[place]) for place in _numeric(start)}
        return self._with(
            start, {k: np.where(a == b, a, a + share * (b - a)) for k, (a, b) in pairs.items()}
        )

    def may_grow(self, spec: Spec, size: Size) -> bool:
        """Never past a bound that the user or a contract set."""
        if size.high is None:
            return True
        bounds = [other for other in spec.sizes if other.name in size.high.names]
        is_open = self.stretches and size.high != size.low
        return is_open and all(self.may_grow(spec, bound) for bound in bounds)

    def resized(self, recipe: Recipe, name: str, wanted: int) -> Case | None:
        """With one size changed and the others following it. What still fits keeps its value."""
        return self._resized(recipe, {name: wanted}) or self.raised_together(recipe, name, wanted)

    def raised_together(self, recipe: Recipe, name: str, wanted: int) -> Case | None:
        """Counts may have to keep their order, and to stay below the sizes that bound them. So may
        dimensions, as a kernel stays shorter than its signal."""
        spec, old = recipe.spec, recipe.sizes
        if name in spec.dimensions:
            alike = {s.name for s in spec.sizes if self.may_grow(spec, s)} & {*spec.dimensions}
        else:
            alike = old.keys() - {*spec.dimensions}
        names = {name, *(n for n in alike if old[n] >= old[name])}
        highs = [size.high for size in recipe.spec.sizes if size.name in names and size.high]
        names = names.union(*(high.names for high in highs))
        return self._resized(recipe, {n: old[n] + wanted - old[name] for n in names})

    def _resized(self, recipe: Recipe, wanted: Sizes) -> Case | None:
        spec, sizes = recipe.spec, dict[str, int]()
        for size in spec.sizes:
            value = wanted.get(size.name, recipe.sizes[size.name])
            if size.high is None:
                high = MAX_SIZE
            elif size.name in wanted and self.may_grow(spec, size):
                high = min((sizes[bound] for bound in size.high.names), default=MAX_SIZE)
            else:
                high = size.high(sizes)
            sizes[size.name] = max(min(value, high), size.low(sizes))
        elements = sum(math.prod(argument.shape_at(sizes)) for argument in spec.arguments)
        if not wanted.items() <= sizes.items() or elements > MAX_ELEMENTS:
            return None
        self.rng.value_edge = ValueEdge.ORDINARY
        values = [
            copy.copy(value) if _fits(argument, value, sizes) else self._drawn(argument, sizes)
            for argument, value in zip(spec.arguments, recipe.values, strict=True)
        ]
        return self._case(spec, sizes, values)

    def _drawn(self, argument: Argument, sizes: Sizes) -> Value:
        """A large random triangle is all but singular, unless it is faint beside its diagonal."""
        values = argument.draw(self.rng, sizes)
        if {"upper", "lower"}.isdisjoint(argument.patterns) or len(values) <= LARGE_SIZE:
            return values
        faint = np.where(np.eye(*values.shape[:2]).T, values.T, values.T / len(values)).T
        return faint if argument.domain.admits(faint.real, sizes) else values

    def _in_other_units(self, recipe: Recipe) -> Case | None:
        """Numbers that keep an order, as the ends of an interval do, can only move far together."""
        factor, arguments = self._factor(), recipe.spec.arguments
        domains = {place: arguments[place].domain for place in _numeric(recipe)}
        real = [k for k, each in domains.items() if isinstance(each, Numbers) and not each.whole]
        scaled = {place: recipe.values[place] * factor for place in real}
        allowed = {k: new for k, new in scaled.items() if domains[k].admits(new.real, recipe.sizes)}
        return self._with(recipe, allowed) if allowed else None

    def _factor(self) -> float:
        return 10.0 ** self.rng.pick((-7, -4, -2, -1, 1, 2, 4))

    def _changed(self, recipe: Recipe, move: Callable[[Recipe, int], Array]) -> Case | None:
        if not (places := _numeric(recipe)):
            return None
        place = self.rng.pick(places)
        return self._with(recipe, {place: move(recipe, place)})

    def _with(
        self, recipe: Recipe, changes: dict[int, Array], *, is_named_by_code: bool = False
    ) -> Case | None:
        """A value that the code compares with is meant to come, whatever bounds were guessed."""
        values = [
            value.copy() if isinstance(value, np.ndarray) else value for value in recipe.values
        ]
        for place, new in changes.items():
            domain = recipe.spec.arguments[place].domain
            if not isinstance(domain, Numbers) or domain.whole:
                new = np.rint(new)
            if np.isfinite(new).sum() < np.isfinite(values[place]).sum():
                return None
            is_free = is_named_by_code and self.stretches and isinstance(domain, Numbers)
            if not (is_free or domain.admits(new.real, recipe.sizes)):
                return None
            values[place] = new + 0.0  # Adding zero turns -0 into 0.
        return self._case(recipe.spec, dict(recipe.sizes), values)

    def _case(self, spec: Spec, sizes: dict[str, int], values: list[Value]) -> Case | None:
        if spec.adjust:
            values = spec.adjust(values, self.rng)
        return spec.case(sizes, values, spec.edge) if spec.accepts(values) else None

    def _part(self, values: Array) -> tuple[slice, ...]:
        """All of an array, or a stretch of it along each axis."""

        def stretch(length: int) -> slice:
            start, stop = sorted(self.rng.between(0, length - 1) for _ in range(2))
            half = slice(length // 2) if self.rng.random() < 0.5 else slice(length // 2, None)
            return self.rng.pick(
                (slice(None), slice(start, stop + 1), slice(start, start + 1), half)
            )

        return (
            ()
            if self.rng.random() < 0.3
            else tuple(stretch(n) if n > 1 else slice(None) for n in values.shape)
        )

    def _times(self, recipe: Recipe, place: int, factor: float) -> Array:
        values: Array = recipe.values[place].copy()
        values[self._part(values)] *= factor
        return values

    def _scale(self, recipe: Recipe, place: int) -> Array:
        return self._times(recipe, place, self._factor())

    def _zero(self, recipe: Recipe, place: int) -> Array:
        return self._times(recipe, place, 0)

    def _negate(self, recipe: Recipe, place: int) -> Array:
        return self._times(recipe, place, -1)

    def _round(self, recipe: Recipe, place: int) -> Array:
        return np.asarray(np.rint(recipe.values[place]))

    def _jitter(self, recipe: Recipe, place: int) -> Array:
        values = recipe.values[place]
        return np.asarray(values * self.rng.arrays.normal(1, 0.1, values.shape))

    def _redraw_some(self, recipe: Recipe, place: int) -> Array:
        return self._redrawn(recipe, place, lambda chances: chances < 0.3)

    def _redraw_one(self, recipe: Recipe, place: int) -> Array:
        return self._redrawn(recipe, place, lambda chances: chances == chances.min())

    def _redrawn(self, recipe: Recipe, place: int, chosen: Callable[[Array], Array]) -> Array:
        self.rng.value_edge = ValueEdge.ORDINARY
        values: Array = recipe.values[place]
        new = recipe.spec.arguments[place].draw(self.rng, recipe.sizes)
        return np.asarray(np.where(chosen(self.rng.arrays.random(values.shape)), new, values))

    def _repeat(self, recipe: Recipe, place: int) -> Array:
        """Make it equal to another argument, to its transpose, or to its own first element."""
        values = recipe.values[place]
        others = [recipe.values[k] for k in _numeric(recipe) if k != place]
        options = [values.T, np.full_like(values, values.flat[0]), *others]
        alike = [
            each for each in options if each.shape == values.shape and each.dtype == values.dtype
        ]
        chosen = self.rng.pick(alike)
        return np.asarray((values + chosen) / 2 if chosen is options[0] else chosen)

    def _thin(self, recipe: Recipe, place: int) -> Array:
        """Make it the identity, or keep only its diagonal, or the largest element of each row."""
        values = recipe.values[place]
        if values.ndim == 2 and self.rng.random() < 0.7:
            return np.asarray(self.rng.pick((values, np.ones_like(values))) * np.eye(*values.shape))
        return np.where(np.abs(values) == np.abs(values).max(axis=-1, keepdims=True), values, 0.0)


def _fits(argument: Argument, value: Value, sizes: Sizes) -> bool:
    if argument.options:
        return True
    return value.shape == argument.shape_at(sizes) and argument.domain.admits(value.real, sizes)


def _numeric(recipe: Recipe) -> list[int]:
    arguments = recipe.spec.arguments
    return [k for k, each in enumerate(arguments) if not each.options and np.size(recipe.values[k])]
