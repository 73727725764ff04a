"""What a folder of .m files itself shows of how its functions are called."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pyoctave_ml import syntax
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
    folders = dict.fromkeys(function.file.parent for function in functions if function.file)
    scripts = {}
    for file in (file for folder in folders for file in sorted(folder.glob("*.m"))):
        text = syntax.read_source(file) if file.is_file() else ""
        if syntax.file_kind(text) is syntax.FileKind.SCRIPT:
            called = syntax.names_called(text)
            scripts[file] = [function.name for function in functions if function.name in called]
    return {file: names for file, names in scripts.items() if names}
