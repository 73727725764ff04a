"""Putting a right helper in the place of a wrong one, so that its callers get a second try."""

from collections.abc import Iterable
from pathlib import Path

from pyoctave_ml.grading.answers import Answer, Library, file_of
from pyoctave_ml.grading.submissions import Files
from pyoctave_ml.harness import plain
from pyoctave_ml.runtime.python.loader import with_code_appended

# These go into the sandbox, so each is standalone, and none is the teacher's.
_FOLDER = Path(__file__).parent / "standins"
STANDINS = {plain(file.stem): file.stem for file in _FOLDER.glob("*.m")}


def stand_in(
    helper: str, names: Iterable[str], library: Library, callers: Iterable[Answer]
) -> tuple[Files, Files]:
    """Return the files to replace, and those to provide. `names` are the helper's, as mapped."""
    own = STANDINS[plain(helper)]

    def source(suffix: str, name: str) -> bytes:
        return (_FOLDER / f"{own}{suffix}").read_text().replace(own, name).encode()

    own_definitions = [each for name in names for each in library.named(name) if not each.imported]
    places = {(file_of(each), each.name) for each in own_definitions}
    if not places:  # It is missing, so each caller's file gets it, unless that imports it.
        files = {file_of(p) for answer in callers for p in answer.parts if p.language == "Python"}
        places = {(file, helper) for file in files - set(map(file_of, library.named(helper)))}
    replaced: Files = {}
    for file, name in sorted(places):
        if file.suffix == ".m" or library.outline(file) is None:
            if plain(file.stem) == plain(name) and file.suffix != ".ipynb":
                # One that is inside another file is replaced by a real file at its own path.
                replaced[file.relative_to(library.root).as_posix()] = source(file.suffix, name)
        else:  # Of a file's definitions the last counts.
            before = replaced.get(library.place(file)) or file.read_bytes()
            replaced[library.place(file)] = with_code_appended(
                before, file.suffix, source(".py", name)
            )
    return replaced, {f"{helper}{suffix}": source(suffix, helper) for suffix in (".m", ".py")}
