"""Finding, installing and driving GNU Octave."""
