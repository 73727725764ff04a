"""Octave's machine-learning functions, in Python."""

from pyoctave_ml.compat.load import load

__all__ = ["load"]
