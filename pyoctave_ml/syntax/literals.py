"""How numbers and strings are written, and what they stand for."""

import re

_DIGITS = r"[0-9][0-9_]*+"
# The point of `1.*x` belongs to the operator, and that of `1...` to the continuation.
NUMBER = rf"""
    (?: 0[xX] (?:[0-9a-fA-F]_*+){{1,16}} | 0[bB] (?:[01]_*+){{1,64}} ) (?:[su](?:8|16|32|64))?
  | (?: {_DIGITS} (?: \.(?![*/\\^']|\.\.) (?:{_DIGITS})? )? | \.{_DIGITS} )
    (?: [eEdD][-+]?{_DIGITS} )? [ijIJ]?
"""

_LINE_BREAK = r"(?:\r\n?|\n)"
_JOINT = rf"(?:\\|\.\.\.)[ \t]*+{_LINE_BREAK}"
# These match an unclosed string too, so that no text is scanned twice.
STRINGS = {
    "'": re.compile(r"'(?P<body>(?:[^'\r\n]|'')*+)(?P<closed>')?"),
    '"': re.compile(rf'"(?P<body>(?:{_JOINT}|[^"\\\r\n]|\\.|"")*+)(?P<closed>")?'),
}

_ESCAPE = re.compile(
    rf'{_JOINT}|"(?P<plain>")|\\(?:(?P<octal>[0-7]{{1,3}})|x(?P<hex>[0-9a-fA-F]+)|(?P<letter>.))'
)
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


def number_value(text: str) -> float | complex:
    text = text.replace("_", "").lower()
    if text.startswith(("0x", "0b")):
        digits, is_signed, bits = text.partition("u")[0].partition("s")
        whole = int(digits, 0)
        if is_signed and whole >= 2 ** (int(bits) - 1):
            whole -= 2 ** int(bits)
        return float(whole)
    size = float(text.rstrip("ij").replace("d", "e"))
    return complex(0, size) if text.endswith(("i", "j")) else size


def string_value(quote: str, body: str) -> str:
    return body.replace("''", "'") if quote == "'" else _ESCAPE.sub(_unescaped, body)


def _unescaped(escape: re.Match[str]) -> str:
    if digits := escape["octal"] or escape["hex"]:
        byte = int(digits, 8 if escape["octal"] else 16) % 256
        return bytes([byte]).decode("utf-8", "surrogateescape")
    if letter := escape["letter"]:
        return _CONTROLS.get(letter, letter)
    return escape["plain"] or ""
