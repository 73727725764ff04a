"""Functions of numbers that NumPy lacks, or has with other values at the edges."""

import itertools
import math
from typing import Any

import numpy as np
import scipy

from pyoctave_ml.runtime.protocol.arithmetic import cosd, sind


def linspace(first: Any, last: Any, count: int) -> Any:
    """As `np.linspace`, but a single value is the last."""
    return np.linspace(last if count == 1 else first, last, max(count, 0))


def tand(degrees: Any) -> Any:
    """The tangent, which is exactly 0 or Inf at multiples of 90."""
    with np.errstate(divide="ignore"):
        return np.where(cosd(degrees) == 0, np.inf, sind(degrees) / cosd(degrees))[()]


def gamma(x: Any) -> Any:
    """The gamma function, which is Inf at its poles."""
    return np.where((x < 0) & (x % 1 == 0), np.inf, scipy.special.gamma(x))[()]


def nthroot(x: Any, n: Any) -> Any:
    """The real root, which is exact if it is a whole number."""
    if n % 2 == 0 and np.any(np.less(x, 0)):
        raise ValueError("nthroot: N must be an odd integer if X contains negative values")
    root = np.sign(x) * np.abs(x) ** (1 / n)
    return np.where(np.rint(root) ** n == x, np.rint(root), root)[()]


def nextpow2(x: Any) -> Any:
    """The least n for which 2 ** n is at least abs(x), and 0 for 0."""
    fraction, exponent = np.frexp(np.abs(x))
    return 1.0 * exponent - (fraction == 0.5)


def primes(limit: int) -> Any:
    """The primes up to the limit."""
    sieve = np.arange(max(limit, 0) + 1) > 1
    for divisor in range(2, math.isqrt(max(limit, 0)) + 1):
        sieve[divisor * divisor :: divisor] = False
    return np.flatnonzero(sieve).astype(float)


def factor(n: int) -> Any:
    """The prime factors in order, each as often as it divides n. Below 2, just n."""
    found = []
    for prime in primes(math.isqrt(n)).astype(int):
        while n % prime == 0:
            found.append(prime)
            n //= prime
    return np.array([*found, n] if n > 1 or not found else found, float)


def isprime(x: Any) -> Any:
    """Whether each whole number is a prime."""
    result = np.greater(x, 1)
    for divisor in primes(math.isqrt(np.max(x, initial=0))).astype(int):
        result = result & ((x % divisor != 0) | (x == divisor))
    return result


def combinations(values: Any, count: int) -> Any:
    """Each way to choose that many of the values, as a row."""
    return np.array(list(itertools.combinations(np.ravel(values), count))).reshape(-1, count)


def magic(n: int) -> Any:
    """Octave's magic square, whose rows, columns and diagonals all have one sum."""
    if n == 2:
        return np.array([[4.0, 3.0], [1.0, 2.0]])
    row, column = np.indices((n, n))
    if n % 2:  # The Siamese method.
        return n * ((row + column + (n + 1) // 2) % n) + (row + 2 * column + 1) % n + 1.0
    if n % 4 == 0:  # Count through it, backwards on the diagonals of each block of four.
        forwards = n * row + column + 1.0
        is_crossed = (row + 1) % 4 // 2 == (column + 1) % 4 // 2
        return np.where(is_crossed, n * n + 1 - forwards, forwards)
    half, reach = n // 2, n // 4  # Strachey's method: four odd squares, with some cells exchanged.
    square = np.tile(magic(half), (2, 2)) + half**2 * np.kron(
        [[0, 2], [3, 1]], np.ones((half, half))
    )
    start = (row % half == reach).astype(int)
    is_exchanged = ((start <= column) & (column < start + reach)) | (column > n - reach)
    return np.where(is_exchanged, np.roll(square, half, axis=0), square)


def by_parts(function: Any, x: Any) -> Any:
    """A function of reals, applied to the real part and to the imaginary part."""
    return function(np.real(x)) + 1j * function(np.imag(x))
