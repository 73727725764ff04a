"""The language itself, translated and held to Octave: chosen snippets, and programs at random."""

import subprocess
import sys

import numpy as np
import pytest

from pyoctave_ml.translate.program import Module, Program
from tests.translate import programs
from tests.translate.kit import Trial, helper_module, snippet

CELL = "{1.5, 2.5, 4.5, turn}"
WORD = "'hello world'"

INDEXING = [
    *("T([1 2], [2 1], 2)", "T([2 1], 1, :)", "T([2 1], :, [2 1])"),
    *("v(k)", "v(end)", "v(2:end)", "v(1:end - 1)", "v(end:-1:1)", "v(k:-1:1)", "v(1:k - 2)"),
    *(
        "v([1 1 2])",
        "v(v > 0)",
        "c(c > 0)",
        "c([1 2])",
        "v(:)",
        "c(k, 1)",
        "v(1, 2:end)",
        "c(:, 1)",
    ),
    *("A(k)", "A(:)", "A(A > 0)", "A([1 2; 3 4])", "A(2:3)", "A(k, :)", "A(:, end)", "A(k, end)"),
    *("A([1 2], [2 1])", "A(c > 0, :)", "A(2:end, [1 2])", "A(end:-1:1, 1:2)", "c(:, [1 1])"),
    *("T(:, :, 2)", "T(k, :, 1)", "T(1, 2, 2)", "T(:, 1, :)", "T(k, :)", "v(1:2:end)", "s(1)"),
]
OPERATORS = [
    *("1 / 0", "1 / (k - k)"),
    *("c - v", "A - c", "A + A(1, :)", "c * v", "v * c", "v * A", "A' * c", "S \\ c", "v / S"),
    *("(v > 0) + (w > 0)", "(v > 0) * (c > 0)", "-(v > 0)", "~(s > 0)", "~v", "v > 0 & w < 0"),
    *(
        "(1:m) .^ 20",
        "2 ^ -k",
        "S ^ 2",
        "v .^ 0.5",
        "(-8) ^ (1 / 3)",
        "(v + 1i)'",
        "T - A",
        "c \\ d",
    ),
    *("1:0.1:1.3", "k:-1:0", "1:k / 2", "0:s", "s > 0 && k > 1", "-s ^ 2", "s < 1 < 2", "2 .\\ v"),
    *("[v, s]", "[s; c]", "[v; w]", "[c, A]", "[A; A(1, :)]", "[1 2; 3 s]", "[[], v]", "[c, d]'"),
    *("[S, c; v, 1]", "[S > 0, c > 0; v > 0, true]", "[A, B; A, 1i * B]"),
]
ASSIGNING = [
    "y1 = v; y2 = y1; y2(1) = 0;",
    "y = A; t = y(1, :); y(1, :) = y(2, :); y(2, :) = t;",
    "v(k) = 0; y = v;",
    "y = 1:3; y(2) = 0.5;",
    "y = v > 0; y(1) = 7;",
    "y = A; y(y > 0) = -y(y > 0);",
    "y = A; y(:) = 1:numel(A);",
    "y = A; y([1 3]) = [7 8];",
    "y = v; y(end + 1) = s;",
    "y = c; y(end + 3) = s;",
    "y = c; y(:, end + 1) = d;",
    "y = v; y(end + 1, :) = w;",
    "y = s; for j = 1:3, y(j + 1) = y(j) / 2; end",
    "for j = 1:3, y(j) = j * s; end",
    "for j = 1:3, y(:, j) = j * c; end",
    "for j = 1:2, y(:, :, j) = j * A; end",
    "y = []; for j = 1:3, y = [y; j * v]; end",
    "y = []; for j = 1:3, y = [y, j * c]; end",
    "y = []; for j = 1:3, y = [y; j]; end",
    "y = 0; for j = 1:2, y = y + A; end",
    "y = v; y(k) = [];",
    "y = c; y(y < 0) = [];",
    "y = A; y(:, 1) = []; y(end, :) = [];",
    "y = s; y += 2; y *= 3; y++;",
    "y1 = y2 = s;",
    "[y1, y2] = size(A); [~, y3] = size(A);",
    "y = T; y(:, :, 1) = A;",
    "y1 = v; y2 = w; [y1(1), y2(end)] = max(c);",
]
FLOW = [
    "y = 0; for each = v, v(end) = 0; y = y + each; end",
    "if v > 0, y = 1; elseif s > 0, y = 2; else, y = 3; end",
    "y = 0; if v(v > 100), y = 1; end",
    "switch k, case 1, y = 10; case {2, 3}, y = 20; otherwise, y = 0; end",
    "y = 0; while y < k, y = y + 0.75; end",
    "y = 0; do, y++; until y > k",
    "j = 0; y = 0; while ++j <= numel(v) && y < 2, y += abs(v(j)); end, y = y + j;",
    "j = 1; for n = 1:3, y(j++) = n * s; end, y(j--) = 7; y = y + j;",
    "j = 5; if s > 0 && (j = 0.5) > 0, y = j; else, y = -j; end",
    "y1 = (x = v) * 2; x(1) = 9; y2 = v; y3 = (k += 2) * 2 + k;",
    "x = 10; for j = 1:12, x = x ^ 3; end, y = x;",
    "y = 0; for column = A, y = y + column' * column; end",
    "y = 0; for j = 1:numel(v), y = y + v(j) * j; end",
    "for j = 1:numel(v), if v(j) > 0, break; end, end, y = j;",
    "y = 1; for j = 1:3, if j == k, return; end, y = y + j; end",
    "try, y = v(100); catch, y = -1; end",
    "try, y = v(k - k); catch, y = -1; end",
    "try, y = sum(v(2:100)); catch, y = -1; end",
    "y = v; try, y(k - k) = 1; catch, y(end + 1) = 2; end",
    "y = []; for j = 0:2, y = [y, sum(v(1:j - 1))]; end",
    "y = S; y(1:size(S, 1) + 1:end) = 0;",
    "for j = 0:1, fprintf('%.3d\\n', j); end, y = 1;",
    "y = 1; unwind_protect, y = 2; unwind_protect_cleanup, y = y + 1; end_unwind_protect",
    "lambda = s; len = 2; np = v; I = 3; y = lambda * len * I + numel(np);",
]
HOLDERS = [
    "f = @(x) s * x; s = 0; y = f(2);",
    "f = @(x) v * x; v(1) = 0; y = f(2);",
    "f = @(a, b) a .* b; g = @(x) f(x, x) + 1; y = g(v);",
    "p.a = v; p.b.c = s; q = p; q.a(1) = 0; y1 = p; y2 = q;",
    "for j = 1:2, p(j).x = j * s; end, y = [p.x];",
    "p.list = []; for j = 1:2, p.list(end + 1) = j; end, y = p.list;",
    "name = 'b'; p.(name) = s; y = p.b;",
    "y = {}; for j = 1:3, y{end + 1} = j * v; end",
    "for j = 1:3, y{j} = j * c; end, y{2}(1) = 0;",
    "y = {s, 'a'; v, 'b'}; y{2, 1} = 3;",
    snippet("y1 = C{2}; y2 = C(2:3); y3 = [C{:}]; y4 = [C, {s}];", C=CELL),
    snippet("y = C; y(2) = []; [y1, y2] = C{1:2};", C=CELL),
    snippet("y1 = t(1:5); y2 = [t, '!']; y3 = t(end:-1:1); y4 = t == 'o'; y5 = t - 'a';", t=WORD),
    snippet("y = t; y(1) = 'J'; y(end + 1) = '!'; y(y == 'o') = [];", t=WORD),
    "function y = f(s, scale)\nif nargin < 2, scale = 2; end\ny = s * scale;\nend",
    "function y = f(s, varargin)\ny = s + nargin + numel(varargin);\nend",
    "function y = f(A, c)\ny = [half(c), half(A)] + half(1);\nend\n"
    "function y = half(x)\ny = x / 2;\nend",
    "function y = f(c)\ny = left(c);\nend\nfunction y = left(x)\ny = x(:, 1)' * x;\nend",
    "function y = f(v)\ny = g(v) + g(v > 0) + g(1:numel(v));\nend\n"
    "function y = g(x)\ny = -x; y(1) = 0.5;\nend",
    "function y = f(k)\nif k < 2, y = 1; else, y = k * f(k - 1); end\nend",
    "function y = f(v)\ny = 0;\nfunction add(x)\ny = y + x * v(1);\nend\nadd(1); add(2);\nend",
    "function y = f(s)\npersistent calls\nif isempty(calls), calls = 0; end\n"
    "calls = calls * 0 + 1; y = calls * s;\nend",
]
# Indices that count from 0 inside, until something needs them to count from 1.
COUNTING = [
    "at = find(v > 0); y1 = v(at); y2 = w(at); y3 = numel(at);",
    "at = find(v > 0); y1 = v(at) + w(at); y2 = at * 2;",
    "at = find(v > -99); y1 = v(at) + w(at); at(1) = 2; y2 = v(at);",
    "at = find(v > -99); y1 = v(at) + w(at); y2 = at - 1; y2(1) = 9; y3 = v(at);",
    "at = find(v > -99); y = 0; for j = at, y = y + v(j) * w(j); end",
    "at = find(v > 0); some = at(w(at) > 0); y = v(some);",
    "j = 1; y = 0; while j < numel(v), y = y + v(j) * v(j + 1); j += 1; end",
    "j = 1; y = 0; while j <= numel(v), y = y + v(j) * w(j) * v(j); j *= 2; end",
    "j = 1; if s > 0, j = k; end, y = v(j) + w(j);",
    "j = 1; if s > 0, j = 4 / 2; end, y = v(j) + w(j);",
    "j = 2; f = @() v(j) + w(j); j = 1; y = f() + v(j);",
]
COUNTER = "\nend\nfunction y = next()\ndisp('called'); y = 2;\nend"
ONCE = [
    f"function y = f(s)\nswitch next(), case 1, y = 1; case 2, y = s; end{COUNTER}",
    f"function y = f(c)\nfor j = 1:2, y(:, j) = c * next(); end{COUNTER}",
]
CALLS = [
    "y = s; if exist('OCTAVE_VERSOIN'), y = 0; end",
    "h = size(A); y = 0; for j = 1:h, y = y + A(j, 1); end",
    snippet("y = 1 + x(2:end)' * x(2:end);", x="randn(turn, 1)"),
    "function y = f(v)\nif isstruct(v), p = v; else, p.a = v; end\ny = p.a;\nend",
    "function y = f(s, p)\nif nargin < 2, p.a = 2; p.b = 3; end\ny = s * p.a + p.b;\nend",
    "function [y, z] = f(s)\ny = s;\nif nargout > 1 && s > -99, z = 1; end\n"
    "if nargout == 2, z = z + 1; end\nend",
    "function y = f(A, j)\nif nargin < 2, j = find(size(A) > 99, 1); end\n"
    "if isempty(j), j = 2; end\ny = max(A, [], j);\nend",
]
NESTED = [
    "function [x, y] = f(s)\nfunction set(t)\nx = 2 * t;\nend\nset(s); y = x + 1;\nend",
]
DRAWN = {name: f"round(4 * randn({a}, {b})) / 2" for name, (a, b) in programs.ARGUMENTS.items()}
PROGRAMS = [
    snippet(
        f"function [{', '.join(programs.OUTPUTS)}] = f({', '.join(DRAWN)})\n"
        f"{programs.program(seed)}\nend",
        **DRAWN,
    )
    for seed in range(40)
]
SNIPPETS = [
    snippet(code, m="m") if isinstance(code, str) else code
    for code in (
        *INDEXING,
        *OPERATORS,
        *ASSIGNING,
        *FLOW,
        *HOLDERS,
        *COUNTING,
        *ONCE,
        *CALLS,
        *NESTED,
    )
]


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    return Trial([*SNIPPETS, *PROGRAMS], tmp_path_factory.mktemp("language"))


