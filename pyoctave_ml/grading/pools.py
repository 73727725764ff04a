"""Where submissions are marked: on this machine's cores, or on a Dask cluster."""

import contextlib
import functools
import hashlib
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, NamedTuple

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import PACKAGE
from pyoctave_ml.grading.isolation.environment import environment_digest
from pyoctave_ml.grading.isolation.sandbox import Isolation
from pyoctave_ml.grading.rubric import Rubric
from pyoctave_ml.grading.submissions import Submission
from pyoctave_ml.grading.workers import close_workers, mark_apart
from pyoctave_ml.runtime.lanes import cores

CONNECT_SECONDS, WORKER_SECONDS = 15, 120


class Pool(NamedTuple):
    """`width` says how many submissions it can mark at once, which may change.

    `environments` stand for the Pythons and Octaves that it runs them with.
    """

    submit: Callable[[Submission], "Future[str]"]
    width: Callable[[], int]
    environments: list[str]


def code_digest() -> str:
    """Marks depend on the grader's own code too."""
    folders = (PACKAGE / name for name in ("grading", "harness", "runtime", "syntax"))
    files = sorted(f for folder in folders for f in folder.rglob("*") if f.suffix in (".py", ".m"))
    return hashlib.sha256(b"".join(f.read_bytes().replace(b"\r", b"") for f in files)).hexdigest()


@contextlib.contextmanager
def local_pool(
    assignment: str, rubric: Rubric, isolation: Isolation, jobs: int | None
) -> Iterator[Pool]:
    width = jobs or cores()
    threads = ThreadPoolExecutor(width)
    futures: weakref.WeakSet[Future[str]] = weakref.WeakSet()

    def submit(submission: Submission) -> Future[str]:
        future = threads.submit(mark_apart, assignment, rubric, isolation, submission)
        futures.add(future)
        return future

    try:
        yield Pool(submit, lambda: width, [environment_digest(isolation.python)])
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        close_workers(even_busy=True)
        # A thread that had only just taken a submission starts its marker after that.
        while wait([future for future in futures if future.running()], 0.1).not_done:
            close_workers(even_busy=True)


@contextlib.contextmanager
def cluster_pool(
    assignment: str, rubric: Rubric, isolation: Isolation, address: str
) -> Iterator[Pool]:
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
        # The scheduler unpickles each task, so it needs this package as the workers do.
        try:
            code = client.run_on_scheduler(code_digest)
        except Exception as error:
            code = error
        _require_our_code(f"the scheduler at {address}", code)
        width()
        for worker, code in client.run(_fitness, isolation, on_error="return").items():
            _require_our_code(f"the worker at {worker}", code)
        environments = sorted(set(client.run(environment_digest, isolation.python).values()))
        # As a task's result it is sent once, and outlives the loss of a worker.
        shared, executor = client.submit(str, assignment), client.get_executor(pure=False)
        try:
            submit = functools.partial(executor.submit, mark_apart, shared, rubric, isolation)
            yield Pool(submit, width, environments)
        finally:
            executor.shutdown(wait=False)
            with contextlib.suppress(Exception):
                client.run(close_workers, on_error="ignore")


def _require_our_code(machine: str, code: str | Exception) -> None:
    """`code` is the machine's `code_digest`, or the error that it gave."""
    remedy = "Install this version of pyoctave-ml there, and restart it."
    if isinstance(code, ImportError):
        raise CannotRun(f"{machine} cannot grade: {code}. {remedy}")
    if isinstance(code, Exception):
        raise CannotRun(f"{machine} cannot grade: {code}")
    if code != code_digest():
        raise CannotRun(f"{machine} has another version of pyoctave-ml. {remedy}")


def _fitness(isolation: Isolation) -> str:
    isolation.require()
    return code_digest()
