"""Reading a function's signature from its .m file, without starting Octave."""

import re
from collections.abc import Iterator
from pathlib import Path

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.worker.signature import Signature

_STRING = r""""(?:[^"\\\n]|\\.)*"|(?<![\w)\]}.'])'(?:[^'\n]|'')*'"""
NOISE = re.compile(rf"(?P<string>{_STRING})|(?P<continued>\.\.\..*|\\\s*$)|[%#].*", re.ASCII)


def read_signature(path: Path) -> Signature | None:
    """Return the signature of the function in `path`, or None for a script or a classdef."""
    from pyoctave_ml import syntax

    try:
        header = syntax.first_function(syntax.read_source(path))
    except OSError as error:
        raise CannotRun(f"cannot read {path}: {error.strerror}") from error
    if header is None:
        return None
    returns = bool(header.outputs)
    return Signature(path.stem, header.inputs, header.outputs, path, header.line, returns=returns)


def outside_block_comments(text: str) -> Iterator[tuple[int, str]]:
    depth = 0
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if line.strip() in ("%{", "#{"):
            depth += 1
        elif depth:
            depth -= line.strip() in ("%}", "#}")
        else:
            yield number, line
