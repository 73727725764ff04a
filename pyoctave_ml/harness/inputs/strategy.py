"""Cases from the user's own Hypothesis strategy, which Hypothesis also shrinks."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.inputs.cases import Case, FirstFailing
from pyoctave_ml.harness.inputs.exploring import draw_examples, shrink_example
from pyoctave_ml.harness.inputs.rng import LARGEST_BATCH
from pyoctave_ml.harness.names import plain
from pyoctave_ml.runtime.protocol.roles import Role
from pyoctave_ml.runtime.protocol.values import Arguments, Value, cell, from_python, is_numeric


def to_octave(value: Any) -> Value:
    """Read a Python argument as its author means it: Python's and NumPy's default integers are
    doubles, a 1-D array or a list of numbers is a column, and any other list is a cell row."""
    if isinstance(value, Mapping):
        return {str(name): to_octave(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        with contextlib.suppress(ValueError):
            if isinstance(value, list) and is_numeric(array := np.array(value)):
                return to_octave(array)
        return cell(map(to_octave, value), (1, -1))
    if isinstance(value, np.ndarray) and value.dtype == object:
        shape = value.shape if value.ndim > 1 else (1, -1)
        return cell(map(to_octave, value.ravel("F")), shape).view(type(value))
    if isinstance(value, np.ndarray) and value.dtype == "S1":
        return value
    value = from_python(value)
    if is_numeric(value):
        value = value.astype(float) if value.dtype == np.int64 else value
        return value[:, None] if value.ndim == 1 else value
    return value


def as_cases(examples: Sequence[Arguments]) -> list[Case]:
    """Make cases of Python arguments. An argument is a vector only if it is one in all of them."""
    matrices = {
        place
        for example in examples
        for place, value in enumerate(example)
        if isinstance(value, np.ndarray) and value.ndim > 1 and min(value.shape) > 1
    }
    return [_as_case(example, matrices) for example in examples]


def _as_case(example: Arguments, matrices: set[int]) -> Case:
    roles = tuple(_role(value, place in matrices) for place, value in enumerate(example))
    return Case(tuple(map(to_octave, example)), roles, recipe=matrices)


def _role(value: Any, is_matrix: bool) -> Role:
    if isinstance(value, int | float | complex | np.number):
        return Role.COUNT if isinstance(value, int | np.integer) else Role.SCALAR
    converted = to_octave(value)
    if not is_numeric(converted):
        return Role.BY_SHAPE
    is_integer = np.asarray(value).dtype == np.int64
    if is_matrix or converted.ndim > 2 or 1 not in converted.shape:
        return Role.LABEL_MATRIX if is_integer else Role.MATRIX
    return Role.LABEL_VECTOR if is_integer else Role.VECTOR


@dataclass(frozen=True)
class FromStrategy:
    """The strategy gives a tuple of arguments, a dict of them by name, or the only argument."""

    strategy: Any
    names: tuple[str, ...]

    def batches(self, seed: int, count: int) -> Iterator[list[Case]]:
        from hypothesis.errors import HypothesisException

        for start in range(0, count, LARGEST_BATCH):
            run = seed + start, min(LARGEST_BATCH, count - start)
            try:
                examples = draw_examples(self.strategy, *run)
            except HypothesisException as error:
                raise CannotRun(f"the strategy gives no inputs: {error}") from error
            cases = as_cases([self._arguments(example) for example in examples])
            yield [case._replace(run=run) for case in cases]

    def shrink(self, case: Case, first_failing: FirstFailing) -> None:
        def as_case(example: Any) -> Case:
            return _as_case(self._arguments(example), case.recipe)

        shrink_example(self.strategy, as_case, case, first_failing)

    def _arguments(self, example: Any) -> Arguments:
        if isinstance(example, dict):
            given = {plain(str(name)): value for name, value in example.items()}
            wanted = [plain(name) for name in self.names]
            if given and set(given) == set(wanted[: len(given)]):
                return tuple(given[name] for name in wanted[: len(given)])
        return example if isinstance(example, tuple) else (example,)
