"""Between .m files and text."""

from pathlib import Path


def read_source(path: Path) -> str:
    """Return a file's text. Octave's syntax is ASCII, so bytes that are not UTF-8 ride along."""
    return path.read_text("utf-8-sig", "surrogateescape")


def write_source(path: Path, text: str) -> None:
    """Write text that came from `read_source`, with the bytes that its strings had."""
    path.write_text(text, "utf-8", "surrogateescape")
