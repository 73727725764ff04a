import numpy as np


def estimateGaussian(X):
    return X.mean(axis=0), X.var(axis=0)


def multivariateGaussian(X, mu, Sigma2):
    Sigma = np.diag(Sigma2) if Sigma2.ndim == 1 else Sigma2
    scale = np.sqrt((2 * np.pi) ** len(mu) * np.linalg.det(Sigma))
    return np.exp(-np.sum((X - mu) @ np.linalg.inv(Sigma) * (X - mu), axis=1) / 2) / scale


def selectThreshold(yval, pval):
    epsilons = np.linspace(pval.min(), pval.max(), 1001)
    flagged = pval < epsilons[:, None]
    hits = (flagged & (yval == 1)).sum(axis=1)
    precision, recall = hits / flagged.sum(axis=1), hits / yval.sum()
    F1 = np.nan_to_num(2 * precision * recall / (precision + recall))
    best = F1.argmax()
    return (epsilons[best], F1[best]) if F1.any() else (0, 0)


def cofiCostFunc(params, Y, R, users, movies, features, lam):
    order = "F"
    X = params[: movies * features].reshape(movies, features, order=order)
    Theta = params[movies * features :].reshape(users, features, order=order)
    errors = (X @ Theta.T - Y) * R
    J = np.sum(errors**2) / 2 + lam / 2 * (np.sum(X**2) + np.sum(Theta**2))
    grads = [errors @ Theta + lam * X, errors.T @ X + lam * Theta]
    return J, np.concatenate([grad.ravel(order) for grad in grads])


def normalizeRatings(Y, R):
    means = (Y * R).sum(axis=1) / R.sum(axis=1)
    return np.where(R == 1, Y - means[:, None], 0), means
