"""1-D vectors, and fmincg as one plain loop."""

import numpy as np

REALMIN = np.finfo(float).tiny


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def lrCostFunction(theta, X, y, lam):
    m = len(y)
    h = sigmoid(X @ theta)
    J = (-y @ np.log(h) - (1 - y) @ np.log(1 - h)) / m
    J += lam / (2 * m) * np.sum(theta[1:] ** 2)
    grad = X.T @ (h - y) / m + lam / m * theta
    grad[0] = np.mean(h - y)
    return J, grad


def costFunctionReg(theta, X, y, lam):
    m = len(y)
    h = sigmoid(X @ theta)
    rest = theta.copy()
    rest[0] = 0
    J = np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h)) + lam / (2 * m) * (rest @ rest)
    return J, (X.T @ (h - y) + lam * rest) / m


def fmincg(objective, x, options, *parameters):
    length, red = [*np.ravel(options.get("MaxIter", 100)), 1][:2]
    by_evaluations = int(length < 0)
    history, i, failed = [], by_evaluations, False
    f0, g = objective(x, *parameters)
    s = -g
    d0 = -(s @ s)
    t = red / (1 - d0)
    while i < abs(length):
        i += 1
        start = x
        x = x + t * s
        f, G = objective(x, *parameters)
        d = G @ s
        fp, dp, b, limit = f0, d0, -t, None
        budget = min(20, -length - i) if by_evaluations else 20
        while True:
            too_far = f > f0 + t * 0.01 * d0 or d > -0.5 * d0
            success = not too_far and d > 0.5 * d0
            if success or budget == 0:
                break
            A = 6 * (f - fp) / b + 3 * (d + dp)
            B = 3 * (fp - f) - b * (dp + 2 * d)
            R = np.sqrt(B * B - A * d * b * b)
            if too_far:
                limit = t
                u = b - (0.5 * dp * b * b) / (dp * b + f - fp) if f > f0 else (R - B) / A
                if not np.isfinite(u):
                    u = b / 2
                u = np.fmax(np.fmin(u, 0.1 * b), (1 - 0.1) * b)
                b = b - u
            else:
                u = -d * b * b / (B + R)
                if not np.isfinite(u) or u < 0:
                    u = t * (3 - 1) if limit is None else (limit - t) / 2
                elif limit is not None and u + t > limit:
                    u = 0.5 * (limit - t)
                elif limit is None and u + t > t * 3:
                    u = 2 * t
                elif u < -b * 0.1:
                    u = -0.1 * b
                elif limit is not None and u < (limit - t) * (1 - 0.1):
                    u = (1 - 0.1) * (limit - t)
                fp, dp, b = f, d, -u
            t, x = t + u, x + u * s
            f, G = objective(x, *parameters)
            d = G @ s
            budget -= 1
            i += by_evaluations
        if success:
            f0 = f
            history.append(f)
            s = (G @ G - g @ G) / (g @ g) * s - G
            d = s @ G
            if d > 0:
                s, d = -G, -(G @ G)
            t = t * np.fmin(100, d0 / (d - REALMIN))
            g, d0, failed = G, d, False
        else:
            x = start
            if failed:
                break
            g = G
            s, d0 = -g, -(g @ g)
            t, failed = 1 / (1 - d0), True
    return x, np.array(history), i


def oneVsAll(X, y, num_of_classes, lam):
    all_theta = np.zeros((num_of_classes, X.shape[1]))
    start = np.zeros(X.shape[1])
    for k in range(num_of_classes):
        answers = (y == k + 1) * 1.0
        all_theta[k] = fmincg(lrCostFunction, start, {"MaxIter": 50}, X, answers, lam)[0]
    return all_theta


def predictOneVsAll(X, all_theta):
    h = sigmoid(X @ all_theta.T)
    return np.argmax(np.nan_to_num(h, nan=-1), axis=1) + 1
