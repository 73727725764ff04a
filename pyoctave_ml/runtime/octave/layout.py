"""Where Octave code keeps its functions: what each is called by, and which files it reaches."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from pyoctave_ml import syntax
from pyoctave_ml.documents import UnreadableDocument
from pyoctave_ml.runtime.literals import octave_literal
from pyoctave_ml.runtime.protocol.signature import Signature

PRIVATE = "private"


def packages_of(folder: Path) -> list[str]:
    """`["geo", "plane"]` for `+geo/+plane`, and for its private folder."""
    folder = folder.parent if folder.name == PRIVATE else folder
    names = takewhile(lambda name: name.startswith("+"), reversed(folder.parts))
    return [name[1:] for name in names][::-1]


def name_of(file: Path) -> str:
    """What a function file is called by: `geo.twice` for `+geo/twice.m`."""
    packages = [] if file.parent.name == PRIVATE else packages_of(file.parent)
    return ".".join([*packages, file.stem.replace(".", "_")])


def home_of(file: Path) -> Path:
    """The ordinary folder that a file belongs to, above any package or private folder."""
    folder = syntax.source_of(file).parent
    depth = len(packages_of(folder)) + (folder.name == PRIVATE)
    return [folder, *folder.parents][depth]


def path_for(file: Path) -> list[Path]:
    """The folders that must be on Octave's path for a function to be called from outside."""
    source, home = syntax.source_of(file), home_of(file)
    if source == file:
        return [file.parent, home] if file.parent.name == PRIVATE else [home]
    private = source.parent / PRIVATE
    return [file.parent, *([private] if private.is_dir() else []), home]


def with_path_for(function: Signature, folders: Sequence[Path]) -> list[Path]:
    """These folders, with what else a function needs. A package's is never on the path itself."""
    assert function.file
    *inner, home = path_for(function.file)
    ordinary = (folder for folder in folders if not folder.name.startswith("+"))
    return list(dict.fromkeys([*inner, *ordinary, home]))


def files_reached(start: Iterable[Path], folders: Sequence[Path]) -> list[Path]:
    """These files and those that they may call, at any remove."""
    reached = list(dict.fromkeys(start))
    for file in reached:
        places = [file.parent / PRIVATE, file.parent, home_of(file), *folders]
        for name in sorted(syntax.names_called(syntax.read_source(file))):
            found = next((f for place in places for f in _files_called(name, place)), None)
            if found and found not in reached:
                reached.append(found)
    return reached


def _files_called(name: str, folder: Path) -> Iterator[Path]:
    *packages, stem = name.split(".")
    file = folder.joinpath(*(f"+{package}" for package in packages), f"{stem}.m")
    with contextlib.suppress(OSError, UnreadableDocument):  # A name may be too long for a file.
        source = syntax.outer_file(folder)
        if file.is_file() or (source and file in syntax.functions_in(source)):
            yield file
        elif (live := file.with_suffix(".mlx")).is_file() and syntax.read_source(live):
            own = syntax.inner_folder(live) / file.name
            yield own if own in syntax.functions_in(live) else live


def write_changed(file: Path, text: str, folder: Path, path: Sequence[Path]) -> None:
    """Write a changed file in `folder`, where Octave takes it for the one that it found on `path`.

    The folder must then come first on that path.
    """
    place = folder.joinpath(*(f"+{package}" for package in packages_of(file.parent)))
    if file.parent.name == PRIVATE:
        place = folder if file.parent in path else place / PRIVATE
    place.mkdir(parents=True, exist_ok=True)
    syntax.write_source(place / f"{file.stem}.m", text)


def preamble(function: Signature, path: Sequence[Path]) -> str:
    """What to type in Octave to have a function. One that has no file is typed out."""
    assert function.file
    folders = (octave_literal(str(folder)) for folder in path if not syntax.outer_file(folder))
    inner = (file for file in files_reached([function.file], path) if not file.exists())
    texts = (syntax.modernized(syntax.read_source(file)).strip() for file in inner)
    return "\n".join([f"addpath({', '.join(folders)});", *texts])


def remarks_on(files: Iterable[Path]) -> list[str]:
    """Say where these files were run from a rewritten copy: the first use of each old idiom."""
    remarks: dict[tuple[Path, str], str] = {}
    for file in files:
        for line, old, new, _ in syntax.old_idioms(syntax.read_source(file)):
            name, line = syntax.located(file, line)
            remark = f"{name}, line {line}, uses {old}, which Octave 10 refuses: it ran as {new}"
            remarks.setdefault((syntax.source_of(file), old), remark)
    return list(dict.fromkeys(remarks.values()))
