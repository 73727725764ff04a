"""The one error that the command line reports without a traceback."""


class CannotRun(ValueError):
    """The work cannot start or go on. The message names the cause and the remedy."""
