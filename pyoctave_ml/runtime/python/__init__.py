"""The worker that runs Python files, in a process of its own.

The grader mounts this and `protocol` in its sandbox, perhaps under an older Python. So they use
only relative imports, NumPy and the standard library, and they hold no solution.
"""
