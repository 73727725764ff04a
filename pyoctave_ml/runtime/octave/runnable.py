"""The scratch copy in which any Octave source becomes plain .m files that today's Octave runs.

Lines keep their numbers throughout:

- a live script or a notebook becomes a script beside itself;
- each function inside a script gets a file, in a folder that the script puts on the path;
- a package's private folder, which Octave does not look in, becomes a package within it;
- old idioms are rewritten.
"""

import contextlib
import re
import shutil
from pathlib import Path

from pyoctave_ml import documents, syntax
from pyoctave_ml.runtime.literals import octave_literal
from pyoctave_ml.runtime.octave.layout import PRIVATE, name_of, packages_of
from pyoctave_ml.runtime.scratch import ScratchCopy
from pyoctave_ml.syntax import FileKind

_HIDDEN = "pyoctave_private"
# How m/pyoctave_answer.m and Octave's parser give a place in an error.
_PLACES = (
    r"\({root}(?P<file>.{{1,999}}?\.m), line (?P<line>\d{{1,9}})\)",
    r"near line (?P<line>\d{{1,9}})(, column \d+)? (of|in) file {root}(?P<file>.{{1,999}}\.m)",
)


class RunnableCopy(ScratchCopy):
    """`origins` has the user's file for each of the copy's that is not just in its place."""

    def __init__(self, root: Path, within: Path | None = None) -> None:
        super().__init__(root, within)
        self.origins: dict[Path, Path] = {}

    def add(self, folder: Path, *, whole: bool = False) -> None:
        source = syntax.outer_file(folder)
        super().add(source.parent if source else folder, whole=whole)
        if source:
            self._write_functions(source)

    def script(self, source: Path) -> Path:
        """Return the .m script to `source`, in the copy of its folder, for this one to run.

        It may be a script, a live script, a notebook, or a function that needs no argument.
        """
        self.add(source.parent, whole=True)
        text, file = syntax.read_source(source), self._plain_file(source)
        if _is_function_file(source, text) and not syntax.has_code_outside_functions(text):
            return self._calling(source, text)
        self._write_script(source, file)
        # The working folder comes before the path, but a script's own functions come before both.
        for inner in syntax.functions_in(source):
            if (rival := file.with_name(inner.name)) != file:
                rival.unlink(missing_ok=True)
        if file.name in (inner.name for inner in syntax.functions_in(source)):
            file = file.rename(file.with_name(f"pyoctave_{file.name}"))
            self.origins[file] = source
        return file

    def places_of(self, function: Path) -> list[Path]:
        """The files that Octave may run for this one."""
        hidden = self._hidden_folder(function)
        return [self.of(function), *([hidden / function.name] if hidden else [])]

    def in_users_terms(self, message: str) -> str:
        for pattern in _PLACES:
            root = re.escape(str(self.root)) + r"(?=[/\\])"
            message = re.sub(pattern.format(root=root), self._place, message)
        if "pyoctave_" in message:
            names = {file.stem: origin.stem for file, origin in self.origins.items()}
            message = re.sub(r"pyoctave_\w+", lambda found: names.get(found[0], found[0]), message)
        return super().in_users_terms(message).replace(f"+{_HIDDEN}", PRIVATE)

    def _place(self, match: re.Match[str]) -> str:
        file = Path(f"{self.root}{match['file']}")
        name, line = file.name, int(match["line"])
        if file in self.origins:
            name, line = syntax.located(self.origins[file], line)
        return f"({name}, line {line})"

    def _code(self, entry: Path) -> bytes:
        if entry.suffix.lower() == ".mlx":
            with contextlib.suppress(documents.UnreadableDocument):
                return syntax.read_source(entry).encode()
            return b""
        return super()._code(entry)

    def _copy_file(self, file: Path) -> None:
        super()._copy_file(file)
        if file.suffix == ".m" or documents.is_document(file):
            with contextlib.suppress(documents.UnreadableDocument):  # Whoever names it is told.
                self._make_runnable(file)
        if hidden := self._hidden_folder(file):  # With the data, which they may find by mfilename.
            hidden.mkdir(exist_ok=True)
            shutil.copyfile(self.of(file), hidden / file.name)

    def _hidden_folder(self, file: Path) -> Path | None:
        if file.parent.name == PRIVATE and packages_of(file.parent):
            return self.of(file.parent).with_name(f"+{_HIDDEN}")
        return None

    def _make_runnable(self, source: Path) -> None:
        if source.suffix == ".m" and source.stat().st_size > syntax.MAX_CHARACTERS:
            return
        text, file = syntax.read_source(source), self._plain_file(source)
        if "function" in text and not _is_function_file(source, text):
            self._write_script(source, file)
            return
        modern = _with_private_calls(syntax.modernized(text), source)
        if modern != text or source.suffix != ".m":
            self._write(file, modern, source)

    def _plain_file(self, source: Path) -> Path:
        """A live script is called by its name, unless a .m file has it. A notebook never is."""
        plain = source.with_suffix(".m")
        if source.suffix != ".m" and (source.suffix.lower() == ".ipynb" or plain.exists()):
            plain = source.with_name(f"{source.stem}_{source.suffix[1:]}.m")
        return self.of(plain)

    def _write_script(self, source: Path, file: Path) -> None:
        names = [function.header.name for function in syntax.functions_in(source).values()]
        text = "".join(syntax.without_functions(syntax.read_pieces(source), names))
        if names:
            self._write_functions(source)
            text = syntax.with_first_statement(text, self._adding_functions(source))
        self._write(file, syntax.modernized(text), source)

    def _calling(self, source: Path, text: str) -> Path:
        """A driver that is written as a function is called, with its other functions set apart."""
        names = [function.header.name for function in syntax.functions_in(source).values()]
        self._write_functions(source)
        (text,) = syntax.without_functions([text], names[1:])
        main, caller = self._plain_file(source), self.of(source.parent) / "pyoctave_driver.m"
        self._write(main, syntax.modernized(text), source)
        call = f"feval ({octave_literal(name_of(main))});"
        self._write(caller, f"{self._adding_functions(source)} {call}\n", source)
        return caller

    def _adding_functions(self, source: Path) -> str:
        """On the path they outlast `clear all`, which those that a script defines do not."""
        folders = [syntax.inner_folder(source), *filter(Path.is_dir, [source.parent / PRIVATE])]
        literals = (octave_literal(str(self.of(folder))) for folder in folders)
        return f"builtin ('addpath', {', '.join(literals)});"

    def _write_functions(self, source: Path) -> None:
        if (folder := syntax.inner_folder(source)) in self._folders:
            return
        self._folders.add(folder)
        self.of(folder).mkdir(parents=True, exist_ok=True)
        for file in syntax.functions_in(source):
            text = _with_private_calls(syntax.modernized(syntax.read_source(file)), source)
            if "mfilename" in text:
                text = _with_calls_prefixed(text, ["mfilename"], "pyoctave_")
            self._write(self.of(file), text, file)

    def _write(self, file: Path, text: str, origin: Path) -> None:
        syntax.write_source(file, text)
        self.origins[file] = origin


def _with_private_calls(text: str, source: Path) -> str:
    """In a package, call each function of its private folder by way of the hidden package."""
    private = source.parent if source.parent.name == PRIVATE else source.parent / PRIVATE
    if not ((packages := packages_of(source.parent)) and private.is_dir()):
        return text
    names = [file.stem for file in private.glob("*.m")]
    return _with_calls_prefixed(text, names, ".".join([*packages, _HIDDEN, ""]))


def _with_calls_prefixed(text: str, names: list[str], prefix: str) -> str:
    edits = []
    for token in syntax.places_of_calls(text, names):
        new = f"'{prefix}{token.value}'" if token.value else prefix + token.text
        edits.append(syntax.Edit(token, instead=new))
    return syntax.rewrite(text, edits)


def _is_function_file(source: Path, text: str) -> bool:
    return source.suffix.lower() != ".ipynb" and syntax.file_kind(text) is not FileKind.SCRIPT
