"""Describing a failing case, with lines that repeat it in each language."""

import keyword
from collections.abc import Sequence

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import CaseResult, Check
from pyoctave_ml.harness.compare import Mismatch
from pyoctave_ml.harness.inputs.cases import Case, bulk
from pyoctave_ml.harness.names import padded
from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.harness.report.results import Cause, Difference
from pyoctave_ml.runtime.launch import OCTAVE_SIDE
from pyoctave_ml.runtime.literals import octave_literal, python_literal, summary
from pyoctave_ml.runtime.protocol.values import Objective, Value
from pyoctave_ml.runtime.python.arguments import to_python

MAX_SHOWN = 1000

_PYTHON_IMPORTS = {
    "np.": "import numpy as np",
    "nan": "from numpy import nan",
    "inf": "from numpy import inf",
    "csr_array(": "from scipy.sparse import csr_array",
    "Objective(": "from pyoctave_ml.runtime.python.objectives import Objective, build",
}


def describe(check: Check, port: Binding, failure: CaseResult, cause: Cause | None) -> Difference:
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
    return Difference(
        mismatch.fault,
        _summary(mismatch, element),
        {name: _shown(value) for name, value in zip(names, case.arguments, strict=True)},
        element,
        mismatch.expected,
        mismatch.got,
        failure.outcome.message,
        cause,
        {
            f"{side.language} ({role})": _lines(side, case, names)
            for role, side in sides.items()
            if bulk(case.arguments) <= MAX_SHOWN
        },
    )


def _summary(mismatch: Mismatch, element: str) -> str:
    if mismatch.fault is Fault.RAISED or mismatch.fault.ends_the_run:
        return f"the candidate {mismatch.fault}: {mismatch.text}"
    if mismatch.expected:
        is_form = mismatch.fault in (Fault.SHAPE, Fault.CLASS)
        element += f" has another {mismatch.fault}" if is_form else " differs"
    return ": ".join(filter(None, (element, mismatch.text)))


def _shown(value: Value) -> str:
    return octave_literal(value) if bulk(value) <= MAX_SHOWN else f"({summary(value)})"


def _lines(side: Binding, case: Case, names: Sequence[str]) -> list[str]:
    lines: list[str] = []
    for part in side.parts:
        ((values, roles),) = side.calls(part, [case])
        own = [names[k] for k in part.places(len(names))]
        (name,) = padded([part.function.signature.name], 1, "function")
        lines.append(part.function.preamble())
        if side.language == "Octave":
            if any(isinstance(value, Objective) for value in values):
                lines.append(f"addpath({octave_literal(str(OCTAVE_SIDE))}); pyoctave_scripted();")
            lines += [f"{n} = {octave_literal(v)};" for n, v in zip(own, values, strict=True)]
            count = len(side.signature.outputs) if len(side.parts) == 1 else 1
            outputs = ", ".join(padded(side.signature.outputs, max(count, 1), "output"))
            lines.append(f"format long; [{outputs}] = {name}({', '.join(own)})")
        else:
            own = [f"{n}_" if keyword.iskeyword(n) or n == name else n for n in own]
            for label, value, role in zip(own, values, roles, strict=True):
                if not isinstance(value, Objective):
                    value = to_python(value, role, side.convention)
                lines.append(f"{label} = {python_literal(value)}")
            lines.append(f"print({name}({', '.join(own)}))")
    if side.language == "Python":
        lines = [line for use, line in _PYTHON_IMPORTS.items() if use in " ".join(lines)] + lines
    return list(dict.fromkeys(filter(None, lines)))
