"""Octave's regular expressions. Unlike in `re`, a dot matches a newline, and no match is empty."""

import re
from typing import Any

import numpy as np

from pyoctave_ml.translate.helpers.printing import unescaped


def python_pattern(pattern: str) -> str:
    """The same pattern in the spelling of `re`."""
    classes = {
        "alpha": "a-zA-Z",
        "digit": "0-9",
        "alnum": "a-zA-Z0-9",
        "upper": "A-Z",
        "lower": "a-z",
        "space": r"\s",
        "punct": r"!-/:-@\[-`{-~",
        "xdigit": "0-9a-fA-F",
    }
    spellings = {f"[:{name}:]": letters for name, letters in classes.items()}
    spellings |= {"(?<": "(?P<", r"\<": r"(?<!\w)", r"\>": r"(?!\w)"}
    tokens = r"\\.|\[:\w+:\]|\(\?<(?![=!])"
    return re.sub(tokens, lambda found: spellings.get(found[0], found[0]), pattern)


def python_replacement(replacement: str, groups: int) -> str:
    """The same replacement in the spelling of `re.sub`, for a pattern with that many groups."""

    def respelled(found: re.Match[str]) -> str:
        if found[1]:
            return rf"\g<{found[1]}>" if int(found[1]) <= groups else ""
        return unescaped(found[0]).replace("\\", r"\\")

    return re.sub(r"\$(\d)|\\.?", respelled, replacement)


def _compiled(pattern: str, options: tuple[str, ...]) -> re.Pattern[str]:
    flags = re.ASCII | re.DOTALL * ("dotexceptnewline" not in options)
    flags |= re.IGNORECASE * ("ignorecase" in options) | re.MULTILINE * ("lineanchors" in options)
    return re.compile(python_pattern(pattern), flags)


def _matches(words: str, pattern: str, options: tuple[str, ...]) -> list[re.Match[str]]:
    found = _compiled(pattern, options).finditer(words)
    kept = [each for each in found if each[0] or "emptymatch" in options]
    return kept[:1] if "once" in options else kept


def _between(words: str, matches: list[re.Match[str]]) -> list[str]:
    edges = [0, *(edge for each in matches for edge in each.span()), len(words)]
    return [words[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def regexprep(words: str, pattern: Any, replacement: Any, *options: str) -> str:
    """The text with each match replaced. A list of patterns is taken in turn."""
    if isinstance(pattern, list):
        news = replacement if isinstance(replacement, list) else [replacement]
        for place, each in enumerate(pattern):
            words = regexprep(words, each, news[place % len(news)], *options)
        return words
    matches = _matches(words, pattern, options)
    start, *pieces = _between(words, matches)
    new = python_replacement(replacement, _compiled(pattern, options).groups)
    return start + "".join(m.expand(new) + piece for m, piece in zip(matches, pieces, strict=True))


def regexp(words: str, pattern: str, wanted: str = "start", *options: str) -> Any:
    """The `start`, `end`, `match` or `tokens` of each match, or the `split` between them. With
    `once`, it is that of the first match alone. Places count from 1."""
    matches = _matches(words, pattern, options)
    if wanted == "split":
        return _between(words, matches)
    found: Any
    if wanted in ("start", "end"):
        found = np.array([m.start() + 1 if wanted == "start" else m.end() for m in matches], int)
        nothing = found
    elif wanted == "match":
        found, nothing = [m[0] for m in matches], ""
    else:
        found, nothing = [[each for each in m.groups() if each is not None] for m in matches], []
    if "once" in options:
        return found[0] if matches else nothing
    return found
