"""What `pyoctave-ml train` does: read examples, fit one-vs-all, and show or save the model."""
