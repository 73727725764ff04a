"""Fitting a check to the reference, from its code and by experiment: its outputs and agreement."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pyoctave_ml.harness.calling.binding import Binding, Part
from pyoctave_ml.harness.compare.agreement import Agreement, Tolerance
from pyoctave_ml.harness.compare.rounding import Rounding, magnitude
from pyoctave_ml.harness.compare.steps import Steps
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.inputs.code_facts import CodeFacts
from pyoctave_ml.runtime.functions import FileFunction
from pyoctave_ml.runtime.launch import OCTAVE_SIDE
from pyoctave_ml.runtime.protocol.values import Arguments, Value, handles_in
from pyoctave_ml.runtime.protocol.wire import pack

_MAX_OUTPUTS = 16


def facts_of(reference: Binding) -> CodeFacts:
    function = reference.parts[0].function
    return CodeFacts(
        function.signature, function.folders if isinstance(function, FileFunction) else ()
    )


def with_every_output(reference: Binding, cases: Sequence[Case]) -> Binding:
    """Ask a `varargout` for as many outputs as it gives without changing the earlier ones."""
    answers, widest = [outcome.outputs for outcome in reference.run(cases)], reference
    for count in range(len(reference.signature.outputs) + 1, _MAX_OUTPUTS + 1):
        wider = reference.with_outputs(count)
        more = [outcome.outputs for outcome in wider.run(cases)]
        kept = (pack(new[: len(old)]) == pack(old) for old, new in zip(answers, more, strict=True))
        if not (any(more) and all(kept)):
            return widest
        answers, widest = more, wider
    return reference  # It gives as many as it is asked for.


def fitted_agreement(
    reference: Binding,
    preset: Agreement | None,
    sample: Callable[[], Sequence[Case]],
    *,
    is_scripted: bool,
) -> Agreement:
    """A contract's agreement holds only as far as the reference bears it out."""
    facts = facts_of(reference)
    if preset is None:
        agreement = replace(_fitted_rounding(reference, sample), decomposes=facts.decomposes)
        has_tolerance = facts.stops_by_itself and facts.measures_a_gap
        is_iteration = has_tolerance or searches_with_a_handle(reference, sample)
        return Steps(**vars(agreement)) if is_iteration else agreement
    if preset.random and not _draws_as_described(reference, preset, sample()):
        return _fitted_rounding(reference, sample)
    if isinstance(preset, Rounding) and is_scripted:
        # A contract keeps clear of lost digits, but a script may not.
        return replace(preset, rough=facts.loses_digits)
    return preset


def searches_with_a_handle(reference: Binding, sample: Callable[[], Sequence[Case]]) -> bool:
    stops_by_itself = facts_of(reference).stops_by_itself
    return stops_by_itself and any(handles_in(case.arguments) for case in sample())


def _draws_as_described(reference: Binding, agreement: Agreement, cases: Sequence[Case]) -> bool:
    """False if the reference draws in another way, or always the same."""
    unseeded = replace(reference, seed=None)
    first, second = ([outcome.outputs for outcome in unseeded.run(cases)] for _ in range(2))
    if any(first) and list(map(pack, first)) == list(map(pack, second)):
        return False
    answers = zip(cases, first, strict=True)
    return not any(agreement.unsuited(case.arguments, got) for case, got in answers if got)


def _fitted_rounding(reference: Binding, sample: Callable[[], Sequence[Case]]) -> Rounding:
    function, facts = reference.parts[0].function, facts_of(reference)
    agreement = Rounding(rough=facts.loses_digits)
    if not (isinstance(function, FileFunction) and (facts.cancels_against_one or facts.decomposes)):
        return agreement
    cases = sample()
    answers = [outcome.outputs for outcome in reference.run(cases)]
    if facts.cancels_against_one:
        agreement = replace(agreement, absolute=4e-15 * min(1, max(map(magnitude, answers))))
    if facts.decomposes:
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
