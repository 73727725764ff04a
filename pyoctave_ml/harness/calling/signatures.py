"""What the names in a port's signatures suggest about how to call it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations, permutations

from pyoctave_ml.harness.names import place_of, plain
from pyoctave_ml.runtime.functions import Function
from pyoctave_ml.runtime.protocol.signature import Signature

Order = tuple[int, ...]

_GRADIENT = re.compile("grad|jac|deriv", re.IGNORECASE)
_FREELY_ORDERED = 4


def could_be_gradient(name: str) -> bool:
    return bool(_GRADIENT.search(name))


def reorderings(count: int) -> Iterator[Order]:
    """The usual order, and then every other. Of many things, only two are exchanged."""
    if count <= _FREELY_ORDERED:
        yield from permutations(range(count))
        return
    yield tuple(range(count))
    for a, b in combinations(range(count), 2):
        yield tuple({a: b, b: a}.get(k, k) for k in range(count))


def orders_by_name(own: Signature, names: Sequence[str]) -> list[Order]:
    """The orders of these arguments that give each one that the function names to that name."""
    inputs = own.inputs[: len(names)]
    if len(inputs) < len(names) or "varargin" in (*inputs, *names):
        return []
    places = [place_of(name, names) for name in inputs]
    places = [place if places.count(place) == 1 else None for place in places]
    free = [k for k in range(len(names)) if k not in places]
    orders = []
    for reordering in reorderings(len(free)):
        rest = (free[k] for k in reordering)
        orders.append(tuple(next(rest) if place is None else place for place in places))
    return orders


def most_alike(functions: Iterable[Function], reference: Signature, limit: int) -> list[Function]:
    """Those that take about as many arguments, the likeliest first."""

    def unlikeness(function: Function) -> tuple[int, float]:
        own = function.signature
        shared = sum(place_of(name, own.inputs) is not None for name in reference.inputs)
        spelling = SequenceMatcher(None, plain(own.name), plain(reference.name)).ratio()
        likeness = spelling + shared / max(len(reference.inputs), 1)
        return abs(len(own.inputs) - len(reference.inputs)), -likeness

    return sorted((f for f in functions if unlikeness(f)[0] <= 1), key=unlikeness)[:limit]


def is_short_for(own: Signature, reference: Signature) -> bool:
    """As `cost(theta, X, y)` is for `costFunction(theta, X, y)`. One argument says too little."""
    has_same_inputs = list(map(plain, own.inputs)) == list(map(plain, reference.inputs))
    is_prefix = plain(reference.name).startswith(plain(own.name))
    return is_prefix and has_same_inputs and len(own.inputs) > 1


def wants_more(own: Signature, names: Sequence[str]) -> bool:
    """Whether it names all of these arguments, and has another among them."""
    places = [place_of(name, own.inputs) for name in names]
    return None not in places and any(place and place >= len(names) for place in places)
