"""`rng`, `rand`, `randn`, `randi` and `randperm`, which give Octave's numbers from its seeds."""

import threading
from collections.abc import Mapping
from typing import Any

import numpy as np

from pyoctave_ml.compat.arguments import as_array, as_count, as_scalar
from pyoctave_ml.compat.random.streams import FLINTMAX, Shape, Streams

_OCTAVE = Streams()
_REALS = {"double": np.float64, "single": np.float32}
_WHOLES = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32)]


class _Current(threading.local):
    """A check puts the reference's draws here, while it calls a port."""

    source = _OCTAVE


current = _Current()


def rng(seed: Any = None, generator: str = "twister") -> dict[str, Any]:
    """Seed `rand`, `randn`, `randi` and `randperm`, and return the state that they had.

    `seed` is a number, `"default"` for 0, `"shuffle"`, or a state that `rng` returned.

    >>> _ = rng(42)
    >>> rand()
    0.6394267984578837
    """
    if generator != "twister":
        raise ValueError(f'rng: only the generator "twister" is supported, not {generator!r}')
    twisters = _OCTAVE.twisters
    states = [twister.saved() for twister in twisters.values()]
    if isinstance(seed, Mapping):
        keys = np.asarray(seed.get("State", ()), object).reshape(-1).tolist()
        if seed.get("Type") != "twister" or np.size(keys) != np.size(states):
            raise ValueError("rng: a state must be one that rng returned, of the type twister")
        for name, key in zip(twisters, np.reshape(keys, (2, -1)), strict=True):
            _restart("rng", name, key)
    elif seed is not None:
        for name in twisters:
            _restart("rng", name, _as_seed(seed))
    return {"Type": "twister", "Seed": "Not applicable", "State": states}


def rand(*size: Any) -> Any:
    """Return uniform numbers between 0 and 1.

    `rand()` is one float, `rand(n)` is n x n, and `rand(m, n, ...)` or `rand([m, n, ...])` has that
    shape. A last argument may be `"single"`. `rand("state", k)` seeds it, as does `"twister"`, and
    `rand("state")` returns what would restore it.
    """
    if not size:
        return current.source.uniform(None)
    if _is_about_state(size):
        return _state("rand", *size)
    shape, kind = _shape_and_class("rand", size, list(_REALS))
    if kind == "single" and current.source is _OCTAVE:
        return _OCTAVE.singles(shape)
    drawn = current.source.uniform(shape)
    return np.float32(drawn) if kind == "single" else drawn


def randn(*size: Any) -> Any:
    """Return standard normal numbers. It takes the arguments of `rand`, but for `"single"`."""
    if _is_about_state(size):
        return _state("randn", *size)
    return current.source.normal(_shape_and_class("randn", size, ["double"])[0])


def randi(bounds: Any, *size: Any) -> Any:
    """Return whole numbers from 1 to `bounds`, or from `bounds[0]` to `bounds[1]`, both included.

    Sizes are as for `rand`. They are integers, unless a last argument names another class.
    """
    ends = as_array("randi", "the bounds", bounds).ravel("F").tolist()
    if len(ends) not in (1, 2) or not all(end.is_integer() for end in ends):
        raise ValueError("randi: the bounds must be one whole number, or two")
    low, high = map(int, [1, *ends][-2:])
    if low > high:
        raise ValueError(f"randi: there is no whole number from {low} to {high}")
    if max(-low, high, high - low + 1) >= FLINTMAX:
        raise ValueError("randi: the bounds, and the range between them, must be below 2^53")
    shape, kind = _shape_and_class("randi", size, [*_REALS, *_WHOLES])
    if kind in _WHOLES and not np.iinfo(kind).min <= low <= high <= np.iinfo(kind).max:
        raise ValueError(f"randi: {kind} cannot hold the numbers from {low} to {high}")
    drawn = low + current.source.integers(high - low + 1, shape)
    return np.dtype(kind).type(drawn) if kind else drawn


def randperm(n: Any, m: Any = None) -> Any:
    """Return a row of the integers 1 to `n` in random order, or the first `m` of them."""
    count = as_count("randperm", "n", n)
    taken = count if m is None else as_count("randperm", "m", m)
    if not taken <= count <= FLINTMAX:
        raise ValueError(f"randperm: it cannot take {taken} of the numbers from 1 to {count}")
    return current.source.permutation(count, taken).reshape(1, -1) + 1


def _as_seed(seed: Any) -> float | None:
    if isinstance(seed, str):
        if seed not in ("default", "shuffle"):
            raise ValueError(f'rng: a seed is a number, "default" or "shuffle", not {seed!r}')
        return 0 if seed == "default" else None
    if not (number := as_scalar("rng", "the seed", seed)) >= 0:
        raise ValueError(f"rng: the seed must be at least 0, not {number:g}")
    return number


def _is_about_state(size: tuple[Any, ...]) -> bool:
    return bool(size) and isinstance(size[0], str) and size[0] not in _REALS


def _state(function: str, word: str, *key: Any) -> Any:
    if word not in ("state", "twister") or len(key) > 1:
        why = "Octave's old generator is not supported" if word == "seed" else "it is unknown"
        raise ValueError(f'{function}: for {word!r}, {why}; write {function}("state", seed)')
    if not key:
        return _OCTAVE.twisters[function].saved()
    is_reset = isinstance(key[0], str) and key[0] == "reset"
    return _restart(function, function, None if is_reset else key[0])


def _restart(function: str, name: str, key: Any) -> None:
    key = None if key is None else as_array(function, "the seed", key)
    current.source.seed(None if key is None else (name, key.tobytes()))
    if current.source is _OCTAVE:
        _OCTAVE.twisters[name].restart(key)


def _shape_and_class(
    function: str, size: tuple[Any, ...], classes: list[str]
) -> tuple[Shape | None, str]:
    """The shape is None for one number. Octave drops trailing axes of length 1."""
    kind = ""
    if size and isinstance(size[-1], str):
        size, kind = size[:-1], size[-1]
        if kind not in classes:
            raise ValueError(f"{function}: the class must be {' or '.join(classes)}, not {kind!r}")
    lengths = list(size)
    if len(size) == 1:
        lengths = as_array(function, "the size", size[0]).ravel().tolist() or [0]
        lengths *= 1 + (len(lengths) == 1)
    shape = [as_count(function, "a size", length) for length in lengths]
    while len(shape) > 2 and shape[-1] == 1:
        shape.pop()
    return (None if set(shape) <= {1} else tuple(shape)), kind
