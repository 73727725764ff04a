"""Where submissions are marked: on this machine's cores, or on a Dask cluster."""

import contextlib
import hashlib
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import PACKAGE
from pyoctave_ml.grading.isolation.walls import Isolation
from pyoctave_ml.grading.marker import close_markers, mark_apart
from pyoctave_ml.grading.submissions import Submission

CONNECT_SECONDS, WORKER_SECONDS = 15, 120


class Pool(NamedTuple):
    """`width` says how many submissions it can mark at once, which may change."""

    submit: Callable[[Submission], "Future[str]"]
    width: Callable[[], int]


def code_digest() -> str:
    """Marks depend on the grader's own code too."""
    folders = (PACKAGE / name for name in ("bridge", "grading", "harness", "worker"))
    files = sorted(f for folder in folders for f in folder.rglob("*") if f.suffix in (".py", ".m"))
    return hashlib.sha256(b"".join(f.read_bytes().replace(b"\r", b"") for f in files)).hexdigest()


@contextlib.contextmanager
def local_pool(assignment: str, isolation: Isolation, jobs: int | None) -> Iterator[Pool]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    width = jobs or cores or 1
    threads = ThreadPoolExecutor(width)
    try:
        yield Pool(
            lambda each: threads.submit(mark_apart, assignment, isolation, each), lambda: width
        )
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        close_markers(even_busy=True)


@contextlib.contextmanager
def cluster_pool(assignment: str, isolation: Isolation, address: str) -> Iterator[Pool]:
    """Everything travels with the tasks, so the workers need no disk in common."""
    try:
        from distributed import Client
    except ImportError as error:
        raise CannotRun('--scheduler needs Dask: pip install ".[cluster]"') from error
    try:
        client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise CannotRun(f"no Dask scheduler answers at {address}: {error}") from error

    def width() -> int:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
            return max(sum(client.nthreads().values()), 1)
        except OSError as error:
            raise CannotRun(f"the cluster at {address} has no worker left: {error}") from error

    with client:
        width()
        for worker, answer in client.run(_fitness, isolation, on_error="return").items():
            if answer != code_digest():
                why = "it has another version of pyoctave-ml" if isinstance(answer, str) else answer
                raise CannotRun(f"the worker at {worker} cannot grade: {why}")
        # As a task's result it is sent once, and outlives the loss of a worker.
        shared, executor = client.submit(str, assignment), client.get_executor(pure=False)
        try:
            yield Pool(lambda each: executor.submit(mark_apart, shared, isolation, each), width)
        finally:
            executor.shutdown(wait=False)
            with contextlib.suppress(Exception):
                client.run(close_markers, on_error="ignore")


def _fitness(isolation: Isolation) -> str:
    isolation.require()
    return code_digest()
