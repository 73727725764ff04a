"""Hypothesis strategies for Octave-shaped values: dense, two-dimensional and of ordinary size."""

from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pyoctave_ml.harness.inputs.language import parse_spec
from pyoctave_ml.harness.inputs.rng import Rng
from pyoctave_ml.runtime.protocol.roles import SCALARS, Convention
from pyoctave_ml.runtime.protocol.values import Array
from pyoctave_ml.runtime.python.arguments import to_python

Length = int | st.SearchStrategy[int]

_SIZES = st.integers(1, 8)
_STEPS = 1_000_000


def scalars(low: float = -10, high: float = 10) -> st.SearchStrategy[float]:
    """Numbers in a closed interval: often exact halves, and never as tiny as 1e-300."""
    spread = st.integers(0, _STEPS).map(lambda k: min(low + (high - low) * k / _STEPS, high))
    first, last = int(np.ceil(2 * low)), int(np.floor(2 * high))
    return st.integers(first, last).map(lambda k: k / 2) | spread if first <= last else spread


@st.composite
def matrices(
    draw: st.DrawFn,
    rows: Length = _SIZES,
    columns: Length = _SIZES,
    elements: st.SearchStrategy[float] | None = None,
) -> Array:
    """Every element is drawn: Hypothesis's default fill makes most matrices rank deficient."""
    shape = tuple(n if isinstance(n, int) else draw(n) for n in (rows, columns))
    elements = scalars() if elements is None else elements
    return draw(arrays(np.float64, shape, elements=elements, fill=st.nothing()))


def columns(
    length: Length = _SIZES, elements: st.SearchStrategy[float] | None = None
) -> st.SearchStrategy[Array]:
    return matrices(length, 1, elements)


def rows(
    length: Length = _SIZES, elements: st.SearchStrategy[float] | None = None
) -> st.SearchStrategy[Array]:
    return matrices(1, length, elements)


def labels(length: Length, classes: int) -> st.SearchStrategy[Array]:
    """Columns of labels from 1 to `classes`."""
    return columns(length, st.integers(1, classes).map(float))


def arguments(spec: str) -> st.SearchStrategy[tuple[Any, ...]]:
    """Tuples of arguments with linked sizes, from a spec as `--inputs` takes it."""
    parsed = parse_spec(spec)

    @st.composite
    def drawn(draw: st.DrawFn) -> tuple[Any, ...]:
        rng = Rng(draw(st.integers(0, 2**32)))
        # Hypothesis makes each choice, sizes among them, and so can shrink it.
        rng.random = lambda: draw(st.integers(0, 99)) / 100
        case = parsed.draw(rng)
        return tuple(
            to_python(value, role, Convention()) if role in SCALARS else value
            for value, role in zip(case.arguments, case.roles, strict=True)
        )

    return drawn()
