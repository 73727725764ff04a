"""Columns throughout. fmincg has nested loops, and orders its products in its own way."""

import math
import sys

import numpy as np


def sigmoid(z):
    return np.reciprocal(np.exp(np.negative(z)) + 1.0)


def lrCostFunction(theta, X, y, lam):
    m, n = X.shape
    h = sigmoid(X.dot(theta))
    penalty = np.diag(np.arange(n) > 0) * lam
    J = theta.T @ penalty @ theta / 2 - y.T @ np.log(h) - (1 - y).T @ np.log(1 - h)
    return J / m, (((h - y) * X).sum(axis=0, keepdims=True).T + penalty @ theta) / m


def _cubic(here, before, b):
    (f, d), (fp, dp) = here, before
    A = 3 * (dp + d) + (f - fp) * 6 / b
    B = (fp - f) * 3 - (2 * d + dp) * b
    return A, B, np.sqrt(B**2 - A * d * b**2)


def _search(probe, f0, d0, t, budget):
    here, before, b, limit, moves = probe(t), (f0, d0), -t, math.inf, 0

    def too_far():
        return here[0] > f0 + 0.01 * d0 * t or here[1] > -d0 / 2

    while True:
        while too_far() and moves < budget:
            limit = t
            A, B, R = _cubic(here, before, b)
            u = (R - B) / A
            if here[0] > f0:
                u = b - before[1] * b**2 / 2 / (before[1] * b + here[0] - before[0])
            u = max(min(u if math.isfinite(u) else b / 2, b / 10), 0.9 * b)
            here, t, b, moves = probe(u), t + u, b - u, moves + 1
        if too_far() or here[1] > d0 / 2 or moves == budget:
            return not too_far() and here[1] > d0 / 2, t, moves
        _, B, R = _cubic(here, before, b)
        u, room = -here[1] * b**2 / (B + R), limit - t
        if not 0 <= u < math.inf or u + t > (3 * t if limit == math.inf else limit):
            u = 2 * t if limit == math.inf else room / 2
        elif u < -b / 10:
            u = -b / 10
        elif limit < math.inf:
            u = max(u, 0.9 * room)
        before, b = here, -u
        here, t, moves = probe(u), t + u, moves + 1


def fmincg(f, X, options=None, *args):
    settings = np.ravel((options or {}).get("MaxIter", 100)).tolist()
    length, fX, failures = settings[0], [], 0
    value, g = f(X, *args)
    s, i = -g, int(length < 0)
    slope = -np.sum(g**2)
    step = (settings[1] if len(settings) > 1 else 1) / (1 - slope)
    point = answer = None

    def probe(u):
        nonlocal point, answer
        point = point + s * u
        answer = f(point, *args)
        return np.sum(answer[0]), np.sum(answer[1] * s)

    while i < abs(length) and failures < 2:
        i, point = i + 1, X
        budget = 20 if length > 0 else min(20, -length - i)
        found, step, moves = _search(probe, np.sum(value), slope, step, budget)
        i += moves if length < 0 else 0
        old, g, failures = g, answer[1], 0 if found else failures + 1
        s = s * (np.sum(g**2) - np.sum(g * old)) / np.sum(old**2) - g if found else -g
        s = -g if np.sum(s * g) > 0 else s
        before, slope = slope, np.sum(s * g)
        if found:
            X, value = point, answer[0]
            fX.append(np.sum(value))
        step = step * min(100, before / (slope - sys.float_info.min)) if found else 1 / (1 - slope)
    return X, fX, i


def oneVsAll(X, y, num_of_classes, lam):
    def train(label):
        start = np.zeros((X.shape[1], 1))
        return fmincg(lambda t: lrCostFunction(t, X, 1 * (y == label), lam), start, {"MaxIter": 50})

    return np.hstack([train(label)[0] for label in range(1, num_of_classes + 1)]).T


def predictOneVsAll(X, all_theta):
    return 1.0 + all_theta.dot(X.T).argmax(axis=0).reshape(-1, 1)