@pytest.mark.parametrize("code", SNIPPETS, ids=lambda code: str(code).partition(" | ")[0])
def test_a_snippet_agrees(trial, code):
    trial.check(code)


@pytest.mark.parametrize("code", PROGRAMS, ids=range(len(PROGRAMS)))
def test_a_drawn_program_agrees(trial, code):
    trial.check(code)


def translated(text, tmp_path):
    module = Module("f", "f", text)
    return Program(tmp_path, [module]).source(module)


def test_comments_and_blank_lines_stay_in_place(tmp_path):
    text = """function y = f()
% Help, with a \\ and \"\"\" in it.

% First.
y = 1;  % One.

if y > 0  % Always.
  % Inside.
  y = 2;
else
  % Nothing here.
end
% Last.
end
"""
    source = translated(text, tmp_path).text
    names = {}
    exec(source, names)
    assert names["f"].__doc__ == 'Help, with a \\ and """ in it.'
    body = [line.strip() for line in source.partition('it."""')[2].strip().splitlines()]
    assert body[:6] == [
        "# First.",
        "y = 1  # One.",
        "",
        "if y > 0:  # Always.",
        "# Inside.",
        "y = 2",
    ]
    assert body[-3:] == ["# Nothing here.", "# Last.", "return y"]


def test_a_long_line_has_its_comment_above_it(tmp_path):
    words = "long " * 18
    text = f"function y = f()\ny = 1; % {words}\ny = 2; %#ok<NASGU>\nend\n"
    lines = [line.strip() for line in translated(text, tmp_path).text.strip().splitlines()]
    assert lines[1:4] == [f"# {words.strip()}", "y = 1", "y = 2"]


