import pytest

from pyoctave_ml import syntax
from pyoctave_ml.syntax import FileKind, Header, parse


@pytest.mark.parametrize(
    ("text", "name", "inputs", "outputs", "line"),
    [
        ("function f\nx = g(1);", "f", "", "", 1),
        ("function f, x = g(1); end", "f", "", "", 1),
        ("function y = f(x) y = g(z); end", "f", "x", "y", 1),
        ("function[a b,varargout]=f(x,~,varargin)", "f", "x ~ varargin", "a b varargout", 1),
        ("function [] = f() % y = f(x)", "f", "", "", 1),
        ("function [a, ... it's (\n b] = ...\n f(x, % c\n y)", "f", "x y", "a b", 1),
        ("function y = f(a = [1, b], c = 'd,%)', e = g(h, i))", "f", "a c e", "y", 1),
        ("%{\nfunction no\n#{\n#}\nx\n%}\n# c\nfunction y = p.f(x)", "p.f", "x", "y", 8),
        ("% c\r\rfunction y = f(x)\r y = (x + ';", "f", "x", "y", 3),
        ("function", "", "", "", 1),
    ],
)
def test_a_function_file_has_a_header(text, name, inputs, outputs, line):
    header = Header(name, tuple(inputs.split()), tuple(outputs.split()), line)
    assert (syntax.file_kind(text), syntax.first_function(text)) == (FileKind.FUNCTION, header)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("", FileKind.SCRIPT),
        ("1;\nfunction f\nend", FileKind.SCRIPT),
        ("functions(h)", FileKind.SCRIPT),
        ("% c\nclassdef f\nend", FileKind.CLASSDEF),
    ],
)
def test_other_files_have_none(text, kind):
    assert (syntax.file_kind(text), syntax.first_function(text)) == (kind, None)


@pytest.mark.parametrize(
    ("before", "first", "after"),
    [
        ("", "function f\n if a, end", ""),
        ("1;\n", "function f\n x(end)\nend", "\nf();"),
        ("", "function f\n function inner\n end\nend", ""),
        ("", "function f\n x = [1 (2\nend", ""),
        ("", "function f\n if a\nend", ""),
        ("", "function f\n end\n x = 'a\nend", ""),
    ],
    ids=["no end", "script", "nested", "open bracket", "missing end", "extra end"],
)
def test_each_function_becomes_a_file_on_its_own_lines(before, first, after):
    second = "function y = g(x)\n y = 'function';" + ("" if "if a, end" in first else "\nend")
    text = f"{before}{first}\n%{{\nfunction no\n%}}\n{second}{after}\n"
    f, g = syntax.split_functions(text)
    assert (f.header.name, g.header.name, g.text) == ("f", "g", second)
    assert f.text.removesuffix("\n%{\nfunction no\n%}") == first
    (function,) = parse(g.as_file()).body
    assert function.line == text.splitlines().index("function y = g(x)") + 1


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("function y = f(x)\n y = g(x(end)) + pi + local(1); y(2);\nfunction local(h)", "g pi"),
        ("function f(h)\n h(1);\nfunction g\n h(1);", "h"),
        ("[a, b(k), ~] = deal(1); a(1); b(1); s.t(2).u = 1; s.v(3)", "deal k"),
        ("sigmoid = sigmoid(z);", "sigmoid z"),
        ("for k = 1:3, k(1), end, global g h = n, g(h), try, catch err, err.a, end", "n"),
        ("f = @(t, u) t(u) + w(1); g = 1; h = @g;", "w g"),
        ("feval('a'); cellfun(\"b\", {}); disp('c(1)') % d(1)", "feval a cellfun b disp"),
        ("hold on", "hold"),
        ("function f(x)\n y = (g(x;\nend\nfunction h\n k('\n m(1)\nend", "g k m"),
    ],
)
def test_names_called_leave_out_variables(text, names):
    assert syntax.names_called(text) == set(names.split())


def test_strings_and_packages():
    text = "load ../a.txt % 'no'\nx = ['b''', \"c\"]'; pkg load io optim; pkg('load', 'image') ("
    assert syntax.strings_written(text)[:3] == ["../a.txt", "b'", "c"]
    assert syntax.packages_loaded(text + ")\npkg unload x\n% pkg load y") == {
        "io",
        "optim",
        "image",
    }


def test_dropped_spellings_are_found_only_in_code():
    found = syntax.dropped_spellings("a = b .+ 1.+2 ** '**' % .-\nc = d.**2 \\\n \\ e ... \\\n")
    places = [(each.line, each.column, each.text, each.symbol) for each in found]
    assert places == [
        (1, 7, ".+", "+"),
        (1, 15, "**", "^"),
        (2, 6, ".**", ".^"),
        (2, 11, "\\", "..."),
    ]


@pytest.mark.parametrize(
    ("gap", "is_empty"), [("", True), ("% J = 1;\n", True), ("J = 1;\n", False)]
)
def test_an_empty_gap(gap, is_empty):
    text = f"J = 0;\n% ===== YOUR CODE HERE =====\n% Hint.\n\n{gap}\n% ============\nJ = J(:);"
    assert syntax.has_empty_gap(text, "YOUR CODE HERE") is is_empty


def test_a_function_without_end_keeps_its_last_comments():
    first, _ = syntax.split_functions("function f\n% GAP\n% ==========\nfunction g")
    assert syntax.has_empty_gap(first.text, "GAP")


@pytest.mark.parametrize(
    ("question", "text", "answer"),
    [
        (syntax.names_used, "nargin + s.t + f(@g, 'exist') % u", {"nargin", "s", "f", "g"}),
        (syntax.numbers_written, "x2 = [1e-3 -2 2 3i 1e999 '7'] % 8", [0.001, 2]),
        (syntax.has_persistent, "function f, persistent n", True),
        (syntax.has_persistent, "global n % persistent", False),
        (syntax.globals_without_value, "global a b = 1 c; persistent d", {"a", "c"}),
        (syntax.strings_compared, "switch m, case {'a', 'b'}, f('c'), end", ["a", "b"]),
        (syntax.strings_compared, "if strcmpi(m, 'a'), error('b'), end", ["a"]),
        (syntax.cancels_against_one, "y = a + 1 - normcdf(z) .^ 2", True),
        (syntax.cancels_against_one, "y = 2 * erf(x) - 1.0", True),
        (syntax.cancels_against_one, "y = 0.1 - exp(x) - 10, z = 1 - f(x)", False),
        (syntax.takes_log_of_one_minus, "log(1 - h + eps)", True),
        (syntax.takes_log_of_one_minus, "log(1 + h) * (1 - h) + log()", False),
        (syntax.counted_from_end, "x(end - a, 1:end-b) + x(end-c+1:end)", {"a", "b"}),
        (syntax.wrapped_or_capped, "mod(a + 1, n) + circshift(x, -b) + min(c, 3)", {"a", "b", "c"}),
        (syntax.wrapped_or_capped, "min(x) + min(x, [], k) + max(k, 1)", set()),
        (syntax.computes_nothing, "function g = f(t)\ng = zeros(size(t)); g = g(:); % a*b", True),
        (syntax.computes_nothing, "function g = f(t)\ng = t';", False),
        (syntax.computes_nothing, "function g = f(t)\ng = sum(t);", False),
        (syntax.computes_nothing, "function g = f(t)\nif t, g = 1; end", False),
    ],
)
def test_a_question_about_a_tree(question, text, answer):
    assert question(parse(text)) == answer
