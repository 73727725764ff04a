"""Live scripts and notebooks with an Octave kernel, read for their code."""

import functools
import json
import re
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from pyoctave_ml.errors import CannotRun

SUFFIXES = (".mlx", ".ipynb")
# Of the file, which holds the figures too; of a live script's text once unpacked; and of the code.
MAX_FILE_MB, MAX_TEXT_MB, MAX_CODE_MB = 100, 8, 1

_KERNEL = re.compile(rb'"(?:name|language)"\s*:\s*"[^"]{0,40}?(?:octave|matlab)', re.IGNORECASE)
_LANGUAGES = ("octave", "matlab")
_OTHER_LANGUAGE = re.compile(
    r"\s*%%(?:python|shell|bash|html|latex|javascript|markdown|(?:write)?file\b(?!.*\.m\s*\n))"
)
_FOR_THE_KERNEL = re.compile(r"\A(?:[ \t]*!.*\n?)+|\A\s*\?*[\w.]+\?+\s*\Z|\A\s*\?.*")
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


class UnreadableDocument(CannotRun):
    """It is damaged, or past a limit."""


class Cell(NamedTuple):
    """Code that ends with a line end. A notebook's cells are numbered among all of them, from 1.

    A live script is one cell, with no number, since its editor counts the lines of code throughout.
    """

    number: int | None
    code: str


def is_document(path: Path) -> bool:
    """Whether this is a live script, or a notebook whose kernel is Octave or MATLAB."""
    if path.suffix.lower() != ".ipynb":
        return path.suffix.lower() == ".mlx"
    try:
        return _read(path) is not None
    except UnreadableDocument:
        return False  # Its kernel is unknown, and the reader of Python says what is wrong.


def cells_of(document: Path) -> tuple[Cell, ...]:
    """Return the cells of code, or raise `UnreadableDocument`."""
    cells = _read(document) or ()
    _limit(document, sum(len(cell.code) for cell in cells), MAX_CODE_MB, "its code is")
    return cells


def _read(path: Path) -> tuple[Cell, ...] | None:
    try:
        status = path.stat()
        _limit(path, status.st_size, MAX_FILE_MB, "it is")
        return _cells(path, status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise UnreadableDocument(f"cannot read {path.name}: {error.strerror}") from error


@functools.lru_cache(256)
def _cells(path: Path, *_version: int) -> tuple[Cell, ...] | None:
    if path.suffix.lower() == ".mlx":
        return (Cell(None, _live_code(path)),)
    try:
        return _notebook_cells(path.read_bytes())
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UnreadableDocument(f"{path.name} is not a readable notebook") from error


def _notebook_cells(content: bytes) -> tuple[Cell, ...] | None:
    if not _KERNEL.search(content.replace(b"\0", b"")):
        return None
    notebook = json.loads(content)
    kernel, info = (notebook["metadata"].get(key, {}) for key in ("kernelspec", "language_info"))
    language = kernel.get("language") or info.get("name") or kernel.get("name", "")
    if not any(name in language.lower() for name in _LANGUAGES):
        return None
    cells = [cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]]
    texts = {
        number: "".join(cell.get("source", cell.get("input", "")))
        for number, cell in enumerate(cells, 1)
        if cell["cell_type"] == "code"
    }
    return tuple(
        Cell(number, _as_code(_FOR_THE_KERNEL.sub(lambda m: "\n" * m[0].count("\n"), text)))
        for number, text in texts.items()
        if not _OTHER_LANGUAGE.match(text)
    )


def _live_code(path: Path) -> str:
    """A live script is a zip. Its text is a Word document, whose code has a style of its own."""
    try:
        with zipfile.ZipFile(path) as archive:
            entry = archive.getinfo("matlab/document.xml")
            _limit(path, entry.file_size, MAX_TEXT_MB, "unpacked, its text is")
            # Python inflates the other methods with no limit on memory.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("it is not compressed with Deflate")
            with archive.open(entry) as stream:
                content = stream.read(entry.file_size)
        parser = ElementTree.XMLParser(target=_WithoutEntities())
        body = ElementTree.fromstring(content, parser)
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
        *(LookupError, ValueError, ElementTree.ParseError),
    ) as error:
        raise UnreadableDocument(f"{path.name} is not a readable live script: {error}") from error
    return "".join(_as_code("".join(runs)) for runs in _code_paragraphs(body))


class _WithoutEntities(ElementTree.TreeBuilder):
    def doctype(self, *_: object) -> None:
        raise ValueError("it declares a document type")


def _code_paragraphs(body: ElementTree.Element) -> list[list[str]]:
    """What is offered to older MATLABs as a fallback repeats what stands before it."""
    paragraphs: list[list[str]] = []
    pending, is_code = [body], False
    while pending:
        element = pending.pop()
        if element.tag == f"{_WORD}p":
            is_code = False
        elif element.tag == f"{_WORD}pStyle" and element.get(f"{_WORD}val") == "code":
            is_code = True
            paragraphs.append([])
        elif element.tag == f"{_WORD}t" and is_code:
            paragraphs[-1].append(element.text or "")
        if element.tag != _FALLBACK:
            pending += reversed(element)
    return paragraphs


def _as_code(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text).encode(errors="replace").decode() + "\n"


def _limit(path: Path, size: int, megabytes: int, what: str) -> None:
    if size > megabytes * 2**20:
        raise UnreadableDocument(f"{path.name}: {what} larger than the limit of {megabytes} MB")
