"""Exercise 2."""

from tests.verdicts.proof import Group, Solution

PLAIN, OCTAVE = Solution("ex2/plain.py"), Solution("ex2/learner.m")

SOLUTIONS = [
    PLAIN,
    OCTAVE,
    Solution("ex2/columns.py"),
    *PLAIN.bugs("sigmoid", {"a bracket lost": ("(1 + np.exp(-z))", "1 + np.exp(-z)")}),
    *PLAIN.bugs("costFunction", {
        "an epsilon in the log": ("np.log(1 - h)", "np.log(1 - h + 1e-7)"),
        "log10": ("np.log(h)", "np.log10(h)"),
        "no 1 / m in the gradient": (" / len(y)", ""),
        "3 columns hard-coded": ("X @ theta", "X[:, :3] @ theta[:3]"),
    }),
    *PLAIN.bugs("costFunctionReg", {
        "the second weight spared": ("rest[0] = 0", "rest[1:2] = 0"),
        "the caller's theta edited": ("theta.copy()", "theta"),
        "theta(1) regularised": ("    rest[0] = 0\n", ""),
        "no lambda in the gradient": (" + lam * rest / len(y)", ""),
    }),
    *PLAIN.bugs("predict", {
        "> for >=": (">=", ">"),
        "a half rounded to even": ("sigmoid(X @ theta) >= 0.5", "np.round(sigmoid(X @ theta))"),
        "no sigmoid": ("sigmoid(X @ theta)", "X @ theta"),
        "probabilities": (" >= 0.5", ""),
    }),
    *PLAIN.bugs("mapFeature", {
        "the features swapped": ("X1 ** (i - j) * X2**j", "X2 ** (i - j) * X1**j"),
        "degree 5": ("range(7)", "range(6)"),
        "no column of ones": ("range(7)", "range(1, 7)"),
    }),
    *OCTAVE.bugs("costFunction", {"sum with no dimension": ("(h - y)' * X", "sum((h - y) .* X)")}),
    *OCTAVE.bugs("predict", {"> for >=": (">=", ">")}),
]  # fmt: skip

GROUPS = [Group(SOLUTIONS, {"suite": "ex2"})]
