"""Each built-in for numbers gives Octave's values, shapes and classes, on seeded arguments."""

from pathlib import Path

import pytest

from pyoctave_ml.runtime.protocol.elementwise import EXTENDED
from tests.translate.kit import Trial, snippet

GIVEN = {
    "p": "rand(m, n)",
    "h": "randi([-5, 5], m, n) / 2",  # Halves, zeros and ties.
    "r": "randi(4, 1, m + 3)",
    "q": "randi(4, m + 2, 1)",
    "L": "randn(m, n) > 0",
    "z": "complex(randn(1, m), randn(1, m))",
    "Z": "complex(randn(m), randn(m))",
    "N": "merge(rand(m, n) < 0.4, NaN, randn(m, n))",
    "V": "randn(turn, 3)",  # A matrix that has one row at first.
    "E": "randn(turn - 1, 3)",  # It is empty at first.
    "u": "randn(1, turn - 1)",
    "U": "uint8(255 * rand(m, n))",
    "F": "single(randn(m, n))",
    "P": "sparse(randn(m + 1) .* (rand(m + 1) < 0.4)) + speye(m + 1)",
    "t": "char(randi([97, 100], 1, m + 2))",
    "C": "cellstr(char(randi([97, 98], m + 2, 2)))'",
}


def together(entry):
    """Expressions become one snippet, with an output for each."""
    if entry.endswith(";"):
        return entry
    return " ".join(f"y{place} = {code};" for place, code in enumerate(entry.split(" | "), 1))


def listed():
    text = (Path(__file__).parent / "numbers.txt").read_text().replace("\n  ", " ")
    for line in text.splitlines():
        names, _, entry = line.rpartition(" :: ")
        for name in (names.split() or [""]) if line and not line.startswith("%") else ():
            yield together(entry.replace("$", name))


def interpolations(method):
    calls = (
        f"interp1(x, sin(x), {at}, '{method}'{fill})"
        for at in "sA"
        for fill in ("", ", 0", ", 'extrap'")
    )
    return snippet(together(" | ".join(calls)), x="cumsum(rand(1, 7) + 0.1) - 2")


SNIPPETS = [
    *listed(),
    *(snippet(f"{name}(h)", blind=True) for name in EXTENDED),
    *(snippet(f"{name}(V)", blind=True) for name in ("sum", "max", "std", "cumsum")),
    snippet("x = find(v > 2, 1); y1 = isempty(x); y2 = v(x); y3 = x;", blind=True),
    snippet("A(1, x)", x="{[true, false], [2, 1]}{mod(turn, 2) + 1}"),
    *map(interpolations, ("linear", "nearest", "spline", "pchip")),
    snippet(
        together("isstruct(x) | iscell(x) | class(x) | isa(x, 'struct')"), x="struct('a', {1, 2})"
    ),
    snippet("rgb2gray(x)", x="rand(m, n, 3)"),
    # Each of these is held to the accuracy that Octave itself claims.
    snippet("[y1, y2] = fminbnd(@(x) (x - s) ^ 2 + cos(x), -20, 20);", rtol=1e-6),
    *(
        snippet(f"[y1, y2] = ode45({arguments});", rtol=1e-7)
        for arguments in (
            "@(t, x) [x(2); -x(1)], [0, k], [s, 1]",
            "@(t, x) [x(2); 3 * (1 - x(1) ^ 2) * x(2) - x(1)], 0:0.25:3, [2; k]",
            "@(t, x) t - x, [1, -k], s, odeset('RelTol', 1e-5, 'MaxStep', 1)",
            "@(t, x) 1i * x, [0, 1, 2], z",
        )
    ),
    *(
        snippet(f"{name}(@(x) exp(-x .^ 2), 0, k)", rtol=1e-6)
        for name in ("integral", "quad", "quadgk", "quadl", "quadv", "quadcc")
    ),
    *(snippet(f"{name}(@(a, b) a .* b .^ 2, 0, k, 1, 2)") for name in ("integral2", "dblquad")),
]


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    return Trial(SNIPPETS, tmp_path_factory.mktemp("numbers"), given=GIVEN)


@pytest.mark.parametrize("code", SNIPPETS, ids=str)
def test_a_translation_agrees_with_octave(trial, code):
    trial.check(code)
