"""Choosing the code in a submission that could be the answer, and all that it calls."""

import contextlib
import functools
import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from pyoctave_ml import syntax
from pyoctave_ml.harness import Mapped, could_be_gradient, find_definitions, plain, preferred
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.python.loader import Outline, outline

MAX_RIVALS = 8
_MAX_SPLIT = 200
_NOT_ON_PATH = re.compile(r"private|[@+].*")


@dataclass(frozen=True)
class Answer:
    """The definitions that make up one function, and the names and files that they may reach.

    One of the `gradients` may give its second output.
    """

    parts: tuple[Signature, ...]
    folders: tuple[Path, ...]
    calls: frozenset[str]
    files: tuple[Path, ...]
    gradients: tuple[Signature, ...]


def give_functions_own_files(root: Path, wanted: Collection[str]) -> None:
    """Octave finds a function by its file's name, so those in `homework.m` each need a file."""
    files = [file for file in sorted(root.rglob("*.m")) if file.is_file()]
    lacking = set(map(plain, wanted)) - {plain(file.stem) for file in files}
    added: set[Path] = set()
    for file in files if lacking else ():
        functions = syntax.split_functions(syntax.read_source(file))[:_MAX_SPLIT]
        named = {f.header.name: f for f in functions if f.header.name.isidentifier()}
        if lacking.isdisjoint(map(plain, named)):
            continue
        folder = file.parent
        if any(folder / f"{name}.m" in added for name in named):  # A second file defines it too.
            folder = file.with_name(f"{file.stem}-m")
        folder.mkdir(exist_ok=True)
        for name, function in named.items():
            added.add(own := folder / f"{name}.m")
            if not own.exists():
                syntax.write_source(own, function.as_file())


class Library:
    """The functions of a staged submission. `provided` is the folder of the teacher's helpers."""

    def __init__(self, root: Path, provided: Path) -> None:
        self.root, self.provided = root, provided
        own = find_definitions(root, deep=True)
        self.functions, self._problems = own.functions, own.problems
        self._by_name: dict[str, list[Signature]] = {}
        for each in (*own.functions, *find_definitions(provided, deep=True).functions):
            self._by_name.setdefault(plain(each.name), []).append(each)
        self.outline = functools.cache(_outline)

    def named(self, name: str) -> list[Signature]:
        return [
            each
            for each in sorted(self._by_name.get(plain(name), []), key=file_of)
            if file_of(each).is_relative_to(self.root)
            if each.language == "Python" or not _NOT_ON_PATH.fullmatch(file_of(each).parent.name)
        ]

    def answers(self, reading: Sequence[Mapped], inputs: int, suite: str) -> list[Answer]:
        """Every way to fill a reading, after the preferences that leave no doubt."""
        rivals = [self._rivals(mapped, inputs, suite)[: MAX_RIVALS + 1] for mapped in reading]
        ways = [way for way in product(*rivals) if len({part.language for part in way}) == 1]
        ways = [way for way in ways if len({part.file for part in way}) == 1] or ways
        return [self._answer(way) for way in ways[: MAX_RIVALS + 1]]

    def reached_from(self, answer: Answer, name: str) -> list[Answer]:
        """The function, its own or one provided, that a handle passed to an answer would call."""
        caller = answer.parts[0]
        alike = [f for f in self._by_name.get(plain(name), []) if f.language == caller.language]
        found = preferred(alike, lambda f: f.file == caller.file, lambda f: not f.imported)
        return [self._answer((each,)) for each in found[:1]]

    def place(self, file: Path) -> str:
        return file.relative_to(self.root).as_posix()

    def why_missing(self, name: str) -> list[str]:
        """What may hide a function that was not found."""
        scripts = [f for f in sorted(self.root.rglob("*.m")) if plain(f.stem) == plain(name)]
        hints = [f"{self.place(file)} does not start with a function" for file in scripts]
        return hints + list(map(str, self._problems))

    def may_import(self, package: str) -> bool:
        """Whether the text of any of its files asks for it, as far as that can be read here."""
        files = [file for file in self.root.rglob("*") if file.suffix in (".py", ".ipynb")]
        if any(file.stem == package for file in files):
            return False
        outlines = map(self.outline, files)
        return any(each is None or package in each.imports for each in outlines)

    def _rivals(self, mapped: Mapped, inputs: int, suite: str) -> list[Signature]:
        count = inputs if mapped.arguments is None else len(mapped.arguments)

        def is_filed_under_suite(each: Signature) -> bool:
            """In a copy of the whole course, each exercise has a sigmoid.m of its own."""
            return re.findall(r"ex\d+", self.place(file_of(each)).lower())[-1:] == [suite]

        return preferred(
            self.named(mapped.name),
            lambda each: "varargin" in each.inputs or len(each.inputs) == count,
            lambda each: not each.imported,
            is_filed_under_suite,
        )

    def _answer(self, parts: tuple[Signature, ...]) -> Answer:
        reached, calls = list(parts), set[str]()
        for caller in reached:
            for name in sorted(self._calls(caller) - calls):
                calls.add(name)
                reached += self._callees(name, caller)
        files = tuple(dict.fromkeys(map(file_of, reached)))
        folders = [file.parent for file in files if not _NOT_ON_PATH.fullmatch(file.parent.name)]
        if parts[0].language == "Python":
            folders = [self.root, self.provided]
        return Answer(
            parts, tuple(dict.fromkeys(folders)), frozenset(calls), files, self._gradients(parts[0])
        )

    def _gradients(self, cost: Signature) -> tuple[Signature, ...]:
        """Those beside a cost. Of two with one name, the one in its own file."""
        beside = {
            plain(each.name): each
            for each in sorted(self.functions, key=lambda each: each.file == cost.file)
            if could_be_gradient(each.name) and plain(each.name) != plain(cost.name)
            if each.language == cost.language and file_of(each).parent == file_of(cost).parent
        }
        return tuple(beside.values())[:MAX_RIVALS]

    def _calls(self, caller: Signature) -> frozenset[str]:
        if caller.language == "Octave":
            return syntax.names_called(syntax.read_source(file_of(caller)))
        found = self.outline(file_of(caller))
        own = [each for each in found.functions if each.signature == caller] if found else []
        return own[0].calls if own else frozenset()

    def _callees(self, name: str, caller: Signature) -> list[Signature]:
        """For Octave, only the nearest file of that name."""

        def distance(each: Signature) -> tuple[int, int]:
            common = os.path.commonpath([file_of(each).parent, file_of(caller).parent])
            return -len(common), len(file_of(each).parts)

        alike = self._by_name.get(plain(name), [])
        found = [each for each in alike if (each.name, each.language) == (name, caller.language)]
        return found if caller.language == "Python" else sorted(found, key=distance)[:1]


def file_of(signature: Signature) -> Path:
    assert signature.file
    return signature.file


def _outline(file: Path) -> Outline | None:
    with contextlib.suppress(LoadError):
        return outline(file)
    return None
