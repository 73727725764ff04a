"""What runs beside other people's code, in a process of its own.

The grader mounts this package alone in its sandbox, perhaps under an older Python. So it uses only
relative imports, NumPy and the standard library, and it holds no solution.
"""
