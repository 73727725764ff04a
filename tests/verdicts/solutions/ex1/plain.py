import numpy as np


def warmUpExercise():
    return np.eye(5)


def computeCost(X, y, theta):
    errors = X @ theta - y
    return np.sum(errors**2) / (2 * len(y))


def gradientDescent(X, y, theta, alpha, num_iters):
    history = np.zeros(num_iters)
    for k in range(num_iters):
        theta = theta - alpha / len(y) * (X.T @ (X @ theta - y))
        history[k] = computeCost(X, y, theta)
    return theta, history


def featureNormalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma


def computeCostMulti(X, y, theta):
    return np.mean((np.dot(X, theta) - y) ** 2) / 2


def gradientDescentMulti(X, y, theta, alpha, num_iters):
    theta, history = theta.copy(), []
    for _ in range(num_iters):
        errors = X @ theta - y
        for j in range(len(theta)):
            theta[j] -= alpha * np.mean(errors * X[:, j])
        history.append(computeCostMulti(X, y, theta))
    return theta, history


def normalEqn(X, y):
    return np.linalg.pinv(X.T @ X) @ X.T @ y
