"""Interrupting this process's own work."""

import contextlib
import signal
import threading
import time
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def ticking(seconds: float, tick: Callable[[], None], *, of_cpu: bool = False) -> Iterator[None]:
    """Call `tick`, which may raise, every so many seconds. Only a POSIX main thread can be."""
    is_main = threading.current_thread() is threading.main_thread()
    if not (is_main and hasattr(signal, "setitimer")):
        yield
        return
    alarm, timer = signal.SIGALRM, signal.ITIMER_REAL
    if of_cpu:
        alarm, timer = signal.SIGPROF, signal.ITIMER_PROF
    began, handler = time.monotonic(), signal.signal(alarm, lambda *_: tick())
    delay, interval = signal.setitimer(timer, seconds, seconds)
    try:
        yield
    finally:  # The program may have a timer of its own running, as pytest-timeout does.
        left = delay and max(delay - (time.monotonic() - began), 1e-3)
        signal.setitimer(timer, left, interval)
        signal.signal(alarm, handler)
