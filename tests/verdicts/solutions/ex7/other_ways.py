"""Labels from 0, the square expanded, eigenvectors, and no plot_progress."""

import random

import numpy as np


def find_closest_centroids(X, centroids):
    return np.argmax(2 * X @ centroids.T - np.sum(centroids**2, axis=1), axis=1)


def compute_centroids(X, idx, K):
    members = np.eye(K)[idx]
    return members.T @ X / members.sum(axis=0)[:, None]


def run_k_means(X, centroids, max_iters):
    idx = find_closest_centroids(X, centroids)
    moved = compute_centroids(X, idx, len(centroids))
    return (moved, idx) if max_iters == 1 else run_k_means(X, moved, max_iters - 1)


def k_means_init_centroids(X, K):
    return random.sample(X.tolist(), K)


def pca(X):
    variances, directions = np.linalg.eigh(np.einsum("ij,ik->jk", X, X) / len(X))
    return -directions[:, ::-1], np.diag(variances[::-1])


def project_data(X, U, K):
    return [[x.dot(U[:, k]) for k in range(K)] for x in X]


def recover_data(Z, U, K):
    return sum(np.outer(Z[:, k], U[:, k]) for k in range(K))
