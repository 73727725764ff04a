"""The files that a reference's answers depend on."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from pathlib import Path, PurePath

from pyoctave_ml import syntax
from pyoctave_ml.runtime.functions import FileFunction, Function
from pyoctave_ml.runtime.octave.layout import files_reached
from pyoctave_ml.runtime.octave.signatures import read_signature
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.python.loader import outline

_READERS = ("load", "csvread", "dlmread", "importdata", "imread", "textread", "fileread")


def sources_of(
    functions: Sequence[Function], added: Sequence[Path], script: Path | None
) -> list[Path]:
    """`added` are the folders that the script put on the path."""
    in_files = [function for function in functions if isinstance(function, FileFunction)]
    files = list(dict.fromkeys(f.signature.file for f in in_files if f.signature.file))
    folders = list(dict.fromkeys([*(folder for f in in_files for folder in f.folders), *added]))
    if any(file.suffix != ".m" for file in files):
        return sorted(_with_imports(files, folders))
    for folder, pattern in product(folders, ("[!.]*.m", "private/[!.]*.m", "@*/[!.]*.m")):
        files += [file for file in folder.glob(pattern) if file.is_file() and read_signature(file)]
    code = files_reached(files, folders)
    driver = files_reached([script] if script else [], folders)
    names = {name for file in code for name in syntax.strings_written(syntax.read_source(file))}
    # A script also names the files that it writes.
    names |= {name for file in driver for name in _files_read(file)}
    homes = [*folders, *(file.parent for file in driver)]
    return sorted({*map(syntax.source_of, [*code, *driver]), *_data_named(names, homes)})


def _files_read(script: Path) -> Iterator[str]:
    with contextlib.suppress(syntax.ParseError):
        yield from syntax.strings_passed_to(syntax.parse(syntax.read_source(script)), _READERS)


def _data_named(texts: Collection[str], folders: Sequence[Path]) -> list[Path]:
    names = {PurePath(text).name for text in texts} | {f"{text}.mat" for text in texts}
    nearby = (
        file for folder in set(folders) for file in (*folder.glob("*"), *folder.glob("[!.]*/*"))
    )
    return [file for file in nearby if file.name in names and file.is_file()]


def _with_imports(files: list[Path], folders: Sequence[Path]) -> list[Path]:
    for file in files:
        with contextlib.suppress(LoadError):
            for name, folder in product(outline(file).imports, (file.parent, *folders)):
                found = [*folder.glob(f"{name}.py"), *folder.glob(f"{name}/**/*.py")]
                files += [other for other in found if other not in files]
    return files
