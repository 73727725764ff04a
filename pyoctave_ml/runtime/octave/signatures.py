"""Reading the signatures of Octave's functions from their files, without starting Octave.

The syntax package is imported late: a check of Python against a recording reads no .m file.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.runtime.protocol.signature import Signature


def read_signature(path: Path) -> Signature | None:
    """Return the signature of the function in `path`, or None for a script or a classdef.

    A notebook is a script, and so is a live script that does not start with a function of its name.
    """
    from pyoctave_ml import syntax
    from pyoctave_ml.runtime.octave.layout import name_of

    if path.suffix.lower() == ".ipynb":
        return None
    with _reading(path):
        header = syntax.first_function(syntax.read_source(path))
    if header is None:
        return None
    if path.suffix.lower() == ".mlx":
        return next((s for s in inner_signatures(path)[:1] if s.name == path.stem), None)
    returns = bool(header.outputs)
    return Signature(
        name_of(path), header.inputs, header.outputs, path, header.line, False, returns
    )


def inner_signatures(path: Path) -> list[Signature]:
    """Return those of all the functions that are written in a file, each under its own name."""
    from pyoctave_ml import syntax

    with _reading(path):
        functions = syntax.functions_in(path)
    return [
        Signature(name, inputs, outputs, file, line, returns=bool(outputs))
        for file, ((name, inputs, outputs, line), _) in functions.items()
    ]


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CannotRun(f"cannot read {path}: {error.strerror}") from error
