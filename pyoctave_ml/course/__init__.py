"""The exercises of Andrew Ng's machine-learning course, one module each, under its names."""
