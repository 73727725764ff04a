"""A Python port's top-level functions, and copies of the port with some of them replaced."""

import ast
import json
import shutil
import tokenize
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple


class Definition(NamedTuple):
    """A .py file is one cell."""

    file: Path
    cell: int
    node: ast.FunctionDef


class Port:
    """`functions` leaves out a name that several files define, since either could be the port."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._root = self.path if self.path.is_dir() else self.path.parent
        while (self._root.parent / "__init__.py").is_file():
            self._root = self._root.parent
        by_name: dict[str, dict[Path, Definition]] = {}
        self._mentions: dict[str, set[str]] = {}
        for found in _definitions(self._root):
            self._mentions.setdefault(found.node.name, set()).update(_names_in(found.node))
            if found.file.is_relative_to(self.path):
                by_name.setdefault(found.node.name, {})[found.file] = found
        self.functions = {
            name: found
            for name, files in by_name.items()
            for found in files.values()
            if len(files) == 1
        }

    def reach(self, name: str) -> set[str]:
        """The function, and those that it may call, at any depth."""
        reached, pending = set(), [name]
        while pending:
            if (current := pending.pop()) not in reached and current in self._mentions:
                reached.add(current)
                pending += self._mentions[current]
        return reached

    def copy(self, folder: Path, replacements: Iterable[ast.FunctionDef]) -> Path:
        """Copy the port into a folder, and return the path to check."""
        root = folder / self._root.name
        shutil.copytree(self._root, root, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        # From the bottom up, so that the lines of the others stay where they were.
        for new in sorted(replacements, key=lambda node: -self.functions[node.name].node.lineno):
            file, cell, old = self.functions[new.name]
            file = root / file.relative_to(self._root)
            lines = _cells(file)[cell].split("\n")
            first = min((node.lineno for node in old.decorator_list), default=old.lineno)
            lines[first - 1 : old.end_lineno] = [ast.unparse(new)]
            _write_cell(file, cell, "\n".join(lines))
        return root / self.path.relative_to(self._root)


def _definitions(root: Path) -> Iterator[Definition]:
    for file in sorted([*root.rglob("*.py"), *root.rglob("*.ipynb")]):
        if any(part.startswith(".") for part in file.relative_to(root).parts):
            continue
        try:
            cells = _cells(file)
        except (SyntaxError, ValueError, KeyError):  # It holds no function that could be checked.
            continue
        for cell, text in enumerate(cells):
            try:
                body = ast.parse(text).body
            except SyntaxError:
                continue
            yield from (Definition(file, cell, n) for n in body if isinstance(n, ast.FunctionDef))


def _names_in(function: ast.FunctionDef) -> Iterator[str]:
    for node in ast.walk(function):
        if isinstance(node, ast.Name | ast.Attribute):
            yield node.id if isinstance(node, ast.Name) else node.attr


def _cells(file: Path) -> list[str]:
    if file.suffix == ".py":
        with tokenize.open(file) as source:
            return [source.read()]
    cells = json.loads(file.read_bytes())["cells"]
    return ["".join(cell["source"]) if cell["cell_type"] == "code" else "" for cell in cells]


def _write_cell(file: Path, cell: int, text: str) -> None:
    if file.suffix == ".ipynb":
        notebook = json.loads(file.read_bytes())
        notebook["cells"][cell]["source"] = text
        text = json.dumps(notebook)
    file.write_text(text, encoding="utf-8")
