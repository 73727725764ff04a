"""The mathematics, one topic a file."""
