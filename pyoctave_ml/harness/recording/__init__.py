"""A reference's answers, kept so that checks need neither Octave nor its files."""
