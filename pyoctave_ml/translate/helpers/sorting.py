"""Sorting, sets and searching, with the indices that Octave gives. They count from 1."""

import itertools
from typing import Any

import numpy as np
import scipy

from pyoctave_ml.translate.helpers.language import issparse


def sort(x: Any, axis: int = 0, descending: bool = False) -> tuple[Any, Any]:
    """The values in order, and where each was. Equals keep their order, and NaN is largest."""
    keys = [np.angle(x), np.abs(x)] if np.iscomplexobj(x) else [x]
    if descending:
        backwards = np.lexsort([np.flip(key, axis) for key in keys], axis)
        order = x.shape[axis] - 1 - np.flip(backwards, axis)
    else:
        order = np.lexsort(keys, axis)
    return np.take_along_axis(x, order, axis), order + 1


def sortrows(A: Any, columns: Any = None) -> tuple[Any, Any]:
    """The rows in the order of those columns, and where each was. A negative column descends."""
    columns = np.arange(A.shape[1]) + 1 if columns is None else np.ravel(columns)
    # The ranks in each column are the digits of one key, which sorts faster than `lexsort` does.
    key = np.zeros(len(A), np.int64)
    for column in columns:
        values, ranks = np.unique(A[:, abs(column) - 1], return_inverse=True)
        key = key * len(values) + (ranks if column > 0 else len(values) - 1 - ranks)
        if len(values) == len(A):
            break
        if key.max() >= 2**62 // len(A):
            key = np.unique(key, return_inverse=True)[1]
    order = np.argsort(key, kind="stable")
    return A[order], order + 1


def issorted(x: Any) -> bool:
    """Whether a vector ascends."""
    return bool(np.array_equal(x, np.sort(x), equal_nan=True))


def unique(x: Any, stable: bool = False, last: bool = False) -> tuple[Any, Any, Any]:
    """The distinct elements or rows, a place of each in x, and where each of x is among them."""
    axis = 0 if x.ndim > 1 else None
    _, index, inverse = np.unique(
        x, return_index=True, return_inverse=True, axis=axis, equal_nan=False
    )
    inverse = inverse.ravel()
    if last:
        np.maximum.at(index, inverse, np.arange(len(x)))
    if stable:
        inverse, index = np.argsort(np.argsort(index))[inverse], np.sort(index)
    return x[index], index + 1, inverse + 1


def ismember(x: Any, members: Any, rows: bool = False) -> tuple[Any, Any]:
    """Whether each element or row is among the members, and its last place there, or else 0."""
    x, members = np.asarray(x), np.asarray(members)
    groups = unique(np.concatenate([members, x if rows else x.ravel()]))[2]
    places = np.zeros(len(groups) + 1, int)
    np.maximum.at(places, groups[: len(members)], np.arange(len(members)) + 1)
    found = places[groups[len(members) :]].reshape(x.shape[:1] if rows else x.shape)[()]
    return found > 0, found


def intersect(a: Any, b: Any) -> tuple[Any, Any, Any]:
    """The elements or rows that both have, in order, and their first places in each."""
    (a, in_a, _), (b, in_b, _) = unique(a), unique(b)
    is_shared, places = ismember(a, b, rows=a.ndim > 1)
    return a[is_shared], in_a[is_shared], in_b[places[is_shared] - 1]


def setdiff(a: Any, b: Any) -> tuple[Any, Any]:
    """The elements or rows of a that b lacks, in order, and their first places."""
    a, index, _ = unique(a)
    is_own = ~ismember(a, b, rows=a.ndim > 1)[0]
    return a[is_own], index[is_own]


def find(A: Any, part: Any = slice(None)) -> tuple[Any, Any, Any]:
    """The rows, columns and values of the elements that are not zero, column by column."""
    if issparse(A):
        found: Any = scipy.sparse.find(A.T)
        columns, rows, values = found
    else:
        A = A.reshape(len(A), -1, order="F") if A.ndim > 2 else A
        columns, rows = np.nonzero(A.T)
        values = A[rows, columns]
    return rows[part].astype(int) + 1, columns[part].astype(int) + 1, values[part]


def lookup(table: Any, x: Any) -> Any:
    """For each x, how many entries of a sorted table it has reached."""
    sign = -1 if len(table) > 1 and table[0] > table[-1] else 1
    return np.searchsorted(sign * table, sign * x, side="right")


def histc(x: Any, edges: Any) -> tuple[Any, Any]:
    """How many values lie from each edge up to the next, or on the last, and each value's bin."""
    edges = np.sort(edges)
    bins = np.where(x <= edges[-1], lookup(edges, x), 0)
    return np.bincount(bins, minlength=len(edges) + 1)[1:].astype(float), bins


def perms(x: Any) -> Any:
    """Each order of the values as a row, from the reversed one to their own."""
    return np.array(list(itertools.permutations(x[::-1])))
