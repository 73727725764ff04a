"""Functions that compute one thing when asked for one output, and another when asked for two.

Each *form* is a run of counts of outputs in which asking for more only adds to what was given.
"""

from collections.abc import Sequence
from dataclasses import replace

from pyoctave_ml import syntax
from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import Check
from pyoctave_ml.harness.compare import Rounding, Tolerance
from pyoctave_ml.harness.inputs.captured.output_profile import OutputProfile
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.reference.fitting import fitted_agreement
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.runtime.protocol.values import Arguments, first_opaque
from pyoctave_ml.runtime.protocol.wire import pack

_MAX_OUTPUTS, _MAX_FORMS, _SAMPLE = 16, 4, 24


def in_each_form(check: Check) -> list[Check]:
    """Return a check for each form of the reference, the widest first. Most functions have one."""
    live = check.oracle
    if check.suite or not (isinstance(live, Live) and isinstance(live.agreement, Rounding)):
        return [check]
    if not _minds_nargout(live.reference):
        return [check]
    sample = [*live.fixed[:_SAMPLE], *next(live.inputs.batches(0, min(live.drawn, _SAMPLE)), [])]
    whole = replace(live.reference, signature=live.reference.parts[0].function.signature)
    counts = _widths(whole, sample)
    if len(counts) < 2:
        return [check]
    checks = []
    for count in reversed(counts):
        own = check
        if count != len(check.signature.outputs):
            reference = whole.with_outputs(count)
            agreement = _refitted(live.agreement, reference, sample)
            discard = live.discard and OutputProfile([]).discard
            oracle = replace(live, reference=reference, agreement=agreement, discard=discard)
            own = replace(check, signature=reference.signature, agreement=agreement, oracle=oracle)
        checks.append(replace(own, inputs=f"{check.inputs}, nargout {count}"))
    return checks


def _refitted(agreement: Rounding, reference: Binding, sample: Sequence[Case]) -> Rounding:
    """Which outputs are free in sign is found anew, since they are other outputs."""
    own = fitted_agreement(reference, None, lambda: sample, is_scripted=False)
    assert isinstance(own, Rounding)
    label = own.label if type(agreement) is Rounding else agreement.label
    return replace(agreement, label=label, signless=own.signless, signless_rows=own.signless_rows)


def _minds_nargout(reference: Binding) -> bool:
    file = reference.parts[0].function.signature.file
    if not file or reference.language != "Octave":
        return False
    text = syntax.read_source(file)
    return "argout" in text and bool(syntax.names_called(text) & {"nargout", "isargout"})


def _widths(reference: Binding, cases: Sequence[Case]) -> list[int]:
    """The most outputs of each form, or the fewest of one that gives as many as it is asked for."""

    def answers(count: int) -> list[Arguments]:
        return [outcome.outputs for outcome in reference.with_outputs(count).run(cases)]

    outputs = reference.signature.outputs
    forms: list[list[int]] = []
    before: list[Arguments] = []
    for count in range(1, 1 + (_MAX_OUTPUTS if "varargout" in outputs else len(outputs))):
        if not any(now := answers(count)):
            continue
        if before and _only_adds(before, now):
            forms[-1].append(count)
        elif before and not _only_adds(now, answers(count)):
            return []  # It does not even repeat itself.
        else:
            forms.append([count])
        before = now
    return [form[0] if form[-1] == _MAX_OUTPUTS else form[-1] for form in forms[:_MAX_FORMS]]


def _only_adds(fewer: Sequence[Arguments], more: Sequence[Arguments]) -> bool:
    return all(
        first_opaque(old)
        or pack(old) == pack(new[: len(old)])
        or not Rounding().judge((), old, new[: len(old)], None, Tolerance()).mismatches
        for old, new in zip(fewer, more, strict=True)
        if old and new
    )
