"""Each built-in for numbers gives Octave's values, shapes and classes, on seeded arguments."""

import pytest

from pyoctave_ml.runtime.protocol.elementwise import CONSTANTS, EXTENDED, PLAIN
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


def each(names, *forms):
    """For each name, one snippet that has all the forms, with the name for `#`."""
    return [together(*(form.replace("#", name) for form in forms)) for name in names.split()]


def together(*expressions):
    return " ".join(f"y{place} = {code};" for place, code in enumerate(expressions, 1))


def forms(text):
    return together(*text.split(" | "))


SIZES = [
    *each("size numel length ndims rows columns isempty isscalar", *(f"#({x})" for x in "svcATEPtC")),
    *each("isrow iscolumn isvector issquare ismatrix", *(f"#({x})" for x in "svcASTVt")),
    *each("size numel length isempty", "#([])", "#('')", "#({})", "#(['ab'; 'cd'; 'ef'])", "#({1 2; 3 4})"),
    forms("size(A, 1) | size(v, 2) | size(c, 2) | size(A, 3) | size(T, 3) | size(T, 4) | size(v, k)"),
    "[y1, y2] = size(A); [y3, y4] = size(T); [y5, y6, y7] = size(v); [y8, y9, y10] = size(T);",
    "x = []; if k > 1, x = v; end; y1 = size(x, 1); y2 = isempty(x); y3 = length(x);",
    "x = []; if k > 1, x = s; end; y1 = size(x); y2 = isempty(x); y3 = length(x);",
    forms("size_equal(v, w) | size_equal(v, c) | length(zeros(2, 5))"),
]
CONSTRUCTORS = [
    *each(" ".join(CONSTANTS), "#", "#(2, k)", "#(k, 1)"),
    forms("flintmax | intmax | intmin('int8') | eps(A) | eps(1) | NaN(size(v)) | true(k)"),
    *each("zeros ones", "#(k)", "#(k, 1)", "#(1, k)", "#(1, 1)", "#([k, 2])", "#(2, k, 3)", "#(k - 3, 2)"),
    *each("zeros", *(f"#(size({x}))" for x in "svcATt"), "#(2, 'uint8')", "#(r(1:2))", "#(2, 1, 'single')"),
    forms("eye(k) | eye(2, k) | eye(size(A)) | eye(r(1:2))"),
    *each("linspace logspace", "#(0, s)", "#(s, 1, 5)", "#(0, 1, k)", "#(0, pi, 3)"),
    *(f"[y1, y2] = {f}(v, q); [y3, y4] = {f}(1:k); [y5, y6, y7] = {f}(v, c, 1:2);" for f in ("meshgrid", "ndgrid")),
    forms("diag(v) | diag(A) | diag(c, 1) | diag(S, -1) | diag(s) | diag(V) | diag(P) | diag(diag(S))"),
    "y1 = diag(S); y1(1) = 0; y2 = diag(S + 1); y2(1) = 0;",
    forms("blkdiag(A, v, 1) | toeplitz(v) | toeplitz(z) | toeplitz([1; c], [1, r]) | hankel(v) | hankel([c; 1], [1, r])"),
    forms("vander(v) | vander(c, 2) | hilb(k) | hamming(k) | hanning(k) | blackman(k + 2)"),
    together(*(f"magic({n})" for n in range(1, 11))),
]
ELEMENTWISE = [
    *each(" ".join(PLAIN), "#(s)", "#(p)", "#(h)", "#(k)", "#(1:3)"),
    *(snippet(f"{name}(h)", blind=True) for name in EXTENDED),
    *each("exp sqrt abs sign round real imag conj angle", "#(z)", "#(F)"),
    *each("exp abs floor isnan", "#(L)", "#(N)"),
    forms("abs(int8(-128)) | abs(P) | round(U) | round([0.5 2.5 -0.5]) | sqrt(-4) | log(-1) | (-8)^(1/3)"),
    *each("sec csc cot sech csch coth sinc erf erfc erfcx gamma atand nextpow2", "#(s)", "#(h)"),
    *each("erfinv erfcinv gammaln lgamma psi asind acosd", "#(p)"),
    *each("sind cosd tand", "#(45 * (-8:8))", "#(90 * (-4:4)) == 0"),
    *each("atan2 atan2d hypot mod rem max min", "#(A, B)", "#(v, c)", "#(h, 2)", "#(k, 2)", "#(h, h(1, :))", "#(r, k)"),
    *each("mod rem max min", "#(U, 7)", "#(L, 2)", "#(N, 0)", "#(k, k - 1)", "#((1:9) / 10, 0.1)", "#(F, 1)"),
    *each("beta betaln besseli besselj besselk bessely", "#(2, p)"),
    *each("gcd lcm bitand bitor bitxor", "#(r, 6)", "#(k, 2)", "#(U, uint8(1))"),
    forms("factorial(r) | factorial(k) | nthroot(A, 3) | nthroot(27, 3) == 3 | bitshift(r, 2) | bitshift(9, -k)"),
    forms("complex(s, 1) | complex(v, w) | nchoosek(9, k) | nchoosek(r, 2) | isprime(0:30) | primes(9 * k)"),
    "[y1, y2] = log2(p);",
    *each("plus minus times rdivide ldivide power eq ne lt le gt ge and or xor", "#(h, p)", "bsxfun(@#, v, c)"),
    *each("mtimes mrdivide mldivide", "#(S, S')"),
    forms("mpower(S, 2) | plus(v, w, 1) | not(h) | uminus(L) | transpose(Z) | ctranspose(Z) | colon(1, k) | colon(0, 0.5, k)"),
    forms("bsxfun(@max, A, c) | bsxfun(@(a, b) a .* b + 1, c, v) | bsxfun('minus', A, mean(A))"),
]
_EVERY_WAY = ("#(v)", "#(c)", "#(A)", "#(V)", "#(A, 1)", "#(A, 2)", "#(v, 1)", "#(T)", "#(T, 2)", "#(T, 3)")
REDUCTIONS = [
    *each("sum prod sumsq meansq mean median any all cumsum cumprod cummax cummin", *_EVERY_WAY, "#(s)"),
    *each("sum prod mean median mode any all max min std var", "#(#(h))", "#(h(:))", "#(r)", "#(#(V))"),
    *each("sum prod any all", "#([])", "#(u)", "#(E)", "#(E, 2)", "#(zeros(0, 0))", "#(N)", "#(L)", "#(A, k)", "#(t)"),
    *each("sum cumsum mean max min diff", "#(L)", "#(z)", "#(F)", "#(U)", "#(1:k + 1)"),
    forms("sum(P) | sum(P, 2) | sum(sum(P)) | sumsq(z) | mode(h) | mode(h, 2) | mean(A, 3) | sum(sum(A, 2))"),
    forms("nnz(h) | nnz(h(:) > 0) | nnz(P) | vecnorm(A) | vecnorm(A, 1, 2) | sum(A(c > -1, :))"),
    *each("std var", "#(v)", "#(A)", "#(V)", "#(s)", "#(A, 1)", "#(A, 0, 2)", "#(V, [], 1)", "#(z)", "#(T, 0, 3)"),
    *each("max min", "#(s)", "#(V)", "#(N)", "#(N, [], 2)", "#(T, [], 3)", "#(u)", "#([1 NaN 3])", "#(k > 1, 0)"),
    *(
        f"[y1, y2] = {name}({x});"
        for name in ("max", "min")
        for x in ("r", "h", "V", "N, [], 2", "N(:)", "u", "z", "L", "T", "[NaN NaN]", "[NaN -Inf Inf]")
    ),
    forms("diff(v) | diff(A) | diff(V) | diff(r, 2) | diff(A, 1, 2) | diff(s)"),
    *each("trapz cumtrapz", "#(v)", "#(v, w)", "#(c, A)", "#(0.5, A, 2)"),
    *(snippet(f"{name}(V)", blind=True) for name in ("sum", "max", "std", "cumsum")),
]
SNIPPETS = [*SIZES, *CONSTRUCTORS, *ELEMENTWISE, *REDUCTIONS]


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    return Trial(SNIPPETS, tmp_path_factory.mktemp("numbers"), given=GIVEN)


@pytest.mark.parametrize("code", SNIPPETS, ids=str)
def test_a_translation_agrees_with_octave(trial, code):
    trial.check(code)
