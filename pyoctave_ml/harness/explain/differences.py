"""Describing a failing case, with lines that repeat it in each language."""

import keyword

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import CaseResult, Check
from pyoctave_ml.harness.compare import Mismatch
from pyoctave_ml.harness.inputs.cases import Case, bulk
from pyoctave_ml.harness.names import padded
from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.harness.report.draws import lines_for_draws, shown_draws
from pyoctave_ml.harness.report.results import Difference
from pyoctave_ml.runtime.launch import OCTAVE_SIDE
from pyoctave_ml.runtime.literals import octave_literal, python_literal, summary
from pyoctave_ml.runtime.protocol.roles import Role
from pyoctave_ml.runtime.protocol.values import Arguments, Objective, Sampled, Value, is_numeric
from pyoctave_ml.runtime.python.arguments import to_python

# In elements. The user has the script's call already, so a glimpse of it is enough.
MAX_SHOWN, MAX_SHOWN_OF_SCRIPT = 1000, 40
_GLIMPSE, _POINTS = 4, 3

_PYTHON_IMPORTS = {
    "np.": "import numpy as np",
    "nan": "from numpy import nan",
    "inf": "from numpy import inf",
    "csr_array(": "from scipy.sparse import csr_array",
    "csr_matrix(": "from scipy.sparse import csr_matrix",
    "load_handle(": "from pyoctave_ml.harness import load_handle",
    "Objective(": "from pyoctave_ml.runtime.python.objectives import Objective, build",
}


def describe(check: Check, port: Binding, failure: CaseResult, small: Case) -> Difference:
    """The lines to paste repeat the failure, or the `small` case if that is another."""
    case, mismatch = failure.expected.case, failure.comparison.mismatches[0]
    element = ""
    if mismatch.output is not None:
        element = (
            check.output_names(len(failure.expected.outputs))[mismatch.output] + mismatch.where
        )
    names = padded(check.signature.inputs, len(case.arguments), "input")
    sides = {"candidate": port}
    if isinstance(check.oracle, Live):
        sides = {"reference": check.oracle.reference, **sides}
    most = MAX_SHOWN_OF_SCRIPT if case.captured and small is not case else MAX_SHOWN
    aside = "" if small is case else ", on a smaller input"
    is_handle = list(map(type, failure.expected.outputs)) == [Sampled]
    return Difference(
        mismatch.fault,
        _summary(mismatch, element),
        {name: _shown(value, most) for name, value in zip(names, case.arguments, strict=True)}
        | shown_draws(case.draws),
        element,
        mismatch.expected,
        mismatch.got,
        failure.outcome.message,
        paste={
            f"{side.language} ({role}{aside})": _lines(
                side, small, is_handle=is_handle, is_reference=side is not port
            )
            for role, side in sides.items()
            if bulk(small.arguments) <= MAX_SHOWN
        },
        is_scripts_call=case.captured,
    )


def _summary(mismatch: Mismatch, element: str) -> str:
    if mismatch.fault is Fault.RAISED or mismatch.fault.ends_the_run:
        return f"the candidate {mismatch.fault}: {mismatch.text}"
    if mismatch.expected:
        is_form = mismatch.fault in (Fault.SHAPE, Fault.CLASS)
        element += f" has another {mismatch.fault}" if is_form else " differs"
    return ": ".join(filter(None, (element, mismatch.text)))


def _shown(value: Value, most: int) -> str:
    if bulk(value) <= most:
        return octave_literal(value)
    if not (is_numeric(value) and value.ndim == 2):
        return f"({summary(value)})"
    corner = value[:_GLIMPSE, :1] if value.shape[1] == 1 else value[:2, :_GLIMPSE]
    more_columns = " ..." if value.shape[1] > corner.shape[1] else ""
    more_rows = "; ..." if len(value) > len(corner) else ""
    rows = (" ".join(f"{number:.5g}" for number in row * 1.0) + more_columns for row in corner)
    return f"[{'; '.join(rows)}{more_rows}] ({summary(value)})"


def _lines(side: Binding, case: Case, *, is_handle: bool, is_reference: bool) -> list[str]:
    """If the result `is_handle`, it shows nothing until it is called."""
    names = padded(side.signature.inputs, len(case.arguments), "input")
    lines: list[str] = []
    asked = case.asked.points if case.asked and is_handle else ()
    points = [point[1:] for point in asked[:_POINTS]]
    for part in side.parts:
        ((values, roles, *_),) = side.calls(part, [case])
        own = [names[k] for k in part.places(len(names))]
        signature = part.function.signature
        lines.append(part.function.preamble())
        if case.draws:
            lines += lines_for_draws(side.draws(case), signature, is_reference=is_reference)
        if side.language == "Octave":
            if any(isinstance(value, Objective) for value in values):
                lines.append(f"addpath({octave_literal(str(OCTAVE_SIDE))}); pyoctave_scripted();")
            lines += [f"{n} = {octave_literal(v)};" for n, v in zip(own, values, strict=True)]
            count = len(side.signature.outputs) if len(side.parts) == 1 else 1
            outputs = ", ".join(padded(side.signature.outputs, max(count, 1), "output"))
            lines.append(f"format long; [{outputs}] = {signature.name}({', '.join(own)})")
            lines += [f"{outputs}({', '.join(map(octave_literal, p))})" for p in points]
        else:
            (name,) = padded([signature.name], 1, "function")
            own = [f"{n}_" if keyword.iskeyword(n) or n == name else n for n in own]
            for label, value, role in zip(own, values, roles, strict=True):
                if not isinstance(value, Objective):
                    value = to_python(value, role, side.convention)
                lines.append(f"{label} = {python_literal(value)}")
            if signature.inputs[len(values) :][:1] == ("nargout",):
                own.append(f"nargout={len(side.signature.outputs) if len(side.parts) == 1 else 1}")
            call = f"{name}({', '.join(own)})"
            calls = [f"{call}({_python_point(point, side)})" for point in points]
            lines += [f"print({each})" for each in calls or [call]]
    if side.language == "Python":
        lines = [line for use, line in _PYTHON_IMPORTS.items() if use in " ".join(lines)] + lines
    return list(dict.fromkeys(filter(None, lines)))


def _python_point(point: Arguments, side: Binding) -> str:
    return ", ".join(python_literal(to_python(v, Role.BY_SHAPE, side.convention)) for v in point)
