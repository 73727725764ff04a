"""Planting bugs in a port. `ports` reads and writes its functions, and `bugs` changes one."""
