"""Values written as Octave and Python source, exact to the bit. Text stays text."""

import math
from typing import Any

import numpy as np

from pyoctave_ml.runtime.protocol.formulas import own_functions
from pyoctave_ml.runtime.protocol.values import (
    Handle,
    Objective,
    Opaque,
    Sampled,
    StructArray,
    Value,
    all_handles,
    is_sparse,
)
from pyoctave_ml.runtime.python.handles import HandleCallable

_CLASSES = {"d": "double", "D": "double", "f": "single", "F": "single", "?": "logical", "S": "char"}


def class_name(value: Value) -> str:
    if isinstance(value, dict | StructArray):
        return "struct"
    return "cell" if value.dtype == object else _CLASSES.get(value.dtype.char, value.dtype.name)


def number(value: Any) -> str:
    """The shortest text that Octave reads back as this number."""
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, complex):
        return f"complex({number(value.real)},{number(value.imag)})"
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    return repr(int(value) if isinstance(value, bool) else value).removesuffix(".0")


def summary(value: Value) -> str:
    """Say what a value is in a few words."""
    if isinstance(value, Opaque):
        return value.what[:100]
    if isinstance(value, str):
        return octave_literal(value[:100]) + ("..." if len(value) > 100 else "")
    if isinstance(value, dict):
        return f"a struct with the fields {', '.join(value) or '(none)'}"[:200]
    if not hasattr(value, "shape"):
        return "a function" if isinstance(value, Objective | Handle | Sampled) else "nothing"
    if value.ndim == 1:
        return (
            f"{'a list' if value.dtype == object else f'a 1-D {class_name(value)}'} of {value.size}"
        )
    kind = f"sparse {class_name(value)}" if is_sparse(value) else class_name(value)
    return f"{'x'.join(map(str, value.shape))} {kind}"


def octave_literal(value: Value) -> str:
    if isinstance(value, str):
        if value.isprintable():
            return "'" + value.replace("'", "''") + "'"
        return f"char({list(value.encode('utf-8', 'surrogateescape'))})"
    if isinstance(value, Opaque):
        return "[]"
    if isinstance(value, Handle):
        values = ", ".join(map(octave_literal, value.captured.values()))
        maker = f"feval(@({', '.join(value.captured)}) {value.text}, {values})"
        return maker if values else value.text
    if isinstance(value, Objective):
        parts = map(octave_literal, (value.kind, *value.parameters))
        return f"pyoctave_objective({', '.join(parts)})"
    if isinstance(value, dict):
        fields = (f"{octave_literal(k)}, {{{octave_literal(v)}}}" for k, v in value.items())
        return f"struct({', '.join(fields)})"
    if is_sparse(value):
        return f"sparse({octave_literal(value.toarray())})"
    value = value[:, None] if value.ndim == 1 else value
    shape = ", ".join(map(str, value.shape))
    if value.ndim > 2:
        return f"reshape({octave_literal(value.reshape(1, -1, order='F'))}, {shape})"
    if value.dtype == object:
        rows = "; ".join(", ".join(map(octave_literal, row)) for row in value)
        if not value.size:
            return f"cell({shape})"
        return f"[{rows}]" if isinstance(value, StructArray) else f"{{{rows}}}"
    numbers = value.view(np.uint8) if value.dtype.kind == "S" else value
    text = "; ".join(" ".join(map(number, row)) for row in numbers)
    text = f"zeros({shape})" if not value.size else text if value.size == 1 else f"[{text}]"
    return text if class_name(value) == "double" else f"{class_name(value)}({text})"


def _loading(handle: Handle) -> str:
    """A function of the user's is named as it is in Octave, and has to be there."""
    own = sorted({name for f in all_handles([handle]) for name in own_functions(f.formula or [])})
    usage = tuple(handle.usage if own else handle.usage[:4])
    named = [f"{name}={name}" for name in (name.rpartition(".")[2] for name in own)]
    return f"load_handle({', '.join([repr(octave_literal(handle)), repr(usage), *named])})"


def python_literal(value: Any) -> str:
    """Write a value as `to_python` gives it. `nan` and `inf` come from NumPy."""
    if isinstance(value, HandleCallable):
        return _loading(value.handle)
    if isinstance(value, Objective):
        parameters = "".join(f"{python_literal(part)}, " for part in value.parameters)
        return f"build(Objective({value.kind!r}, ({parameters})))"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{k!r}: {python_literal(v)}' for k, v in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(python_literal, value))}]"
    if is_sparse(value):
        return f"{type(value).__name__}({python_literal(value.toarray())})"
    if isinstance(value, np.matrix):
        return f"np.matrix({python_literal(np.asarray(value))})"
    if isinstance(value, np.ndarray):
        if not value.size:
            return f"np.zeros({value.shape}, dtype={value.dtype.name!r})"
        dtype = "" if value.dtype in (float, int, bool) else f", dtype=np.{value.dtype}"
        return f"np.array({value.tolist()}{dtype})"
    return repr(float(value) if isinstance(value, float) else value)
