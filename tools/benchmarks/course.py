"""The course's exercises."""

from collections.abc import Iterator

import numpy as np

from benchmarks._exercises import EXERCISES, Call, calls
from benchmarks._timing import Row, in_octave, in_python
from pyoctave_ml.course import ex1, ex4
from pyoctave_ml.files import OCTAVE_REF


def measure() -> Iterator[Row]:
    yield Call("ex1", "5x5", ex1.warmUpExercise, ()).timed()
    for exercise in EXERCISES:
        for large in (False, True):
            yield from (call.timed() for call in calls(exercise, large=large))
    yield from map(_numerical_gradient, (5, 1000))


def _numerical_gradient(n: int) -> Row:
    theta = np.random.default_rng(0).normal(size=n)
    ours, _ = in_python(lambda: ex4.computeNumericalGradient(lambda t: t.dot(t), theta))
    theirs, _ = in_octave(
        "computeNumericalGradient(@(t) t' * t, theta)",
        {"theta": theta},
        folders=[OCTAVE_REF / "ex4"],
    )
    return Row(f"`computeNumericalGradient`, ex4, {n} weights", ours, "its .m file", theirs, 1)
