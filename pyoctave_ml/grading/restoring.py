"""Undoing what browsers, editors and time have done to files, so that right work can be read."""

import codecs
import contextlib
import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath

from pyoctave_ml.grading.python_versions import as_python_3, with_todays_names
from pyoctave_ml.grading.submissions import Files
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.python.loader.reading import MAX_CODE_MB, code_cells

_SAVED_AS_TEXT = re.compile(r"(.+\.(?:m|py|ipynb))\.(?:txt|json)", re.IGNORECASE)
# As browsers, Windows and macOS name a second copy. Only in Octave is `f-1` no name of its own.
_COPY = re.compile(
    r"(.+?)(?: ?\(\d+\)| - Copy| copy(?: \d+)?| \d+|-\d+(?=\.m$))+(\.m|\.py)", re.IGNORECASE
)
_WRITES_A_FILE = re.compile(r"\s*%%(?:write)?file[ \t]+(?:-a[ \t]+)?((?:\w+/)*\w+\.py)[ \t\r]*\n")
_PROSE = (".md", ".rst", ".tex", ".html", ".htm", ".pdf", ".yml", ".yaml")
_MAX_NOTES = 20
_PYTHON_2 = "is Python 2. It ran as Python 3, with print, xrange and the like."
_OLD_NAMES = "has names that NumPy or pandas has dropped, such as np.float. It ran with today's."


def original_of(name: str) -> str:
    """`f.m` for `f (1).m`, and nothing for a name that is no copy's."""
    found = _COPY.fullmatch(name) if len(name) < 300 else None
    return found[1] + found[2] if found else ""


def restored(given: Files) -> tuple[Files, list[str]]:
    """The files as they were meant, on the same lines, and a note for each that was changed."""
    files, notes = dict(given), list[str]()
    for name in sorted(given):
        if new := _proper_name(PurePosixPath(name), files):
            files[new] = files.pop(name)
            notes.append(f"{name} was read as {new}.")
    for name, data in list(files.items()):
        if name.endswith((".m", ".py")) and data.startswith(
            (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        ):
            files[name] = data.decode("utf-16", "replace").encode()
        elif name.endswith(".ipynb"):
            files = _written_by(name, data) | files
    for name, data in list(files.items()):
        renamed = partial(with_todays_names, has_rotations=b"Rotation" in data)
        rewritings = (as_python_3, _PYTHON_2), (renamed, _OLD_NAMES)
        for rewrite, note in rewritings if name.endswith((".py", ".ipynb")) else ():
            if (modern := _rewritten(name, files[name], rewrite)) != files[name]:
                files[name] = modern
                notes.append(f"{name} {note}")
    return files, notes[:_MAX_NOTES]


def _proper_name(path: PurePosixPath, files: Files) -> str:
    """A copy keeps its name if the original is there too, and both are then graded."""
    name = path.name
    if text := _SAVED_AS_TEXT.fullmatch(name):
        own = PurePosixPath(text[1])
        name = own.stem + own.suffix.lower()
    original = original_of(name)
    if original.endswith(".py") and not _is_imported(original.removesuffix(".py"), files):
        original = ""  # Only an import depends on the name of a Python file.
    names = [original, name, f"{PurePosixPath(name).stem} (1){PurePosixPath(name).suffix}"]
    for each in (str(path.with_name(each)) for each in names if each):
        if each == str(path):
            break
        if not any(other == each or other.startswith(f"{each}/") for other in files):
            return each
    return ""


def _is_imported(module: str, files: Files) -> bool:
    asking = re.compile(rb"(?:from|import) +%s\b" % re.escape(module.encode(errors="replace")))
    return any(
        asking.search(data) for name, data in files.items() if name.endswith((".py", ".ipynb"))
    )


def _written_by(name: str, notebook: bytes) -> Files:
    """The helpers that its cells write with `%%writefile`."""
    written: Files = {}
    with contextlib.suppress(LoadError):
        for _, text in code_cells(Path(name), notebook) if b"%%" in notebook else ():
            if found := _WRITES_A_FILE.match(text):
                place = str(PurePosixPath(name).parent / found[1])
                before = written.get(place, b"") if " -a" in found[0] else b""
                written[place] = before + text[found.end() :].encode(errors="replace") + b"\n"
    return written


def _rewritten(name: str, data: bytes, rewrite: Callable[[str], str]) -> bytes:
    if name.endswith(".py"):
        if len(data) > MAX_CODE_MB * 2**20:
            return data
        return rewrite(data.decode("latin-1")).encode("latin-1")  # Its bytes stay as they are.
    with contextlib.suppress(LoadError):
        cells = dict(code_cells(Path(name), data))
        modern = {number: rewrite(text) for number, text in cells.items()}
        if modern != cells:
            notebook = json.loads(data)
            own = (
                cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]
            )
            for number, cell in enumerate(own, 1):
                cell |= {"source": modern[number]} if number in modern else {}
            return json.dumps(notebook).encode()
    return data


def unread_file(root: Path, function: str) -> Path | None:
    """A file that seems to define a function, where none was found."""
    name = "_?".join(map(re.escape, function.rpartition(".")[2].replace("_", "")))
    definition = re.compile(
        rf"^[ \t]*(?:def[ \t]+|function\b[^\n=(]{{0,200}}=[ \t]*){name}[ \t]*\(", re.I | re.M
    )
    for file in sorted(root.rglob("*")):
        if not file.is_file() or file.suffix.lower() in (".m", ".py", *_PROSE):
            continue
        if file.suffix != ".ipynb":
            with file.open(encoding="utf-8-sig", errors="replace") as stream:
                texts = [stream.read(MAX_CODE_MB * 2**20).replace("\0", "")]
        else:
            texts = []
            with contextlib.suppress(LoadError):
                texts = [text for _, text in code_cells(file, file.read_bytes())]
        if any(map(definition.search, texts)):
            return file
    return None
