"""Exercise 4."""

from tests.verdicts.proof import Group, Solution

PLAIN, OCTAVE = Solution("ex4/plain.py"), Solution("ex4/learner.m")
DRAW = "np.random.rand(L_out, 1 + L_in) * 2 * 0.12 - 0.12"

SOLUTIONS = [
    PLAIN,
    OCTAVE,
    Solution("ex4/by_rows.py", {"zero_based": "all", "row_major": "all"}),
    *PLAIN.bugs("sigmoidGradient", {"z taken as h": ("(1 - _sigmoid(z))", "(1 - z)")}),
    *PLAIN.bugs("nnCostFunction", {
        "row-major": ('"F"', '"C"'),
        "a row-major gradient": ("grad2.ravel(order)", "grad2.ravel()"),
        "0-based labels": ("[y - 1]", "[y % num_labels]"),
        "10 labels hard-coded": ("[y - 1]", "[(y - 1) % 10]"),
        "an absent label": ("[y - 1]", "[np.unique(y, return_inverse=True)[1]]"),
        "the biases regularised": ("np.sum(Theta2[:, 1:] ** 2)", "np.sum(Theta2**2)"),
        "no lambda in one gradient": ("lam / m * Theta1[:, 1:]", "0"),
        "the slope at the activation": ("sigmoidGradient(z2)", "sigmoidGradient(a2[:, 1:])"),
        "the wrong column dropped": ("@ Theta2[:, 1:])", "@ Theta2[:, :-1])"),
        "one hidden unit squeezed": ("sigmoidGradient(z2)", "sigmoidGradient(z2.squeeze())"),
    }),
    *Solution("ex4/plain.py", {"zero_based": "all"}).bugs("nnCostFunction", {
        "1-based labels declared 0-based": ("[y - 1]", "[y - 1]"),
    }),
    *PLAIN.bugs("randInitializeWeights", {
        "zeros": (DRAW, "np.zeros((L_out, 1 + L_in))"),
        "transposed": ("L_out, 1 + L_in", "L_in + 1, L_out"),
        "never negative": (" * 2 * 0.12 - 0.12", " * 0.12"),
        "within 0.1": ("0.12 - 0.12", "0.1 - 0.1"),
        "within 0.125": ("0.12 - 0.12", "0.125 - 0.125"),
        "seeded": ("np.random.rand", "np.random.RandomState(0).rand"),
        "equal rows": ("rand(L_out, 1 + L_in)", "rand(1 + L_in) * np.ones((L_out, 1))"),
        "bunched at zero": (DRAW, f"({DRAW}) ** 3 / 0.12**2"),
    }),
    *PLAIN.bugs("debugInitializeWeights", {
        "row-major": (', order="F"', ""),
        "from sin(0)": (")) + 1)", ")))"),
    }),
    *PLAIN.bugs("computeNumericalGradient", {
        "one-sided": ("J(theta - p)) / (2 * e)", "J(theta)) / e"),
        "a step of 1e-3": ("1e-4", "1e-3"),
        "a step of 1e-5": ("1e-4", "1e-5"),
        "/ 2 * e": ("(2 * e)", "2 * e"),
    }),
    *PLAIN.bugs("predict", {"no output bias": (" + Theta2[:, 0]", "")}),
    *OCTAVE.bugs("nnCostFunction", {
        "labels counted from y": ("eye(num_labels)", "eye(max(y))"),
    }),
]  # fmt: skip

GROUPS = [Group(SOLUTIONS, {"suite": "ex4"})]
