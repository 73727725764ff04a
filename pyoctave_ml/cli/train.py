"""`pyoctave-ml train`: fit the one-vs-all classifier to a file of examples."""

import math
from pathlib import Path
from typing import Annotated

import typer

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.figures import require_drawable
from pyoctave_ml.files import DATA, require_replaceable


def train(
    data: Annotated[
        Path, typer.Argument(help="A table, or a file that Octave saved.", show_default="iris")
    ] = DATA / "iris.csv",
    label: Annotated[
        str | None,
        typer.Option(
            help="The labels: a column's name, its number from 1, or a saved variable.",
            show_default="the last column, or y",
        ),
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(help="A column to leave out. May be repeated.")
    ] = None,
    features: Annotated[
        str | None, typer.Option(help="The saved variable with the features.", show_default="X")
    ] = None,
    match_case: Annotated[
        bool, typer.Option("--match-case", help="Take labels such as A and a for two classes.")
    ] = False,
    lambda_: Annotated[
        float, typer.Option("--lambda", min=0, help="The strength of regularisation.")
    ] = 0.1,
    iterations: Annotated[int, typer.Option(min=1, help="fmincg's MaxIter.")] = 50,
    normalize: Annotated[
        bool, typer.Option("--normalize", help="Train on features of equal scale.")
    ] = False,
    holdout: Annotated[
        float, typer.Option(help="The share of each class to test on, such as 0.2.")
    ] = 0,
    seed: Annotated[int, typer.Option(min=0, help="Decides which rows are held out.")] = 0,
    save: Annotated[
        Path | None, typer.Option(help="Write all_theta to a file that Octave loads.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(help="Draw the costs and, for two features, the boundary.")
    ] = None,
) -> None:
    """Train the one-vs-all classifier, and print its accuracy and confusion matrix."""
    if not math.isfinite(lambda_):
        raise CannotRun(f"train: --lambda must be a finite number, not {lambda_}")
    if not 0 <= holdout < 1:
        raise CannotRun(f"train: --holdout is a share below 1, such as 0.2, not {holdout:g}")
    _refuse_overwriting(data, [path for path in (save, plot) if path])
    if plot:
        require_drawable(plot)

    from pyoctave_ml.training import report, saving
    from pyoctave_ml.training.examples import Choice, read_examples
    from pyoctave_ml.training.model import fit, hold_out

    if save:
        require_replaceable(save, "a model that train saved", saving.is_saved_model)
    examples = read_examples(data, Choice(label, ignore or (), features, match_case))
    held_out = hold_out(examples.y, holdout, seed)
    title = f"{report.shown(data.name)}, lambda {lambda_:g}"
    report.describe(title, examples)
    with report.showing_progress(iterations) as progress:
        model = fit(examples, held_out, lambda_, iterations, normalize, progress)
    report.judge(model)
    if not normalize:
        report.suggest_normalizing(examples)
    if save:
        saving.save(model, save)
        print(f"Saved all_theta, classes and features in {save}")
    if plot:
        from pyoctave_ml.training.plot import plot as draw

        draw(model, title, plot)
        print(f"Drew {plot}")


def _refuse_overwriting(data: Path, outputs: list[Path]) -> None:
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise CannotRun("train: --save and --plot name the same file")
    from pyoctave_ml.compat.load.formats import locate

    source = locate(data)
    for path in outputs:
        if path.is_dir():
            raise CannotRun(f"train: {path} is a folder: name a file")
        if path.exists() and source.exists() and path.samefile(source):
            raise CannotRun(f"train: writing {path} would replace the data: choose another name")
