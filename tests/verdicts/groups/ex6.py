"""Exercise 6."""

from tests.verdicts.proof import Group, Solution

PLAIN = Solution("ex6/plain.py")

SOLUTIONS = [
    PLAIN,
    Solution("ex6/learner.m"),
    Solution("ex6/loops.py", {"zero_based": "all"}),
    *PLAIN.bugs("gaussianKernel", {
        "2 sigma, which the course's example hides": ("sigma**2", "sigma * 2"),
        "/ 2 * sigma": ("(2 * sigma**2)", "2 * sigma**2"),
        "the norm not squared": ("np.sum((x1 - x2) ** 2)", "np.linalg.norm(x1 - x2)"),
        "small values rounded away": ("np.exp(", "1e-30 + np.exp("),
    }),
    *PLAIN.bugs("linearKernel", {"* for @": ("@", "*")}),
    *PLAIN.bugs("emailFeatures", {
        "0-based words": ("word_indices - 1", "word_indices % 1899"),
        "counts": ("x[word_indices - 1] = 1", "np.add.at(x, word_indices - 1, 1)"),
        "1900 words": ("1899", "1900"),
        "the last word lost": ("    return x", "    x[-1] = 0\n    return x"),
        "no words": ("    x = np", "    assert word_indices.max() < 1900\n    x = np"),
    }),
]  # fmt: skip

GROUPS = [Group(SOLUTIONS, {"suite": "ex6"})]
