"""What `train` prints."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from pyoctave_ml.compat.load.values import Array
from pyoctave_ml.training.examples import Examples
from pyoctave_ml.training.model import Model

SATURATED = "no cost while a probability rounds to 0 or 1"
_LARGEST_MATRIX = 30
_LISTED = 10


def shown(name: object) -> str:
    """A name from the user's file, short, and without codes that a terminal would obey."""
    text = "".join(letter if letter.isprintable() else "?" for letter in str(name))
    return text if len(text) <= 40 else f"{text[:26]}...{text[-11:]}"


def describe(name: str, examples: Examples) -> None:
    """Say what was read, so that a wrong column is seen before the accuracy is believed."""
    print(f"{name}: {len(examples.y)} examples")
    for title, names in (("Features", examples.features), ("Classes", examples.classes)):
        more = ", ..." if len(names) > _LISTED else ""
        print(f"{title} ({len(names)}): {', '.join(map(shown, names[:_LISTED]))}{more}")
    for note in examples.notes:
        print(note)


@contextmanager
def showing_progress(iterations: int) -> Iterator[Callable[[int, list[float]], None]]:
    """Yield a callback for the trainer. A terminal gets a bar, and a log gets five lines."""
    console = Console(stderr=True)
    columns = ("Iteration", MofNCompleteColumn(), BarColumn(), "{task.description}")
    live = console.is_terminal
    with Progress(
        *columns, TimeRemainingColumn(), console=console, transient=True, disable=not live
    ) as bar:
        task = bar.add_task("", total=iterations)

        def advance(iteration: int, costs: list[float]) -> None:
            mean = np.mean(costs)
            cost = f"mean cost {mean:.6f}" if np.isfinite(mean) else SATURATED
            bar.update(task, completed=iteration, description=cost)
            if not live and iteration % max(1, iterations // 5) == 0:
                console.out(f"Iteration {iteration}/{iterations}: {cost}", highlight=False)

        yield advance


def judge(model: Model) -> None:
    """Print the accuracies, and the confusion matrix of the rows held out or else of all."""
    trained, held_out = model.confusion()
    print()
    for title, counts in (("Training", trained), ("Held-out", held_out)):
        if total := counts.sum():
            print(f"{title} accuracy: {counts.trace() / total:.2%} ({counts.trace()} of {total})")
    counts, rows = (held_out, "held-out") if held_out.any() else (trained, "training")
    names = [shown(label) for label in model.examples.classes]
    if len(names) <= _LARGEST_MATRIX:
        print(f"\nConfusion matrix of the {rows} rows")
        _print_matrix(counts, names)
    else:
        _print_mistakes(counts, names)


def suggest_normalizing(examples: Examples) -> None:
    """Conjugate gradients crawl when some features dwarf the others, or the column of ones."""
    largest = max(examples.X.max(), -examples.X.min())
    if largest > 300:
        print(
            f"\nThe features reach {largest:g}, which slows training: --normalize may fit better."
        )


def _print_matrix(counts: Array, names: list[str]) -> None:
    headings = names
    if sum(len(name) + 2 for name in names) > 70 and max(map(len, names)) > 3:
        headings = [f"#{k}" for k in range(1, len(names) + 1)]
        names = [f"{heading} {name}" for heading, name in zip(headings, names, strict=True)]
    table = Table("true \\ predicted", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.collapse_padding = True
    for heading in headings:
        table.add_column(Text(heading), justify="right")
    for k, row in enumerate(counts):
        cells = [
            Text(str(n), "dim" if not n else "green" if j == k else "red")
            for j, n in enumerate(row)
        ]
        table.add_row(Text(names[k]), *cells)
    Console(width=1000).print(table)  # To fit a narrow terminal, Rich would cut digits off.


def _print_mistakes(counts: Array, names: list[str]) -> None:
    mistakes = counts - np.diag(counts.diagonal())
    if mistakes.any():
        print("\nThere are too many classes for a confusion matrix. The commonest mistakes:")
    worst = np.argsort(-mistakes, axis=None, kind="stable")[:_LISTED]
    for true, predicted in zip(*np.unravel_index(worst, mistakes.shape), strict=True):
        if count := mistakes[true, predicted]:
            print(f"{count:7}  {names[true]} taken for {names[predicted]}")
