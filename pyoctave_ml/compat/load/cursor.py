"""Reading a binary file from front to back, never past its end."""

import math
import struct
from typing import Literal

import numpy as np
from numpy.typing import DTypeLike

from pyoctave_ml.compat.load.limits import require
from pyoctave_ml.compat.load.values import Array, Shape

ByteOrder = Literal["<", ">"]


class Cursor:
    """A position in a file's bytes."""

    def __init__(self, data: bytes | memoryview, order: ByteOrder, position: int = 0) -> None:
        self.data = memoryview(data)
        self.order = order
        self.position = position

    @property
    def at_end(self) -> bool:
        return self.position >= len(self.data)

    def take(self, size: int) -> memoryview:
        """The next bytes. A size that the file cannot hold is refused before any allocation."""
        start, self.position = self.position, self.position + size
        require(start <= self.position <= len(self.data), "it ends inside a value")
        return self.data[start : self.position]

    def byte(self) -> int:
        return self.take(1)[0]

    def integer(self) -> int:
        value: int = struct.unpack(self.order + "i", self.take(4))[0]
        return value

    def array(self, stored: DTypeLike, shape: Shape, wanted: DTypeLike | None = None) -> Array:
        """A new array of the next numbers, which come column by column."""
        dtype = np.dtype(stored).newbyteorder(self.order)
        flat = np.frombuffer(self.take(math.prod(shape) * dtype.itemsize), dtype)
        return flat.astype(stored if wanted is None else wanted).reshape(shape, order="F")
