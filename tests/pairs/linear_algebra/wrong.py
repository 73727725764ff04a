"""Ports of the linear-algebra functions in matlab/, each with one mistake."""

import numpy as np
from scipy import sparse


def tikhonov_solve(A, b, damping):
    # The damping is not squared in the normal equations.
    return np.linalg.solve(A.T @ A + damping * np.eye(A.shape[1]), A.T @ b)


def dominance_margin(A):
    # The absolute value is taken after the sum, so entries of opposite sign cancel.
    return np.abs(A.diagonal()) - np.abs(A.sum(axis=1) - A.diagonal())


def out_laplacian(W):
    # Sums the columns, which gives the in-degree.
    degree = np.asarray(W.sum(axis=0)).ravel()
    return sparse.diags_array(degree) - W, degree


def choose_pivot(A):
    # Of equal magnitudes it takes the first by rows; Octave takes the first by columns.
    row, col = np.unravel_index(np.abs(A).argmax(), A.shape)
    return row + 1, col + 1, A[row, col]


def transform_tensors(R, T):
    # Swapped subscripts transpose each page.
    return np.einsum("ij,kjp,lk->ilp", R, np.atleast_3d(T), R)


def unit_columns(A):
    # A column of zeros becomes NaN.
    lengths = np.linalg.norm(A, axis=0)
    return A / lengths, lengths


def rms_residual(A, x, b):
    # Averages over the unknowns instead of the equations.
    return np.linalg.norm(A @ x - b) / np.sqrt(len(x))