def test_indices_count_from_zero(trial):
    assert "at = np.flatnonzero(v > 0)\n" in trial.source(snippet(COUNTING[0], m="m")).text
    assert "v[j] * v[j + 1]" in trial.source(snippet(COUNTING[6], m="m")).text


def test_what_octave_showed_too_little_of_is_not_cut_short(tmp_path):
    """It only ever saw one element, whole numbers, and a search that found something."""
    summing = "function y = f(s)\ny = 0;\nfor j = 1:numel(s), y = y + s(j); end\nend"
    halving = (
        "function y = f(s)\nif s > 99, y = g(s / 2); else, y = g(2); end\nend\n"
        "function y = g(n)\ny = n;\nif n < 9, y = sum(1:n); end\nend"
    )
    finding = snippet("y = 0; if strfind(t, 'o'), y = 1; end", t=WORD)
    trial = Trial([summing, halving, finding], tmp_path)
    names = {"oc": helper_module()}
    for code in (summing, halving, finding):
        exec(trial.source(code).text.replace("import octave_helpers as oc", ""), names)
    assert (names["snippet0"](2.5), names["snippet0"]([1, 2])) == (2.5, 3)
    assert names["snippet1"](101) == 50.5
    assert (names["snippet2"]("no"), names["snippet2"]("yes")) == (1, 0)


