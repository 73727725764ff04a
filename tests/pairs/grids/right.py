"""Faithful ports of the linear-algebra and indexing functions in matlab/."""

import re

import numpy as np
from scipy import linalg, ndimage


def low_rank_error(A, k):
    # By the Eckart-Young theorem, the largest singular value left out.
    return linalg.svdvals(np.atleast_2d(A))[int(k) :].max(initial=0.0)


def growth_rate(A):
    return np.abs(linalg.eigvals(np.atleast_2d(A))).max()


def reflector_for(x):
    v = np.array(x, dtype=float).ravel()
    alpha = linalg.norm(v) * (-1 if v[0] >= 0 else 1)
    v[0] -= alpha
    if v.any():
        v /= linalg.norm(v)
    return np.eye(len(v)) - 2 * np.outer(v, v), alpha


def advance_chain(p0, P, steps):
    return np.atleast_1d(p0) @ np.linalg.matrix_power(np.atleast_2d(P), int(steps))


def neighbour_sum(G, r, c):
    ring = [[1, 1, 1], [1, 0, 1], [1, 1, 1]]
    return ndimage.correlate(np.atleast_2d(G), ring, mode="constant")[int(r) - 1, int(c) - 1]


def first_above(T, level):
    above = np.atleast_2d(T) > level
    return np.where(above.any(axis=0), above.argmax(axis=0) + 1, 0)


def nth_word(line, n):
    words = re.split(" +", line.strip())
    return (words[int(n) - 1] if n <= len(words) else ""), len(words)


def clear_crossings(A, row_list, col_list):
    rows, cols = (np.ravel(chosen).astype(int) - 1 for chosen in (row_list, col_list))
    # Octave grows a matrix that is assigned to beyond its edge.
    A = np.atleast_2d(A)
    extra = np.maximum(np.array([rows.max(), cols.max()]) + 1 - A.shape, 0)
    out = np.pad(A, [(0, extra[0]), (0, extra[1])])
    out[np.ix_(rows, cols)] = 0
    return out
