"""The files to port: which they are, what each is, and what Python will call it."""

import contextlib
import keyword
import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path, PurePosixPath

from pyoctave_ml import syntax
from pyoctave_ml.documents import UnreadableDocument
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.discovery.definitions import is_octave, with_packages
from pyoctave_ml.harness.discovery.templates import is_blank
from pyoctave_ml.runtime.octave.layout import PRIVATE, files_reached, name_of, packages_of
from pyoctave_ml.runtime.octave.signatures import read_signature
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.translate.names import HELPERS, IMPORTS
from pyoctave_ml.translate.porting.hazards import Hazard, hazard_in, named_in_strings
from pyoctave_ml.translate.program import Module

MAX_FILES, MAX_FOLDERS = 2000, 2000

# What the port, its libraries or pytest may import. A file of that name would be found first.
_LIBRARIES = """conftest contourpy cycler dateutil fontTools h5py hypothesis kiwisolver matplotlib
mpl_toolkits numpy packaging PIL pluggy py pylab pyparsing pytest sitecustomize six tests"""
_RESERVED = {*sys.stdlib_module_names, *keyword.kwlist, *IMPORTS, *_LIBRARIES.split(), HELPERS}
_PATH_CHANGERS = {"addpath", "cd", "chdir"}
_REFUSALS = {syntax.Refusal.CLASSDEF: "classdef"}


@dataclass(eq=False)
class Source:
    """One file. `label` is its path from the folder, and `python` its module's name.

    `fault` has a line and a reason, if none of it can be translated. `hazard` is why it must not be
    run unasked. `reached` has itself and all that it may call.
    """

    file: Path
    label: str
    python: str
    reached: Sequence[Path] = ()
    hazard: Hazard | None = None
    is_called: bool = False

    @cached_property
    def module(self) -> Module:
        name = ".".join(map(_identifier, name_of(self.file).split(".")))
        return Module(name, self.python, syntax.modernized("%%\n".join(self._pieces)))

    @cached_property
    def fault(self) -> tuple[int, str] | None:
        try:
            syntax.read_source(self.file)
            self.module.tree  # noqa: B018
        except UnreadableDocument as error:
            return 1, str(error)
        except syntax.ParseError as error:
            why = _REFUSALS.get(error.reason, f"a file that cannot be parsed: {error.problem}")
            return error.line, why
        return None

    @cached_property
    def signature(self) -> Signature | None:
        return read_signature(self.file) if _text_of(self.file) else None

    @cached_property
    def is_script(self) -> bool:
        """So is a function that takes nothing and gives nothing, if no other file calls it."""
        if own := self.signature:
            is_hidden = self.file.parent.name == PRIVATE or packages_of(self.file.parent)
            return not (own.inputs or own.outputs or self.is_called or is_hidden or self.hazard)
        return syntax.file_kind(self.module.text) is syntax.FileKind.SCRIPT

    @cached_property
    def is_starter(self) -> bool:
        text = self.module.text
        has_blank = syntax.has_empty_gap(text, "YOUR CODE HERE")
        own = self.signature
        return has_blank or bool(own and own.inputs and own.returns and _only_zeros(self, own))

    def place(self, line: int) -> tuple[str, int]:
        """Where the user sees a line of the module's text. A notebook's name has the cell."""
        if not self._pieces:
            return self.label, line
        line -= sum(start <= line for start in self._sections)
        name, line = syntax.located(self.file, line)
        return str(PurePosixPath(self.label).with_name(name)), line

    @cached_property
    def _pieces(self) -> Sequence[str]:
        return syntax.read_pieces(self.file) if _text_of(self.file) else ()

    @cached_property
    def _sections(self) -> list[int]:
        """The lines of the `%%` that are put between a notebook's cells."""
        return list(accumulate(piece.count("\n") + 1 for piece in self._pieces[:-1]))


def _only_zeros(source: Source, function: Signature) -> bool:
    """It computes nothing, and does not so much as pass an argument on."""
    if source.fault or not is_blank(function):
        return False
    values = (n.value for n in syntax.walk(source.module.tree) if isinstance(n, syntax.tree.Assign))
    return all(_is_placeholder(value) for value in values) and bool(source.module.tree.comments)


def _is_placeholder(value: syntax.tree.Expression) -> bool:
    match value:
        case syntax.tree.Number(0) | syntax.tree.Index(syntax.tree.Name("zeros")):
            return True
    return isinstance(value, syntax.tree.Matrix) and not any(value.rows)


@dataclass(frozen=True)
class Sources:
    """`passed_over` are the folders whose .m files nothing here calls."""

    folder: Path
    files: Sequence[Source]
    passed_over: Sequence[str]

    def of(self, file: Path) -> Source | None:
        return next((each for each in self.files if each.file == syntax.source_of(file)), None)


