"""The processes that mark submissions, one at a time each.

Parsing a submission and judging its replies happen here and not in the grader or on a Dask worker,
so that nothing in one submission can stop the rest of the class.
"""

import contextlib
import functools
import os
import pickle
import sys
import threading
import time
import traceback

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.assignment import Assignment
from pyoctave_ml.grading.isolation.limits import TIMEOUTS_IN_ALL
from pyoctave_ml.grading.isolation.sandbox import ONE_THREAD, Isolation
from pyoctave_ml.grading.marking import failure, mark_submission
from pyoctave_ml.grading.rubric import Rubric
from pyoctave_ml.grading.submissions import Submission
from pyoctave_ml.runtime.launch import module_command
from pyoctave_ml.runtime.process import Died, Hung, Process, kill_descendants
from pyoctave_ml.runtime.protocol.frames import Server

MEMORY_MB = 8192
ABANDON_SECONDS = 5

_parsed = functools.lru_cache(1)(Assignment.from_json)
_lock = threading.Lock()
_idle: list[Process] = []
_busy: set[Process] = set()
_marking = threading.Lock()  # In a marker, held while it may write files or start processes.


def mark_apart(
    assignment: str, rubric: Rubric, isolation: Isolation, submission: Submission
) -> str:
    """Mark in another process, and return the sheet. It is the one task, here or on a cluster."""
    isolation.require()
    parsed = _parsed(assignment)
    # A last resort, far beyond what the limits allow a real submission.
    seconds = 600 + 4 * len(parsed.functions) * TIMEOUTS_IN_ALL * parsed.options["timeout"]
    with _lock:
        while _idle and not _idle[-1].alive:
            _idle.pop().close()
        launch = functools.partial(module_command, "grading.workers", extra=ONE_THREAD)
        process = _idle.pop() if _idle else Process(launch)
        _busy.add(process)
    try:
        # Pickles go only this way, from the grader to its own child.
        request = pickle.dumps((assignment, rubric, isolation, submission))
        return process.ask(request, seconds).decode()
    except (Hung, Died, CannotRun) as error:
        return failure(parsed, f"The marking process failed: {error}").to_json()
    finally:
        with _lock:
            _busy.discard(process)
            _idle.append(process)


def close_workers(*, even_busy: bool = False) -> None:
    with _lock:
        for process in (*_idle, *(_busy if even_busy else ())):
            process.close()
        _idle.clear()


def _answer(request: bytes) -> bytes:
    text, rubric, isolation, submission = pickle.loads(request)
    try:
        with _marking:
            sheet = mark_submission(_parsed(text), rubric, isolation, submission)
    except Exception:
        sheet = failure(_parsed(text), traceback.format_exc(limit=-4))
    return sheet.to_json().encode()


def _abandon() -> None:
    """The grader was killed. Marking must end before its scratch folder can be removed."""
    # A sandbox that is killed as it starts may leave an orphan, which ends only when we do.
    deadline = time.monotonic() + ABANDON_SECONDS
    while not _marking.acquire(timeout=0.01) and time.monotonic() < deadline:
        kill_descendants(os.getpid())


def main() -> None:
    server = Server(_abandon)
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # The user's own limit is lower.
            hard = resource.getrlimit(resource.RLIMIT_AS)[1]
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_MB * 2**20, hard))
    try:
        server.serve("marker", _answer)
    except BrokenPipeError:
        threading.Event().wait()  # The server's own thread is clearing up, and then exits.


if __name__ == "__main__":
    main()
