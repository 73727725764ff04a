"""Parting a script from the functions that are written in it. Lines keep their numbers."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from pyoctave_ml.syntax.lexer import SEPARATORS, Token, code_tokens
from pyoctave_ml.syntax.outline import are_functions_whole, function_ranges, read_header


def has_code_outside_functions(text: str) -> bool:
    code = list(code_tokens(text))
    inside = {k for start, stop in function_ranges(code) for k in range(start, stop)}
    return any(k not in inside and token.symbol not in SEPARATORS for k, token in enumerate(code))


def without_functions(pieces: Sequence[str], names: Collection[str]) -> Iterator[str]:
    """Yield the pieces of a script without the last definition of each of these functions.

    An earlier one stays, and is cleared where the last stood. So does all of a piece whose `end`s
    do not match, for Octave to complain of.

    >>> list(without_functions(["f(1)\\nfunction f(x)\\nend\\n"], ["f"]))
    ['f(1)\\n\\n\\n']
    """
    found = [list(_definitions(piece)) if "function" in piece else [] for piece in pieces]
    counts = Counter(name for definitions in found for name, _, _ in definitions)
    seen: Counter[str] = Counter()
    for piece, definitions in zip(pieces, found, strict=True):
        kept, at = [], 0
        for name, first, last in definitions:
            seen[name] += 1
            if name in names and seen[name] == counts[name]:
                clearing = f"clear -f {name};" if counts[name] > 1 else ""
                kept += [piece[at : first.start], clearing]
                kept.append("\n" * piece.count("\n", first.start, last.end))
                at = last.end
        yield "".join([*kept, piece[at:]])


def _definitions(text: str) -> Iterator[tuple[str, Token, Token]]:
    code = list(code_tokens(text))
    for start, stop in function_ranges(code) if are_functions_whole(code) else ():
        yield read_header(code[start:stop]).name, code[start], code[stop - 1]


def with_first_statement(text: str, statement: str) -> str:
    """Put a statement before all others, on the line of the first."""
    first = next((token for token in code_tokens(text) if token.symbol != "\n"), None)
    if first is None:
        return f"{text}\n{statement}\n"
    return f"{text[: first.start]}{statement} {text[first.start :]}"
