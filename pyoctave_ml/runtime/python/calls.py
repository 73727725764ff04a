"""Calling a Python function on Octave's values, the way its author would."""

from __future__ import annotations

import dis
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import Any

import numpy as np

from ..protocol.outcomes import CallStatus, Failure, Outcome
from ..protocol.problems import LoadError, Problem
from ..protocol.roles import Convention, Roles
from ..protocol.values import Arguments, Sampled, from_python, is_sparse
from ..protocol.wire import pack
from .arguments import to_python
from .handles import sampled
from .loader.errors import from_failure, place
from .objectives import Scripted

_OWN_FOLDER = str(Path(__file__).parent)
_LINEAR_ALGEBRA = ("numpy.linalg", "scipy.linalg")
_CANNOT_RUN_HERE = (Problem.MISSING_PACKAGE, Problem.PYTHON_2, Problem.REMOVED_NAME)


def call(
    function: Callable[..., Any], arguments: Arguments, roles: Roles, convention: Convention
) -> Outcome:
    """Call the function on copies of the arguments.

    Only Ctrl-C, a deadline, and the `LoadError` for code that cannot run here get past.
    """
    sample = None
    if arguments and isinstance(arguments[-1], Sampled):
        sample = partial(sampled, asked=arguments[-1], convention=convention, to_python=to_python)
        arguments = arguments[:-1]
    given = [to_python(value, role, convention) for value, role in zip(arguments, roles)]
    before = [_fingerprint(value) for value in given]
    try:
        result = function(*given)
        several = result if isinstance(result, tuple) else () if result is None else (result,)
        outputs = [from_python(_undrawn(output), 0, sample) for output in several]
    except (Exception, SystemExit) as error:
        if isinstance(error, (ImportError, NameError, AttributeError, LoadError)):
            where = _last_place(error) or getattr(function, "__name__", "it")
            if (problem := from_failure(error, where, set())).kind in _CANNOT_RUN_HERE:
                raise problem from None
        return Outcome(CallStatus.RAISED, (), _describe(error), _failure(error))
    modified = 0
    for index, value in enumerate(given):
        if isinstance(value, Scripted):
            outputs.insert(0, np.array(value.asked).reshape(-1, 1))
        elif not modified and _fingerprint(value) != before[index]:
            modified = index + 1
    return Outcome(CallStatus.RETURNED, tuple(outputs), "", modified)


def _undrawn(output: Any) -> Any:
    """What Matplotlib drew counts as 0, which Octave's stubs give for a graphics handle."""
    one = output[0] if isinstance(output, list) and output else output
    return 0.0 if type(one).__module__.startswith(("matplotlib.", "mpl_toolkits.")) else output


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
    if isinstance(error, np.linalg.LinAlgError):
        return Failure.LINEAR_ALGEBRA
    last = steps[-1]
    instruction = dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]]
    if instruction == "UNARY_NEGATIVE":
        return Failure.NEGATION
    is_deliberate = instruction == "RAISE_VARARGS"
    module = str(last.tb_frame.f_globals.get("__name__"))
    if isinstance(error, ValueError) and module.startswith("numpy.random"):
        return Failure.NO_DISTRIBUTION
    is_a_check = _file_of(last) == _file_of(steps[0]) or module.startswith(_LINEAR_ALGEBRA)
    return Failure.REFUSED if is_deliberate and is_a_check else Failure.ERROR


def _last_place(error: BaseException) -> str:
    """The last line of the user's code that the error passed."""
    steps = _users_steps(error)
    own = [step for step in steps if _file_of(step) == _file_of(steps[0])]
    return place(_file_of(own[-1]), own[-1].tb_lineno) if own else ""


def _describe(error: BaseException) -> str:
    text, where = f"{type(error).__name__}: {error}"[:1000], _last_place(error)
    return f"{text} ({where})" if where else text
