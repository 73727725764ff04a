"""Run array work on as many threads as the user allows BLAS."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from functools import cache
from typing import Any

Each = Callable[[Callable[[Any], Any], Sequence[Any]], list[Any]]

_settings_lock = threading.Lock()


def in_turn(work: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
    """An `Each` that uses the calling thread alone."""
    return [work(item) for item in items]


@contextmanager
def on_blas_threads() -> Iterator[Each]:
    """Yield a parallel map that takes over BLAS's threads. Their setting is restored afterwards."""
    from concurrent.futures import ThreadPoolExecutor

    with ExitStack() as stack:
        # Where the setting is global, a second caller finds one thread and has nothing to restore.
        with _settings_lock:
            threads = _blas_threads()
            if threads > 1:
                stack.enter_context(_limit_blas())
            if _blas_threads() > 1:  # Another thread owns the setting, so BLAS keeps its threads.
                threads = 1
        # Where the setting is each thread's own, the pool's threads need the limit too.
        pool = stack.enter_context(ThreadPoolExecutor(threads, initializer=_limit_blas))

        def each(work: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
            results = [None] * len(items)
            queue = iter(range(len(items)))

            def drain() -> None:
                for index in queue:
                    results[index] = work(items[index])

            # The context carries NumPy's error state.
            others = range(min(threads, len(items)) - 1)
            drains = [pool.submit(copy_context().run, drain) for _ in others]
            drain()
            for future in drains:
                if not future.cancel():
                    future.result()
            return results

        yield each


def _blas_threads() -> int:
    return int(min((library["num_threads"] for library in _blas().info()), default=1))


def _limit_blas() -> Any:
    return _blas().limit(limits=1)


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
