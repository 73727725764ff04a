"""The two products with X that training repeats, on every core and with no copy of X.

They are thin: a few classes against a large X. BLAS spends most of such a call repacking X, and
shares it out poorly. So a large X is cut into bands of rows, which our own threads take in turn
with one BLAS thread each, and a band into blocks that BLAS multiplies without repacking. The cuts
depend on the sizes alone, so the sums do not depend on the number of threads.
"""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import pairwise

import numpy as np

from pyoctave_ml.compat.arguments import Array
from pyoctave_ml.models.threads import Each, in_turn, on_blas_threads

# Work is counted in multiplications.
SMALL_WORK = 2**19  # Below this, one plain call is best.
BAND_WORK = 2**23  # With less for a thread to do, waking it costs more than it saves.
MAX_BANDS = 64
BLOCK_ROWS = 96
BLOCK_WORK = 10**6  # Up to this, OpenBLAS does not repack.


class Products:
    """Products with X, or with [ones X] if `add_ones`. `each` runs work on the same threads."""

    def __init__(self, X: Array, add_ones: bool, bands: list[slice], each: Each) -> None:
        self.each = each
        self.columns: int = X.shape[1] + add_ones
        self._X, self._add_ones, self._bands = X, add_ones, bands

    def scores(self, weights: Array) -> Array:
        """Return weights X', with a row of m scores for each row of weights."""
        if self._add_ones:
            return self._scores(weights[:, 1:]) + weights[:, :1]
        return self._scores(weights)

    def sums(self, errors: Array) -> Array:
        """Return errors X, with a row of n sums for each row of errors."""
        if self._add_ones:
            return np.column_stack([errors.sum(axis=1), self._sums(errors)])
        return self._sums(errors)

    def _scores(self, weights: Array) -> Array:
        if not self._bands:
            return np.ascontiguousarray(weights @ self._X.T)
        scores = np.empty((len(weights), len(self._X)))
        columns = weights.T.copy()

        def fill(band: slice) -> None:
            if blocks := self._blocks(band, scores):
                blocks[1][...] = (blocks[0] @ columns).mT
            else:
                np.matmul(weights, self._X[band].T, out=scores[:, band])

        self.each(fill, self._bands)
        return scores

    def _sums(self, errors: Array) -> Array:
        if not self._bands:
            return errors @ self._X

        def part(band: slice) -> Array:
            if blocks := self._blocks(band, errors):
                sums: Array = (blocks[1] @ blocks[0]).sum(axis=0)
                return sums
            return errors[:, band] @ self._X[band]

        parts: list[Array] = self.each(part, self._bands)
        total = parts.pop()
        for other in parts:
            total += other
        return total

    def _blocks(self, band: slice, by_class: Array) -> tuple[Array, Array] | None:
        """Views of a band of X and of a classes x m array as stacks of blocks, if that pays."""
        X, classes = self._X[band], len(by_class)
        if len(X) % BLOCK_ROWS or not _blocks_pay(X, classes):
            return None
        stack = by_class[:, band].reshape(classes, -1, BLOCK_ROWS).swapaxes(0, 1)
        return X.reshape(-1, BLOCK_ROWS, X.shape[1]), stack


@contextmanager
def products_with(X: Array, classes: int, *, add_ones: bool = False) -> Iterator[Products]:
    """Yield the products with X, dense or sparse, for up to so many classes."""
    m = X.shape[0]
    work = X.size * max(classes, 8)  # With fewer classes, reading X is what takes the time.
    if work < SMALL_WORK or not isinstance(X, np.ndarray):
        yield Products(X, add_ones, [], in_turn)
        return
    # A band's sums are classes x n, and all bands' sums together must stay far smaller than X.
    most = max(1, min(work // BAND_WORK, m // max(BLOCK_ROWS, 8 * classes), MAX_BANDS))
    count = 2 ** (most.bit_length() - 1)  # A power of two shares out evenly.
    unit = BLOCK_ROWS if _blocks_pay(X, classes) else 1
    cuts = {m // unit * band // count * unit for band in range(count + 1)} | {m}
    with on_blas_threads() if count > 1 else nullcontext(in_turn) as each:
        yield Products(X, add_ones, [slice(*ends) for ends in pairwise(sorted(cuts))], each)


def _blocks_pay(X: Array, classes: int) -> bool:
    return X.strides[1] == X.itemsize and classes * BLOCK_ROWS * X.shape[1] <= BLOCK_WORK
