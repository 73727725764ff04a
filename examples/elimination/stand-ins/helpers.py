import numpy as np


def forward(L, b):
    return np.linalg.solve(L, b)


def backward(U, y):
    return np.linalg.solve(U, y)
