"""Sharing work out among the cores. Each lane is a thread with its own process in every session.

The threads mostly wait for Octave or a Python worker, so Python's own lock holds them back little.
"""

import os
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, wait
from contextvars import ContextVar, copy_context
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar

Item = TypeVar("Item")
Done = TypeVar("Done")

LANE: ContextVar[int] = ContextVar("lane", default=0)
# A lane takes about this long to start its processes, so short work is better off without.
SECONDS_TO_START = 1.0


def cores() -> int:
    """Those that this process may use."""
    has_affinity = hasattr(os, "sched_getaffinity")
    return (len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count()) or 1


def in_lanes(
    work: Callable[[Item], Done], items: Sequence[Item], most: int, slow: Sequence[Item] = ()
) -> Generator[Done]:
    """Like `map`, in the same order. Lanes open as the work turns out to be long. Items that are
    known to be `slow` start first, or one of them would be left to run alone at the end."""
    if most < 2 or len(items) < 2:
        yield from map(work, items)
        return
    futures = [Future[Done]() for _ in items]
    waiting = SimpleQueue[tuple[Item, Future[Done]]]()
    entries = zip(items, futures, strict=True)
    for entry in sorted(entries, key=lambda entry: [*slow, entry[0]].index(entry[0])):
        waiting.put(entry)
    opened, began = 0, time.monotonic()
    try:
        for future in futures:
            while not future.done():
                due = min(most, 2 ** min(int((time.monotonic() - began) / SECONDS_TO_START), 16))
                while opened < due and not waiting.empty():
                    serve = partial(copy_context().run, _serve, opened, work, waiting)
                    threading.Thread(target=serve, daemon=True).start()
                    opened += 1
                wait([future], SECONDS_TO_START / 4)
            yield future.result()
    finally:
        for future in futures:
            future.cancel()


def _serve(
    lane: int, work: Callable[[Item], Done], waiting: SimpleQueue[tuple[Item, Future[Done]]]
) -> None:
    LANE.set(lane)
    while True:
        try:
            item, future = waiting.get_nowait()
        except Empty:
            return
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work(item))
            except BaseException as error:
                future.set_exception(error)
