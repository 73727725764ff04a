"""Between files and text.

A function inside a script, a live script or a notebook has a path of its own, as a module inside a
zip has in Python: `sq` in `hw1.m` is `hw1.m.functions/sq.m`. No such file is in the user's folder,
but `read_source` reads it, with each line at the number that it has in `hw1.m`.
"""

import functools
from collections.abc import Mapping
from pathlib import Path

from pyoctave_ml import documents
from pyoctave_ml.syntax.outline import FunctionText, split_functions

MAX_FUNCTIONS = 200  # In one file.

_INNER = ".functions"


def read_source(path: Path) -> str:
    """Return a file's code. Octave's syntax is ASCII, so bytes that are not UTF-8 ride along."""
    if documents.is_document(path):
        return "".join(cell.code for cell in documents.cells_of(path))
    if (source := source_of(path)) != path and not path.exists():
        return functions_in(source)[path].as_file()
    return path.read_text("utf-8-sig", "surrogateescape")


def write_source(path: Path, text: str) -> None:
    """Write text that came from `read_source`, with the bytes that its strings had."""
    path.write_text(text, "utf-8", "surrogateescape")


def read_pieces(path: Path) -> tuple[str, ...]:
    """Return the code in the pieces that Octave parses apart: a notebook's cells, or all of it."""
    if documents.is_document(path):
        return tuple(cell.code for cell in documents.cells_of(path))
    return (read_source(path),)


def inner_folder(source: Path) -> Path:
    """The folder that the functions inside a file seem to be in."""
    return source.with_name(source.name + _INNER)


def outer_file(folder: Path) -> Path | None:
    """Undo `inner_folder`, if this is one."""
    if folder.suffix != _INNER or not (source := folder.with_suffix("")).is_file():
        return None
    return source


def source_of(path: Path) -> Path:
    """The file in which the user wrote this one."""
    return outer_file(path.parent) or path


def functions_in(source: Path) -> dict[Path, FunctionText]:
    """The functions inside a file, by their own paths. Of two with one name, the last counts."""
    found = _functions(read_pieces(source))
    return {inner_folder(source) / f"{name}.m": function for name, function in found.items()}


@functools.lru_cache(256)
def _functions(pieces: tuple[str, ...]) -> Mapping[str, FunctionText]:
    found, above = {}, 0
    for piece in pieces:
        for header, text in split_functions(piece) if "function" in piece else ():
            if header.name.isidentifier() and len(header.name) < 200:
                found[header.name] = FunctionText(header._replace(line=above + header.line), text)
        above += piece.count("\n")
    return dict(list(found.items())[:MAX_FUNCTIONS])


def located(path: Path, line: int) -> tuple[str, int]:
    """Where the user sees a line of `read_source`'s text: a file's name, and a line's number.

    In a notebook, the name is like `hw1.ipynb, cell 3`, and the line is counted in that cell.
    """
    source = source_of(path)
    for number, code in documents.cells_of(source) if documents.is_document(source) else ():
        if number and line <= code.count("\n"):
            return f"{source.name}, cell {number}", line
        line -= code.count("\n") if number else 0
    return source.name, line
