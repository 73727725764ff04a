"""Putting a right helper in the place of a wrong one, so that its callers get a second try."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from pyoctave_ml.grading.answers import Answer, Library
from pyoctave_ml.grading.submissions import Files
from pyoctave_ml.harness.names import plain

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

    definitions = [each for name in names for each in library.named(name)]
    places = {(d.file, d.signature.name) for d in definitions if not d.signature.imported}
    if not places:
        files = {
            part.file for answer in callers for part in answer.parts if part.language == "Python"
        }
        imports = re.compile(rf"import\b.{{0,200}}\b{helper}\b")
        places = {(file, helper) for file in files if not imports.search(file.read_text("latin-1"))}
    replaced: Files = {}
    for file, name in sorted(places):
        if file.suffix == ".m" or file in library.unparsed:
            if plain(file.stem) == plain(name) and file.suffix != ".ipynb":
                replaced[library.place(file)] = source(file.suffix, name)
        else:
            before = replaced.get(library.place(file)) or file.read_bytes()
            replaced[library.place(file)] = _with_last(before, file.suffix, source(".py", name))
    return replaced, {f"{helper}{suffix}": source(suffix, helper) for suffix in (".m", ".py")}


def _with_last(content: bytes, suffix: str, definition: bytes) -> bytes:
    """Of a file's definitions the last counts, and the student's lines keep their numbers."""
    if suffix == ".py":
        return content + b"\n\n" + definition
    notebook = json.loads(content)
    cells = notebook.get("worksheets", [notebook])[0]["cells"]
    cells.append({"cell_type": "code", "source": definition.decode()})
    return json.dumps(notebook).encode()
