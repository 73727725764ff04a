"""Exercise 8."""

from tests.verdicts.proof import Group, Solution

PLAIN, OCTAVE = Solution("ex8/plain.py"), Solution("ex8/learner.m")

SOLUTIONS = [
    PLAIN,
    OCTAVE,
    Solution("ex8/other_ways.py", {"row_major": "all"}),
    *PLAIN.bugs("estimateGaussian", {
        "divided by N - 1": ("var(axis=0", "var(axis=0, ddof=1"),
        "the deviation for the variance": ("X.var", "X.std"),
    }),
    *OCTAVE.bugs("estimateGaussian", {"sum with no dimension": ("sum(X, 1)", "sum(X)")}),
    *PLAIN.bugs("multivariateGaussian", {
        "2 features hard-coded": ("** len(mu)", "** 2"),
        "covariances ignored": ("else Sigma2", "else np.diag(np.diag(Sigma2))"),
        "variances squared": ("np.diag(Sigma2)", "np.diag(Sigma2**2)"),
        "a floor under small densities": ("/ scale", "/ scale + 1e-20"),
    }),
    *PLAIN.bugs("selectThreshold", {
        "<= for <": ("pval <", "pval <="),
        "999 steps": ("1001", "1000"),
        "the last best": ("F1.argmax()", "1000 - F1[::-1].argmax()"),
        "steps from 0": ("pval.min()", "0"),
        "a bracket lost in F1": ("(precision + recall)", "precision + recall"),
        "labels as uint8": ("hits / yval.sum()", "hits / (-np.uint8(yval)).sum()"),
        "the least density where there is no anomaly": (" if F1.any() else (0, 0)", ""),
    }),
    *PLAIN.bugs("cofiCostFunc", {
        "row-major": ('"F"', '"C"'),
        "unrated movies count": (" * R", ""),
        "a rating of 0 taken as none": ("* R", "* (Y != 0)"),
        "R as indices": ("np.sum(errors**2)", "np.sum(errors[R] ** 2)"),
        "a bias spared the penalty": ("np.sum(Theta**2)", "np.sum(Theta[:, 1:] ** 2)"),
        "no lambda in one gradient": (" + lam * Theta]", "]"),
        "the gradients swapped": ("in grads", "in grads[::-1]"),
    }),
    *PLAIN.bugs("normalizeRatings", {
        "the mean over all users": ("R.sum(axis=1)", "R.shape[1]"),
        "unrated movies shifted too": ("R == 1", "True"),
    }),
]  # fmt: skip

GROUPS = [Group(SOLUTIONS, {"suite": "ex8"})]
