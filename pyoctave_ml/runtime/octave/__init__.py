"""Comparison, installing and driving GNU Octave."""
