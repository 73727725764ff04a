"""Octave's machine-learning functions, in Python."""
