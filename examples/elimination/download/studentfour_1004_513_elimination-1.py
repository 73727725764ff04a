import numpy as np


def factorise(A):
    U, n = np.array(A, dtype=float, ndmin=2), len(A)
    L, p = np.zeros((n, n)), np.arange(1, n + 1)
    for k in range(n - 1):
        i = k + np.abs(U[k:, k]).argmax()
        for each in (L, U, p):
            each[[k, i]] = each[[i, k]]
        L[k + 1 :, k] = U[k + 1 :, k] / U[k, k]
        U[k + 1 :] -= np.outer(L[k + 1 :, k], U[k])
    return L + np.eye(n), np.triu(U), p


def forward(L, b):
    y = np.zeros(len(b))
    for i in range(1, len(b)):
        y[i] = b[i] - L[i] @ y
    return y


def backward(U, y):
    x = np.zeros(len(y))
    for i in reversed(range(len(y))):
        x[i] = (y[i] - U[i] @ x) / U[i, i]
    return x


def solve_system(A, b):
    L, U, p = factorise(A)
    return backward(U, forward(L, b[p - 1]))
