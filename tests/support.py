"""Helpers that several test folders share."""

import os
import subprocess
import sys
from pathlib import Path

from pyoctave_ml.runtime.octave.find import find_octave

ROOT = Path(__file__).resolve().parents[1]


def run_octave(code, cwd, timeout=120):
    """Run code in a fresh, real Octave and return what it printed."""
    octave = find_octave()
    done = subprocess.run(
        [*octave.command, "--eval", code],
        cwd=cwd,
        env=os.environ | octave.environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run_cli(*arguments, cwd=None, env=None, timeout=300):
    """Run `pyoctave-ml` as a user would."""
    return subprocess.run(
        [sys.executable, "-m", "pyoctave_ml", *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"COLUMNS": "200"} | (env or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )
