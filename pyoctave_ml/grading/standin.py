"""Right helpers, to put in the place of a student's wrong ones. None is the teacher's solution."""

import ast
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pyoctave_ml import syntax
from pyoctave_ml.grading.answers import Answer, Library
from pyoctave_ml.grading.code import closed, file_of, names_bound, python_body
from pyoctave_ml.grading.submissions import Files
from pyoctave_ml.harness import Lesson, plain
from pyoctave_ml.runtime.octave.layout import files_reached
from pyoctave_ml.runtime.protocol.signature import Language, Signature
from pyoctave_ml.runtime.python.loader import with_code_appended


@dataclass
class StandIn:
    """One function's source in each language, with all that it calls, which it `holds`.

    Python's gives the function the name `stand_in`.
    """

    sources: dict[Language, str] = field(default_factory=dict)
    holds: list[str] = field(default_factory=list)

    def add(self, function: Signature, folders: Sequence[Path]) -> None:
        """The helpers of a function in Octave are looked for in `folders`."""
        if function.language == "Octave":
            files = files_reached([file_of(function)], folders) if folders else [file_of(function)]
            self.sources["Octave"] = "".join(map(octave_code, files))
            self.holds += [plain(file.stem) for file in files[1:]]
        else:
            kept = _needed(python_body(file_of(function)), function.name)
            lines = [*map(ast.unparse, kept), f"stand_in = {function.name}", ""]
            self.sources["Python"] = "\n".join(lines)
            self.holds += [plain(node.name) for node in kept if isinstance(node, ast.FunctionDef)]


def octave_code(file: Path) -> str:
    """Its functions, without the tests below them."""
    functions = syntax.split_functions(syntax.read_source(file))
    return "".join(f"{closed(function.text)}\n" for function in functions)


def _needed(body: Sequence[ast.stmt], name: str) -> list[ast.stmt]:
    """The statements at the top of a file that one of its names depends on."""
    wanted, kept = {name, "*", "annotations"}, set[ast.stmt]()
    while more := [n for n in body if n not in kept and wanted.intersection(names_bound(n))]:
        kept.update(more)
        wanted.update(n.id for node in more for n in ast.walk(node) if isinstance(n, ast.Name))
    return [node for node in body if node in kept]


def of_suite(lesson: Lesson, function: str) -> StandIn:
    stand_in, folders = StandIn(), lesson.suite.folders
    file, name = lesson.in_python(function)
    stand_in.add(Signature(function, (), (), lesson.in_octave(function)), folders)
    stand_in.add(Signature(name, (), (), file), ())
    return stand_in


def put_in_place(
    stand_ins: Mapping[str, StandIn],
    names: Mapping[str, Sequence[str]],
    library: Library,
    callers: Sequence[Answer],
) -> tuple[Files, Files]:
    """Return the files to replace, and those to provide. `names` are each helper's, as mapped."""
    replaced: Files = {}
    provided: Files = {}
    called = {name for answer in callers for name in answer.calls}
    for helper, stand_in in stand_ins.items():
        own = [each for name in names[helper] for each in library.named(name) if not each.imported]
        spellings = {helper, *(name for name in called if plain(name) == plain(helper))}
        if octave := stand_in.sources.get("Octave"):
            code = octave.encode("utf-8", "surrogateescape")
            provided |= {f"{name}.m": code for name in spellings}
            # One that is inside another file is replaced by a real file at its own path.
            files = (file_of(each) for each in own if each.language == "Octave")
            replaced |= {file.relative_to(library.root).as_posix(): code for file in files}
        if python := stand_in.sources.get("Python"):
            module = f"pyoctave_right_{plain(helper)}"
            provided[f"{module}.py"] = python.encode()
            provided |= {f"{name}.py": _import(module, name) for name in spellings}
            for file, name in _places_in_python(own, spellings, library, callers):
                place, code = file.relative_to(library.root).as_posix(), _import(module, name)
                if library.outline(file):  # Of a file's definitions the last counts.
                    before = replaced.get(place) or file.read_bytes()
                    replaced[place] = with_code_appended(before, file.suffix, code)
                elif plain(file.stem) == plain(name) and file.suffix == ".py":
                    replaced[place] = code
    return replaced, provided


def _import(module: str, name: str) -> bytes:
    return f"from {module} import stand_in as {name}\n".encode()


def _places_in_python(
    own: Sequence[Signature], spellings: Iterable[str], library: Library, callers: Sequence[Answer]
) -> list[tuple[Path, str]]:
    """Where it is missing, each file that may call it gets it."""
    if places := {(file_of(each), each.name) for each in own if each.language == "Python"}:
        return sorted(places)
    files = {f for answer in callers for f in answer.files if f.is_relative_to(library.root)}
    return sorted((file, name) for file in files if file.suffix != ".m" for name in spellings)
