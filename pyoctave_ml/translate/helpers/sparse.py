"""Sparse matrices, built as Octave builds them."""

from typing import Any

import numpy as np
import scipy

from pyoctave_ml.translate.helpers.language import issparse


def sparse(rows: Any, columns: Any, values: Any, shape: tuple[int, int] | None = None) -> Any:
    """The values at those subscripts, which count from 1. Values at one place are added."""
    rows, columns, values = np.broadcast_arrays(*np.atleast_1d(rows, columns, values))
    values = values if values.dtype == bool else 1.0 * values
    shape = shape or (rows.max(initial=0), columns.max(initial=0))
    result = scipy.sparse.csr_array((values, (rows - 1, columns - 1)), shape=shape)
    result.eliminate_zeros()
    return result


def spconvert(triples: Any) -> Any:
    """The matrix for rows that each have two subscripts, from 1, and a value."""
    rows, columns, values = triples.T
    return sparse(rows.astype(int), columns.astype(int), values)


def full(x: Any) -> Any:
    """x as a dense array, if it is sparse."""
    return x.toarray() if issparse(x) else x


def spdiags(columns: Any, offsets: Any, height: int, width: int) -> Any:
    """Each column on one diagonal. Its entries go by columns, or in a wide matrix by rows."""
    offsets = np.ravel(offsets)
    if height >= width:
        return scipy.sparse.dia_array((columns.T, offsets), shape=(height, width)).tocsr()
    return scipy.sparse.dia_array((columns.T, -offsets), shape=(width, height)).T.tocsr()
