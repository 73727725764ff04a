"""Factors of a matrix in Octave's order and form, from the routines that give Octave's signs."""

from typing import Any

import numpy as np
import scipy


def real_if_it_can_be(x: Any) -> Any:
    """Octave drops an imaginary part that is all zero."""
    return x if np.any(x.imag) else x.real


def svd(A: Any, economy: bool = False) -> tuple[Any, Any, Any]:
    """U, S and V, for which `A == U @ S @ V.T`. S is a matrix."""
    U, values, Vh = scipy.linalg.svd(A, full_matrices=not economy, lapack_driver="gesvd")
    return U, scipy.linalg.diagsvd(values, U.shape[1], len(Vh)), Vh.conj().T


def _rank_and_bases(A: Any) -> tuple[int, Any, Any]:
    U, S, V = svd(A)
    return int(np.sum(max(A.shape) * S.max(initial=0) * np.finfo(float).eps < S)), U, V


def null(A: Any) -> Any:
    """Orthonormal columns that span the null space."""
    rank, _, V = _rank_and_bases(A)
    return np.where(abs(V) < np.finfo(float).eps, 0, V)[:, rank:]


def orth(A: Any) -> Any:
    """Orthonormal columns that span the range. Their signs may not be Octave's."""
    rank, U, _ = _rank_and_bases(A)
    return U[:, :rank]


def _is_hermitian_problem(A: Any, B: Any) -> bool:
    is_definite = B is None or (np.array_equal(B, B.conj().T) and not chol(B)[1])
    return is_definite and np.array_equal(A, A.conj().T)


def eigenvalues(A: Any, B: Any = None) -> Any:
    """They ascend if the problem is symmetric, and otherwise come in no special order."""
    if _is_hermitian_problem(A, B):
        return scipy.linalg.eigvalsh(A, B)
    return real_if_it_can_be(scipy.linalg.eigvals(A, B))


def eig(A: Any, B: Any = None) -> tuple[Any, Any]:
    """The eigenvectors as columns, and a matrix with the eigenvalues on its diagonal."""
    if _is_hermitian_problem(A, B):
        values, V = scipy.linalg.eigh(A, B, lower=False, driver="ev" if B is None else "gv")
        return V, np.diag(values)
    values, V = scipy.linalg.eig(A, B)
    if B is not None:
        V = V / (abs(V.real) + abs(V.imag)).max(axis=0)
    return real_if_it_can_be(V), np.diag(real_if_it_can_be(values))


def chol(A: Any) -> tuple[Any, int]:
    """The upper factor and 0, or else the part that exists and the row, from 1, that failed."""
    factorize: Any = (
        scipy.linalg.lapack.zpotrf if np.iscomplexobj(A) else scipy.linalg.lapack.dpotrf
    )
    R, failed = factorize(A)
    return (R[: failed - 1, : failed - 1] if failed else R), failed


def lu(A: Any) -> tuple[Any, Any, Any]:
    """L, U and P, for which `P @ A == L @ U`."""
    P, L, U = scipy.linalg.lu(A)
    return L, U, P.T


def ordered_qr(A: Any, mode: Any = "full") -> tuple[Any, Any, Any]:
    """Q, R and an order of the columns, from 1, for which `A[:, order - 1] == Q @ R`."""
    Q, R, order = scipy.linalg.qr(A, mode=mode, pivoting=True)
    return Q, R, order.astype(int) + 1


def pivoted_qr(A: Any, mode: str = "full") -> tuple[Any, Any, Any]:
    """Q, R and P, for which `A @ P == Q @ R`."""
    Q, R, order = ordered_qr(A, mode)
    return Q, R, np.eye(len(order))[:, order - 1]


def rref(A: Any) -> tuple[Any, Any]:
    """The reduced row echelon form, and its pivot columns, counted from 1."""
    A, pivots = A.copy(), list[int]()
    tolerance = np.finfo(float).eps * max(A.shape) * abs(A).sum(axis=1).max()
    for column in range(A.shape[1]):
        row = len(pivots)
        if abs(A[row:, column]).max(initial=0) <= tolerance:
            A[row:, column] = 0
            continue
        best = row + abs(A[row:, column]).argmax()
        A[[row, best]] = A[[best, row]]
        unit = A[row] / A[row, column]
        A -= np.outer(A[:, column], unit)
        A[row] = unit
        pivots.append(column + 1)
    return A, np.array(pivots, int)