def find_sources(
    path: Path, script: Path | None, helpers: Sequence[Path], output: Path | None = None
) -> Sources:
    """Those on Octave's path with a folder, or else one file; and whatever they call."""
    folder = path if path.is_dir() else path.parent
    while folder.name.startswith("+"):
        folder = folder.parent
    first = _on_the_path(path) if path.is_dir() else list(filter(is_octave, [path]))
    if capital := next(path.glob("[!.]*.M"), None) if path.is_dir() else None:
        raise CannotRun(f"Octave does not find {capital.name}: rename it {capital.stem}.m")
    if not first:
        raise CannotRun(f"{path.name} holds no .m file, live script or notebook in Octave")
    if len(first) > MAX_FILES:
        raise CannotRun(f"{path.name} has more than {MAX_FILES:,} files: port a part at a time")
    below = [each for each in _folders_in(folder, output) if any(each.glob("*.m"))]
    places = [folder, *helpers, *(f for f in below if f.name[0] not in "+@" and f.name != PRIVATE)]
    files = list(dict.fromkeys([*first, *filter(None, [script])]))
    places += [each for file in files for each in _added_by(file) if each not in places]
    found: dict[Path, Source] = {}
    taken: set[str] = set()
    for file in files:
        reached = _reached(file, places)
        hazard = hazard_in(list(map(_text_of, reached)))
        label = file.relative_to(folder).as_posix() if folder in file.parents else file.name
        found[file] = Source(file, label, _python_name(file, taken), reached, hazard)
        # The course's submit.m would bring in a library for JSON.
        files += [f for f in reached if f not in files and (not hazard or f.parent == folder)]
    for file in {file for source in found.values() for file in source.reached[1:]} & set(found):
        found[file].is_called = True
    used = {file.parent for file in found} if path.is_dir() else set(below)
    unused = [each.relative_to(folder).as_posix() for each in below if each not in used]
    outermost = [f for f in unused if not any(f.startswith(f"{other}/") for other in unused)]
    return Sources(folder, list(found.values()), outermost)


def _reached(file: Path, places: Sequence[Path]) -> list[Path]:
    """A file, and all that it may call."""
    reached, start = [file], list[Path]()
    while _text_of(file) and start != reached:
        start = reached
        names = sorted(set[str]().union(*(named_in_strings(_text_of(each)) for each in start)))
        named = [f for name in names for place in places for f in place.glob(f"{name[:200]}.m")]
        reached = list(dict.fromkeys(map(syntax.source_of, files_reached(start + named, places))))
    return reached


def _added_by(file: Path) -> list[Path]:
    """The folders that it names to `addpath` or `cd`, and with `genpath` those in them."""
    with contextlib.suppress(syntax.ParseError, OSError, ValueError):
        if syntax.names_called(text := _text_of(file)) & _PATH_CHANGERS:
            code, found = syntax.parse(text), []
            for name in syntax.strings_passed_to(code, _PATH_CHANGERS):
                if (folder := (file.parent / name.replace("\\", "/")).resolve()).is_dir():
                    is_deep = name in syntax.strings_passed_to(code, ["genpath"])
                    found += [folder, *(_folders_in(folder, None) if is_deep else ())]
            return found
    return []


def _on_the_path(folder: Path) -> list[Path]:
    places = [place for each in with_packages(folder) for place in (each, each / PRIVATE)]
    files = (file for place in places for file in sorted(place.glob("[!.]*")))
    found = [file for file in files if file.suffix in (".m", ".mlx", ".ipynb") and is_octave(file)]
    return sorted(found, key=lambda file: file.suffix != ".m")  # These keep their own names.


def _folders_in(folder: Path, output: Path | None) -> Iterator[Path]:
    for count, (parent, names, _) in enumerate(os.walk(folder)):
        names[:] = sorted(n for n in names if n[0] != "." and Path(parent, n) != output)
        if count > MAX_FOLDERS:
            return
        yield from (Path(parent, name) for name in names)


def _text_of(file: Path) -> str:
    try:
        return syntax.read_source(file)
    except UnreadableDocument:
        return ""
    except OSError as error:
        raise CannotRun(f"cannot read {file}: {error.strerror}") from error


def _identifier(name: str) -> str:
    name = re.sub(r"\W", "_", name, flags=re.ASCII)
    return f"m{name}" if name[0].isdigit() or name.startswith("__") else name


def _python_name(file: Path, taken: set[str]) -> str:
    """Two names may not differ only in case, since some disks do not tell them apart."""
    parts = [_identifier(part) for part in (*packages_of(file.parent), file.stem)]
    parts[0] += "_" * (parts[0] in _RESERVED)
    name = ".".join(part + "_" * keyword.iskeyword(part) for part in parts)
    is_a_package = file.with_name(f"+{file.stem}").is_dir()
    name += "_" * is_a_package
    while name.lower() in taken:
        name += "_"
    taken.add(name.lower())
    return name
