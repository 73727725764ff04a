"""Exercise 5."""

from tests.verdicts.proof import Group, Solution

PLAIN, SCIPY = Solution("ex5/plain.py"), Solution("ex5/with_scipy.py")
DESCENT = 'fmincg(lambda t: linearRegCostFunction(X, y, t, lam), start, {"MaxIter": 200}).X'
CLOSED_FORM = "np.linalg.pinv(X.T @ X + lam * np.diag(np.arange(len(start)) > 0)) @ X.T @ y"

SOLUTIONS = [
    PLAIN,
    SCIPY,
    Solution("ex5/learner.m"),
    *SCIPY.variants("", {name: ("TNC", name) for name in ("CG", "BFGS", "L-BFGS-B")}),
    *PLAIN.variants("", {"in closed form": (DESCENT, CLOSED_FORM)}),
    *PLAIN.bugs("linearRegCostFunction", {
        "the penalty not squared": ("theta[1:] ** 2", "theta[1:]"),
        "theta(1) regularised": ("grad[1:] += lam / m * theta[1:]", "grad += lam / m * theta"),
        "the gradient's penalty halved": ("lam / m", "lam / (2 * m)"),
    }),
    *PLAIN.bugs("trainLinearReg", {
        "no regularisation": ("t, lam)", "t, 0)"),
        "lambda a tenth too large": ("t, lam)", "t, 1.1 * lam)"),
        "lambda 0 taken as unset": ("t, lam)", "t, lam or 1)"),
        "10 iterations": ("200", "10"),
    }),
    *SCIPY.bugs("trainLinearReg", {
        "theta(1) regularised": ("np.concatenate([[0], theta[1:]])", "theta"),
    }),
    *PLAIN.bugs("learningCurve", {
        "a penalty in the training error": ("y[:k], theta, 0", "y[:k], theta, lam"),
        "a penalty in the validation error": ("yval, theta, 0", "yval, theta, lam"),
        "validated on the first rows": ("(Xval, yval, theta", "(Xval[:k], yval[:k], theta"),
        "the error on all the rows": ("(X[:k], y[:k], theta", "(X, y, theta"),
        "trained with no penalty": ("y[:k], lam", "y[:k], 0"),
        "one row short": ("len(y) + 1", "len(y)"),
    }),
    *PLAIN.bugs("polyFeatures", {"powers from 0": ("1, p + 1", "p")}),
    *PLAIN.bugs("validationCurve", {
        "a penalty in the errors": ("yval, theta, 0", "yval, theta, lam"),
        "trained on the validation set": ("trainLinearReg(X, y", "trainLinearReg(Xval, yval"),
        "a mistyped lambda": ("0.003", "0.002"),
        "the errors swapped": ("return lambdas, train, val", "return lambdas, val, train"),
    }),
]  # fmt: skip

GROUPS = [Group(SOLUTIONS, {"suite": "ex5"})]
