"""`grade`: from a folder of submissions to a folder of results."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.assignment import prepare
from pyoctave_ml.grading.folder import ResultsFolder, Run, require_apart
from pyoctave_ml.grading.gradebook import Gradebook
from pyoctave_ml.grading.isolation.sandbox import MEMORY_MB, Isolation, Wall
from pyoctave_ml.grading.marking import failure, refusal
from pyoctave_ml.grading.marks import Sheet
from pyoctave_ml.grading.pools import Pool, cluster_pool, code_digest, local_pool
from pyoctave_ml.grading.reports.results import Results
from pyoctave_ml.grading.reports.writing import write_reports
from pyoctave_ml.grading.roster import Roster
from pyoctave_ml.grading.rubric import Rubric
from pyoctave_ml.grading.submissions import Refused, list_submissions, read_submission
from pyoctave_ml.harness import Progress
from pyoctave_ml.runtime.launch import close_idle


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
    names = [path.name for path in entries]
    solution = [Path(against)] if against else []
    require_apart(out, [submissions, *solution, *options.get("provide", ())])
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
    with ResultsFolder.claimed(out, names) as folder:
        roster = Roster(folder, submissions, names)
        roster.require_same_class()
        if seed is None:
            seed = folder.last_run.seed if folder.last_run else 0
        assignment, disputes = prepare(
            against, seed=seed, points=points, progress=progress, **options
        )
        close_idle()
        roster.require_same_assignment(assignment.functions)
        rubric = Rubric.read(points, assignment.outputs)
        text, recording = assignment.to_json(), assignment.recording
        book = Gradebook(folder, names)
        results = Results(assignment, disputes, rubric, book, is_sandboxed=not trusted)
        with (
            cluster_pool(text, rubric, isolation, scheduler)
            if scheduler
            else local_pool(text, rubric, isolation, jobs)
        ) as pool:
            run = Run(recording.seed, assignment.functions, recording.octave_version, roster.place)
            results.notes += folder.start(run)
            setting = [text, code_digest(), wall, memory, pool.environments]
            salt = hashlib.sha256(repr(setting).encode()).hexdigest()
            _mark_all(entries, salt, pool, results, progress)
        write_reports(results)
    return results


def _mark_all(
    entries: Sequence[Path], salt: str, pool: Pool, results: Results, progress: Progress
) -> None:
    """Mark what has changed. Only those being marked, and the next, are in memory."""
    assignment, rubric, book = results.assignment, results.rubric, results.book
    pending: dict[Future[str], str] = {}
    keys: dict[str, str] = {}

    def save(name: str, sheet: Sheet) -> None:
        book.save(name, keys[name], sheet)
        results.graded += 1

    def collect() -> None:
        for future in wait(pending, 5, FIRST_COMPLETED).done:
            try:
                sheet = Sheet.from_json(future.result())
            except CannotRun:
                raise
            except Exception as error:  # As when Dask gives up on a task whose workers die.
                sheet = failure(assignment, repr(error))
            save(pending.pop(future), sheet)
        progress("grading", len(keys) - len(pending), len(entries))

    def start(path: Path) -> None:
        try:
            submission = read_submission(path)
        except Refused as why:
            keys[path.name] = ""
            save(path.name, refusal(assignment, why))
            return
        keys[path.name] = f"{salt}-{submission.digest()}"
        sheet = book.saved(path.name, keys[path.name], rubric)
        if not (sheet and sheet.is_final):
            pending[pool.submit(submission)] = path.name

    try:
        progress("grading", 0, len(entries))
        for path in entries:
            start(path)
            while pending and len(pending) >= 2 * pool.width():
                collect()
        while pending and pool.width():
            collect()
    except KeyboardInterrupt:
        done = sum(book.saved(name, key, rubric) is not None for name, key in keys.items())
        raise KeyboardInterrupt(
            f"Stopped with {done} of {len(entries)} submissions graded."
        ) from None
