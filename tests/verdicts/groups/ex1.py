"""Exercise 1."""

from tests.verdicts.proof import Group, Solution

PLAIN, OCTAVE = Solution("ex1/plain.py"), Solution("ex1/learner.m")
ERRORS = "X @ theta - y\n    return np.sum(errors**2)"
SETTLED = "if k > 1 and history[k - 2] - history[k - 1] < 1e-9: break\n        "

SOLUTIONS = [
    PLAIN,
    OCTAVE,
    Solution("ex1/columns.py"),
    *PLAIN.bugs("warmUpExercise", {"ones": ("np.eye(5)", "np.ones((5, 5))")}),
    *PLAIN.bugs("computeCost", {
        "(m,1) minus (m,)": ("X @ theta - y", "X @ theta.reshape(-1, 1) - y.ravel()"),
        "* for @": (ERRORS, "X * theta - y\n    return errors.T * errors"),
        "/ 2 * m": ("(2 * len(y))", "2 * len(y)"),
        "the square of the sum": ("np.sum(errors**2)", "np.sum(errors) ** 2"),
    }),
    *PLAIN.bugs("gradientDescent", {
        "the caller's theta edited": ("theta = theta -", "theta -="),
        "one step short": ("range(num_iters)", "range(num_iters - 1)"),
        "stops when the cost settles": ("theta = theta -", f"{SETTLED}theta = theta -"),
        "alpha hard-coded": ("alpha /", "0.01 /"),
    }),
    *PLAIN.bugs("featureNormalize", {
        "std divides by N": (", ddof=1", ""),
        "over the whole matrix": ("X.mean(axis=0)", "np.full(X.shape[1], X.mean())"),
        "by the range": ("X.std(axis=0, ddof=1)", "np.ptp(X, axis=0)"),
        "an epsilon in the divisor": ("/ sigma", "/ (sigma + 1e-8)"),
        "in place": ("(X - mu) / sigma", "np.divide(X - mu, sigma, out=X)"),
    }),
    *PLAIN.bugs("computeCostMulti", {
        "3 columns hard-coded": ("np.dot(X, theta)", "np.dot(X[:, :3], theta[:3])"),
    }),
    *PLAIN.bugs("gradientDescentMulti", {
        "the cost before the step": ("computeCostMulti(X, y, theta)", "np.mean(errors**2) / 2"),
        "not simultaneous": ("errors * X", "(X @ theta - y) * X"),
        "2 weights hard-coded": ("range(len(theta))", "range(min(len(theta), 2))"),
    }),
    *PLAIN.bugs("normalEqn", {
        "inv for pinv": ("pinv", "inv"),
        "a coarse cutoff": ("X.T @ X)", "X.T @ X, 1e-3)"),
        "a small ridge": ("X.T @ X)", "X.T @ X + 1e-6 * np.eye(X.shape[1]))"),
    }),
    *Solution("ex1/learner.m", live=True).bugs("featureNormalize", {
        "std divides by N": ("std(X(:, j))", "std(X(:, j), 1)"),
    }),
]  # fmt: skip

GROUPS = [Group(SOLUTIONS, {"suite": "ex1"})]
