"""The data files that the code names."""

import contextlib
import glob
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pyoctave_ml import syntax
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.discovery.definitions import SOURCE_SUFFIXES
from pyoctave_ml.runtime.scratch import MAX_BYTES, MAX_FILES
from pyoctave_ml.translate.porting.sources import Source

_FORMAT = re.compile(r"%[-+ 0#]*\d*(?:\.\d+)?[a-z]|\*")
_LONGEST_NAME = 255


class Data(NamedTuple):
    """Files by their paths from the folder. Those `outside` it have no place in the new one."""

    inside: dict[str, Path]
    outside: list[str]


def data_named(folder: Path, files: Sequence[Source], output: Path) -> Data:
    """A string may name a file, with or without .mat; a folder; or many files, as a format."""
    texts = {text for source in files for text in syntax.strings_written(source.module.text)}
    names = sorted(text.replace("\\", "/") for text in texts if _could_be_a_path(text))
    inside: dict[str, Path] = {}
    outside: dict[str, None] = {}
    for name in names:
        for file in _files_called(name, folder):
            path = PurePosixPath(Path(os.path.relpath(file, folder)).as_posix())
            if path.parts[0] == "..":
                if not (output / path).exists():
                    outside[str(path)] = None
            elif output not in file.parents and not any(part[0] == "." for part in path.parts):
                inside[str(path)] = file
            if len(inside) > MAX_FILES:
                raise CannotRun(f"the code names more than {MAX_FILES:,} data files")
    if sum(file.stat().st_size for file in inside.values()) > MAX_BYTES:
        raise CannotRun(f"the code names more than {MAX_BYTES // 2**30} GiB of data files")
    return Data(inside, list(outside))


def _could_be_a_path(text: str) -> bool:
    has_a_name = any(map(str.isalnum, _FORMAT.sub("", text)))
    return has_a_name and len(text) <= _LONGEST_NAME and text.isprintable()


def _files_called(name: str, folder: Path) -> Iterator[Path]:
    pattern = "*".join(map(glob.escape, _FORMAT.split(name.lstrip("/"))))
    patterns = [pattern, f"{pattern}.mat"]
    if len(name) > 2 and not PurePosixPath(name).suffix:  # As in ['run' num2str(k) '.txt'].
        patterns.append(f"{pattern}[0-9]*.*")
    for each in patterns:
        with contextlib.suppress(OSError, ValueError):
            for found in sorted(glob.glob(each, root_dir=folder)):  # noqa: PTH207
                path = folder / found
                is_own_folder = path.is_dir() and folder in path.resolve().parents
                entries = sorted(path.rglob("*")) if is_own_folder else [path]
                yield from (e for e in entries if e.is_file() and e.suffix not in SOURCE_SUFFIXES)
