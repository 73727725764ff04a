"""Paths in `copies`, a scratch mirror of the user's folders. With none, a path is its own copy."""

from __future__ import annotations

from pathlib import Path


def to_copy(path: Path, copies: Path | None) -> Path:
    """Where the copy of an absolute path is."""
    return path if copies is None else copies / path.relative_to(path.anchor)


def from_copy(path: Path, copies: Path | None, anchor: str = "") -> Path:
    """The real path of a copy; any other path is returned as it is.

    A copy's path does not say which Windows drive it came from: `anchor` does, if it is not the
    mirror's own.
    """
    if copies is None or not path.is_relative_to(copies):
        return path
    return Path(anchor or copies.anchor) / path.relative_to(copies)
