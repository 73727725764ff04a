"""The recordings and the test that go with a port."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from pyoctave_ml.harness import Settings
from pyoctave_ml.translate.porting.checking import Findings, Recorded, candidates
from pyoctave_ml.translate.porting.sources import Source
from pyoctave_ml.translate.porting.statuses import without_paths
from pyoctave_ml.translate.porting.tidying import tidied

TESTS, TEST, PROJECT = "tests", "tests/test_parity.py", "pyproject.toml"
# Without it pytest would run a script called test_x.py, and take options from a project above.
PROJECT_TEXT = f'[tool.pytest.ini_options]\ntestpaths = ["{TESTS}"]\n'.encode()

_START = '''"""Does the Python compute what the Octave did? These tests need no Octave."""

import pytest
'''
_DIFFERS = '@pytest.mark.xfail(reason="it did not agree when it was translated")\n'
_NOTHING = 'def test_parity():\n    pytest.skip("nothing could be recorded")\n'
_OPTIONS = ("suite", "inputs", "cases", "seed", "pkg", "timeout")


def parity_files(
    findings: Findings, folder: Path, output: Path, paths: Mapping[Source, str]
) -> dict[str, bytes]:
    """What did not agree is expected to fail, so that the rest can be a guard at once."""
    files, tests = {}, dict[str, str]()
    for recorded in findings.recorded:
        is_linked = _is_near(folder, output) and _can_be_repeated(recorded, folder)
        files[f"{TESTS}/{recorded.name}.rec"] = _packed(recorded, output, is_linked)
        for candidate, names in candidates(recorded, paths).items():
            agreeing = [name for name in names if findings.agrees(recorded.homes[name], name)]
            for some in filter(None, [agreeing, *([n] for n in names if n not in agreeing)]):
                title = _title(some[0] if len(some) == 1 else recorded.name, tests)
                arguments = _arguments(recorded, candidate, some, output if is_linked else None)
                mark = "" if some is agreeing else _DIFFERS
                tests[title] = f"{mark}def {title}(parity):\n    parity({arguments})\n"
    text = "\n\n".join([_START, *(tests.values() or [_NOTHING])])
    return files | {TEST: tidied({TEST: text})[TEST].encode()}


def _is_near(folder: Path, output: Path) -> bool:
    """Whether the way to the Octave names no folder of this machine but its own."""
    return folder.parent in output.parents


def _can_be_repeated(recorded: Recorded, folder: Path) -> bool:
    settings = recorded.settings
    places = [recorded.reference, *filter(None, [settings.script]), *settings.path]
    inputs = () if settings.inputs is None else settings.inputs
    is_text = isinstance(inputs, str | list | tuple) and all(isinstance(i, str) for i in inputs)
    is_plain = recorded.is_script or recorded.reference.is_dir()
    return (
        is_plain
        and is_text
        and all(Path(place).resolve().is_relative_to(folder) for place in places)
    )


def _packed(recorded: Recorded, output: Path, is_linked: bool) -> bytes:
    recording, origin = recorded.recording, recorded.recording.origin
    home = recorded.reference if recorded.reference.is_dir() else recorded.reference.parent
    sources = {
        file: digest
        for file, digest in origin.sources.items()
        if home in file.parents and output not in file.parents
    }
    recording = replace(
        recording,
        origin=replace(origin, sources=sources),
        notes=list(map(without_paths, recording.notes)),
        undecided={name: without_paths(why) for name, why in recording.undecided.items()},
    )
    return recording.to_bytes(output / TESTS if is_linked else None)


def _title(name: str, taken: Mapping[str, str]) -> str:
    title = "test_" + "".join(c if c.isascii() and c.isalnum() else "_" for c in name)
    while title in taken:
        title += "_"
    return title


def _arguments(recorded: Recorded, candidate: str, names: list[str], output: Path | None) -> str:
    """With the `output`, they say what the recording was made from, so it can be made again."""
    settings, usual = recorded.settings, Settings()
    options: dict[str, object] = {"recording": f"{recorded.name}.rec"}
    if output:

        def relative(path: str | os.PathLike[str]) -> str:
            return Path(os.path.relpath(Path(path).resolve(), output / TESTS)).as_posix()

        options = {"against": relative(recorded.reference), **options}
        options |= {"script": relative(settings.script)} if settings.script else {}
        options |= {"path": list(map(relative, settings.path))} if settings.path else {}
        options |= {n: v for n in _OPTIONS if (v := getattr(settings, n)) != getattr(usual, n)}
    options |= {} if recorded.is_script else {"only": names}
    first = ".." if candidate == "." else f"../{candidate}"
    return ", ".join([repr(first), *(f"{name}={value!r}" for name, value in options.items())])
