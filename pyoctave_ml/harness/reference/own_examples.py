"""What a folder of .m files itself shows of how its functions are called."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pyoctave_ml import syntax
from pyoctave_ml.documents import UnreadableDocument
from pyoctave_ml.harness.discovery.definitions import is_octave
from pyoctave_ml.runtime.octave.layout import home_of
from pyoctave_ml.runtime.octave.signatures import read_signature
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.syntax.examples import in_help, in_test_blocks


class Examples(NamedTuple):
    """Pieces of code to run in turn, and where in the file they stand."""

    code: list[str]
    origin: str


def examples_of(function: Signature) -> Examples:
    text = syntax.read_source(function.file) if function.file else ""
    header = syntax.Header(function.name, function.inputs, function.outputs, 1)
    found = {"tests": in_test_blocks(text, header), "help": in_help(text, header)}
    origin = " and ".join(place for place, code in found.items() if code)
    return Examples([piece for code in found.values() for piece in code], origin)


def scripts_calling(functions: Sequence[Signature]) -> dict[Path, list[str]]:
    """The scripts beside these functions, each with those that it calls. None is run."""
    folders = dict.fromkeys(home_of(function.file) for function in functions if function.file)
    scripts = {}
    for file in filter(is_octave, (f for folder in folders for f in sorted(folder.glob("[!.]*")))):
        with contextlib.suppress(UnreadableDocument):
            if not read_signature(file):
                called = syntax.names_called(syntax.read_source(file), own=True)
                others = (
                    f for f in functions if f.file and syntax.source_of(f.file) in (f.file, file)
                )
                scripts[file] = [function.name for function in others if function.name in called]
    return {file: names for file, names in scripts.items() if names}
