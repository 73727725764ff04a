"""Calling a Python function on Octave's values, the way its author would."""

from __future__ import annotations

import dis
from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import Any, NamedTuple

import numpy as np

from .objectives import Scripted, build
from .outcomes import Failure, Outcome, Status
from .values import Arguments, Objective, Value, from_python, is_sparse
from .wire import pack

# A case has one role for each argument. A shape alone cannot tell a matrix of one row from a
# vector, nor a count from a real number that happens to be whole.
SCALAR, COUNT, VECTOR, MATRIX, BY_SHAPE = "snvm?"
LABEL_VECTOR, LABEL_MATRIX, WHOLE_VECTOR, WHOLE_MATRIX = "lLwW"
_VECTORS = VECTOR + LABEL_VECTOR + WHOLE_VECTOR
_INTEGERS = {"none": "", "labels": "lL", "all": "lLwW"}
_OWN_FOLDER = str(Path(__file__).parent)
_LINEAR_ALGEBRA = ("numpy.linalg", "scipy.linalg")


class Convention(NamedTuple):
    """Whether vectors go as "1d" or "column", and which arrays of whole numbers go as integers."""

    vectors: str = "1d"
    integers: str = "labels"


class Struct(dict[str, Any]):
    """Ports read a struct as `s["a"]` or as `s.a`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


def call(
    function: Callable[..., Any], arguments: Arguments, roles: str, convention: Convention
) -> Outcome:
    """Call the function on copies of the arguments. Only Ctrl-C and a deadline get past."""
    given = [to_python(value, role, convention) for value, role in zip(arguments, roles)]
    before = [_fingerprint(value) for value in given]
    try:
        result = function(*given)
        several = result if isinstance(result, tuple) else () if result is None else (result,)
        outputs = [from_python(output) for output in several]
    except (Exception, SystemExit) as error:
        return Outcome(Status.RAISED, (), _describe(error), _failure(error))
    modified = 0
    for place, value in enumerate(given):
        if isinstance(value, Scripted):
            outputs.insert(0, np.array(value.asked).reshape(-1, 1))
        elif not modified and _fingerprint(value) != before[place]:
            modified = place + 1
    return Outcome(Status.RETURNED, tuple(outputs), "", modified)


def to_python(value: Value, role: str, convention: Convention) -> Any:
    """Copy a value into the form that a port expects."""
    if not isinstance(value, np.ndarray):
        if isinstance(value, dict):
            return Struct({k: to_python(item, BY_SHAPE, convention) for k, item in value.items()})
        if isinstance(value, Objective):
            return build(value)
        return value.tocsr(copy=True) if is_sparse(value) else value
    if value.dtype.kind == "S":
        return [row.tobytes().decode("utf-8", "replace") for row in value]
    is_vector = value.ndim == 2 and 1 in value.shape
    if value.dtype.kind == "O":
        items = value.ravel() if is_vector or value.ndim == 1 or not value.size else value
        return [to_python(item, BY_SHAPE, convention) for item in items]
    if role == BY_SHAPE:
        role = COUNT if value.size == 1 else VECTOR if is_vector else MATRIX
    is_double = value.dtype.char == "d"
    if role in (SCALAR, COUNT):
        number = value.flat[0]
        return int(number) if role == COUNT and is_double and number.is_integer() else number
    if is_double and role in _INTEGERS[convention.integers] and not (value % 1).any():
        value = value.astype(np.int64)
    return value.flatten() if role in _VECTORS and convention.vectors == "1d" else value.copy()


def _fingerprint(value: Any) -> bytes:
    if isinstance(value, np.ndarray):
        return value.tobytes()
    if isinstance(value, (dict, list)):
        return pack([from_python(value)])
    return pack([from_python(value).sorted_indices()]) if is_sparse(value) else b""


def _users_steps(error: BaseException) -> list[TracebackType]:
    """The error's traceback from where it entered the user's code."""
    steps: list[TracebackType] = []
    step = error.__traceback__
    while step:
        if steps or not step.tb_frame.f_code.co_filename.startswith(_OWN_FOLDER):
            steps.append(step)
        step = step.tb_next
    return steps


def _file_of(step: TracebackType) -> str:
    return step.tb_frame.f_code.co_filename


def _failure(error: BaseException) -> Failure:
    """Tell from where the error arose, since its text may say anything."""
    if not (steps := _users_steps(error)):
        return Failure.WRONG_CALL if isinstance(error, TypeError) else Failure.ERROR
    last = steps[-1]
    is_deliberate = dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    module = str(last.tb_frame.f_globals.get("__name__"))
    is_a_check = _file_of(last) == _file_of(steps[0]) or module.startswith(_LINEAR_ALGEBRA)
    return Failure.REFUSED if is_deliberate and is_a_check else Failure.ERROR


def _describe(error: BaseException) -> str:
    """The error, and the last line of the user's code that it passed."""
    text, steps = f"{type(error).__name__}: {error}"[:1000], _users_steps(error)
    own = [step for step in steps if _file_of(step) == _file_of(steps[0])]
    return f"{text} ({Path(_file_of(own[-1])).name}, line {own[-1].tb_lineno})" if own else text
