"""Octave's ways: vectors, 1-based labels, max and min, options, data files."""
