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
        # The setting is global. A second caller finds one thread, and so has nothing to restore.
        with _settings_lock:
            threads = min((library["num_threads"] for library in _blas().info()), default=1)
            if threads > 1:
                stack.enter_context(_blas().limit(limits=1))
        pool = stack.enter_context(ThreadPoolExecutor(threads))

        def each(work: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
            results = [None] * len(items)
            queue = iter(range(len(items)))

            def drain() -> None:
                for index in queue:
                    results[index] = work(items[index])

            # The context carries NumPy's error state.
            others = range(min(threads, len(items)) - 1)
            helping = [pool.submit(copy_context().run, drain) for _ in others]
            drain()
            for future in helping:
                if not future.cancel():
                    future.result()
            return results

        yield each


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