def test_a_matrix_that_may_be_a_vector_may_be_given_1d(tmp_path):
    code = snippet(
        "y = 0; if isvector(M), y = M(2); end", M="{ones(3, 1), eye(3)}{mod(turn, 2) + 1}"
    )
    names = {"oc": helper_module()}
    text = Trial([code], tmp_path).source(code).text
    exec(text.replace("import octave_helpers as oc", ""), names)
    assert names["snippet0"](np.array([4.0, 5.0])) == 5


def test_a_field_of_one_element_may_be_a_number(tmp_path):
    code = snippet("y = x.w' * x.w;", x="struct('w', randn(turn, 1))")
    names = {}
    exec(Trial([code], tmp_path).source(code).text, names)
    assert names["snippet0"]({"w": 3}) == 9


def test_files_find_private_functions_packages_and_scripts(tmp_path):
    def function(name, factor):
        return f"function y = {name}(x)\ny = {factor} * x;\nend\n"

    modules = [
        Module("main", "main", "setup;\nx = a.area(size_) + b.area(10) + f(100)\n"),
        Module("setup", "setup", "size_ = 1;"),
        Module("a.area", "a.area", function("area", 2)),
        Module("b.area", "b.area", function("area", 3)),
        Module("f", "f", function("f", 0)),
        Module("f", "private.f", function("f", 4)),
    ]
    program = Program(tmp_path, modules)
    for module in modules:
        file = tmp_path / f"{module.python.replace('.', '/')}.py"
        file.parent.mkdir(exist_ok=True)
        file.write_text(program.source(module).text)
    done = subprocess.run([sys.executable, "main.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == ["x", "=", "432"], done.stderr


def test_code_that_never_ran_is_still_python(tmp_path):
    source = translated(
        "function x = f(x, v)\nx(:) = v; x(1, :) = v'; x(x > 0) = [];\nend", tmp_path
    )
    compile(source.text, "f.py", "exec")
    assert not source.gaps


COVERED = "dbtype"


def test_a_listing_of_the_octave_source_is_left_out(tmp_path):
    source = translated("function y = f()\ndbtype f.m\ny = 1;\nend\n", tmp_path)
    assert not source.gaps and "dbtype" not in source.text


def test_an_assignment_is_never_made_twice(tmp_path):
    source = translated("function y = f()\nk = 1;\ny = zeros(++k);\nend\n", tmp_path)
    assert list(source.gaps) == [3]


def test_what_has_no_translation_raises_and_the_rest_goes_on(tmp_path):
    source = translated("function y = f()\nx = evalin('base', 'x');\ny = x + 1;\nend\n", tmp_path)
    assert list(source.gaps) == [2]
    assert "# Octave: x = evalin('base', 'x')\n    x = oc.untranslated(" in source.text
    assert "y = x + 1" in source.text
