"""`grade`: from a folder of submissions to a folder of results."""

import contextlib
import hashlib
import json
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from pyoctave_ml.bridge.find import find_octave
from pyoctave_ml.bridge.launch import close_idle
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.assignment import Assignment, prepare
from pyoctave_ml.grading.gradebook import Gradebook
from pyoctave_ml.grading.isolation.runtimes import runtime
from pyoctave_ml.grading.isolation.walls import MEMORY_MB, Isolation, Wall
from pyoctave_ml.grading.marking import failure, refusal
from pyoctave_ml.grading.marks import Sheet
from pyoctave_ml.grading.pools import Pool, cluster_pool, code_digest, local_pool
from pyoctave_ml.grading.reports.results import Results
from pyoctave_ml.grading.reports.writing import FOLDERS, write_reports
from pyoctave_ml.grading.rubric import Rubric
from pyoctave_ml.grading.submissions import Refused, list_submissions, read_submission
from pyoctave_ml.harness.settings import Progress


def grade(
    submissions: Path,
    against: str | None,
    out: Path,
    *,
    points: Path | None = None,
    seed: int | None = None,
    python: str | None = None,
    memory: int = MEMORY_MB,
    trusted: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = lambda name, done, total: None,
    **options: Any,
) -> Results:
    """Grade a class, and write the results. The options are the command's (docs/grading.md)."""
    entries = list_submissions(submissions)
    for folder in FOLDERS:
        theirs, ours = submissions.resolve(), (out / folder).resolve()
        if ours.is_relative_to(theirs) or theirs.is_relative_to(ours):
            raise CannotRun(f"--out {out} would write among the submissions: name another folder")
    if python and Path(python).exists():
        python = str(Path(python).absolute())
    sources = map(
        Path, filter(None, (against, options.get("script"), *(options.get("path") or ())))
    )
    hidden = (submissions, out, *(path if path.is_dir() else path.parent for path in sources))
    wall: Wall = "none" if trusted else "bubblewrap"
    isolation = Isolation(wall, python, memory, tuple(path.resolve() for path in hidden))
    if not scheduler:
        isolation.require()
    with _alone_in(out):
        seed = _saved_seed(out) if seed is None else seed
        assignment, disputes = prepare(against, seed=seed, progress=progress, **options)
        close_idle()
        rubric = Rubric.read(points, assignment.outputs)
        text, book = assignment.to_json(), Gradebook(out / "marks", [path.name for path in entries])
        results = Results(out, assignment, disputes, rubric, book, is_sandboxed=not trusted)
        results.save_run()
        with (
            cluster_pool(text, isolation, scheduler)
            if scheduler
            else local_pool(text, isolation, jobs)
        ) as pool:
            setting = [text, code_digest(), wall, memory, _runtimes(python, scheduler)]
            salt = hashlib.sha256(repr(setting).encode()).hexdigest()
            results.graded = _mark_all(entries, assignment, salt, pool, book, progress)
        write_reports(results)
    return results


def _mark_all(
    entries: Sequence[Path],
    assignment: Assignment,
    salt: str,
    pool: Pool,
    book: Gradebook,
    progress: Progress,
) -> int:
    """Mark what has changed, and count it. Only those being marked, and the next, are in memory."""
    pending: dict[Future[str], tuple[str, str]] = {}
    graded = done = 0

    def collect() -> None:
        nonlocal graded, done
        for future in wait(pending, 5, FIRST_COMPLETED).done:
            try:
                sheet = Sheet.from_json(future.result())
            except CannotRun:
                raise
            except Exception as error:  # As when Dask gives up on a task whose workers die.
                sheet = failure(assignment, repr(error))
            book.save(*pending.pop(future), sheet)
            graded, done = graded + 1, done + 1
        progress("grading", done, len(entries))

    progress("grading", 0, len(entries))
    for path in entries:
        try:
            submission = read_submission(path)
        except Refused as why:
            book.save(path.name, "", refusal(assignment, why))
            graded, done = graded + 1, done + 1
            continue
        key = f"{salt}-{submission.digest()}"
        if book.has(path.name, key):
            done += 1
            continue
        pending[pool.submit(submission)] = path.name, key
        while len(pending) >= 2 * pool.width():
            collect()
    while pending and pool.width():
        collect()
    return graded


def _runtimes(python: str | None, scheduler: str | None) -> list[object]:
    found: list[object] = [python if scheduler else runtime("Python", python).program]
    with contextlib.suppress(CannotRun):
        found.append(find_octave().executable.resolve())
    return found


def _saved_seed(out: Path) -> int:
    try:
        return int(json.loads((out / "run.json").read_bytes())["seed"])
    except FileNotFoundError:
        return 0
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise CannotRun(f"{out / 'run.json'} has lost its seed: give --seed") from error


@contextlib.contextmanager
def _alone_in(out: Path) -> Iterator[None]:
    lock = FileLock(out / "marks" / ".lock")
    try:
        (out / "marks").mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise CannotRun(f"another run is grading into {out}") from None
    except OSError as error:
        raise CannotRun(f"cannot write in {out}: {error.strerror}") from error
    try:
        yield
    finally:
        lock.release()
