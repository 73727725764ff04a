import numpy as np


def _sigmoid(z):
    return 1 / (1 + np.exp(-z))


def sigmoidGradient(z):
    return _sigmoid(z) * (1 - _sigmoid(z))


def nnCostFunction(nn_params, n, hidden, num_labels, X, y, lam):
    m, order = len(X), "F"
    Theta1 = nn_params[: hidden * (n + 1)].reshape(hidden, n + 1, order=order)
    Theta2 = nn_params[hidden * (n + 1) :].reshape(num_labels, hidden + 1, order=order)
    Y = np.eye(num_labels)[y - 1]
    a1 = np.c_[np.ones(m), X]
    z2 = a1 @ Theta1.T
    a2 = np.c_[np.ones(m), _sigmoid(z2)]
    h = _sigmoid(a2 @ Theta2.T)
    J = -np.sum(Y * np.log(h) + (1 - Y) * np.log(1 - h)) / m
    J += lam / (2 * m) * (np.sum(Theta1[:, 1:] ** 2) + np.sum(Theta2[:, 1:] ** 2))
    delta2 = ((h - Y) @ Theta2[:, 1:]) * sigmoidGradient(z2)
    grad1, grad2 = delta2.T @ a1 / m, (h - Y).T @ a2 / m
    grad1[:, 1:] += lam / m * Theta1[:, 1:]
    grad2[:, 1:] += lam / m * Theta2[:, 1:]
    return J, np.r_[grad1.ravel(order), grad2.ravel(order)]


def randInitializeWeights(L_in, L_out):
    return np.random.rand(L_out, 1 + L_in) * 2 * 0.12 - 0.12


def debugInitializeWeights(fan_out, fan_in):
    return np.sin(np.arange(fan_out * (1 + fan_in)) + 1).reshape(fan_out, -1, order="F") / 10


def computeNumericalGradient(J, theta):
    e = 1e-4
    return np.array([(J(theta + p) - J(theta - p)) / (2 * e) for p in e * np.eye(len(theta))])


def predict(Theta1, Theta2, X):
    hidden = _sigmoid(X @ Theta1[:, 1:].T + Theta1[:, 0])
    return np.argmax(hidden @ Theta2[:, 1:].T + Theta2[:, 0], axis=1) + 1
