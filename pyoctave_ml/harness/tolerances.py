"""The agreement for a function that has no contract, from its text and from experiment."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyoctave_ml.bridge.launch import OCTAVE_SIDE
from pyoctave_ml.harness.agreement.base import Tolerance
from pyoctave_ml.harness.agreement.rounding import Rounding, magnitude
from pyoctave_ml.harness.binding import Binding, Part
from pyoctave_ml.harness.functions import FileFunction
from pyoctave_ml.harness.inputs.cases import Case, Inputs
from pyoctave_ml.harness.inputs.clues import Clues
from pyoctave_ml.worker.values import Arguments, Value

_SAMPLE = 24


def fitted_rounding(reference: Binding, inputs: Inputs) -> Rounding:
    function, clues = reference.parts[0].function, Clues(reference.signature)
    agreement = Rounding(rough=clues.loses_digits)
    if not (isinstance(function, FileFunction) and (clues.cancels_against_one or clues.decomposes)):
        return agreement
    cases = next(inputs.batches(0, _SAMPLE))
    answers = [outcome.outputs for outcome in reference.run(cases)]
    if clues.cancels_against_one:
        agreement = replace(agreement, absolute=4e-15 * min(1, max(map(magnitude, answers))))
    if clues.decomposes:
        flipped = replace(function, folders=(*function.folders, OCTAVE_SIDE / "flipped"))
        agreement = _with_free_signs(
            agreement, replace(reference, parts=(Part(flipped),)), cases, answers
        )
    return agreement


def _with_free_signs(
    agreement: Rounding, flipped: Binding, cases: Sequence[Case], answers: Sequence[Arguments]
) -> Rounding:
    """An output is compared up to sign if other signs from svd, eig and qr change just its own."""
    runs = zip(answers, (outcome.outputs for outcome in flipped.run(cases)), strict=True)
    both = [(usual, other) for usual, other in runs if usual and len(other) == len(usual)]
    for output in range(len(both[0][0]) if both else 0):
        pairs = [(usual[output], other[output]) for usual, other in both]
        if _all_agree(Rounding(), pairs):
            continue
        # On a row, free columns would free every element, so the stricter reading goes first.
        is_row = all(np.shape(usual)[:1] == (1,) for usual, _ in pairs)
        for lines in ("signless", "signless_rows")[:: -1 if is_row else 1]:
            if _all_agree(replace(Rounding(), **{lines: (0,)}), pairs):  # type: ignore[arg-type]
                freed = {lines: (*getattr(agreement, lines), output)}
                agreement = replace(agreement, label="to rounding, up to sign", **freed)  # type: ignore[arg-type]
                break
    return agreement


def _all_agree(agreement: Rounding, pairs: Sequence[tuple[Value, Value]]) -> bool:
    return not any(agreement.judge((), (a,), (b,), None, Tolerance()).mismatches for a, b in pairs)
