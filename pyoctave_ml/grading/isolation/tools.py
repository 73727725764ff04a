"""The small `pyoctave_ml` that a submission may import: what a ported starter file calls."""

import ast
import functools
import shutil
from collections.abc import Collection
from pathlib import Path

from pyoctave_ml.files import PACKAGE
from pyoctave_ml.harness import plain

# Nothing that these import may hold a solution. A test holds them to that.
_HOMES = {
    "load": "compat.load",
    "fmincg": "optimize.fmincg",
    "fminunc": "optimize.fminunc",
    **dict.fromkeys(("optimset", "optimget"), "compat.options"),
    **dict.fromkeys(("rand", "randn", "randi", "randperm", "rng"), "compat.random"),
}
_TOP = """import importlib

_HOMES = {homes!r}
__all__ = list(_HOMES)


def __getattr__(name):
    if name in _HOMES:
        return getattr(importlib.import_module("pyoctave_ml." + _HOMES[name]), name)
    error = AttributeError if name.startswith("_") else ImportError
    raise error("a submission may not use pyoctave_ml." + name)
"""


def write_tools(folder: Path, assigned: Collection[str]) -> None:
    """A function that is `assigned` is left out, with all that share or import its module."""
    names = set(map(plain, assigned))
    withheld = {_file_of(home) for name, home in _HOMES.items() if plain(name) in names}
    homes = {name: home for name, home in _HOMES.items() if withheld.isdisjoint(_needed_by(home))}
    package = folder / PACKAGE.name
    package.mkdir(parents=True)
    (package / "__init__.py").write_text(_TOP.format(homes=homes), "utf-8")
    for file in {file for home in homes.values() for file in _needed_by(home)}:
        copy = package / file.relative_to(PACKAGE)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def _file_of(module: str) -> Path:
    path = PACKAGE.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@functools.cache
def _needed_by(module: str) -> frozenset[Path]:
    """Its file, and those of ours that it imports, at any remove."""
    files = [_file_of(module)]
    for file in files:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                top, _, rest = (node.module or "").partition(".")
                names = [rest, *(f"{rest}.{alias.name}" for alias in node.names)]
                found = map(_file_of, names) if top == PACKAGE.name and rest else ()
                files += [each for each in found if each.is_file() and each not in files]
    return frozenset(files)
