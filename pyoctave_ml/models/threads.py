"""Run array work on as many threads as the user allows BLAS."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from functools import cache
from typing import Any

Each = Callable[[Callable[[Any], Any], Sequence[Any]], list[Any]]


def in_turn(work: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
    """An `Each` that uses the calling thread alone."""
    return [work(item) for item in items]


@contextmanager
def on_blas_threads() -> Iterator[Each]:
    """Yield a parallel map that takes over BLAS's threads. Their setting is restored afterwards."""
    from concurrent.futures import ThreadPoolExecutor

    with _LOAN as threads, ThreadPoolExecutor(threads) as pool:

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


class _Loan:
    """Holds BLAS to one thread, and gives the number that it had.

    The setting is global, so of callers that overlap the first changes it and the last restores it.
    """

    def __init__(self) -> None:
        self._lock, self._limit, self._borrowers = threading.Lock(), ExitStack(), 0

    def __enter__(self) -> int:
        with self._lock:
            threads: int = min((library["num_threads"] for library in _blas().info()), default=1)
            if threads > 1:
                self._limit.enter_context(_blas().limit(limits=1))
            self._borrowers += 1
            return threads

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._borrowers -= 1
            if not self._borrowers:
                self._limit.close()


_LOAN = _Loan()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
