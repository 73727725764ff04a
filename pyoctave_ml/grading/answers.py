"""Finding the code in a submission that could be the answer, without running any."""

import ast
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path, PurePosixPath

from pyoctave_ml.bridge.mfiles import read_signature
from pyoctave_ml.grading.submissions import Files
from pyoctave_ml.grading.texts import (
    DEFINED,
    octave_calls,
    octave_code,
    octave_functions,
    python_calls,
)
from pyoctave_ml.harness.binding import Mapped
from pyoctave_ml.harness.names import plain
from pyoctave_ml.worker.signature import Signature
from pyoctave_ml.worker.source import LoadError
from pyoctave_ml.worker.source.listing import Functions
from pyoctave_ml.worker.source.reading import dotted, read, statements

MAX_RIVALS = 8
_NOT_ON_PATH = re.compile(r"private|[@+].*")


@dataclass(frozen=True)
class Definition:
    """`text` is the function's own source, and `calls` are the names that it may call."""

    signature: Signature
    file: Path
    text: str
    calls: frozenset[str]

    @property
    def language(self) -> str:
        return "Octave" if self.file.suffix == ".m" else "Python"


@dataclass(frozen=True)
class Answer:
    """The definitions that make up one function, and all that they call, at any remove."""

    parts: tuple[Definition, ...]
    folders: tuple[Path, ...]
    calls: frozenset[str]


def with_own_files(files: Files, wanted: Iterable[str]) -> Files:
    """Octave finds a function by its file's name, so those in `anna.m` each need a file."""
    stems = {plain(PurePosixPath(name).stem) for name in files if name.endswith(".m")}
    lacking, added = set(map(plain, wanted)) - stems, Files()
    for name, data in files.items() if lacking else ():
        functions = octave_functions(data) if name.endswith(".m") else {}
        if lacking.intersection(map(plain, functions)):
            # Beside the original, unless a second file defines the same function.
            for folder in (PurePosixPath(name).parent, PurePosixPath(name[:-2] + "-m")):
                own = {str(folder / f"{function}.m"): text for function, text in functions.items()}
                if not own.keys() & added.keys():
                    added |= own
                    break
    return added | files


