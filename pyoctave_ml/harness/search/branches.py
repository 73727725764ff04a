"""Which blocks of a reference's lines each case runs."""

import contextlib
from collections.abc import Sequence

import numpy as np

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.watching import Watch


def blocks_run(function: Binding, cases: Sequence[Case]) -> list[frozenset[int]]:
    """For the first cases, as far as it can be watched."""
    with contextlib.ExitStack() as stack:
        traces = Watch(function, "reference", stack).traces(cases)
    return [frozenset(np.flatnonzero(trace.ran).tolist()) for trace in traces]
