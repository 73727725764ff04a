"""One example at a time, labels from 0, row-major unrolling, and a J that returns a pair."""

import numpy as np
from scipy.special import expit


def sigmoid_gradient(z):
    return 0.25 / np.cosh(z / 2) ** 2


def nn_cost_function(params, inputs, hidden, outputs, X, y, lam):
    first, second = np.split(params, [hidden * (inputs + 1)])
    layers = [first.reshape(hidden, -1), second.reshape(outputs, -1)]
    grads = [lam * np.insert(W[:, 1:], 0, 0, axis=1) for W in layers]
    J = lam / 2 * sum(np.linalg.norm(W[:, 1:]) ** 2 for W in layers)
    for x, label in zip(X, y, strict=True):
        a = np.append(1, expit(layers[0] @ np.append(1, x)))
        z = layers[1] @ a
        J += np.logaddexp(0, z).sum() - z[label]
        error = expit(z) - (np.arange(outputs) == label)
        grads[0] += np.outer((error @ layers[1] * a * (1 - a))[1:], np.append(1, x))
        grads[1] += np.outer(error, a)
    return J / len(X), np.concatenate(grads, axis=None) / len(X)


def rand_initialize_weights(L_in, L_out, epsilon_init=0.12):
    return np.random.default_rng().uniform(-epsilon_init, epsilon_init, (L_out, L_in + 1))


def debug_initialize_weights(fan_out, fan_in):
    return np.fromfunction(lambda i, j: 0.1 * np.sin(1 + i + j * fan_out), (fan_out, fan_in + 1))


def compute_numerical_gradient(J, theta, e=1e-4):
    numgrad, perturb = np.zeros(theta.shape), np.zeros(theta.shape)
    for k in range(theta.size):
        perturb[k] = e
        below, _ = J(theta - perturb)
        numgrad[k], perturb[k] = 0.5 / e * (J(theta + perturb)[0] - below), 0
    return numgrad


def predict(Theta1, Theta2, X):
    for Theta in Theta1, Theta2:
        X = expit(np.insert(X, 0, 1, axis=1) @ Theta.T)
    return X.argmax(axis=1)
