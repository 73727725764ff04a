"""Telling a file's format from its content."""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from pyoctave_ml.compat.load import mat4, mat5, octave_binary, octave_text
from pyoctave_ml.compat.load.limits import CUT_OFF, Allowance, Unreadable
from pyoctave_ml.compat.load.table import Table

Content = dict[str, Any] | Table

_GZIP = b"\x1f\x8b"
_HDF5 = b"\x89HDF\r\n\x1a\n"
# MATLAB puts a header of its own before the HDF5. Its text may say 7.0 or 7.3.
_MAT73_VERSIONS = (b"\0\2IM", b"\2\0MI")
_ZIP = b"PK\3\4"
# What zlib, NumPy, SciPy and h5py raise when the parts of a file do not fit together.
_DAMAGE = (
    *(ArithmeticError, AttributeError, EOFError, LookupError, OSError),
    *(RuntimeError, TypeError, ValueError, zlib.error),
)


def locate(path: str | os.PathLike[str]) -> Path:
    """The file that Octave would open: `~` is the home folder, and .mat may be left off."""
    file = Path(path).expanduser()
    with_suffix = Path(f"{file}.mat")
    return with_suffix if not (file.suffix or file.is_file()) and with_suffix.is_file() else file


@contextmanager
def reading(path: str | os.PathLike[str], caller: str = "load") -> Iterator[Content]:
    """Yield a file's variables or its table. Refusals, the block's too, name the file."""
    file = locate(path)
    try:
        yield _read(file)
    except Unreadable as error:
        raise Unreadable(f"{caller}: {file}: {error}") from error.__cause__


def _read(file: Path) -> Content:
    allowance = Allowance()
    allowance.spend(file.stat().st_size)
    data = file.read_bytes()
    try:
        with np.errstate(all="ignore"):
            content = _parse(_unzip(data, allowance) if data.startswith(_GZIP) else data, allowance)
    except Unreadable:
        raise
    except _DAMAGE as error:
        raise Unreadable(f"{CUT_OFF} ({error})") from error
    if not content:  # What a failed `save` leaves.
        raise Unreadable("it holds no data")
    return content


def _unzip(packed: bytes, allowance: Allowance) -> bytes:
    blocks = []
    with gzip.open(io.BytesIO(packed)) as stream:
        while block := stream.read(1 << 20):
            allowance.spend(len(block))
            blocks.append(block)
    return b"".join(blocks)


def _parse(data: bytes, allowance: Allowance) -> Content:
    if data[:10] in octave_binary.BYTE_ORDERS:
        return octave_binary.read(data, allowance)
    version = data[mat5.HEADER_SIZE - 4 : mat5.HEADER_SIZE]
    if version in mat5.BYTE_ORDERS:
        return mat5.read(data, allowance)
    if version in _MAT73_VERSIONS or data.startswith(b"MATLAB 7.3 MAT-file"):
        from pyoctave_ml.compat.load import mat73

        return mat73.read(data, allowance)
    if data.startswith(_HDF5):
        from pyoctave_ml.compat.load import hdf5

        return hdf5.read(data, allowance)
    if mat4.byte_order(data):
        return mat4.read(data, allowance)
    if data.startswith(_ZIP):
        raise Unreadable("it is a zip archive or a spreadsheet: unpack it, or save it as CSV")
    data = data.removeprefix(codecs.BOM_UTF8)
    if octave_text.SIGNATURE.match(data):
        return octave_text.read(data, allowance)
    if b"\0" in data:
        raise Unreadable("it is neither UTF-8 text nor a whole file that Octave saved")
    return Table(data.decode("utf-8", "replace"))
