import pickle
import random
import subprocess
import sys

import pytest

from pyoctave_ml import syntax
from pyoctave_ml.syntax import MAX_CHARACTERS, MAX_NESTING, ParseError, Refusal, parse, tree, walk
from tests.support import ROOT
from tests.syntax.printing import printed

PROGRAM = """\
% Help.
function [a, b] = f(x, ~, n = 2)
  arguments
    x (1,:) double {mustBeReal} = 1
    options.?Shape
  end
  global g h = 1
  hold on;
  if x, a = 1, elseif (n) a = 2; else a = 3; end
  switch x, case {1, 'b'}, return, otherwise, end
  for k = 1:n, continue, endfor
  while x, x--; end
  do x += 1; until x > 2 # Done.
  try, g{1}.(x)(:); catch err, b = @(t) [t' -1; "s"]; end
  unwind_protect, b = @sin; unwind_protect_cleanup, a = x(end); end_unwind_protect
  function inner, end
end
"""


def refusal(text):
    with pytest.raises(ParseError) as raised:
        parse(text)
    return raised.value


@pytest.mark.parametrize(
    ("source", "meaning"),
    [
        ("-a^b'", "(-((a ^ b)'))"),
        ("2^-1^2", "((2 ^ (-1)) ^ 2)"),
        ("~a == b ~= c", "(((!a) == b) != c)"),
        ("a**b .+ c.**d", "((a ^ b) + (c .^ d))"),
        ("1:n+1 < 2:2:k", "((1:(n + 1)) < (2:2:k))"),
        ("[a -1, a - 1, a-1 (2), a' 'b']", "[a, (-1), (a - 1), (a - 1), 2, (a'), 'b']"),
        ("[1 2 % c\n 3 ...\n 4;]", "[1, 2; 3, 4]"),
        ("{c{k -1} {1}, @(x) x +1}", "{c{(k - 1)}, {1}, (@(x) (x + 1))}"),
        ("f(a ', 'b',\n :)(end).if.(k)", "f((a'), 'b', :)(end).if.(k)"),
        ("[a, ~, c(2).d] = b = @p.q", "([a, ~, c(2).d] = (b = @p.q))"),
        ("1.*2./3.'", "((1 .* 2) ./ (3.'))"),
        ("a \\\n + b \\ c", "(a + (b \\ c))"),
        ("pi -1", "(pi - 1)"),
        ("a - 1", "(a - 1)"),
        ("a ...\n = 1", "(a = 1)"),
        ("arguments = 1", "(arguments = 1)"),
    ],
)
def test_an_expression_has_its_tree(source, meaning):
    (statement,) = parse(source).body
    assert printed(statement.value) == meaning


def test_each_statement_has_its_node():
    file = parse(PROGRAM)
    (function,) = file.body
    assert [each.name for each in function.outputs] == ["a", "b"]
    assert list(map(printed, function.inputs)) == ["x", "~", "n = 2"]
    assert [(each.text, each.line) for each in file.comments] == [("% Help.", 1), ("# Done.", 13)]
    block, shared, hold, choice, switch, loop, _, until, attempt, protect, inner = function.body
    first, second = block.validations
    assert (first.name, first.class_name, printed(first.default)) == ("x", "double", "1")
    assert (len(first.size), len(first.validators), second.name) == (2, 1, "options.?Shape")
    assert list(map(printed, shared.variables)) == ["g", "h = 1"]
    assert (hold.function.name, hold.words[0].value, hold.prints) == ("hold", "on", False)
    assert [branch.body[0].prints for branch in choice.branches] == [True, False]
    assert printed(choice.otherwise[0].value) == "(a = 3)"
    assert (printed(switch.branches[0].test), switch.otherwise) == ("{1, 'b'}", ())
    assert (printed(loop.values), loop.body[0].keyword) == ("(1:n)", "continue")
    assert printed(until.test) == "(x > 2)"
    assert (attempt.error.name, len(attempt.handler)) == ("err", 1)
    assert printed(protect.cleanup[0].value) == "(a = x(end))"
    assert inner.name == "inner"


def test_a_name_on_the_line_after_catch_is_a_statement():
    (attempt,) = parse("try\ncatch % why\n  report\nend").body
    assert (attempt.error, printed(attempt.handler[0].value)) == (None, "report")


def test_functions_without_end_stop_at_their_last_statement():
    text = "function f\n  if a, end\n\n% Of g.\nfunction g(x)\n  x;\n"
    sources = [text[each.start : each.end] for each in parse(text).body]
    assert sources == ["function f\n  if a, end", "function g(x)\n  x;"]


