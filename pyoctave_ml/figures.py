"""Drawing into a file with Matplotlib."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import replacing, require_replaceable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DPI = 130
# Each picture names its maker, so that it can be told from a file that must not be replaced.
_MAKER = "pyoctave-ml --plot"
FORMATS: dict[str, dict[str, Any]] = {
    ".png": {"metadata": {"Software": _MAKER}},
    ".svg": {"metadata": {"Creator": _MAKER}},
    ".pdf": {"metadata": {"Creator": _MAKER}},
    ".jpg": {"pil_kwargs": {"comment": _MAKER}},
    ".jpeg": {"pil_kwargs": {"comment": _MAKER}},
}
_MATPLOTLIB_PDF = b"%PDF-1.4\n%\xac\xdc \xab\xba\n"
# Version 0.1.0 named no maker. Its pictures are known by their size in pixels, or by a caption.
_UNSIGNED_SIZES = {(975, 624), (1560, 624), *((1430, 104 + 416 * rows) for rows in range(1, 50))}
_UNSIGNED_CAPTIONS = (b"<!-- Cost of each class -->", b"<!-- the reference's own noise -->")


def require_drawable(path: Path) -> None:
    """Refuse a picture that cannot be made, or would replace another file. Call it first."""
    if path.suffix.lower() not in FORMATS:
        raise CannotRun(f"--plot {path}: the name must end in one of {', '.join(FORMATS)}")
    require_replaceable(path, "a picture that --plot drew", _is_our_picture)


@contextmanager
def drawing(path: Path, width: float, height: float) -> Iterator["Figure"]:
    """Yield a figure of this size in inches, which replaces `path` if the block succeeds.

    It needs no display, and no TeX whatever the settings say.
    """
    require_drawable(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context({"text.usetex": False}):
        figure = Figure(figsize=(width, height), dpi=_DPI, layout="constrained")
        yield figure
        with replacing(path) as draft:
            figure.savefig(draft, **FORMATS[path.suffix.lower()])


def literal(text: str) -> str:
    """A user's text for a label, where Matplotlib would read `$` as the start of a formula."""
    return text.replace("$", r"\$")


def _is_our_picture(path: Path) -> bool:
    """A document that includes one of our pictures may repeat its maker, but starts otherwise."""
    with path.open("rb") as file:
        start = file.read(1000)
    if start.startswith(_MATPLOTLIB_PDF):
        whole = path.read_bytes()
        is_annotated = whole.count(b"%%EOF") > 1
        return f"/Creator ({_MAKER})".encode() in whole and not is_annotated
    if b"<svg" in start:
        if b"<dc:title>Matplotlib v" in start:
            whole = path.read_bytes()
            return any(caption in whole for caption in _UNSIGNED_CAPTIONS)
        return f"<dc:title>{_MAKER}</dc:title>".encode() in start
    return _is_our_bitmap(path)


def _is_our_bitmap(path: Path) -> bool:
    from PIL import Image, UnidentifiedImageError  # Matplotlib writes bitmaps with it.

    try:
        with Image.open(path, formats=("PNG", "JPEG")) as image:
            notes, size = image.info, image.size
    except (UnidentifiedImageError, Image.DecompressionBombError):
        return False
    if notes.get("Software") == _MAKER or notes.get("comment") == _MAKER.encode():
        return True
    return size in _UNSIGNED_SIZES and round(notes.get("dpi", (0, 0))[0]) == _DPI
