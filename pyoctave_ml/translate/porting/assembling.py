"""The module of helpers that goes beside a port: just the definitions that it uses."""

import ast
import functools
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pyoctave_ml.files import PACKAGE

# Function handles share the first, which must stay with the worker.
_SOURCES = ("runtime/protocol/arithmetic.py", "translate/helpers/*.py")
_DOCSTRING = '"""What Octave does in its own way, for the code in this folder."""'
_UNCOUNTED = "__coverage__ = False  # pyoctave-ml check does not count these lines."


class _Definition(NamedTuple):
    """A statement at the top of a module, with the comments just above it."""

    text: str
    uses: frozenset[str]
    module: str
    is_import: bool = False


def helpers_used(code: str) -> set[str]:
    """Each `name` of an `oc.name`."""
    return {
        node.attr
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "oc"
    }


def helpers_module(names: Iterable[str]) -> str:
    """Each definition comes after those that it needs."""
    chosen: dict[_Definition, None] = {}
    visited: set[_Definition] = set()

    def add(name: str, module: str) -> None:
        definitions = _definitions()
        found = definitions.get((module, name)) or definitions.get(("", name))
        if found and found not in visited:
            visited.add(found)
            for used in sorted(found.uses):
                add(used, found.module)
            chosen[found] = None

    for name in sorted(names):
        add(name, "")
    imports = sorted({each.text for each in chosen if each.is_import})
    rest = (each.text for each in chosen if not each.is_import)
    return "\n\n".join([_DOCSTRING, "\n".join(imports), _UNCOUNTED, *rest]) + "\n"


@functools.cache
def _definitions() -> Mapping[tuple[str, str], _Definition]:
    """An import is known by its module and its name. All other names are unique, and have none."""
    found: dict[tuple[str, str], _Definition] = {}
    for file in (file for pattern in _SOURCES for file in sorted(PACKAGE.glob(pattern))):
        text = file.read_text("utf-8")
        lines, end = text.splitlines(), 0
        for node in ast.parse(text).body:
            start, end = end, node.end_lineno or end
            if isinstance(node, ast.Import | ast.ImportFrom):
                for name, line in _imports(node).items():
                    found[file.stem, name] = _Definition(line, frozenset(), file.stem, True)
                continue
            uses = frozenset(each.id for each in ast.walk(node) if isinstance(each, ast.Name))
            definition = _Definition("\n".join(lines[start:end]).strip("\n"), uses, file.stem)
            for name in _names_defined(node):
                assert ("", name) not in found, f"two helpers are called {name}"
                found["", name] = definition
    return found


def _imports(node: ast.Import | ast.ImportFrom) -> dict[str, str]:
    """`import scipy.linalg` comes as `import scipy`, which loads its parts when they are used."""
    if isinstance(node, ast.ImportFrom):
        is_ours = node.level or (node.module or "").startswith(f"{PACKAGE.name}.")
        own = [] if is_ours else node.names
        return {a.asname or a.name: f"from {node.module} import {ast.unparse(a)}" for a in own}
    lines: dict[str, str] = {}
    for alias in node.names:
        name = alias.asname or alias.name.partition(".")[0]
        lines[name] = "import scipy" if name == "scipy" else f"import {ast.unparse(alias)}"
    return lines


def _names_defined(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Assign() | ast.AnnAssign():
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            return [n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)]
    return []
