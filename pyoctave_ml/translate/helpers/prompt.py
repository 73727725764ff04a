"""What a script asks of the person who runs it, and of the clock."""

import ast
import sys
import time
from typing import Any

import numpy as np

_STOPWATCH: list[float] = []


def pause(seconds: float | None = None) -> None:
    """Show the figures so far, and wait that long. With no time, wait for Enter at a terminal."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot and pyplot.get_fignums() and pyplot.gcf().canvas.required_interactive_framework:
        pyplot.pause(seconds or 0.01)
    elif seconds and sys.stdout.isatty():
        time.sleep(seconds)
    if seconds is None and sys.stdin.isatty() and sys.stdout.isatty():
        input()


def ask(prompt: str) -> str:
    """A line that the user types. It is empty if there is nobody to type it."""
    try:
        return input(prompt)
    except EOFError:
        return ""


def ask_value(prompt: str) -> Any:
    """A number, a quoted text or a Python list of numbers that the user types."""
    value = ast.literal_eval(ask(prompt).strip() or "[]")
    return np.array(value, dtype=float) if isinstance(value, list) else value


def tic() -> None:
    """Start the stopwatch."""
    _STOPWATCH[:] = [time.perf_counter()]


def toc() -> float:
    """The seconds since `tic`."""
    if not _STOPWATCH:
        raise ValueError("toc: function called before timer initialization with 'tic()'")
    return time.perf_counter() - _STOPWATCH[0]
