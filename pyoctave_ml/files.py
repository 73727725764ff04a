"""Where bundled files are, and how output files are written."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyoctave_ml.errors import CannotRun

PACKAGE = Path(__file__).resolve().parent
DATA = PACKAGE / "data"
# A wheel holds the .m files inside the package, and a checkout beside it.
OCTAVE_REF = (PACKAGE if (PACKAGE / "octave_ref").is_dir() else PACKAGE.parent) / "octave_ref"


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
