"""When a check is of whole scripts, and of which files."""

import os
from collections.abc import Mapping
from pathlib import Path

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.discovery.definitions import (
    SOURCE_SUFFIXES,
    find_inner_definitions,
    is_octave,
)
from pyoctave_ml.harness.discovery.sides import existing
from pyoctave_ml.harness.names import plain
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.runtime.octave.signatures import read_signature
from pyoctave_ml.runtime.protocol.problems import LoadError


def reference_script(against: object, settings: Settings, candidate: object = None) -> Path | None:
    """The script that `against` is, unless the user means the functions that it defines.

    A folder is a script only if that is all the code that it has.
    """
    if not isinstance(against, str | os.PathLike) or settings.suite:
        return None
    path = existing(against)
    if path.is_dir():
        files = _code_in(path)
        if len(files := list(filter(is_octave, files)) or files) != 1:
            return None
        (path,) = files
    if not is_octave(path) or _is_function(path):
        return None
    functions = {plain(each.name) for each in find_inner_definitions(path)}
    if not (functions or settings.script):
        return path
    if settings.script or functions & {*map(plain, _named(settings))}:
        return None
    return path if _has_work(path) and (candidate is None or _has_work(candidate)) else None


def port_script(candidate: object, reference: str) -> Path:
    """The file itself, or the one in a folder that is named as the reference is."""
    if not isinstance(candidate, str | os.PathLike):
        raise CannotRun(f"{reference} is a script: name a .py file, a notebook or a .m script")
    path, stem = existing(candidate), Path(reference).stem
    files = _code_in(path) if path.is_dir() else [path]
    if len(files) > 1:
        files = [file for file in files if plain(file.stem) == plain(stem)]
        files = [file for file in files if not is_octave(file)] or files
    if len(files) != 1 or files[0].suffix.lower() not in SOURCE_SUFFIXES:
        raise CannotRun(f"{reference} is a script: name the one file that is its port")
    return files[0]


def is_script(file: Path) -> bool:
    """Whether it does more than define things. One that cannot be read may."""
    return not (is_octave(file) and _is_function(file)) and _has_work(file)


def _is_function(file: Path) -> bool:
    """One that takes nothing and gives nothing is a script with a first line."""
    signature = read_signature(file)
    return bool(signature and (signature.inputs or signature.outputs))


def _code_in(folder: Path) -> list[Path]:
    files = sorted(folder.glob("[!.]*"))
    return [
        file
        for file in files
        if (file.is_file() and file.suffix.lower() in SOURCE_SUFFIXES) or file.name[0] == "+"
    ]


def _named(settings: Settings) -> list[str]:
    """What the options name, which may be functions."""
    from pyoctave_ml.harness.inputs.given import Given

    names = [*settings.only, *(text.partition("=")[0].strip() for text in settings.mapping)]
    names += settings.inputs if isinstance(settings.inputs, Mapping) else ()
    return names + Given(settings.inputs).function_names()


def _has_work(source: object) -> bool:
    from pyoctave_ml.harness.scripts.reading import python

    if not isinstance(source, str | os.PathLike):
        return False
    if (path := existing(source)).is_dir():
        return any(map(is_script, filter(Path.is_file, _code_in(path))))
    if is_octave(path):
        from pyoctave_ml.harness.scripts.reading import octave

        return bool(read_signature(path)) or octave.has_work(path)
    try:
        return python.has_work(path)
    except (LoadError, RecursionError):
        return True
