"""Describing a failing case, with lines that repeat it in each language."""

import keyword
from collections.abc import Sequence

from pyoctave_ml.bridge.launch import OCTAVE_SIDE
from pyoctave_ml.harness.binding import Binding
from pyoctave_ml.harness.inputs.cases import Case, bulk
from pyoctave_ml.harness.judging import Judged
from pyoctave_ml.harness.literals import octave_literal, python_literal, summary
from pyoctave_ml.harness.names import padded
from pyoctave_ml.harness.oracle import Live, Subject
from pyoctave_ml.harness.report import Cause, Difference
from pyoctave_ml.worker.calls import to_python
from pyoctave_ml.worker.values import Objective, Value

MAX_SHOWN = 1000

_PYTHON_IMPORTS = {
    "np.": "import numpy as np",
    "nan": "from numpy import nan",
    "inf": "from numpy import inf",
    "csr_array(": "from scipy.sparse import csr_array",
    "Objective(": "from pyoctave_ml.worker.objectives import Objective, build",
}


def output_names(subject: Subject, count: int) -> list[str]:
    traced = subject.agreement.traced
    return ["points asked"] * traced + padded(subject.signature.outputs, count - traced, "output")


def describe(
    subject: Subject, candidate: Binding, failure: Judged, cause: Cause | None
) -> Difference:
    case, mismatch = failure.trial.case, failure.finding.mismatches[0]
    element = ""
    if mismatch.output is not None:
        element = output_names(subject, len(failure.trial.expected))[mismatch.output]
        element += mismatch.where
    if mismatch.kind in ("raised", "timed out", "crashed"):
        text = f"the candidate {mismatch.kind}: {mismatch.text}"
    elif mismatch.expected:
        what = f"has another {mismatch.kind}" if mismatch.kind in ("shape", "class") else "differs"
        text = f"{element} {what}" + f": {mismatch.text}" * bool(mismatch.text)
    else:
        text = f"{element}: {mismatch.text}" if element else f"the candidate {mismatch.text}"
    names = padded(subject.signature.inputs, len(case.arguments), "input")
    inputs = {name: _shown(value) for name, value in zip(names, case.arguments, strict=True)}
    sides = {"candidate": candidate}
    if isinstance(subject.oracle, Live):
        sides = {"reference": subject.oracle.reference, **sides}
    paste = {
        f"{side.language} ({role})": _lines(side, case, names)
        for role, side in sides.items()
        if bulk(case.arguments) <= MAX_SHOWN
    }
    return Difference(
        mismatch.kind, text, inputs, element, mismatch.expected, mismatch.got, cause, paste
    )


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
