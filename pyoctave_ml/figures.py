"""Drawing into a file with Matplotlib, which is an optional extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


def require_drawable(path: Path) -> None:
    """Refuse a picture that cannot be made. Call it before the work that the picture shows."""
    if path.suffix.lower() not in FORMATS:
        raise CannotRun(f"--plot {path}: the name must end in one of {', '.join(FORMATS)}")
    try:
        import matplotlib  # noqa: F401
    except ImportError as error:
        raise CannotRun("--plot needs the plot extra: pip install matplotlib") from error


@contextmanager
def drawing(path: Path, width: float, height: float) -> Iterator["Figure"]:
    """Yield a figure of this size in inches, which replaces `path` if the block succeeds.

    It needs no display, and no TeX whatever the settings say.
    """
    require_drawable(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context({"text.usetex": False}):
        figure = Figure(figsize=(width, height), dpi=130, layout="constrained")
        yield figure
        with replacing(path) as draft:
            figure.savefig(draft)


def literal(text: str) -> str:
    """A user's text for a label, where Matplotlib would read `$` as the start of a formula."""
    return text.replace("$", r"\$")
