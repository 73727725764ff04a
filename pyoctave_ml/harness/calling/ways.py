"""The ways to call a port that cannot change its meaning. Each agrees with a mention."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from typing import TypeVar

from pyoctave_ml.harness.calling.binding import Binding, Part, is_scalar, is_vector
from pyoctave_ml.harness.calling.signatures import most_alike, orders_by_name
from pyoctave_ml.harness.checks import ExpectedCase
from pyoctave_ml.harness.compare.alignment import is_diagonal
from pyoctave_ml.harness.names import padded
from pyoctave_ml.runtime.protocol.values import Value, is_numeric, is_sparse
from pyoctave_ml.runtime.python.arguments import in_snake_case

T = TypeVar("T")

_GRADIENTS, _FREELY_MIXED, _WRAPPINGS = 3, 3, 64


def subsets(items: Sequence[T]) -> list[tuple[T, ...]]:
    """All of them, and then fewer. Of many, only each alone and all but each."""
    count = len(items)
    sizes = range(count, 0, -1) if count <= _FREELY_MIXED else (count, 1, count - 1)
    return [subset for size in sizes for subset in combinations(items, size)]


def is_matrix(value: Value) -> bool:
    return is_numeric(value) and value.ndim == 2 and min(value.shape) > 1


class Harmless:
    """What these cases leave open. Each private method gives the variants of one way."""

    def __init__(self, port: Binding, cases: Sequence[ExpectedCase], *, mixes: bool) -> None:
        """If it `mixes`, each vector may have a shape of its own."""
        given = [
            (place, value, role)
            for expected in cases
            for place, value in enumerate(expected.case.arguments)
            for role in [expected.case.roles[place]]
        ]
        count = max(len(expected.case.arguments) for expected in cases)
        self.cases, self.names = cases, padded(port.signature.inputs, count, "input")
        self.values = [value for _, value, _ in given]
        self.vectors = {k: value for k, value, role in given if mixes and is_vector(value, role)}
        self.has_matrix = any(map(is_matrix, self.values))
        self.has_sparse = any(map(is_sparse, self.values))
        self.steps = [self._by_name, self._split, self._partial]
        if self._diagonal_outputs():
            self.steps.append(self._with_diagonals)
        if port.language == "Python":
            self.steps.append(self._shaped)
            if not port.is_for_arrays:
                self.steps.append(self._with_matrices)
            if any(map(_has_camel_case, self.values)):
                self.steps.append(self._in_snake_case)

    def variants(self, plain_ways: Sequence[Binding]) -> list[Binding]:
        """The fewer its mentions, the earlier a way comes."""
        ways = list(plain_ways)
        for step in self.steps:
            ways += [variant for way in ways for variant in step(way)]
        return sorted(ways[len(plain_ways) :], key=lambda way: len(way.mentions))

    def _by_name(self, way: Binding) -> Iterator[Binding]:
        parts = tuple(map(self._paired_by_name, way.parts))
        if parts != way.parts:
            mention = "its arguments are in another order, and are paired by name"
            yield _mentioning(replace(way, parts=parts), mention)

    def _paired_by_name(self, part: Part) -> Part:
        orders = orders_by_name(part.function.signature, self.names)
        if part.order is None and len(orders) == 1 and list(orders[0]) != sorted(orders[0]):
            return part._replace(order=orders[0])
        return part

    def _split(self, way: Binding) -> Iterator[Binding]:
        cost, outputs = way.parts[0], way.signature.outputs
        if len(way.parts) > 1 or len(outputs) != 2 or cost.outputs:
            return
        if len(cost.function.signature.outputs) > 1:
            return
        others = [function for function in way.gradients if function is not cost.function]
        for function in most_alike(others, cost.function.signature, _GRADIENTS):
            gradient = cost._replace(function=function)
            if function.signature.inputs != cost.function.signature.inputs:
                orders = orders_by_name(function.signature, self.names)
                gradient = gradient._replace(order=orders[0]) if len(orders) == 1 else gradient
            mention = f"{outputs[1]} comes from a second function, {function.signature.name}"
            yield _mentioning(replace(way, parts=(cost, gradient), is_split=True), mention)

    def _partial(self, way: Binding) -> Iterator[Binding]:
        given = len(way.parts[0].function.signature.outputs)  # Only Octave says.
        if way.asked_outputs and max(way.asked_outputs, given) < len(way.signature.outputs):
            partial = replace(way.with_outputs(given) if given else way, is_partial=True)
            yield _mentioning(partial, "it lacks outputs that the script never asks for")

    def _diagonal_outputs(self) -> list[int]:
        by_output = zip(*(expected.outputs for expected in self.cases), strict=False)
        return [
            place
            for place, values in enumerate(by_output)
            if all(map(is_diagonal, values)) and any(is_matrix(v) and v.any() for v in values)
        ]

    def _with_diagonals(self, way: Binding) -> Iterator[Binding]:
        diagonal = replace(way, diagonals=frozenset(self._diagonal_outputs()))
        yield _mentioning(diagonal, "it gives a diagonal matrix as a vector")

    def _shaped(self, way: Binding) -> Iterator[Binding]:
        if way.convention.vectors != "1d":
            return
        places = sorted(self.vectors)
        for kept in subsets(places)[1:]:
            yield self._with_shapes(way, kept)
        # Between vectors alone, a row would turn a mistaken `*` into their inner product.
        for row in places if self.has_matrix else ():
            for kept in dict.fromkeys([(row,), tuple(places)]):
                yield self._with_shapes(replace(way, transposed=frozenset([row])), kept)

    def _with_shapes(self, way: Binding, kept: Sequence[int]) -> Binding:
        shapes = []
        for place in kept:
            is_row = self.vectors[place].shape[1] > 1
            shape = "row" if is_row != (place in way.transposed) else "column"
            shapes.append(f"{self.names[place]} as a {shape}")
        shaped = replace(way, two_dimensional=frozenset(kept))
        return _mentioning(shaped, f"it takes {' and '.join(shapes)}")

    def _with_matrices(self, way: Binding) -> Iterator[Binding]:
        classes = ["csr_matrix"] if self.has_sparse else []
        if self.has_matrix or (self.vectors and way.convention.vectors == "column"):
            classes.append("np.matrix")
        if classes:
            changed = replace(way, convention=way.convention._replace(matrices="matrix"))
            yield _mentioning(changed, f"it takes matrices as {' or '.join(classes)}")

    def _in_snake_case(self, way: Binding) -> Iterator[Binding]:
        changed = replace(way, convention=way.convention._replace(fields="snake_case"))
        yield _mentioning(changed, "it takes the fields of a struct in snake_case")


def with_scalars_wrapped(way: Binding, cases: Sequence[ExpectedCase]) -> Iterator[Binding]:
    """For code that takes the length of what the reference was given as one number."""
    places = {
        place
        for expected in cases
        for place, given in enumerate(zip(*expected.case[:2], strict=True))
        if way.language == "Python" and is_scalar(*given)
    }
    names = padded(way.signature.inputs, max(places, default=0) + 1, "input")
    choices = (c for k in range(len(places)) for c in combinations(sorted(places), k + 1))
    for chosen in islice(choices, _WRAPPINGS):
        mention = f"it takes {' and '.join(names[k] for k in chosen)} as a vector of one"
        yield _mentioning(replace(way, wrapped=frozenset(chosen)), mention)


def _mentioning(way: Binding, mention: str) -> Binding:
    return replace(way, mentions=(*way.mentions, mention))


def _has_camel_case(value: Value) -> bool:
    if isinstance(value, dict):
        return in_snake_case(value) != list(value) or any(map(_has_camel_case, value.values()))
    return getattr(value, "dtype", None) == "O" and any(map(_has_camel_case, value.flat))
