"""Writing a model in Octave's text format, which keeps every digit and every letter."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pyoctave_ml.compat.load.values import Array
from pyoctave_ml.files import replacing
from pyoctave_ml.training.model import Model

_FIRST_LINE = "# Created by pyoctave-ml train"
_NAMES = ("all_theta", "classes", "features", "<cell-element>")


def is_saved_model(path: Path) -> bool:
    """Whether `save` wrote this file, and nobody has added variables to it since."""
    with path.open("rb") as file:
        if file.readline(100).rstrip() != _FIRST_LINE.encode():
            return False
        names = {line.rstrip() for line in file if line.startswith(b"# name: ")}
    return names <= {f"# name: {name}".encode() for name in _NAMES}


def save(model: Model, path: Path) -> None:
    """Write `all_theta`, the label of each of its rows, and the name of each feature."""
    classes = model.examples.classes
    are_numbers = not any(isinstance(label, str) for label in classes)
    variables = [
        _matrix("all_theta", model.all_theta),
        _matrix("classes", np.c_[classes]) if are_numbers else _strings("classes", classes),
        _strings("features", model.examples.features),
    ]
    with replacing(path) as draft:
        draft.write_bytes("\n".join([_FIRST_LINE, *variables]).encode())


def _header(name: str, kind: str, **sizes: int) -> str:
    keywords = {"name": name, "type": kind, **sizes}
    return "".join(f"# {keyword}: {value}\n" for keyword, value in keywords.items())


def _matrix(name: str, matrix: Array) -> str:
    rows = "".join(f" {' '.join(map(repr, row))}\n" for row in matrix.tolist())
    return _header(name, "matrix", rows=len(matrix), columns=matrix.shape[1]) + rows


def _strings(name: str, items: Sequence[object]) -> str:
    return _header(name, "cell", rows=len(items), columns=1) + "".join(
        _header("<cell-element>", "string", elements=1, length=len(text.encode())) + f"{text}\n"
        for text in map(str, items)
    )
