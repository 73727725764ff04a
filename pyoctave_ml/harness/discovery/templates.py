"""Telling a course's template that nobody has filled in."""

import re

from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.python.loader import outline
from pyoctave_ml.runtime.python.loader.reading import code_cells, text_of

_GAP = "YOUR CODE HERE"
_GAP_IN_PYTHON = re.compile(rf"(?i)#.*{_GAP}.*\n(?:[ \t\r]*(?:#.*)?\n)*?[ \t]*#[ \t]*={{9}}")


def is_blank(function: Signature, *, gives_zero: bool = False, is_idle: bool = False) -> bool:
    """One is blank too if there is nothing where the code should go, and it `is_idle`: it gives
    only zeros or an argument. For a .m file it is enough that it `gives_zero` somewhere."""
    if function.file is None:
        return False
    if function.language == "Python":
        try:
            outlines = outline(function.file).functions
        except LoadError:
            return False
        if any(each.signature == function and each.computes_nothing for each in outlines):
            return True
        return is_idle and _has_empty_gap(function)

    from pyoctave_ml import syntax  # A check of Python against a recording reads no .m file.

    text = syntax.read_source(function.file)
    if (gives_zero or is_idle) and syntax.has_empty_gap(text, _GAP):
        return True
    try:
        return syntax.computes_nothing(syntax.parse(text))
    except syntax.ParseError:
        return False


def _has_empty_gap(function: Signature) -> bool:
    """In Python, between its `def` and the next line that is not indented."""
    assert function.file
    texts = [text_of(function.file)]
    if function.file.suffix.lower() == ".ipynb":
        texts = [text for _, text in code_cells(function.file, function.file.read_bytes())]
    definition = re.compile(rf"(?ms)^def {re.escape(function.name)}\b.*?(?=^[^\s#)]|\Z)")
    found = [match[0] for text in texts for match in definition.finditer(text)]
    return bool(found and _GAP_IN_PYTHON.search(found[-1]))
