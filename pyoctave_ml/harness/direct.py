"""Pieces for people who write their own tests: a callable .m function, and `assert_agrees`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from pyoctave_ml.bridge.session import Call
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.agreement import Rounding, Tolerance
from pyoctave_ml.harness.inputs.strategy import to_octave
from pyoctave_ml.harness.settings import PathLike, Settings
from pyoctave_ml.harness.sides import Side
from pyoctave_ml.worker.calls import Convention
from pyoctave_ml.worker.outcomes import Status
from pyoctave_ml.worker.source import load_function
from pyoctave_ml.worker.values import Value, first_opaque, from_python, is_numeric


class OctaveError(Exception):
    """A .m function raised, timed out or crashed."""


class OctaveFunction:
    """A .m function as a callable. Octave starts at the first call, and is restarted as needed.

    Python's integers go as doubles, and 1-D arrays as columns. A 1x1 double comes back as a float,
    any other array with Octave's shape and class, several outputs as a tuple, and none as None.
    """

    def __init__(
        self,
        file: PathLike,
        *,
        path: Sequence[PathLike] = (),
        pkg: Sequence[str] = (),
        timeout: float = 10,
    ) -> None:
        self._side = Side(file, Settings(path=path, pkg=pkg, timeout=timeout), is_candidate=False)
        if Path(file).suffix != ".m" or not self._side.functions:
            raise CannotRun(f"{file} is not a .m file that holds a function")
        (self._function,) = self._side.functions
        self.__name__ = self._function.signature.name

    def __call__(self, *arguments: Any, nout: int | None = None) -> Any:
        declared = self._function.signature.outputs
        usual = len([name for name in declared if name != "varargout"]) or len(declared)
        values = tuple(map(to_octave, arguments))
        self._refuse_opaque(values)
        call = Call(values, "?" * len(values))
        (outcome,) = self._function.run([call], usual if nout is None else nout, Convention())
        if outcome.status is not Status.RETURNED:
            raise OctaveError(f"{self.__name__}: {outcome.message}")
        self._refuse_opaque(outcome.outputs)
        outputs = tuple(map(_for_python, outcome.outputs))
        return outputs if len(outputs) > 1 else next(iter(outputs), None)

    def _refuse_opaque(self, values: Sequence[Value]) -> None:
        if opaque := first_opaque(values):
            raise CannotRun(f"{self.__name__}: {opaque.what} cannot cross between the languages")

    def close(self) -> None:
        self._side.__exit__()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"OctaveFunction({self._side.label!r})"


def _for_python(value: Value) -> Any:
    if is_numeric(value):
        return value.item() if value.shape == (1, 1) and value.dtype == float else value.copy()
    return value


def assert_agrees(
    got: Any,
    expected: Any,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    strict: bool = False,
) -> None:
    """Compare a result with Octave's as `check` compares plain functions. Tuples are outputs."""
    __tracebackhide__ = True
    have, want = (
        tuple(map(_from_either, value if isinstance(value, tuple) else (value,)))
        for value in (got, expected)
    )
    if len(have) != len(want):
        raise AssertionError(f"got {len(have)} outputs, expected {len(want)}")
    if first_opaque(want):
        raise CannotRun(f"a value of type {type(expected).__name__} cannot be compared")
    with np.errstate(all="ignore"):
        finding = Rounding().judge((), want, have, None, Tolerance(rtol, atol))
    for wrong in finding.mismatches:
        element = f"output {(wrong.output or 0) + 1}{wrong.where}"
        raise AssertionError(f"{element}: got {wrong.got}, expected {wrong.expected}")
    if strict and finding.notes:
        raise AssertionError(f"got {min(finding.notes)}")


def _from_either(value: Any) -> Value:
    is_char = isinstance(value, np.ndarray) and value.dtype == "S1"
    return value if is_char else from_python(value)


def load_python(file: PathLike, name: str, *folders: PathLike) -> Callable[..., Any]:
    """Take a function from a .py file or a notebook without running the rest, as `check` does."""
    root, *search = [Path(folder).resolve() for folder in folders or [Path(file).parent]]
    return load_function(Path(file).resolve(), name, root, search)
