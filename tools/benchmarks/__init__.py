"""The sections of tools/benchmark.py. Modules with a leading underscore serve them all."""
