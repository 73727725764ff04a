"""Pieces for people who write their own tests: a callable .m function, and `assert_agrees`."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.compare import Rounding, Tolerance
from pyoctave_ml.harness.discovery.sides import Chosen, Side, existing
from pyoctave_ml.harness.inputs.strategy import to_octave
from pyoctave_ml.harness.settings import PathLike, Settings
from pyoctave_ml.runtime.octave.signatures import read_signature
from pyoctave_ml.runtime.protocol.draws import Draws
from pyoctave_ml.runtime.protocol.outcomes import CallStatus
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.protocol.roles import Convention, by_shape
from pyoctave_ml.runtime.protocol.values import Usage, Value, first_opaque, from_python, is_numeric
from pyoctave_ml.runtime.python.arguments import to_python
from pyoctave_ml.runtime.python.handles import HandleCallable
from pyoctave_ml.runtime.python.loader import load_function
from pyoctave_ml.runtime.session import Call


class OctaveError(Exception):
    """A .m function raised, timed out or crashed."""


class OctaveFunction:
    """A .m function as a callable. Octave starts at the first call, and is restarted as needed.

    Python's integers go as doubles, and 1-D arrays as columns. A 1x1 double comes back as a float,
    any other array with Octave's shape and class, several outputs as a tuple, and none as None.

    Parameters
    ----------
    file
        The .m file. Helpers beside it are found.
    path, pkg, timeout
        As for `check`.

    Examples
    --------
    >>> from pyoctave_ml.files import OCTAVE_REF
    >>> with OctaveFunction(OCTAVE_REF / "sigmoid.m") as sigmoid:
    ...     sigmoid(0)
    0.5
    """

    def __init__(
        self,
        file: PathLike,
        *,
        path: Sequence[PathLike] = (),
        pkg: Sequence[str] = (),
        timeout: float = 10,
    ) -> None:
        real = existing(file)
        if not (signature := real.suffix == ".m" and read_signature(real)):
            raise CannotRun(f"{file} is not a .m file that holds a function")
        chosen = Chosen(os.fspath(file), [signature], [real.parent])
        self._side = Side(chosen, Settings(path=path, pkg=pkg, timeout=timeout), is_port=False)
        (self._function,) = self._side.functions
        self.__name__ = self._function.signature.name

    def __call__(self, *arguments: object, nout: int | None = None) -> Any:
        declared = self._function.signature.outputs
        usual = len([name for name in declared if name != "varargout"]) or len(declared)
        values = tuple(map(to_octave, arguments))
        self._refuse_opaque(values)
        call = Call(values, by_shape(len(values)))
        try:
            (outcome,) = self._function.run([call], usual if nout is None else nout, Convention())
        except LoadError as error:
            raise CannotRun(str(error)) from error
        if outcome.status is not CallStatus.RETURNED:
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
    got: object,
    expected: object,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    strict: bool = False,
) -> None:
    """Compare a result with Octave's as `check` compares plain functions.

    Parameters
    ----------
    got, expected
        The port's result and the reference's. A tuple is several outputs.
    rtol, atol, strict
        As for `check`.

    Examples
    --------
    >>> assert_agrees([0.1 + 0.2, 1], [0.3, 1])
    >>> assert_agrees(np.array([0.3, 2]), np.array([0.3, 1]))
    Traceback (most recent call last):
    AssertionError: output 1(2): got 2, expected 1
    """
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
        comparison = Rounding().judge((), want, have, None, Tolerance(rtol, atol))
    for wrong in comparison.mismatches:
        element = f"output {(wrong.output or 0) + 1}{wrong.where}"
        raise AssertionError(f"{element}: got {wrong.got}, expected {wrong.expected}")
    if strict and comparison.mentions:
        raise AssertionError(min(comparison.mentions))


def _from_either(value: Any) -> Value:
    is_char = isinstance(value, np.ndarray) and value.dtype == "S1"
    return value if is_char else from_python(value)


def load_handle(
    code: str, usage: Sequence[Any] = (), /, **own: Callable[..., Any]
) -> Callable[..., Any]:
    """Make a Python callable of an Octave handle, as a report's lines to paste do.

    Parameters
    ----------
    code
        A handle that uses only the operations in docs/handles.md. Its variables are given as in
        ``feval(@(k) @(x) k * x, 2)``.
    usage
        How the reference calls it, as the report prints that. By default vectors are columns.
    own
        Your functions that it calls, by their names in Octave.

    Examples
    --------
    >>> float(load_handle("feval(@(k) @(x) k * x .^ 2, 3)")(2))
    12.0
    """
    from pyoctave_ml.harness.inputs.handles.reading import Inexpressible, handle_in

    try:
        callees = {name: (function, None) for name, function in own.items()}
        handle = replace(handle_in(code, own), usage=Usage(*usage), callees=callees)
    except Inexpressible as what:
        raise CannotRun(f"only Octave can compute this handle, for {what}") from None
    return HandleCallable(handle, Convention(), to_python)


def same_draws(
    function: Callable[..., Any],
    uniform: Any = (),
    normal: Any = (),
    exponential: Any = (),
    *,
    by_rows: bool = False,
    seed: int = 0,
) -> Callable[..., Any]:
    """Return a function that gets these random numbers at each call, as a port does in `check`.

    Parameters
    ----------
    function
        It may draw with NumPy, with `random`, or with this package's `rand`.
    uniform, normal, exponential
        The numbers of each kind, in order. Whole numbers and permutations take uniform ones.
    by_rows
        Whether a matrix of them fills by rows.
    seed
        For any more numbers that it draws.

    Examples
    --------
    >>> import random
    >>> same_draws(lambda: random.randint(1, 6), uniform=[0.99])()
    6
    """
    streams = tuple(np.asarray(each, float).ravel("F") for each in (uniform, normal, exponential))

    def given_draws(*arguments: Any, **keywords: Any) -> Any:
        from pyoctave_ml.runtime.python.draws.replacing import drawing

        with drawing(Draws(seed, streams, by_rows), function):
            return function(*arguments, **keywords)

    return given_draws


def load_python(file: PathLike, name: str, *folders: PathLike) -> Callable[..., Any]:
    """Take a function from a .py file or a notebook without running the rest, as `check` does.

    Parameters
    ----------
    file, name
        The file, and the function in it.
    folders
        The project's top folder, then others in which its imports are found.

    Examples
    --------
    >>> cost = load_python("ex2.ipynb", "costFunction")  # doctest: +SKIP
    """
    root, *search = [Path(folder).resolve() for folder in folders or [Path(file).parent]]
    return load_function(Path(file).resolve(), name, root, search)