class Library:
    """The functions of a staged submission. `provided` is the folder of the teacher's helpers."""

    def __init__(self, root: Path, provided: Path, wanted: Iterable[str]) -> None:
        self.root, self.provided = root, provided
        self.problems: list[str] = []
        self.unparsed: set[Path] = set()
        self.others = {file.stem for file in root.rglob("*.m")}  # Those that nobody asked for.
        self._m_files: dict[str, list[Path]] = {}
        self._octave: dict[Path, Definition | None] = {}
        self._python: list[Definition] = []
        names = set(map(plain, wanted))
        for file in (*sorted(root.rglob("*.m")), *sorted(provided.rglob("*.m"))):
            if file.is_file():
                self._m_files.setdefault(file.stem, []).append(file)
        for file in sorted(root.rglob("*")):
            if file.suffix in (".py", ".ipynb") and file.is_file():
                self._survey(file, names)
        self.others = {name for name in self.others if plain(name) not in names}
        self._named = {name: self._definitions(name) for name in names}

    def named(self, name: str) -> list[Definition]:
        return self._named[plain(name)]

    def answers(self, reading: Sequence[Mapped], inputs: int, suite: str) -> list[Answer]:
        """Every way to fill a reading, after the preferences that leave no doubt."""
        rivals = []
        for mapped in reading:
            count = inputs if mapped.arguments is None else len(mapped.arguments)
            found = self.named(mapped.name)
            found = [each for each in found if _takes(each.signature, count)] or found
            found = [each for each in found if not each.signature.imported] or found
            found = [each for each in found if self._is_filed_under(each, suite)] or found
            rivals.append(found[: MAX_RIVALS + 1])
        ways = [way for way in product(*rivals) if len({part.language for part in way}) == 1]
        ways = [way for way in ways if len({part.file for part in way}) == 1] or ways
        return [self._answer(way) for way in ways[: MAX_RIVALS + 1]]

    def place(self, file: Path) -> str:
        return file.relative_to(self.root).as_posix()

    def octave_line(self, file: str, number: int) -> str:
        """The code on a line of one of these .m files. The arguments may be anyone's."""
        if Path(file) not in self._m_files.get(Path(file).stem, []):
            return ""
        lines = Path(file).read_bytes().splitlines()[number - 1 : number]
        return octave_code(b"".join(lines).decode("latin-1")).strip()

    @cached_property
    def imports(self) -> set[str]:
        """The packages that the submission's text asks for, other than its own files."""
        files = [file for file in self.root.rglob("*") if file.suffix in (".py", ".ipynb", ".m")]
        words = {
            word
            for file in files
            if file.is_file()
            for line in re.findall(r"(?:import|from|pkg)\W(.{0,200})", file.read_text("latin-1"))
            for word in re.findall(r"\w+", line.split("\\n")[0])
        }
        return words - {file.stem for file in files}

    def _survey(self, file: Path, wanted: set[str]) -> None:
        text = file.read_text("latin-1").replace("\0", "")  # UTF-16 is to be told what is wrong.
        squeezed, defined = plain(text), DEFINED.findall(text)
        self.others.update(defined)
        if plain(file.stem) not in wanted and not any(name in squeezed for name in wanted):
            return
        try:
            self._python += _python_definitions(file, wanted)
        except (LoadError, RecursionError) as error:
            # The Python that runs it has the last word: it may be newer than this one.
            self.problems.append(str(error))
            self.unparsed.add(file)
            names = {plain(name): name for name in [file.stem, *defined]}.values()
            unknown = [Signature(name, ("varargin",), (), file) for name in names]
            self._python += [Definition(each, file, "", frozenset()) for each in unknown]

    def _definitions(self, name: str) -> list[Definition]:
        found = [each for each in self._python if plain(each.signature.name) == name]
        for file in (f for stem, fs in self._m_files.items() if plain(stem) == name for f in fs):
            if file.is_relative_to(self.root) and not _NOT_ON_PATH.fullmatch(file.parent.name):
                if definition := self._read_octave(file):
                    found.append(definition)
                else:
                    self.problems.append(f"{self.place(file)} does not start with a function")
        return sorted(found, key=lambda each: each.file)

    def _read_octave(self, file: Path) -> Definition | None:
        if file not in self._octave:
            signature, text = read_signature(file), file.read_text("latin-1")
            calls = octave_calls(text)
            self._octave[file] = Definition(signature, file, text, calls) if signature else None
        return self._octave[file]

    def _is_filed_under(self, definition: Definition, suite: str) -> bool:
        """In a copy of the whole course, each exercise has a sigmoid.m of its own."""
        places = re.findall(r"ex\d+", self.place(definition.file).lower())
        return places[-1:] == [suite]

    def _answer(self, parts: tuple[Definition, ...]) -> Answer:
        reached, calls = list(parts), set[str]()
        for definition in reached:
            for name in sorted(definition.calls - calls):
                calls.add(name)
                reached += self._callees(name, definition)
        if parts[0].language == "Python":
            return Answer(parts, (self.root, self.provided), frozenset(calls))
        folders = [each.file.parent for each in reached]
        on_path = (folder for folder in folders if not _NOT_ON_PATH.fullmatch(folder.name))
        return Answer(parts, tuple(dict.fromkeys(on_path)), frozenset(calls))

    def _callees(self, name: str, caller: Definition) -> list[Definition]:
        """For Octave, the nearest file of that name."""
        if caller.language == "Python":
            return [each for each in self._python if each.signature.name == name]

        def distance(file: Path) -> tuple[int, int]:
            return -len(os.path.commonpath([file.parent, caller.file.parent])), len(file.parts)

        files = sorted(self._m_files.get(name, []), key=distance)[:1]
        return list(filter(None, map(self._read_octave, files)))


def _python_definitions(file: Path, wanted: set[str]) -> list[Definition]:
    cells = read(file)
    nodes = [node for cell in cells for top in cell.body for node in statements(top)]
    bodies = {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}
    texts = {name: ast.unparse(node) for name, node in bodies.items() if plain(name) in wanted}
    lambdas = {
        dotted(node.targets[0]): node.value for node in nodes if isinstance(node, ast.Assign)
    }
    return [
        Definition(
            signature,
            file,
            texts.get(name, ""),
            python_calls(bodies.get(name) or lambdas.get(name)),
        )
        for name, signature in Functions(file, cells).signatures.items()
    ]


def _takes(signature: Signature, count: int) -> bool:
    return "varargin" in signature.inputs or len(signature.inputs) == count
