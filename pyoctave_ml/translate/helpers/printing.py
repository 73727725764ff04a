"""Numbers as text, where an f-string would not say what Octave's template does."""

import functools
import math
import re
from collections import deque
from typing import Any

import numpy as np


def unescaped(template: str) -> str:
    r"""Text with `\n` and the like, as `printf` reads them, made into single characters."""
    letters = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))

    def character(found: re.Match[str]) -> str:
        octal, hexadecimal, other = found.groups()
        if other:
            return letters.get(other, other)
        return chr(int(octal, 8) if octal else int(hexadecimal, 16))

    return re.sub(r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]{1,2})|(.))", character, template)


@functools.lru_cache(maxsize=256)
def template_parts(template: str) -> tuple[tuple[str, str, str], ...]:
    """Each stretch of plain text, then the flags, width and precision, and the letter of the
    conversion after it. The last has no conversion."""
    parts, words = [], ""
    for found in re.finditer(
        r"%%|%([-+ #0]*(?:\d+|\*)?(?:\.(?:\d*|\*))?)[lLh]*([diuoxXfeEgGcs])|(%)|[^%]+",
        unescaped(template),
    ):
        if found[3]:
            raise ValueError(f"invalid format specified: {template!r}")
        if found[2]:
            parts.append((words, found[1], found[2]))
            words = ""
        else:
            words += found[0].replace("%%", "%")
    return (*parts, (words, "", ""))


def _converted(layout: str, letter: str, value: float) -> str:
    """One number. A conversion that cannot show it gives way to one that can."""
    if letter in "feEgG" and math.isfinite(value):
        return f"%{layout}{letter}" % value
    padded = "%" + "-" * ("-" in layout) + layout.lstrip("-+ #0").partition(".")[0] + "s"
    if not math.isfinite(value):
        sign = "-" if value < 0 else "+" * ("+" in layout)
        return padded % (sign + ("NaN" if math.isnan(value) else "Inf"))
    lowest, limit = {"d": (-(2**63), 2**63), "c": (0, 0x110000)}.get(letter, (0, 2**64))
    if value % 1 or not lowest <= value < limit:
        return f"%{layout}g" % value
    return padded % chr(int(value)) if letter == "c" else f"%{layout}{letter}" % int(value)


def _elements(value: Any) -> deque[Any]:
    """Those of one argument, column by column. Characters are their codes."""
    if isinstance(value, list):
        value = "".join(map("".join, zip(*value, strict=True)))
    if isinstance(value, str):
        return deque(map(ord, value))
    return deque(np.real(np.ravel(value, order="F")).tolist())


def sprintf(template: str, *values: Any) -> str:
    """The template, filled again and again until every element of the values is used."""
    *conversions, (ending, _, _) = template_parts(template)
    waiting, pieces = deque(map(_elements, values)), []

    def next_number() -> Any:
        number = waiting[0].popleft()
        if not waiting[0]:
            waiting.popleft()
        return number

    while True:
        for words, layout, letter in conversions:
            pieces.append(words)
            while "*" in layout and waiting:
                layout = layout.replace("*", str(int(next_number())), 1)
            if not waiting:
                return "".join(pieces)
            if letter == "s":
                codes = waiting.popleft()
                are_letters = all(code % 1 == 0 and 0 <= code < 0x110000 for code in codes)
                shown = (_converted("", "c", code) for code in codes)
                pieces.append(f"%{layout}s" % ("" if are_letters else " ").join(shown))
            elif waiting[0]:
                pieces.append(_converted(layout, letter.replace("i", "d"), next_number()))
            else:
                waiting.popleft()
        pieces.append(ending)
        if not (waiting and conversions):
            return "".join(pieces)


def printf(template: str, *values: Any) -> None:
    """Print what `sprintf` gives."""
    print(sprintf(template, *values), end="")


def num2str(x: Any, style: Any = None) -> Any:
    """Numbers as text, with about four decimals unless `style` is a count of digits or a template.
    A matrix gives a list of rows."""
    if isinstance(x, str) or not np.size(x):
        return x if isinstance(x, str) else ""
    if np.iscomplexobj(x) and np.ndim(x) == 0 and x.imag:
        return f"{num2str(x.real, style)}{'-' if x.imag < 0 else '+'}{num2str(abs(x.imag), style)}i"
    rows = np.atleast_2d(np.real(x)).astype(float)
    sizes = np.abs(rows[np.isfinite(rows)])
    digits = math.floor(math.log10(sizes.max())) + 1 if sizes.any() else 1
    if isinstance(style, str):
        template = style
    elif style is not None:
        template = f"%{int(style) + 7}.{int(style)}g"
    elif np.all(sizes % 1 == 0) and digits < 17:
        template = f"%{max(digits + 2, 5 * (sizes.size < rows.size))}.16g"
    else:
        precision = min(max(digits + 4, 5), 16)
        template = f"%{precision + 7}.{precision}g"
    lines = [sprintf(template, row).rstrip() for row in rows]
    margin, width = min(len(line) - len(line.lstrip()) for line in lines), max(map(len, lines))
    lines = [line.ljust(width)[margin:] for line in lines]
    return lines if len(lines) > 1 else lines[0]


def mat2str(x: Any, digits: int = 15) -> str:
    """Numbers as Octave's code would have them. A 1-D array is a row."""

    def written(number: Any) -> str:
        if isinstance(number, bool):
            return str(number).lower()
        if isinstance(number, complex):
            return sprintf(f"%.{digits}g%+.{digits}gi", number.real, number.imag)
        return sprintf(f"%.{digits}g", number)

    rows = ";".join(" ".join(map(written, row)) for row in np.atleast_2d(x).tolist())
    return rows if np.size(x) == 1 else f"[{rows}]"


def identified(identifier: str, message: str) -> ValueError:
    """An error that carries Octave's identifier, for a `catch` that asks for it."""
    error = ValueError(message)
    vars(error)["identifier"] = identifier
    return error
