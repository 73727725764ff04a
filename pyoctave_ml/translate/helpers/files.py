"""Reading and writing files. An open file is known by its number, as in Octave."""

import functools
import io
import itertools
import os
import re
import sys
from pathlib import Path
from typing import IO, Any

import numpy as np

from pyoctave_ml.translate.helpers.printing import unescaped

_OPEN_FILES: dict[int, IO[str]] = {}


def fileread(name: str) -> str:
    """All of a file's text, with its line ends as they are. It is UTF-8, or else Latin-1."""
    content = Path(name).expanduser().read_bytes()
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("latin-1")


class _Reading(io.StringIO):
    """A file that is read. Its `whole` text is at hand without a copy, for `fscanf`."""

    def __init__(self, whole: str) -> None:
        super().__init__(whole)
        self.whole = whole


def fopen(name: str, mode: str = "r") -> int:
    """Open a file of text to read, write or append. It gives -1 if that fails."""
    number = next(k for k in itertools.count(3) if k not in _OPEN_FILES)
    try:
        if mode[0] == "r":
            _OPEN_FILES[number] = _Reading(fileread(name))
        else:
            _OPEN_FILES[number] = Path(name).expanduser().open(mode[0], encoding="utf-8")
    except OSError:
        return -1
    return number


def stream(number: int) -> Any:
    """The file that has this number. 1 is the standard output, and 2 that for errors."""
    files = {1: sys.stdout, 2: sys.stderr, **_OPEN_FILES}
    if number not in files:
        raise ValueError(f"invalid stream number = {number}")
    return files[number]


def fclose(number: int | str) -> int:
    """Close one file, or "all"."""
    for each in list(_OPEN_FILES) if isinstance(number, str) else [number]:
        stream(each).close()
        del _OPEN_FILES[each]
    return 0


def fgets(number: int) -> Any:
    """The next line with its end, or -1 if there is none."""
    return stream(number).readline() or -1


def fgetl(number: int) -> Any:
    """The next line without its end, or -1 if there is none."""
    line = fgets(number)
    return line if line == -1 else line.removesuffix("\n").removesuffix("\r")


def feof(number: int) -> bool:
    """Whether all of a file has been read."""
    file = stream(number)
    place, is_at_end = file.tell(), not file.read(1)
    file.seek(place)
    return is_at_end


@functools.lru_cache(maxsize=64)
def scan_steps(template: str) -> tuple[tuple[re.Pattern[str], str], ...]:
    """What each part of a template matches, and its letter if it gives a value."""
    real = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:inf|nan))"
    steps = []
    for found in re.finditer(r"%(\*?)(\d*)l?(\[\^?.[^]]*\]|.)|\s+|.", unescaped(template)):
        skips, width, letter = found.groups("")
        times = f"{{1,{width}}}"
        if not letter or letter == "%":
            pattern, letter = r"\s*" + re.escape(found[0][-1].strip()), ""
        elif letter in "du":
            pattern, letter = rf"\s*([-+]?\d{times})", "f"
        elif letter in "feg" and not width:
            pattern, letter = rf"\s*({real})", "f"
        elif letter == "c":
            pattern = f"(?s)(.{{1,{width or 1}}})"
        elif letter == "s" or letter[0] == "[":
            pattern, letter = rf"\s*(\S{times})" if letter == "s" else f"({letter}{times})", "c"
        else:
            raise ValueError(f"{found[0]} cannot be read")
        steps.append((re.compile(pattern), "" if skips else letter))
    return tuple(steps)


def _scanned(words: str, place: int, template: str, size: Any) -> tuple[Any, int]:
    steps, size = scan_steps(template), np.ravel(size)
    most, found = np.prod(size), list[Any]()
    is_text = all(letter != "f" for _, letter in steps)
    for step, (pattern, letter) in enumerate(itertools.cycle(steps)):
        is_done = (len(found) >= most and letter) or (step % len(steps) == 0 and len(found) >= most)
        if is_done or place == len(words) or not (match := pattern.match(words, place)):
            break
        place = match.end()
        if letter == "f":
            found.append(float(match[1]))
        elif letter:
            found += [match[1]] if is_text else map(ord, match[1])
        if not any(letter for _, letter in steps) and step > len(words):
            break
    if is_text:
        return "".join(found), place
    if len(size) == 1:
        return np.array(found, dtype=float), place
    rows = max(min(int(size[0]), len(found)), 1)
    return np.r_[found, np.zeros(-len(found) % rows)].reshape(rows, -1, order="F"), place


def sscanf(words: str, template: str, size: Any = np.inf) -> Any:
    """The numbers that a template finds as it is used again and again, or text if it finds only
    that. `size` is the most to read, or the shape of a matrix to fill by columns."""
    return _scanned(words, 0, template, size)[0]


def fscanf(number: int, template: str, size: Any = np.inf) -> Any:
    """`sscanf` on what is left of a file."""
    file = stream(number)
    found, place = _scanned(file.whole, file.tell(), template, size)
    file.seek(place)
    return found


def dlmread(name: str, separator: str = "", top: int = 0, left: int = 0) -> np.ndarray:
    """A table, less its first `top` rows and `left` columns. A cell that is no number is 0."""
    lines = fileread(name).removeprefix("\ufeff").splitlines()[top:]
    lines = [line for line in lines if line.strip()]
    if not separator:
        found = re.search(r"[,:; \t]", lines[0].strip() if lines else "")
        separator = found[0].strip() if found else ""
    between = f"[{re.escape(unescaped(separator))}]"
    rows = [re.split(between, line) if separator else line.split() for line in lines]
    rows = [row[left : len(row) - (not row[-1])] for row in rows]
    table = np.zeros((len(rows), max(map(len, rows), default=0)))
    for place, row in enumerate(rows):
        table[place, : len(row)] = [_cell_number(cell) for cell in row]
    return table


def _cell_number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        numbers = sscanf(cell, "%f")
    if len(numbers) > 1:  # Octave would make one complex number of them.
        raise ValueError(f"the cell {cell!r} has several numbers: is the separator right?")
    return float(numbers.sum())


def imread(name: str) -> np.ndarray:
    """An image's pixels from 0 to 255, with no channel for transparency."""
    import matplotlib.image

    pixels = matplotlib.image.imread(Path(name).expanduser())
    pixels = np.round(255 * pixels) if pixels.dtype.kind == "f" else pixels
    return (pixels[:, :, :3] if pixels.ndim == 3 else pixels).astype(np.uint8)


def exist(name: str) -> int:
    """2 for a file, 7 for a folder, and 0 if there is neither."""
    path = Path(name).expanduser()
    return 7 if name and path.is_dir() else 2 if path.is_file() else 0


def fileparts(path: str) -> tuple[str, str, str]:
    """A path's folder, its name, and its extension with the dot."""
    folder, file = os.path.split(path)
    name, dot, extension = file.rpartition(".")
    return (folder, name, dot + extension) if dot else (folder, file, "")


def loaded(value: Any) -> Any:
    """What `load` gave, as this code holds it: vectors are 1-D, and cells are lists."""
    if isinstance(value, dict):
        return {name: loaded(field) for name, field in value.items()}
    if not isinstance(value, np.ndarray):
        return value if isinstance(value, str) else value.tocsr()
    if value.dtype.kind == "S":
        return [row.tobytes().decode(errors="replace") for row in value]
    is_flat = value.ndim == 2 and min(value.shape) <= 1
    if value.dtype == object:
        rows = [[loaded(item) for item in row] for row in value]
        return [item for row in rows for item in row] if is_flat else rows
    return value.flat[0] if value.size == 1 else value.ravel() if is_flat else value
