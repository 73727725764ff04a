"""Normal numbers by the ziggurat of Marsaglia and Tsang (2000), with Octave's constants.

The bell is covered by 256 strips of equal area. A draw picks a strip and a point along it, and
nearly always lies under the strip above, so that it is taken at once. The few others need uniform
numbers to decide, which they take from the same stream, and so only they are followed one by one.
"""

import math
from typing import Any

import numpy as np

from pyoctave_ml.compat.arguments import Array

_STRIPS, _TAIL, _AREA, _SCALE = 256, 3.6541528853610088, 0.00492867323399, 2.0**53
_AT_ONCE = 2**15  # The work on so many stays in the processor's cache.


def _bell(x: float) -> float:
    return math.exp(-0.5 * x * x)


def _tables() -> tuple[Array, Any, list[float]]:
    """Each strip's width, the magnitudes that it takes at once, and the bell's height at its end.

    Strip 0 is the lowest, with the tail. The others run from the top down.
    """
    ends = [_TAIL]
    while len(ends) < _STRIPS - 1:
        ends.insert(0, math.sqrt(-2 * math.log(_AREA / ends[0] + _bell(ends[0]))))
    widths = np.array([_AREA / _bell(_TAIL), *ends])
    inner = np.array([_TAIL, 0, *ends[:-1]])
    return widths / _SCALE, (inner / widths * _SCALE).astype(np.int64), [1.0, *map(_bell, ends)]


_WIDTHS, _SURE, _HEIGHTS = _tables()


def normals(twister: np.random.RandomState, count: int) -> Array:
    """Take no more of the stream than drawing them one at a time would."""
    result, done = np.empty(count), 0
    while done < count:
        some = _from_draws(twister, min(count - done, _AT_ONCE))
        result[done : done + len(some)] = some
        done += len(some)
    return result


def _from_draws(twister: np.random.RandomState, count: int) -> Array:
    """The numbers that the next so many pairs of words give, which may be fewer."""
    words = twister._bit_generator.random_raw(2 * count).view(np.int64)
    low, high = words[::2], words[1::2]
    magnitudes = (high & 0x3FFFFF) << 31 | low >> 1
    strips = magnitudes & 0xFF
    values: Array = magnitudes * (1 - 2 * (low & 1)) * _WIDTHS[strips]
    is_kept = magnitudes < _SURE[strips]
    following = 0

    def uniform() -> float:
        nonlocal following
        place, following = following, following + 1
        if place >= count:
            return twister.random_sample()
        is_kept[place] = False
        return float((low.item(place) >> 5 << 26 | high.item(place) >> 6) / _SCALE)

    for place in np.flatnonzero(~is_kept).tolist():
        if place < following:
            continue  # It has served as a uniform number.
        following, strip = place + 1, strips.item(place)
        if strip:
            height = (_HEIGHTS[strip - 1] - _HEIGHTS[strip]) * uniform() + _HEIGHTS[strip]
            is_kept[place] = height < _bell(values.item(place))
            continue
        beyond, bound = 0.0, 0.0
        while bound + bound <= beyond * beyond:
            beyond, bound = -(1 / _TAIL) * math.log(uniform()), -math.log(uniform())
        values[place] = -_TAIL - beyond if magnitudes[place] & 256 else _TAIL + beyond
        is_kept[place] = True
    return values.compress(is_kept)
