"""Faithful ports of the linear-algebra functions in matlab/."""

import numpy as np
from scipy import sparse


def tikhonov_solve(A, b, damping):
    """Take b as a column, and return a column."""
    u, s, vt = np.linalg.svd(A, full_matrices=False)
    return (vt.T * (s / (s**2 + damping**2))) @ (u.T @ b)


def dominance_margin(A):
    magnitude = np.abs(A)
    return 2 * magnitude.diagonal() - magnitude.sum(axis=1)


def out_laplacian(W):
    degree = W @ np.ones(W.shape[1])
    return sparse.diags_array(degree) - W, degree


def choose_pivot(A):
    col, row = divmod(np.abs(A.T).argmax(), A.shape[0])
    return row + 1, col + 1, A[row, col]


def transform_tensors(R, T):
    return np.einsum("ij,jkp,lk->ilp", R, np.atleast_3d(T), R)


def unit_columns(A):
    lengths = np.linalg.norm(A, axis=0)
    return A / np.where(lengths > 0, lengths, 1), lengths


def rms_residual(A, x, b):
    """Take x and b as columns."""
    return np.linalg.norm(A @ x - b) / np.sqrt(b.shape[0])
