"""Octave's styles, properties and TeX in Matplotlib's words. A look that it lacks is left out."""

import re
from collections.abc import Callable, Mapping, Sequence

from pyoctave_ml.translate.builtins.table import Call
from pyoctave_ml.translate.builtins.templates import raw, word
from pyoctave_ml.translate.code import Code, listed
from pyoctave_ml.translate.kinds import Of

_SYMBOLS = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
    tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega infty times pm
    leq geq neq approx cdot circ partial nabla"""
_SYMBOL = rf"\\(?:{'|'.join(_SYMBOLS.split())})(?![a-zA-Z])"
_SCRIPT = rf"[_^](?:\{{[-+\w ,.()]+\}}|[a-zA-Z0-9](?![a-zA-Z])|{_SYMBOL})"
_MATHS = re.compile(rf"(?:{_SYMBOL}(?:{_SCRIPT})?|[a-zA-Z0-9)]{_SCRIPT})+", re.ASCII)
# These hold what is drawn, and not how it looks.
_DATA = re.compile(r"[xyzcuvw]data|string|vertices|faces|parent")


def label(text: Code) -> str:
    r"""`\theta_0` becomes mathtext, and a dollar stays a dollar."""
    if text.of is Of.CELL:
        lines = f"[{listed(map(label, text.elements))}]" if text.elements else text
        return f'"\\n".join({lines})'
    if not word(text):
        return str(text)
    escaped = word(text).replace("$", r"\$") if word(text).count("$") > 1 else word(text)
    if "$" in word(text):
        return raw(escaped)
    return raw(_MATHS.sub(lambda found: f"${found[0]}$", escaped))


def plain(value: Code) -> str:
    """A vector that is written out reads better as a list."""
    is_written = value.elements and value.kind.is_number
    return f"[{listed(value.elements or ())}]" if is_written else str(value)


def split(arguments: Sequence[Code]) -> tuple[Sequence[Code], Sequence[Code]]:
    """The numbers that lead, and the rest."""
    end = next((k for k, each in enumerate(arguments) if not each.kind.is_number), len(arguments))
    return arguments[:end], arguments[end:]


def properties(call: Call, pairs: Sequence[Code]) -> dict[str, Code]:
    """By their names in lower case."""
    names = [word(each).lower() for each in pairs[::2]]
    if len(pairs) % 2 or not all(names) or any(map(_DATA.fullmatch, names)):
        raise call.unsupported()
    return dict(zip(names, pairs[1::2], strict=True))


def keywords(given: Mapping[str, Code], keyword_for: Callable[[str], str | None]) -> list[str]:
    kept = {keyword_for(name): value for name, value in given.items() if word(value) != "auto"}
    return [
        f"{keyword}={label(value) if keyword == 'label' else plain(value)}"
        for keyword, value in kept.items()
        if keyword
    ]
