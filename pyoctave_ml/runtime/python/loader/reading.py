"""Parsing a .py file or a notebook."""

from __future__ import annotations

import ast
import io
import json
import re
import textwrap
import threading
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from ...protocol.problems import LoadError, Problem
from .errors import from_syntax, place

MAX_CODE_MB = 2
MAX_NOTEBOOK_MB = 100
SUFFIXES = (".py", ".ipynb")

# Two threads in `ast.parse` may raise a SystemError in an early Python 3.11 (CPython's gh-106905),
# and two in `catch_warnings` may restore each other's filters.
_parsing = threading.Lock()
_SKIMMED_CHARACTERS = 2**24
_RUNS_ITS_BODY = re.compile(r"\s*%%(time|capture|prun)\b")
# IPython drops these where a session was pasted into a cell.
_PROMPT = re.compile(r"^(?:>>>|\.\.\.|In \[\d+\]:| *\.{3,}:)(?: |$)", re.MULTILINE)
_MAGICS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"%time\s+(.*)", r"\1"),
    (
        r"""%run\s+(?:-\w\s+)*["']?(?:\./)?((?:\w+/)*\w+)(?:\.py|\.ipynb)?["']?\s*""",
        lambda found: f"from {found[1].replace('/', '.')} import *",
    ),
    (r"%pylab\b.*", "from pylab import *; import numpy as np, matplotlib.pyplot as plt"),
    (r"([\w, ]+=)\s*%time\s+(.*)", r"\1 \2"),
    (r"([\w, ]+=)\s*[%!].*", r"\1 get_ipython()"),
    (r"[%!?].*|[\w.]+\?\??\s*|(pip|conda|cd|ls)\s.*", "pass"),
]


@dataclass(frozen=True)
class Cell:
    """A notebook's cell or a whole .py file. One that does not parse has its text and `error`."""

    filename: str
    body: list[ast.stmt]
    error: LoadError | None = None
    text: str = ""


def read(path: Path) -> list[Cell]:
    """Parse a file. Only a notebook may have parts that are broken."""
    is_notebook = path.suffix.lower() == ".ipynb"
    try:
        if not path.is_file():
            raise LoadError(f"{place(path)}: there is no such file")
        _limit(path, path.stat().st_size, MAX_NOTEBOOK_MB if is_notebook else MAX_CODE_MB)
        content = path.read_bytes()
    except OSError as error:
        raise LoadError(f"{place(path)}: {error.strerror}") from error
    if is_notebook:
        return [_cell(text, f"{path}, cell {number}") for number, text in code_cells(path, content)]
    try:
        return [Cell(str(path), _parse(content))]
    except SyntaxError as error:
        text = error.text or text_of(path)
        remedy = "; save the file as UTF-8" if "\0" in text or "\ufffd" in text else ""
        raise from_syntax(error, str(path), remedy) from error


def text_of(path: Path) -> str:
    """The start of a file that `read` refuses, for what can still be seen in it."""
    with path.open(encoding="utf-8", errors="replace") as stream:
        return stream.read(_SKIMMED_CHARACTERS)


def with_code_appended(content: bytes, suffix: str, code: bytes) -> bytes:
    """A readable .py file or notebook with more code at its end. Its lines keep their numbers."""
    if suffix.lower() != ".ipynb":
        return content + b"\n\n" + code
    notebook = json.loads(content)
    _sheets_of(notebook)[-1].append({"cell_type": "code", "source": code.decode()})
    return json.dumps(notebook).encode()


def statements(node: ast.AST) -> Iterator[ast.stmt]:
    """This statement and those under its `if`, `try`, `with` or loop, in order."""
    if isinstance(node, ast.stmt):
        yield node
    if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.expr)):
        for child in ast.iter_child_nodes(node):
            yield from statements(child)


def dotted(node: ast.AST) -> str:
    """`a.b.c` as text. A start that is not a name is left empty, as in `.b.c`."""
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _limit(path: Path, size: int, megabytes: int) -> None:
    if size > megabytes * 2**20:
        raise LoadError(f"{place(path)}: it is larger than the limit of {megabytes} MB")


def _parse(source: str | bytes) -> list[ast.stmt]:
    try:
        with _parsing, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # With a real file's name, an error would quote that file and not this source.
            return ast.parse(source, "").body
    except (RecursionError, MemoryError) as error:
        raise SyntaxError("the code is nested too deeply") from error
    except ValueError as error:
        raise SyntaxError(str(error)) from error


def _sheets_of(notebook: dict[str, Any]) -> list[list[dict[str, Any]]]:
    """Only the format of version 3 has more than one list of cells."""
    return [sheet["cells"] for sheet in notebook.get("worksheets", [notebook])]


def code_cells(path: Path, content: bytes) -> list[tuple[int, str]]:
    """The text of each code cell, and its number among all the cells."""
    try:
        code = [
            (number, "".join(cell.get("source", cell.get("input", ""))))
            for number, cell in enumerate(chain(*_sheets_of(json.loads(content))), 1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f"it is not a readable notebook ({type(error).__name__}: {error})"
        raise LoadError(f"{place(path)}: {cause}", Problem.SYNTAX) from error
    _limit(path, sum(len(text) for _, text in code), MAX_CODE_MB)
    return code


def _cell(text: str, filename: str) -> Cell:
    if text.lstrip().startswith("%%") and not _RUNS_ITS_BODY.match(text):
        return Cell(filename, [])
    text = textwrap.dedent(io.StringIO(text, newline=None).read())
    lines = (_PROMPT.sub("", text) if _PROMPT.match(text.lstrip("\n")) else text).split("\n")
    # Only lines that Python rejects are rewritten, since `% n` may continue an expression.
    while True:
        try:
            return Cell(filename, _parse("\n".join(lines)))
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
            if not _rewrite_magic(lines, index):
                return Cell(filename, [], from_syntax(error, filename), "\n".join(lines))


def _rewrite_magic(lines: list[str], index: int) -> bool:
    code = lines[index].lstrip()
    for pattern, replacement in _MAGICS:
        if magic := re.fullmatch(pattern, code):
            new = replacement(magic) if callable(replacement) else magic.expand(replacement)
            continued = lines[index].endswith("\\") and index + 1 < len(lines)
            lines[index] = lines[index].removesuffix(code) + new
            if continued:
                lines[index + 1] = lines[index].removesuffix("pass") + "!" + lines[index + 1]
            return True
    return False
