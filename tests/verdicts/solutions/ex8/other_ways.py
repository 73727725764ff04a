"""SciPy's density, a range that leaves out its end, loops, and row-major unrolling."""

import numpy as np
from scipy.stats import multivariate_normal


def estimate_gaussian(X):
    mu = np.ones(len(X)) @ X / len(X)
    return mu, np.diag((X - mu).T @ (X - mu)) / len(X)


def multivariate_gaussian(X, mu, Sigma2):
    return multivariate_normal(mu, Sigma2).pdf(X)


def select_threshold(yval, pval):
    best_epsilon = best_f1 = 0
    for epsilon in np.arange(min(pval), max(pval), (max(pval) - min(pval)) / 1000):
        flagged = yval[pval < epsilon].tolist()
        if (hits := sum(flagged)) and (
            f1 := 2 / (len(flagged) / hits + yval.sum() / hits)
        ) > best_f1:
            best_epsilon, best_f1 = epsilon, f1
    return best_epsilon, best_f1


def cofi_cost_func(params, Y, R, num_users, num_movies, num_features, lambda_=0.0):
    rows = params.reshape(-1, num_features)
    J, grad = lambda_ * params.dot(params) / 2, lambda_ * rows
    for movie, user in np.argwhere(R):
        error = rows[movie] @ rows[num_movies + user] - Y[movie, user]
        J += error**2 / 2
        grad[[movie, num_movies + user]] += error * rows[[num_movies + user, movie]]
    return J, grad.ravel()


def normalize_ratings(Y, R):
    Ynorm, Ymean = np.zeros(Y.shape), np.zeros((len(Y), 1))
    for movie, rated in enumerate(R == 1):
        Ymean[movie] = np.mean(Y[movie, rated])
        Ynorm[movie, rated] = Y[movie, rated] - Ymean[movie]
    return Ynorm, Ymean
