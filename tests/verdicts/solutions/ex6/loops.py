"""No NumPy, and words counted from 0."""

import math


def gaussian_kernel(x1, x2, sigma):
    return math.prod(math.exp(-0.5 * ((a - b) / sigma) ** 2) for a, b in zip(x1, x2, strict=True))


def linear_kernel(x1, x2):
    return math.fsum(a * b for a, b in zip(x1, x2, strict=True))


def email_features(word_indices):
    present = set(word_indices)
    return [word in present for word in range(1899)]
