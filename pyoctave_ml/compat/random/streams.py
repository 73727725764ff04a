"""Octave's two Mersenne twisters, and what it makes of their numbers."""

import math
from typing import Any

import numpy as np

from pyoctave_ml.compat.arguments import Array
from pyoctave_ml.compat.random.ziggurat import normals

Shape = tuple[int, ...]

FLINTMAX = 2**53
_WORDS = 624


class Twister(np.random.RandomState):
    """NumPy's own gives Octave's uniform numbers, once it is seeded as Octave seeds."""

    def restart(self, key: "Array | None") -> None:
        """From a seed, a saved state, or else the system's entropy."""
        if key is None or not key.size:
            self.seed()
            return
        finite = np.where(np.isfinite(key), key, 0).ravel("F")
        words = np.floor(np.clip(finite, 0, 2**32 - 1) + 0.5).astype(np.uint32)
        if words.size == _WORDS + 1 and 0 < words[-1] <= _WORDS:
            self.set_state(("MT19937", words[:-1], _WORDS + 1 - int(words[-1]), 0, 0.0))
        else:
            self.seed(words.tolist())

    def saved(self) -> Array:
        """The column that `rand("state")` gives in Octave."""
        state = self.get_state(legacy=False)["state"]
        return np.append(state["key"], _WORDS + 1 - state["pos"]).astype(float).reshape(-1, 1)


class Streams:
    """Each method gives a plain number for the shape `None`, and fills an array by columns."""

    def __init__(self) -> None:
        self.twisters = {"rand": Twister(), "randn": Twister()}

    def uniform(self, shape: Shape | None = None) -> Any:
        twister = self.twisters["rand"]
        return twister.random_sample() if shape is None else twister.random_sample(shape[::-1]).T

    def singles(self, shape: Shape | None) -> Any:
        """Uniform numbers, each from the low 24 bits of one word. Zero is drawn again."""
        count, kept = math.prod(shape or ()), np.zeros(0, np.uint64)
        while len(kept) < count:
            bits = self.twisters["rand"]._bit_generator.random_raw(count - len(kept)) & 0xFFFFFF
            kept = np.append(kept, bits[bits > 0])
        return np.float32(_shaped(kept / 2**24, shape))

    def normal(self, shape: Shape | None = None) -> Any:
        return _shaped(normals(self.twisters["randn"], math.prod(shape or ())), shape)

    def integers(self, span: int, shape: Shape | None = None) -> Any:
        """From 0 to `span - 1`. Numbers past the last whole share of 2^53 are rejected."""
        count, share = math.prod(shape or ()), FLINTMAX // span
        expected, kept = count / (share * span / FLINTMAX), np.zeros(0, np.int64)
        while len(kept) < count:
            drawn = self.uniform((math.ceil(expected + 10 * math.sqrt(expected - count)),))
            wholes = (drawn * FLINTMAX).astype(np.int64)
            kept = wholes[wholes < share * span]
        return _shaped(kept[:count] // share, shape)

    def permutation(self, count: int, taken: int) -> Any:
        """The first so many of 0 to `count - 1`, after step i swaps place i with a later one.

        A step yields what the last step to choose the same place left there, or else that place.
        It leaves what its own place held, which is found by following such steps back.
        """
        steps = np.arange(taken)
        chosen = steps + (self.uniform((taken,)) * (count - steps)).astype(np.int64)
        held, moves = steps.copy(), (chosen > steps) & (chosen < taken)
        held[chosen[moves]] = steps[moves]  # The last of several is the one that stays.
        while not np.array_equal(held, earlier := held[held]):
            held = earlier
        order = np.argsort(chosen, kind="stable")
        is_repeat = np.diff(chosen[order]) == 0
        chosen[order[1:][is_repeat]] = held[order[:-1][is_repeat]]
        return chosen

    def seed(self, key: object) -> None:
        """Only a source that stands in for this one cares that a seed was set."""


def _shaped(values: Any, shape: Shape | None) -> Any:
    return values.item() if shape is None else values.reshape(shape, order="F")
