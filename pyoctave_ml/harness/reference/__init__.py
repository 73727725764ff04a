"""Running a live reference: which cases it gets, and how its answers are to be compared."""
