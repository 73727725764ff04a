"""Running a whole .py file or notebook; octave/m/pyoctave_run_script.m's twin."""

from __future__ import annotations

from .running import Script

__all__ = ["Script"]
