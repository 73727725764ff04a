"""Noticing that the Python or the Octave that runs submissions has changed."""

import contextlib
import hashlib
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.isolation.runtimes import runtime

_DESCRIBE_OCTAVE = "disp(version); cellfun(@(p) disp([p.name ' ' p.version]), pkg('list'));"


def environment_digest(python: str | None) -> str:
    """Files count by their sizes and times, since reading every package would be slow."""
    digest = hashlib.sha256()
    for fact in (*_python_facts(python), *_octave_facts()):
        digest.update(ascii(fact).encode())
    return digest.hexdigest()


def _python_facts(python: str | None) -> Iterator[object]:
    found = runtime("Python", python)
    yield _stamp(os.path.realpath(found.program[0]))
    for site in found.sites:
        for folder, inner, files in os.walk(site):
            inner[:] = sorted(name for name in inner if name != "__pycache__")
            yield [_stamp(f"{folder}/{name}") for name in sorted(files)]


def _octave_facts() -> Iterator[object]:
    """Octave is asked too, since its program may be a script that starts the real one."""
    with contextlib.suppress(CannotRun, OSError, subprocess.TimeoutExpired):
        found = runtime("Octave")
        yield _stamp(os.path.realpath(found.program[0]))
        yield subprocess.run(
            [*found.program, "--eval", _DESCRIBE_OCTAVE],
            cwd=Path(found.program[0]).parent,  # Not where a student's version.m would be called.
            env={**os.environ, **found.environment},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
        ).stdout


def _stamp(file: str) -> tuple[str, int, int] | None:
    try:
        status = os.stat(file)  # noqa: PTH116
    except OSError:  # A link that leads nowhere.
        return None
    return file, status.st_size, status.st_mtime_ns
