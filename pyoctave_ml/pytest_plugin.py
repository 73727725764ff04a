"""The `parity` fixture. Nothing heavy is imported until a test uses it."""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from pyoctave_ml.errors import CannotRun

if TYPE_CHECKING:
    from pyoctave_ml.harness import Recording, Report, Settings

# The options that decide what a recording holds. The rest apply when it is checked against.
_RECORDED = ("cases", "seed", "suite", "script", "inputs", "path", "pkg", "timeout", "functions")
_MADE = pytest.StashKey[dict[Path, tuple[str, "Recording"]]]()


class ParityWarning(UserWarning):
    """A parity test passed, but covers less than it may seem to."""


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("parity", "parity with Octave")
    group.addoption("--parity-record", action="store_true", help="make the recordings again")
    group.addoption("--parity-live", action="store_true", help="run Octave, not the recordings")


@pytest.fixture
def parity(request: pytest.FixtureRequest) -> "Parity":
    """`parity("port.py", against="matlab", script="matlab/driver.m", recording="port.rec")`"""
    return Parity(request.config, request.path.parent)


class Parity:
    """Takes the arguments of `harness.check`, and fails the test unless the sides agree."""

    def __init__(self, config: pytest.Config, home: Path) -> None:
        self._config, self._home = config, home

    def __call__(
        self, candidate: Any = None, against: Any = None, recording: Any = None, **options: Any
    ) -> "Report":
        __tracebackhide__ = True
        from pyoctave_ml.harness import Settings, is_recording, run_check

        try:
            given = Settings(**options)
            options |= {"script": self._locate(given.script)}
            options |= {"path": [self._locate(folder) for folder in given.path]}
            settings, against = Settings.among(options, self._home), self._locate(against)
            if recording is not None and not self._config.getoption("parity_live"):
                against = self._recorded(against, Path(self._locate(recording)), settings)
                path = [folder for folder in settings.path if Path(folder).exists()]
                settings = replace(settings, script=None, inputs=None, path=path)
            elif is_recording(against):
                settings = replace(settings, script=given.script, inputs=given.inputs)
            report = run_check(self._locate(candidate), against, settings)
        except CannotRun as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if not report:
            pytest.fail(str(report), pytrace=False)
        partial = [
            f"{r.function}: {r.left_out:,} calls were left out"
            for r in report.results
            if r.left_out
        ]
        for note in report.notes + partial:
            warnings.warn(ParityWarning(note), stacklevel=2)
        return report

    def _locate(self, path: Any) -> Any:
        """A relative path is from the test's folder, or failing that from pytest's root."""
        if not isinstance(path, str | os.PathLike):
            return path
        options = [self._home / path, self._config.rootpath / path]
        existing = [option for option in options if option.exists()]
        return (existing or [option for option in options if option.parent.exists()] or options)[0]

    def _recorded(self, against: Any, file: Path, settings: "Settings") -> "Recording":
        """Under xdist each worker may write the file: atomically, and with the same bytes."""
        from pyoctave_ml.harness import Recording, Settings, run_record

        if against is None and not settings.suite and file.exists():
            return Recording.read(file)  # The test does not say what to record it from.
        if not self._config.getoption("parity_record"):
            if not file.exists():
                raise CannotRun(f"{file} does not exist: run pytest --parity-record to make it")
            recording = Recording.read(file)
            try:
                recording.require_made_from(against, settings)
            except CannotRun as error:
                raise CannotRun(f"{error}: run pytest --parity-record") from None
            return recording
        wanted = {name: getattr(settings, name) for name in _RECORDED}
        made, recipe = self._config.stash.setdefault(_MADE, {}), repr((against, wanted))
        if file not in made:
            made[file] = recipe, run_record(against, file, Settings(**wanted))
        elif made[file][0] != recipe:
            raise CannotRun(f"another test records {file} with other options: give each its own")
        return made[file][1]
