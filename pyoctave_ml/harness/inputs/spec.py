"""Arguments with linked sizes and domains: drawing cases from them, and shrinking those."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.inputs.cases import Case, FirstFailing, bulk
from pyoctave_ml.harness.inputs.domains import Choose, Domain, Numbers, OneOf, Range, Shape
from pyoctave_ml.harness.inputs.exploring import draw_examples, from_choices, shrink_example
from pyoctave_ml.harness.inputs.handles.smooth import Smooth
from pyoctave_ml.harness.inputs.patterns import has_pattern, with_pattern
from pyoctave_ml.harness.inputs.rng import Rng, ValueEdge, batch_rngs
from pyoctave_ml.harness.inputs.sizes import ONE, Formula, Size, Sizes
from pyoctave_ml.runtime.protocol.roles import Role, Roles
from pyoctave_ml.runtime.protocol.values import Arguments, Array, Value, is_numeric

Adjust = Callable[[list[Value], Rng], list[Value]]

USUAL_SIZE, LARGE_SIZE = 8, 30
# An example from Hypothesis costs as much as ten checked cases, so it draws few, and small ones.
_ONE_IN, _MOST_EXAMPLES, _CHOSEN_SIZES = 20, 12, 4
CHOSEN = "small, round values"
_VALUE_EDGES = [ValueEdge.ORDINARY] * 7 + list(ValueEdge)[1:] + [ValueEdge.TIES]
_SIZE_EDGES = [""] * 6 + ["a size of one", "a size of one", "equal sizes", "large"]


@dataclass(frozen=True)
class Argument:
    """`cast` is a NumPy dtype's name, "complex", "sparse" or "text". With `options`, the argument
    is simply one of those values. A `function` is made from the number that is drawn."""

    name: str
    shape: tuple[Formula, ...] = (ONE, ONE)
    domain: Domain = Numbers()  # noqa: RUF009
    patterns: tuple[str, ...] = ()
    cast: str = ""
    options: tuple[Value, ...] = ()
    function: Smooth | None = None

    @cached_property
    def role(self) -> Role:
        domain = self.domain
        labels = isinstance(domain, Range) or (
            isinstance(domain, OneOf) and not any(option % 1 for option in domain.options)
        )
        whole = isinstance(domain, Numbers) and domain.whole
        if self.options or self.function or self.cast == "text":
            return Role.BY_SHAPE
        if self.shape == (ONE, ONE):
            return Role.COUNT if labels or whole else Role.SCALAR
        if len(self.shape) == 2 and ONE in self.shape:
            return Role.LABEL_VECTOR if labels else Role.WHOLE_VECTOR if whole else Role.VECTOR
        return Role.LABEL_MATRIX if labels else Role.WHOLE_MATRIX if whole else Role.MATRIX

    @property
    def formulas(self) -> list[Formula]:
        """All that give its size, or the sizes of what a function takes and gives."""
        own = (
            (self.function.shape, *(p.shape for p in self.function.parameters))
            if self.function
            else ()
        )
        return [formula for shape in (self.shape, *own) for formula in shape]

    def shape_at(self, sizes: Sizes) -> Shape:
        return tuple([max(formula.evaluate(sizes), 0) for formula in self.shape])

    def draw(self, rng: Rng, sizes: Sizes) -> Value:
        if self.options:
            return rng.pick(self.options)
        shape = self.shape_at(sizes)
        values = self.domain.draw(rng, shape, sizes)
        if self.cast == "complex":
            return values + 1j * self.domain.draw(rng, shape, sizes)
        if self.cast == "sparse":
            return np.where(rng.arrays.random(shape) < 0.5, values, 0.0)
        return values

    def choose(self, choose: Choose, sizes: Sizes) -> Value:
        if self.options:
            return self.options[choose(len(self.options))]
        values = self.domain.choose(choose, self.shape_at(sizes), sizes)
        if self.cast == "complex":
            return values + 1j * self.domain.choose(choose, values.shape, sizes)
        return values

    def finish(self, values: Value) -> Value:
        """Give drawn numbers their patterns and class."""
        for pattern in self.patterns:
            values = with_pattern(values, pattern) if values.size else values
        if self.cast in ("", "complex"):
            return values
        if self.cast == "text":
            return "".join(map(chr, values.astype(int).ravel()))
        if self.cast == "sparse":
            from scipy.sparse import csc_array

            return csc_array(values)
        if "int" in self.cast:
            values = values.clip(np.iinfo(self.cast).min, np.iinfo(self.cast).max)
        return values.astype(self.cast)


class Recipe(NamedTuple):
    spec: "Spec"
    sizes: Sizes
    values: list[Value]


@dataclass(frozen=True)
class Spec:
    """A family of cases. Sizes come in an order in which each bound uses only earlier ones.

    `adjust` edits the drawn values, for what domains cannot say; shrinking does not repeat it.
    `accepts` filters the values, both in drawing and in shrinking.
    `assemble` makes the real arguments from the values, and `roles` are then theirs. `edge` marks
    every case of the family as unusual.
    """

    arguments: tuple[Argument, ...]
    sizes: tuple[Size, ...] = ()
    adjust: Adjust | None = None
    accepts: Callable[[list[Value]], bool] = lambda values: True
    assemble: Callable[..., Arguments] | None = None
    roles: Roles = ()
    edge: str = ""

    @cached_property
    def own_roles(self) -> Roles:
        return self.roles or tuple(argument.role for argument in self.arguments)

    @cached_property
    def dimensions(self) -> list[str]:
        used = {name for a in self.arguments for formula in a.formulas for name in formula.names}
        return [size.name for size in self.sizes if size.name in used]

    def draw(self, rng: Rng, value_edge: ValueEdge | None = None) -> Case:
        """Draw a case. With a value_edge given, its sizes are ordinary."""
        for _ in range(200):
            rng.value_edge, rng.seen = (
                rng.pick(_VALUE_EDGES) if value_edge is None else value_edge,
                [],
            )
            size_edge = rng.pick(_SIZE_EDGES) if self.dimensions and value_edge is None else ""
            sizes = self._draw_sizes(rng, size_edge)
            values = [argument.draw(rng, sizes) for argument in self.arguments]
            if self.adjust:
                values = self.adjust(values, rng)
            if self.accepts(values):
                break
        if size_edge == "large" or (size_edge == "a size of one" and 1 not in sizes.values()):
            size_edge = ""
        return self.case(sizes, values, self.edge or size_edge or rng.value_edge.value)

    def choose(self, choose: Choose) -> Case | None:
        """Make a case of the caller's choices, or nothing if it would not be accepted."""
        sizes: dict[str, int] = {}
        for size in self.sizes:
            low = size.low(sizes)
            count = max(size.high(sizes) - low + 1, 1) if size.high else _CHOSEN_SIZES
            is_dimension = size.name in self.dimensions
            sizes[size.name] = low + choose(min(count, _CHOSEN_SIZES) if is_dimension else count)
        values = [argument.choose(choose, sizes) for argument in self.arguments]
        if self.adjust:
            values = self.adjust(values, Rng(choose(16)))
        return self.case(sizes, values, self.edge or CHOSEN) if self.accepts(values) else None

    def _draw_sizes(self, rng: Rng, edge: str) -> dict[str, int]:
        sizes: dict[str, int] = {}
        least = rng.pick(self.dimensions) if edge == "a size of one" else ""
        common = rng.between(2, 5) if edge == "equal sizes" else 0
        for size in self.sizes:
            low = size.low.evaluate(sizes)
            usual = low - 1 + (LARGE_SIZE if edge == "large" else USUAL_SIZE)
            high = max(low, size.high.evaluate(sizes)) if size.high else usual
            if size.favourites and edge in ("", "large") and rng.random() < 0.5:
                value = min(max(rng.pick(size.favourites), low), high)
            elif size.name not in self.dimensions:
                value = rng.between(low, high)
            elif size.name == least:
                value = low
            elif common:
                value = min(max(common, low), high)
            else:  # Ordinary sizes all differ, so that no mix-up of two of them can hide.
                for _ in range(4):
                    value = rng.between(min(max(low, 2), high), high)
                    if value not in sizes.values():
                        break
            sizes[size.name] = value
        return sizes

    def case(self, sizes: Sizes, values: list[Value], edge: str) -> Case:
        finished = [a.finish(value) for a, value in zip(self.arguments, values, strict=True)]
        for place, argument in enumerate(self.arguments):
            if function := argument.function:
                names = [other.name for other in self.arguments]
                seed = values[names.index(function.derived_from or argument.name)]
                finished[place] = function.made(int(abs(seed.item())), sizes)
        arguments = self.assemble(*finished) if self.assemble else tuple(finished)
        return Case(arguments, self.own_roles, edge, Recipe(self, sizes, values))

    def smaller(self, sizes: Sizes, values: list[Value], edge: str) -> Iterator[Case]:
        """Yield cases with one size cut or one argument simplified, the boldest first."""
        for new_sizes in self._smaller_sizes(sizes):
            for from_end in (False, True):
                cut = [
                    self._cut(argument, value, new_sizes, from_end)
                    for argument, value in zip(self.arguments, values, strict=True)
                ]
                if all(value is not None for value in cut) and self.accepts(cut):
                    yield self.case(new_sizes, cut, edge)
        for place, (argument, value) in enumerate(zip(self.arguments, values, strict=True)):
            for simple in () if argument.options else _simpler(value):
                changed = [*values[:place], simple, *values[place + 1 :]]
                if argument.domain.admits(simple.real, sizes) and self.accepts(changed):
                    yield self.case(sizes, changed, edge)

    def _smaller_sizes(self, sizes: Sizes) -> Iterator[Sizes]:
        for size in self.sizes:
            low, now = size.low(sizes), sizes[size.name]
            for value in sorted({low, (low + now) // 2, now - 1} & set(range(low, now))):
                new = {**sizes, size.name: value}
                for other in self.sizes:
                    high = other.high(new) if other.high else new[other.name]
                    new[other.name] = max(min(new[other.name], high), other.low(new))
                if all(new[name] <= sizes[name] for name in new):
                    yield new

    @staticmethod
    def _cut(argument: Argument, value: Value, sizes: Sizes, from_end: bool) -> Value | None:
        if argument.options:
            return value
        shape = argument.shape_at(sizes)
        starts = [old - new if from_end else 0 for old, new in zip(value.shape, shape, strict=True)]
        part = value[tuple(slice(at, at + new) for at, new in zip(starts, shape, strict=True))]
        if isinstance(argument.domain, Range):
            part = part.clip(argument.domain.low(sizes), argument.domain.high(sizes))
        return part if part.shape == shape else None

    def fits(self, arguments: Arguments) -> bool:
        """Whether a real call has these shapes, domains and patterns, at any size."""
        if self.assemble or len(arguments) != len(self.arguments):
            return False
        if not all(is_numeric(value) and value.dtype.char in "d?" for value in arguments):
            return False
        pairs = list(zip(self.arguments, (value.astype(float) for value in arguments), strict=True))
        facts: list[tuple[Formula, float]] = []
        for argument, value in pairs:
            facts += zip(argument.shape, value.shape, strict=False)
            domain = argument.domain
            if isinstance(domain, Range) and domain.low == domain.high and value.size == 1:
                facts.append((domain.low, value.item()))
        sizes = _solve(facts)
        sizes |= {size.name: 2**31 for size in self.sizes if size.name not in sizes}
        return all(
            argument.shape_at(sizes) == value.shape
            and argument.domain.admits(value, sizes)
            and all(has_pattern(value, pattern) for pattern in argument.patterns)
            for argument, value in pairs
        )


def _solve(facts: list[tuple[Formula, float]]) -> dict[str, int]:
    """Find the sizes that give formulas their values, one unknown at a time."""
    sizes: dict[str, int] = {}
    for _ in facts:
        for formula, value in facts:
            unknown = formula.names - sizes.keys()
            if len(unknown) == 1 and math.isfinite(value):
                (name,) = unknown
                base = formula(sizes | {name: 0})
                if slope := formula(sizes | {name: 1}) - base:
                    sizes[name] = int((value - base) // slope)
    return sizes


def _simpler(values: Array) -> Iterator[Array]:
    """Yield roundings of the whole array, then of single elements."""
    if values.size > 400:
        return iter(())
    digits = len(repr(values.tolist()))
    options = [values.round(decimals) + 0.0 for decimals in (0, 1, 2, 4)]
    for index in np.ndindex(values.shape if values.size <= 12 else (0,)):
        for simple in (1.0, values[index].round() + 0.0, values[index].round(1) + 0.0):
            options.append(values.copy())
            options[-1][index] = simple
    return (option for option in options if len(repr(option.tolist())) < digits)


@dataclass(frozen=True)
class Drawn:
    """A case of each spec, then specs at random. Repeat a spec to favour it.

    NumPy draws most of them. Those that Hypothesis draws end the first batch.
    """

    specs: Sequence[Spec]

    def typical_bulk(self) -> int:
        return max((bulk(spec.draw(Rng(0)).arguments) for spec in self.specs), default=0)

    def batches(self, seed: int, count: int) -> Iterator[list[Case]]:
        if not (self.specs and count):
            return
        distinct = {id(spec): spec for spec in self.specs}.values()
        unused, spare = iter(distinct), max(count - len(distinct), 0)
        chosen = self._examples(seed, min(math.ceil(spare / _ONE_IN), _MOST_EXAMPLES))
        for rng, size in batch_rngs(seed, count):
            specs = [next(unused, rng.pick(self.specs)) for _ in range(size - len(chosen))]
            yield [*(spec.draw(rng) for spec in specs), *chosen]
            chosen = []

    def _choose(self, choose: Choose) -> Case | None:
        return self.specs[choose(len(self.specs))].choose(choose)

    def _examples(self, seed: int, count: int) -> list[Case]:
        # The first example is the least of everything, whatever the seed. Shrinking gets there.
        run = seed, count + 1
        examples = draw_examples(from_choices(self._choose), *run)[1:] if count else []
        return [case._replace(run=run) for case in examples if case]

    def can_vary(self) -> bool:
        return any(spec.arguments for spec in self.specs)

    def shrink(self, case: Case, first_failing: FirstFailing) -> None:
        if case.run:
            shrink_example(from_choices(self._choose), lambda each: each, case, first_failing)
            return
        found: Case | None = case
        while found is not None and found.recipe is not None:
            spec, sizes, values = found.recipe
            found = first_failing(list(spec.smaller(sizes, values, found.edge)))
