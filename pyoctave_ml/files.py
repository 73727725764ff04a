"""Where bundled files are, and how output files are written."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pyoctave_ml.errors import CannotRun

PACKAGE = Path(__file__).resolve().parent
DATA = PACKAGE / "data"
# A wheel holds the .m files inside the package, and a checkout beside it.
OCTAVE_REF = (PACKAGE if (PACKAGE / "octave_ref").is_dir() else PACKAGE.parent) / "octave_ref"


def require_replaceable(path: Path, kind: str, is_of_kind: Callable[[Path], bool]) -> None:
    """Refuse an output's name that is taken, unless by an empty file or one of the same kind."""
    try:
        if not path.exists() or (path.is_file() and (not path.stat().st_size or is_of_kind(path))):
            return
    except OSError as error:
        raise CannotRun(f"cannot tell whether {path} is {kind}: {error.strerror}") from error
    raise CannotRun(f"{path} exists and is not {kind}: choose another name, or delete it first")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which replaces `path` only if the block succeeds."""
    draft = path.with_name(f".{secrets.token_hex(6)}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise CannotRun(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        if draft.exists():
            draft.unlink()
