"""One failing case for a student: short numbers, and lines that repeat it in their language."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pyoctave_ml import syntax
from pyoctave_ml.files import PACKAGE
from pyoctave_ml.grading.answers import Answer, Library
from pyoctave_ml.grading.attempt import Judged
from pyoctave_ml.grading.code import closed, file_of
from pyoctave_ml.grading.marks import Example, Shown
from pyoctave_ml.harness import Difference, Fault, bulk, describe
from pyoctave_ml.runtime.literals import octave_literal, summary
from pyoctave_ml.runtime.protocol.signature import Language, Signature
from pyoctave_ml.runtime.protocol.values import Array, Value, is_numeric

# The harness shows every digit, and puts even one output in brackets.
_CALL = re.compile(r"^format long; (?:\[(\w+)\]|(\[))")
_WHOLE, _LARGEST, _DIGITS, _MOST_DIGITS = 36, 400, 5, 17


def shortest(failures: Sequence[Judged]) -> Judged:
    """Of those that show most that is wrong, the one that takes least to write down."""

    def rank(each: Judged) -> tuple[bool, bool, int, bool, int]:
        faults, arguments = each.result.faults, each.result.expected.case.arguments
        size = bulk(arguments)
        if size <= _LARGEST:
            size = sum(len(octave_literal(value)) for value in arguments) - 100 * _LARGEST
        # A matrix of zeros would show that it fails, but not why.
        is_dull = any(is_numeric(v) and v.size > 1 and not v.any() for v in arguments)
        has_ended = any(fault.ends_the_run for fault in faults)
        return not has_ended, faults == [Fault.FINITE], -len(each.wrong), is_dull, size

    return min(failures, key=rank)


def example_of(failure: Judged, answer: Answer, library: Library) -> tuple[Difference, Example]:
    result, port, check = failure.result, failure.port, failure.judge.check
    difference = describe(check, port, result, result.expected.case)
    ours = {part.function.preamble() for part in port.parts}
    lines = [
        _CALL.sub(lambda found: found[1] or found[2], line)
        for own in difference.paste.values()
        for line in own
        if line not in ours
    ]
    example = Example(difference.inputs)
    if lines and not any(str(PACKAGE) in line for line in lines):  # Only this machine has that.
        example.lines = lines
        parts = [part.function.signature for part in port.parts]
        example.where, example.opening = _opening(parts, answer, library)
    if not check.agreement.random:
        both = zip(failure.outputs, result.expected.outputs, strict=True)
        got = dict(zip(failure.outputs, result.outcome.outputs, strict=False))
        example.outputs = [
            _shown(name, want, got.get(name), port.language)
            for name, want in both
            if name in failure.wrong and bulk(want) <= _WHOLE
        ]
    if not any(difference.element.startswith(each.name) for each in example.outputs):
        example.element = difference.element
        example.expected, example.got = shortened(difference.expected, difference.got)
    return difference, example


def _opening(parts: Sequence[Signature], answer: Answer, library: Library) -> tuple[str, list[str]]:
    """Where to run the lines, and what makes the functions known there."""
    source = syntax.source_of(file_of(parts[0]))
    place = library.place(source)
    if source.suffix == ".ipynb":
        return f"in a new cell at the end of {place}", []
    if parts[0].language == "Python":
        return f"in Python, in the folder of {place}", [_import(part, source) for part in parts]
    home = next(folder for folder in source.parents if not folder.name.startswith("+"))
    own = (f for f in answer.folders if f.is_relative_to(library.root) and not syntax.outer_file(f))
    folders = [octave_literal(os.path.relpath(folder, home)) for folder in own if folder != home]
    lines = [f"addpath({', '.join(folders)});"] if folders else []
    # A function inside another file cannot be called from the prompt, so it is typed out.
    inner = (f for f in answer.files if f.is_relative_to(library.root) and not f.exists())
    lines += [closed(syntax.modernized(syntax.read_source(file)).strip()) for file in inner]
    top = library.place(home / source.relative_to(home).parts[0])  # The file, or its package.
    return f"in Octave, in the folder of {top}", lines


def _import(part: Signature, first: Path) -> str:
    file = file_of(part)
    if file.stem.isidentifier() and file.parent == first.parent:
        return f"from {file.stem} import {part.name}"
    path = os.path.relpath(file, first.parent)
    return f"import runpy; {part.name} = runpy.run_path({path!r})[{part.name!r}]"


def _shown(name: str, want: Value, have: Value, language: Language) -> Shown:
    if language == "Python" and is_numeric(want) and 1 in want.shape and np.ndim(have) != 2:
        want = want.ravel()
    digits = _digits(want, have)
    got = "" if have is None else _written(have, digits, language)
    return Shown(name, _written(want, digits, language), got)


def _digits(want: Value, have: Value) -> int:
    """As few as tell the two apart."""
    if not (is_numeric(want) and is_numeric(have) and want.size == have.size):
        return _DIGITS
    counts = range(_DIGITS, _MOST_DIGITS + 1)
    return next((k for k in counts if _numbers(want, k) != _numbers(have, k)), _DIGITS)


def _written(value: Value, digits: int, language: Language) -> str:
    if bulk(value) > _WHOLE or not (is_numeric(value) and value.size and value.ndim <= 2):
        is_plain = bulk(value) <= _WHOLE and isinstance(value, str | dict | np.ndarray)
        return octave_literal(value)[: 20 * _WHOLE] if is_plain else f"({summary(value)})"
    numbers = _numbers(value, digits)
    if value.size == 1:
        return numbers[0]
    if value.ndim == 1:
        return f"[{(', ' if language == 'Python' else '; ').join(numbers)}]"
    rows = np.reshape(numbers, value.shape).tolist()
    gap = "\n " if value.shape[1] > 1 else " "
    if language == "Python":
        return "[" + f",{gap}".join(f"[{', '.join(row)}]" for row in rows) + "]"
    return "[" + f";{gap}".join(map(" ".join, rows)) + "]"


def _numbers(array: Array, digits: int) -> list[str]:
    texts = (f"{number + 0:.{digits}g}" for number in (array.ravel() * 1.0).tolist())
    return [text.replace("nan", "NaN").replace("inf", "Inf") for text in texts]


def shortened(expected: str, got: str) -> tuple[str, str]:
    try:
        want, have = np.array([float(expected)]), np.array([float(got)])
    except ValueError:
        return expected, got
    digits = _digits(want, have)
    return _numbers(want, digits)[0], _numbers(have, digits)[0]
