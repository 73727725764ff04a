import numpy as np


def gaussianKernel(x1, x2, sigma):
    return np.exp(-np.sum((x1 - x2) ** 2) / (2 * sigma**2))


def linearKernel(x1, x2):
    return x1 @ x2


def emailFeatures(word_indices):
    x = np.zeros(1899)
    x[word_indices - 1] = 1
    return x
