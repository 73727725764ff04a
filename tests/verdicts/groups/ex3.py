"""Exercise 3."""

from tests.verdicts.proof import Group, Solution

PLAIN, SCIPY = Solution("ex3/plain.py"), Solution("ex3/with_scipy.py", {"zero_based": "all"})
STRICT = Solution("ex3/plain.py", {"strict": True}, function="oneVsAll")
CG = '"CG", "options": {"maxiter": steps}'

SOLUTIONS = [
    PLAIN,
    SCIPY,
    STRICT,
    Solution("ex3/learner.m"),
    *SCIPY.variants("oneVsAll", {name: (CG, f'"{name}"') for name in ("BFGS", "L-BFGS-B")}),
    # A longer step can round the sigmoid to 1. The cost is then NaN, and TNC stops far short.
    *SCIPY.variants("oneVsAll", {"TNC": (CG, '"TNC", "options": {"stepmx": 1}')}),
    *PLAIN.variants("oneVsAll", {"400 iterations": ("50", "400")}),
    *PLAIN.bugs("lrCostFunction", {
        "theta(1) regularised": ("np.r_[0, theta[1:]]", "theta"),
        "the penalty not halved": ("(rest @ rest) / 2", "(rest @ rest)"),
    }),
    *PLAIN.bugs("oneVsAll", {
        "no column of ones": ("    X = _with_ones(X)\n", ""),
        "0-based labels": ("y == label", "y == label - 1"),
        "10 labels hard-coded": ("num_labels + 1", "11"),
        "label 10 taken as 0": ("y == label", "y % 10 == label % 10"),
        "an absent label skipped": ("range(1, num_labels + 1)", "np.unique(y)"),
        "no regularisation": ("1.0, lam)", "1.0, 0)"),
        "lambda a tenth too large": ("1.0, lam)", "1.0, 1.1 * lam)"),
        "theta(1) regularised": ("np.r_[0, theta[1:]]", "theta"),
        "10 iterations": ("50", "10"),
    }),
    *SCIPY.bugs("oneVsAll", {"no lambda in the gradient": ("lam / y.size * theta[1:]", "0")}),
    *STRICT.bugs("oneVsAll", {"51 iterations": ("50", "51")}),
    *PLAIN.bugs("predictOneVsAll", {
        "0-based labels": (" + 1", ""),
        "the ones last": ("[np.ones(len(X)), X]", "[X, np.ones(len(X))]"),
        "10 labels at most": ("all_theta.T", "all_theta[:10].T"),
    }),
    *PLAIN.bugs("predict", {
        "0-based labels": (" + 1", ""),
        "no sigmoid in the hidden layer": ("hidden = _sigmoid", "hidden = "),
        "label 10 given as 0": ("axis=1) + 1", "axis=1) % 10 + 1"),
        "the last of equals": ("Theta2.T), axis=1) + 1", "Theta2[::-1].T), 1) * -1 + len(Theta2)"),
        "one hidden unit squeezed": ("@ Theta1.T)", "@ Theta1.T).squeeze()"),
    }),
]  # fmt: skip

GROUPS = [Group(SOLUTIONS, {"suite": "ex3"})]
