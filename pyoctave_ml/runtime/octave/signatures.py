"""Reading a function's signature from its .m file, without starting Octave."""

from pathlib import Path

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.runtime.protocol.signature import Signature


def read_signature(path: Path) -> Signature | None:
    """Return the signature of the function in `path`, or None for a script or a classdef."""
    from pyoctave_ml import syntax  # A check of Python against a recording reads no .m file.

    try:
        header = syntax.first_function(syntax.read_source(path))
    except OSError as error:
        raise CannotRun(f"cannot read {path}: {error.strerror}") from error
    if header is None:
        return None
    returns = bool(header.outputs)
    return Signature(path.stem, header.inputs, header.outputs, path, header.line, returns=returns)
