"""Each module here has a list `GROUPS`. The tests and tools/verdicts.py find them by themselves."""
