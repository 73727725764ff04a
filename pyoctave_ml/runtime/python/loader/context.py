"""What the names in a file stand for: the user's functions, other files or libraries."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .reading import dotted, statements

# What a star import binds.
ANY_NAME = "*"
# State that no variable names. Each library's settings are named likewise, as "<numpy>".
RANDOM, PATH, SIBLINGS = "<random state>", "<import path>", "<sibling files>"
SEED, CLOSURES = "<seed>", "<closures>"
# What holds for all code: the built-in names and `np.seterr`, whose "ignore" and "warn" are quiet.
EVERYWHERE, QUIET = "<builtins>", "<quiet errors>"

_MAKES_ITERATOR = re.compile(r"iter|zip|map|filter|enumerate|reversed|open|itertools\..*")


class Import(NamedTuple):
    """A dotted name, and the number of dots before it."""

    name: str
    level: int


_RANDOM_STARS = {Import("random.*", 0), Import("numpy.random.*", 0)}


class Summary(NamedTuple):
    """What a call does. Its sets hold the names of parameters and of globals."""

    parameters: list[str]
    changes: set[str]
    returns: set[str]
    keeps_state: bool


class Context:
    """What a file's imports and definitions tell about the calls in it."""

    def __init__(
        self,
        body: list[ast.stmt],
        find: Callable[[str, int], Context | None],
        summarise: Callable[[Context, ast.FunctionDef | ast.Lambda], Summary],
    ) -> None:
        self._find, self._summarise_function = find, summarise
        nodes = [node for top in body for node in ast.walk(top)]
        self._own = set(map(_bound_by, nodes))
        self._sees_subclasses = any(map(_sees_subclasses, nodes))
        self._imports: dict[str, Import] = {}
        self._modules: set[str] = set()
        self._libraries: dict[str, bool] = {"": False}
        self._stars: list[Import] = []
        self._definitions: dict[str, list[ast.FunctionDef | ast.Lambda]] = {}
        self._assigned: dict[str, ast.expr] = {}
        self._summaries: dict[str, list[Summary]] = {}
        for node in (node for top in body for node in statements(top)):
            if isinstance(node, ast.Import):
                for each in node.names:
                    name = each.name if each.asname else each.name.split(".")[0]
                    self._imports[each.asname or name] = Import(name, 0)
                    self._modules.add(each.asname or name)
            elif isinstance(node, ast.ImportFrom):
                for each, full in zip(node.names, imports_of(node)):
                    self._imports[each.asname or each.name] = full
                    if each.name == "*":
                        self._stars.append(full)
            elif isinstance(node, ast.FunctionDef):
                self._definitions.setdefault(node.name, []).append(node)
            elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                self._assigned[node.targets[0].id] = node.value
                if isinstance(node.value, ast.Lambda):
                    self._definitions.setdefault(node.targets[0].id, []).append(node.value)
            elif isinstance(node, ast.ClassDef):
                for method in node.body:
                    if isinstance(method, ast.FunctionDef):
                        name = node.name if method.name == "__init__" else f".{method.name}"
                        self._definitions.setdefault(name, []).append(method)

    @cached_property
    def owners(self) -> dict[str, str]:
        """The hidden state that each imported name is part of."""
        return {
            name: SIBLINGS if self._find(full, level) else library_state(full)
            for name, (full, level) in self._imports.items()
        }

    def is_from_sibling(self, name: str) -> bool:
        """Whether the name comes from another of the user's files, even by a star import."""
        if name in self.owners or name in self._own or not name.isidentifier():
            return self.owners.get(name) == SIBLINGS
        return not self.is_library(name)

    def is_library(self, name: str) -> bool:
        """Whether the name comes from a library, even by way of another file or a star import."""
        if name not in self._libraries:
            self._libraries[name] = True  # Ends the search where files import each other.
            self._libraries[name] = self._is_library(name)
        return self._libraries[name]

    def _is_library(self, name: str) -> bool:
        if name in self._imports and name not in self._definitions:
            full, level = self._imports[name]
            file, last = self._find(full, level), full.split(".")[-1]
            return file is None or (last in file._imports and file.is_library(last))
        files = (self._find(*star) for star in self._stars)
        return name not in self._own and all(file.is_library(name) for file in files if file)

    def sees_subclasses(self, name: str) -> bool:
        """Whether a class of the user's may keep track of those that are derived from it."""
        sources = [self._imports[name]] if name in self._imports else self._stars
        files = [self, *(self._find(*source) for source in sources)]
        return any(file._sees_subclasses for file in files if file)

    def is_module(self, name: str) -> bool:
        return name in self._modules

    def defines(self, name: str) -> bool:
        return name in self._definitions

    def may_bind(self, name: str) -> bool:
        names = {*self._own, *self._imports} - {""}
        if name == ANY_NAME:
            return any(not each.startswith("_") for each in names)
        return name in names or bool(self._stars)

    def is_iterator(self, name: str) -> bool:
        """Whether reading the name's value uses it up."""
        value = self._assigned.get(name)
        maker = self.full_name(dotted(value.func)) if isinstance(value, ast.Call) else ""
        return isinstance(value, ast.GeneratorExp) or bool(_MAKES_ITERATOR.fullmatch(maker))

    def is_nested(self, name: str) -> bool:
        """Whether the name is a container whose copies share its items."""
        value = self._assigned.get(name)
        return isinstance(value, (ast.List, ast.Dict, ast.ListComp, ast.DictComp)) and any(
            isinstance(each, (ast.List, ast.Dict, ast.ListComp, ast.Call))
            for each in ast.iter_child_nodes(value)
        )

    def unaliased(self, callee: ast.expr) -> ast.expr:
        """What is called, after `add = table.append`."""
        value = self._assigned.get(dotted(callee))
        is_alias = isinstance(value, (ast.Name, ast.Attribute)) and not self.defines(dotted(callee))
        return value if value and is_alias else callee

    def full_name(self, name: str) -> str:
        first, dot, rest = name.partition(".")
        is_unbound = name not in self._own and name not in self._imports
        if is_unbound and name in np.random.__all__ and _RANDOM_STARS.intersection(self._stars):
            return f"random.{name}"
        return self._imports.get(first, (first,))[0] + dot + rest

    def summaries(self, callee: str) -> list[Summary]:
        """What the user's functions that may be `callee` do. A library's have none."""
        if callee not in self._summaries:
            self._summaries[callee] = []  # Ends the search where functions call each other.
            self._summaries[callee] = self._summarise(callee)
        return self._summaries[callee]

    def _summarise(self, callee: str) -> list[Summary]:
        first, last = callee.split(".")[0], callee.split(".")[-1]
        if callee in self._definitions:
            return [self._summarise_function(self, node) for node in self._definitions[callee]]
        if self.is_library(first):
            return []
        if first in self._imports:
            full = self.full_name(callee)
            sources, last = [Import(full, self._imports[first].level)], full.split(".")[-1]
        elif first and first != callee:
            return self.summaries(f".{last}")
        else:
            sources = self._stars if first else list(self._imports.values())
        files = [file for source in sources if (file := self._find(*source))]
        return [each for file in files for each in file.summaries(last if first else callee)]


def library_state(module: str) -> str:
    return f"<{module.split('.')[0]}>"


def outside(names: set[str]) -> set[str]:
    """Those that are state which other files see: theirs, and the libraries' settings."""
    return {name for name in names if name.startswith("<")} - {RANDOM, SEED, PATH, CLOSURES}


def imports_of(node: ast.AST) -> list[Import]:
    """What a statement imports. `from a import b` gives `a.b`, since `b` may be a file."""
    if isinstance(node, ast.ImportFrom):
        prefix = f"{node.module}." if node.module else ""
        return [Import(prefix + each.name, node.level) for each in node.names]
    return [Import(each.name, 0) for each in node.names] if isinstance(node, ast.Import) else []


def _sees_subclasses(node: ast.AST) -> bool:
    if isinstance(node, ast.keyword):
        return node.arg == "metaclass"
    if isinstance(node, ast.Attribute):
        return node.attr == "__subclasses__"
    return isinstance(node, ast.FunctionDef) and node.name == "__init_subclass__"


def _bound_by(node: ast.AST) -> str:
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Store) else ""
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return node.name
    return node.arg if isinstance(node, ast.arg) else ""
