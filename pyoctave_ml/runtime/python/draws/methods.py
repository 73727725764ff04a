"""The usual ways of drawing in NumPy and in `random`, each made from a `Source`.

Each takes the arguments of the method that it is named for. The real method has accepted them.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .source import Shape, Source

Methods = dict[str, Callable[..., Any]]


def _shape(size: Any, *parameters: Any) -> Shape | None:
    if size is not None:
        return tuple(map(operator.index, size if np.iterable(size) else [size]))
    if all(isinstance(each, (int, float)) for each in parameters):
        return None
    return np.broadcast_shapes(*map(np.shape, parameters)) or None


def _standard(draw: Callable[[Source, Shape | None], Any]) -> Callable[..., Any]:
    def method(
        source: Source, size: Any = None, dtype: Any = None, out: Any = None, method: str = ""
    ) -> Any:
        if out is not None:
            out[...] = draw(source, out.shape)
            return out
        drawn = draw(source, _shape(size))
        return drawn if size is None or dtype is None else drawn.astype(dtype)

    return method


def _plain(parameter: Any) -> Any:
    """NumPy reads a list, a matrix or a Series as an array."""
    return parameter if isinstance(parameter, (int, float)) else np.asarray(parameter)


def _uniform(source: Source, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
    return _plain(low) + (_plain(high) - _plain(low)) * source.uniform(_shape(size, low, high))


def _normal(source: Source, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
    return _plain(loc) + _plain(scale) * source.normal(_shape(size, loc, scale))


def _lognormal(source: Source, mean: Any = 0.0, sigma: Any = 1.0, size: Any = None) -> Any:
    return np.exp(_normal(source, mean, sigma, size))


def _exponential(source: Source, scale: Any = 1.0, size: Any = None) -> Any:
    return _plain(scale) * source.exponential(_shape(size, scale))


def _integers(
    source: Source,
    low: Any,
    high: Any = None,
    size: Any = None,
    dtype: Any = int,
    endpoint: bool = False,
) -> Any:
    low, high = (0, low) if high is None else (low, high)
    if (shape := _shape(size, low, high)) is None:
        number = int(low) + source.integers(int(high) - int(low) + endpoint)
        return number if dtype is int else np.dtype(dtype).type(number)
    low, high = np.asarray(low).astype(np.int64), np.asarray(high, float) // 1
    return (low + source.integers(high - low + endpoint, shape)).astype(dtype)


def _new_integers(
    source: Source,
    low: Any,
    high: Any = None,
    size: Any = None,
    dtype: Any = np.int64,
    endpoint: bool = False,
) -> Any:
    return _integers(source, low, high, size, dtype, endpoint)


def _closed_integers(source: Source, low: Any, high: Any = None, size: Any = None) -> Any:
    low, high = (1, low) if high is None else (low, high)
    return _integers(source, low, high, size, endpoint=True)


def _weighted(source: Source, totals: Any, shape: Shape | None) -> Any:
    """The first place at which the running total passes a uniform number."""
    return np.searchsorted(np.divide(totals, totals[-1]), source.uniform(shape), side="right")


def _choice(
    source: Source,
    a: Any,
    size: Any = None,
    replace: bool = True,
    p: Any = None,
    axis: int = 0,
    shuffle: bool = True,
) -> Any:
    items, shape = np.asarray(a), _shape(size)
    count = items.shape[axis] if items.ndim else int(items)
    if replace or shape is None:
        is_even = p is None
        places = (
            source.integers(count, shape) if is_even else _weighted(source, np.cumsum(p), shape)
        )
    elif p is None:
        places = source.permutation(count, int(np.prod(shape))).reshape(shape, order="F")
    else:
        source.note_other()
        places = source.fresh.choice(count, shape, replace=False, p=p)
    return items.take(places, axis) if items.ndim else places


def _permutation(source: Source, x: Any, axis: int = 0) -> Any:
    items = np.arange(x) if np.ndim(x) == 0 else np.asarray(x)
    return items.take(source.permutation(items.shape[axis], items.shape[axis]), axis)


def _shuffle(source: Source, x: Any, axis: int = 0) -> None:
    if isinstance(x, np.ndarray):
        x[...] = _permutation(source, x, axis)
    else:
        for place, item in enumerate(_sample(source, x, len(x))):
            x[place] = item


def _sample(source: Source, population: Any, k: int, *, counts: Any = None) -> list[Any]:
    if counts is not None:
        population = [item for item, count in zip(population, counts) for _ in range(count)]
    return [population[place] for place in source.permutation(len(population), k).tolist()]


def _choices(
    source: Source, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
) -> list[Any]:
    totals = cum_weights if weights is None else np.cumsum(list(weights))
    is_even = totals is None
    places = source.integers(len(population), (k,)) if is_even else _weighted(source, totals, (k,))
    return [population[place] for place in places.tolist()]


def _randrange(source: Source, start: Any, stop: Any = None, step: Any = 1) -> int:
    values = range(int(start)) if stop is None else range(int(start), int(stop), int(step))
    return int(
        values.start + values.step * source.integers(-((values.start - values.stop) // values.step))
    )


def _gauss(source: Source, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
    return mu + sigma * source.normal()


_NUMPY: Methods = {
    "random": _standard(Source.uniform),
    "standard_normal": _standard(Source.normal),
    "standard_exponential": _standard(Source.exponential),
    "uniform": _uniform,
    "normal": _normal,
    "lognormal": _lognormal,
    "exponential": _exponential,
    "choice": _choice,
    "permutation": _permutation,
    "shuffle": _shuffle,
}
GENERATOR: Methods = {**_NUMPY, "integers": _new_integers}
RANDOM_STATE: Methods = {
    **_NUMPY,
    "random_sample": _NUMPY["random"],
    "rand": lambda source, *size: source.uniform(_shape(size or None)),
    "randn": lambda source, *size: source.normal(_shape(size or None)),
    "randint": _integers,
    "random_integers": _closed_integers,
    "seed": lambda source, seed=None: source.seed(seed),
}
STANDARD: Methods = {
    "random": Source.uniform,
    "uniform": lambda source, a, b: a + (b - a) * source.uniform(),
    "gauss": _gauss,
    "normalvariate": _gauss,
    "expovariate": lambda source, lambd=1.0: source.exponential() / lambd,
    "randrange": _randrange,
    "randint": lambda source, a, b: _randrange(source, a, b + 1),
    "choice": lambda source, seq: seq[source.integers(len(seq))],
    "choices": _choices,
    "sample": _sample,
    "shuffle": _shuffle,
    "seed": lambda source, a=None, version=2: source.seed(a, "random"),
}