def assert_positions_hold(text, file):
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for node in walk(file):
        assert all(node.start <= each.start <= each.end <= node.end for each in tree.children(node))
        first_line = text[node.start : node.end].replace("\r", "\n").partition("\n")[0]
        assert lines[node.line - 1][node.column - 1 :].startswith(first_line)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_nodes_know_their_places(line_end):
    text = ("%{\n %{\n %}\n)\n%}\n" + PROGRAM).replace("\n", line_end)
    file = parse(text)
    assert_positions_hold(text, file)
    (test,) = [node.test for node in walk(file) if isinstance(node, tree.DoUntil)]
    assert (test.line, test.column, text[test.start : test.end]) == (18, 20, "x > 2")


@pytest.mark.parametrize(
    ("text", "character", "message"),
    [
        ("a = 1;\nb = a \N{EN DASH} 1", "\N{EN DASH}", "line 2, column 7: .*U.2013 EN DASH"),
        ("a =\xa01", "\xa0", "line 1, column 4: .*NO-BREAK SPACE"),
        ("a = \udcd0", "\udcd0", "line 1, column 5: .*byte 0xD0"),
        ("a = 'b\nc'", "'", "line 1, column 5: a string is not closed"),
        ("a = (1));", ")", r"line 1, column 8: unexpected '\)'"),
        ("a = 1 +\n2", "\n", "line 1, column 8: unexpected end of line"),
        ("if a\n", "", "line 2, column 1: the text ends too soon"),
        ("function f\nif a\nfunction g", "\n", "line 2, column 5: the function ends too soon"),
        ("[a, 1] = f()", "1", "line 1, column 5: this cannot be assigned to"),
        ("function [a(1)] = f", "[", "line 1, column 10: a function's outputs"),
    ],
)
def test_an_error_says_where_and_why(text, character, message):
    with pytest.raises(ParseError, match=message) as raised:
        parse(text)
    assert (raised.value.reason, raised.value.character) == (Refusal.SYNTAX, character)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    assert raised.value.__context__ is None  # Once Dask is imported, that is pickled too.


def test_a_classdef_is_declined():
    error = refusal("% A shape.\nclassdef Shape < handle\n properties\n end\nend")
    assert (error.reason, error.line) == (Refusal.CLASSDEF, 2)


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("(", ")"),
        ("[", "]"),
        ("f(", ")"),
        ("!", ""),
        ("@() ", ""),
        ("a = ", ""),
        ("if a\n", "\nend"),
    ],
)
def test_nesting_has_a_limit(opening, closing):
    def nested(depth):
        return opening * depth + "1" + closing * depth

    assert parse(nested(MAX_NESTING // 2 - 2)).body
    assert refusal(nested(MAX_NESTING + 1)).reason is Refusal.TOO_DEEP
    assert refusal(nested(3000)).reason is Refusal.TOO_DEEP


def test_size_has_a_limit():
    assert parse("%" * MAX_CHARACTERS).comments
    assert refusal("%" * (MAX_CHARACTERS + 1)).reason is Refusal.TOO_LARGE


@pytest.mark.parametrize(
    "text",
    ["a" + "+a" * 3000, "a" + "(1).b'" * 1000, "if a\n" + "elseif a\n" * 3000 + "end"],
    ids=["sum", "index", "elseif"],
)
def test_a_long_chain_is_not_nesting(text):
    file = parse(text)
    assert len({repr(node) and node for node in walk(file)}) > 3000
    ask_everything(text, file)


def ask_everything(text, file):
    for question in (syntax.first_function, syntax.split_functions, syntax.names_called):
        question(text)
    for question in (syntax.packages_loaded, syntax.strings_written, syntax.modernized):
        question(text)
    if file:
        for question in (syntax.cancels_against_one, syntax.takes_log_of_one_minus):
            question(file)
        for question in (syntax.counted_from_end, syntax.wrapped_or_capped):
            question(file)


def test_any_text_gives_a_tree_or_a_placed_error():
    rng = random.Random(0)
    words = [token.text for token in syntax.tokenize(PROGRAM)]
    words += [*" \t\r\n\0\\'\"%#$`\udcff\N{EN DASH}", "...", "%{\n", "\n%}", "0x", ".+", "classdef"]
    trees = 0
    for _ in range(1500):
        text = "".join(rng.choices(words, k=rng.randint(1, 8)))
        if rng.random() < 0.3:
            at = rng.randrange(len(PROGRAM))
            text = PROGRAM[:at] + rng.choice(words) + PROGRAM[at + rng.randint(0, 3) :]
        try:
            file = parse(text)
        except ParseError as error:
            file = None
            lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
            assert lines[error.line - 1][error.column - 1 :][:1] == error.character.strip("\r\n")
            assert str(error).isprintable()
        else:
            trees += 1
            assert_positions_hold(text, file)
        ask_everything(text, file)
    assert 100 < trees < 1400


def test_lark_is_imported_only_for_a_tree():
    code = (
        "import sys; from pyoctave_ml.syntax import *; text = 'function f, g(1)';"
        "first_function(text), names_called(text), modernized(text); print('lark' in sys.modules);"
        "parse(text); print('lark' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert printed.split() == ["False", "True"]
