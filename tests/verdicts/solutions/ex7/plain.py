import numpy as np


def findClosestCentroids(X, centroids):
    distances = ((X[:, None] - centroids) ** 2).sum(axis=2)
    return distances.argmin(axis=1) + 1


def computeCentroids(X, idx, K):
    return np.array([X[idx == k].mean(axis=0) for k in range(1, K + 1)])


def runkMeans(X, centroids, max_iters, plot_progress):
    for _ in range(max_iters):
        idx = findClosestCentroids(X, centroids)
        centroids = computeCentroids(X, idx, len(centroids))
    return centroids, idx


def kMeansInitCentroids(X, K):
    return X[np.random.permutation(len(X))[:K]]


def pca(X):
    U, S, _ = np.linalg.svd(X.T @ X / len(X))
    return U, np.diag(S)


def projectData(X, U, K):
    return X @ U[:, :K]


def recoverData(Z, U, K):
    return Z @ U[:, :K].T
