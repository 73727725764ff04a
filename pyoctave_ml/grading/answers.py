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
from pyoctave_ml.grading.code import file_of, fingerprint
from pyoctave_ml.grading.restoring import original_of
from pyoctave_ml.harness import (
    Mapped,
    could_be_gradient,
    find_definitions,
    find_inner_definitions,
    in_package,
    plain,
    preferred,
)
from pyoctave_ml.runtime.octave.layout import PRIVATE, path_for
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.protocol.signature import Language, Signature
from pyoctave_ml.runtime.python.loader import Outline, outline

MAX_RIVALS = 8

_LIBRARIES = {"numpy", "scipy"}  # An empty folder of that name does not make one the student's.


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


class Library:
    """The functions of a staged submission. `provided` is the folder of the teacher's helpers."""

    def __init__(self, root: Path, provided: Path, wanted: Sequence[str]) -> None:
        self.root, self.provided, self._wanted = root, provided, wanted
        own = find_definitions(root, deep=True)
        inner = [*_inside_other_files(root, own.functions, wanted), *_in_copies(own.functions)]
        self.functions = list(dict.fromkeys([*own.functions, *inner]))
        self._problems = own.problems
        self._by_name: dict[str, list[Signature]] = {}
        for each in (*self.functions, *find_definitions(provided, deep=True).functions):
            self._by_name.setdefault(plain(each.name), []).append(each)
        self.outline = functools.cache(_outline)

    def named(self, name: str) -> list[Signature]:
        return [
            each
            for each in sorted(self._by_name.get(plain(name), []), key=file_of)
            if file_of(each).is_relative_to(self.root)
            if each.language == "Python" or not file_of(each).parent.name.startswith("@")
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

    def defines(self, name: str, language: Language) -> bool:
        """Whether a name that its code calls is of its own files, and not a library's."""
        if language == "Python":
            modules = {file.stem for file in self.root.rglob("*.py")}
            modules |= {folder.name for folder in self.root.rglob("*/")}
            return "." in name and name.partition(".")[0] in {"", *modules} - _LIBRARIES
        return any(each.name == name and each.language == language for each in self.named(name))

    def own_code(self, parts: Sequence[Signature], others: Collection[str]) -> list[Signature]:
        """These and their helpers in the submission, without going through the `others`."""
        reached, passed = list(parts), set(map(plain, others))
        for caller in reached:
            for name in sorted(self._calls(caller)):
                found = [] if plain(name) in passed else self._callees(name, caller)
                own = (each for each in found if file_of(each).is_relative_to(self.root))
                reached += [each for each in own if each not in reached]
        return reached

    def is_unchanged(
        self, parts: Sequence[Signature], starters: Collection[str], graded: Collection[str]
    ) -> bool:
        """Whether these are as in the template, and so is each helper that is not graded."""
        code = [each for each in self.own_code(parts, graded) if not each.imported]
        return bool(code) and all(fingerprint(each) in starters for each in code)

    def place(self, file: Path) -> str:
        return syntax.source_of(file).relative_to(self.root).as_posix()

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
            in_package(mapped.name, self.named(mapped.name), self._wanted),
            lambda each: each.language == "Python" or file_of(each).parent.name != PRIVATE,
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
        folders = [folder for part in parts for folder in path_for(file_of(part))]
        folders += [folder for file in files for folder in _path_to_reach(file)]
        if parts[0].language == "Python":
            folders = [self.root, self.provided]
        gradients = self._gradients(parts[0], files)
        return Answer(parts, tuple(dict.fromkeys(folders)), frozenset(calls), files, gradients)

    def _gradients(self, cost: Signature, files: Sequence[Path]) -> tuple[Signature, ...]:
        """Those beside a cost, and then beside the `files` that it reaches. Of two with one name,
        one that is not imported, in its own file."""
        found: dict[str, Signature] = {}
        ranked = sorted(self.functions, key=lambda f: (not f.imported, f.file == cost.file))
        for folder in dict.fromkeys(file.parent for file in files):
            taken = {plain(cost.name), *(name for name, f in found.items() if not f.imported)}
            found |= {
                plain(each.name): each
                for each in ranked
                if could_be_gradient(each.name) and plain(each.name) not in taken
                if each.language == cost.language and file_of(each).parent == folder
            }
        return tuple(found.values())[:MAX_RIVALS]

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
        if not found and caller.language == "Octave":  # Windows takes Mul.m for mul.m.
            files = (file_of(each) for each in alike if each.name.lower() == name.lower())
            inner = (each for file in files for each in find_inner_definitions(file))
            found = [each for each in inner if each.name == name]
        return found if caller.language == "Python" else sorted(found, key=distance)[:1]


def _inside_other_files(
    root: Path, found: Sequence[Signature], wanted: Sequence[str]
) -> list[Signature]:
    """The functions of each file, such as `homework.m`, that holds one with no file of its own."""
    lacking = set(map(plain, wanted)) - {plain(f.name) for f in found if f.language == "Octave"}
    inner = find_inner_definitions(root, deep=True) if lacking else []
    holders = {file_of(each).parent for each in inner if plain(each.name) in lacking}
    return [
        each for each in inner if file_of(each).parent in holders and not file_of(each).exists()
    ]


def _in_copies(found: Sequence[Signature]) -> list[Signature]:
    """`f (1).m` beside `f.m` may be either the later or the earlier, so it is a rival."""
    copies = (
        each for each in found if each.language == "Octave" and original_of(file_of(each).name)
    )
    return [
        inner
        for each in copies
        for inner in find_inner_definitions(file_of(each))
        if f"{inner.name}.m" == original_of(file_of(each).name)
    ]


def _path_to_reach(helper: Path) -> list[Path]:
    """Its caller finds it by itself if it is private, or a method."""
    if helper.parent.name == PRIVATE or helper.parent.name.startswith("@"):
        return []
    return path_for(helper)


def _outline(file: Path) -> Outline | None:
    with contextlib.suppress(LoadError):
        return outline(file)
    return None
