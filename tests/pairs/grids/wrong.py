"""Ports of the linear-algebra and indexing functions in matlab/, each with one mistake."""

import numpy as np


def low_rank_error(A, k):
    # NumPy's default matrix norm is Frobenius; Octave's is the largest singular value.
    A, k = np.atleast_2d(A), int(k)
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    return np.linalg.norm(A - (U[:, :k] * s[:k]) @ Vt[:k])


def growth_rate(A):
    # NumPy's max orders eigenvalues by their real part, not by their magnitude.
    return np.abs(np.linalg.eigvals(np.atleast_2d(A)).max())


def reflector_for(x):
    # np.sign is 0 for a leading zero, which the .m file counts as positive.
    v = np.array(x, dtype=float).ravel()
    alpha = -np.sign(v[0]) * np.linalg.norm(v)
    v[0] -= alpha
    if v.any():
        v /= np.linalg.norm(v)
    return np.eye(len(v)) - 2 * np.outer(v, v), alpha


def advance_chain(p0, P, steps):
    # ** raises each entry to the power; Octave's ^ raises the matrix.
    return np.atleast_1d(p0) @ np.atleast_2d(P) ** steps


def neighbour_sum(G, r, c):
    # In the first row or column the slice starts at -1, which counts from the far end.
    G, i, j = np.atleast_2d(G), int(r) - 1, int(c) - 1
    return G[i - 1 : i + 2, j - 1 : j + 2].sum() - G[i, j]


def first_above(T, level):
    # argmax points at the first row when nothing is true, where find returns nothing.
    return (np.atleast_2d(T) > level).argmax(axis=0) + 1


def nth_word(line, n):
    # split(" ") keeps an empty word between two spaces; strsplit merges them.
    words = line.strip().split(" ")
    return (words[int(n) - 1] if n <= len(words) else ""), len(words)


def clear_crossings(A, row_list, col_list):
    # Two index arrays are paired off; Octave takes every row with every column.
    rows, cols = (np.ravel(chosen).astype(int) - 1 for chosen in (row_list, col_list))
    out = np.array(A, ndmin=2)
    out[rows, cols] = 0
    return out
