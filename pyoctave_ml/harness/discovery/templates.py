"""Telling a course's template that nobody has filled in."""

from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.python.loader import outline

_GAP = "YOUR CODE HERE"


def is_blank(function: Signature, *, gives_zero: bool = False) -> bool:
    """A .m file that `gives_zero` is blank too if there is nothing where the code should go."""
    if function.file is None:
        return False
    if function.language == "Python":
        try:
            outlines = outline(function.file).functions
        except LoadError:
            return False
        return any(each.signature == function and each.computes_nothing for each in outlines)

    from pyoctave_ml import syntax  # A check of Python against a recording reads no .m file.

    text = syntax.read_source(function.file)
    if gives_zero and syntax.has_empty_gap(text, _GAP):
        return True
    try:
        return syntax.computes_nothing(syntax.parse(text))
    except syntax.ParseError:
        return False
