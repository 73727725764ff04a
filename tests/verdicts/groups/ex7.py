"""Exercise 7."""

from tests.verdicts.proof import Group, Solution

PLAIN, OCTAVE = Solution("ex7/plain.py"), Solution("ex7/learner.m")
SHUFFLED = "np.random.permutation(len(X))[:K]"

SOLUTIONS = [
    PLAIN,
    OCTAVE,
    Solution("ex7/other_ways.py", {"zero_based": "all"}),
    *PLAIN.bugs("findClosestCentroids", {
        "0-based labels": (" + 1", ""),
        "city blocks": ("((X[:, None] - centroids) ** 2)", "abs(X[:, None] - centroids)"),
        "2 features hard-coded": ("** 2).sum", "** 2)[..., :2].sum"),
        "3 centroids hard-coded": ("- centroids)", "- centroids[:3])"),
    }),
    *OCTAVE.bugs("findClosestCentroids", {
        "the last of equals": ("< best", "<= best"),
        "a search that starts from 100": ("Inf", "100"),
    }),
    *PLAIN.bugs("computeCentroids", {
        "0-based labels": ("range(1, K + 1)", "range(K)"),
        "an empty cluster skipped": ("range(1, K + 1)", "np.unique(idx)"),
        "the median": ("X[idx == k].mean(", "np.median(X[idx == k], "),
    }),
    *OCTAVE.bugs("computeCentroids", {"mean with no dimension": (":), 1)", ":))")}),
    *PLAIN.bugs("runkMeans", {
        "one round more": ("max_iters)", "max_iters + 1)"),
        "assigned again at the end": (", idx\n", ", findClosestCentroids(X, centroids)\n"),
        "the caller's centroids edited": ("centroids = comp", "centroids[:] = comp"),
    }),
    *PLAIN.bugs("kMeansInitCentroids", {
        "the first rows": (SHUFFLED, ":K"),
        "the first rows shuffled": (SHUFFLED, "np.random.permutation(K)"),
        "with replacement": (SHUFFLED, "np.random.choice(len(X), K)"),
        "the caller's X shuffled": (f"X[{SHUFFLED}]", "np.random.shuffle(X) or X[:K]"),
        "points that are no examples": (f"X[{SHUFFLED}]", "np.random.rand(K, X.shape[1])"),
    }),
    *PLAIN.variants("pca", {"S as a vector": ("np.diag(S)", "S")}),
    *PLAIN.bugs("pca", {
        "divided by m - 1": ("len(X)", "(len(X) - 1)"),
        "directions as rows": ("return U", "return U.T"),
        "the least variance first": ("U, np.diag(S)", "U[:, ::-1], np.diag(S[::-1])"),
        "signs lost": ("return U", "return abs(U)"),
    }),
    *PLAIN.bugs("projectData", {
        "rows of U": ("U[:, :K]", "U[:K].T"),
        "the Kth direction alone": (":K]", "K - 1 : K]"),
    }),
    *PLAIN.bugs("recoverData", {"rows of U": ("U[:, :K].T", "U[:K]")}),
]  # fmt: skip

GROUPS = [Group(SOLUTIONS, {"suite": "ex7"})]
