"""Live Octave says what a text means, and whether it means anything."""

import random
import subprocess
import sys

import pytest

from pyoctave_ml.syntax import ParseError, modernized, parse, read_source, tree, write_source
from tests.support import ROOT, run_octave
from tests.syntax.printing import printed

BINARY = ["+", "-", "*", "/", "\\", ".*", "./", ".\\", "^", ".^", ":", "&", "|", "&&", "||"]
BINARY += ["<", "<=", "==", "!=", "~=", ">=", ">", "+", "-", "^", ".^", "*"]
ATOMS = ["a", "b", "z", "m", "0", "1", "2", "3.", ".5", "2i", "m(2)", "m(end)", "s.f", "c{1}"]

EVALUATE = """
warning off;
for line = strsplit (fileread ("lines.txt"), "\\n")
  a = 2; b = 3; z = 1 + 2i; m = [1 2; 3 5]; s.f = 2; c = {3};
  try
    eval (["value = " line{1} ";"]);
    assert (numel (value) < 1000);
    parts = double ([real(value(:)); imag(value(:))]);
    printf ("%s %s\\n", mat2str (size (value)), sprintf ("%.9g ", parts + 0));
  catch
    disp ("error");
  end
end
"""


def expression(rng, depth=2):
    """Operands and operators in a row, spaced at random, with no thought for precedence."""
    text = operand(rng, depth)
    for _ in range(rng.randint(0, 3) if depth == 2 else rng.randint(0, 1)):
        text += rng.choice(["", " "]) + rng.choice(BINARY) + rng.choice(["", " "])
        text += operand(rng, depth)
    return text


def operand(rng, depth):
    text = rng.choice(ATOMS)
    if depth and rng.random() < 0.1:
        text = f"({expression(rng, depth - 1)})"
    elif depth and rng.random() < 0.2:
        gap = rng.choice([" ", " ", ",", ", ", ";"])
        text = f"[{gap.join(expression(rng, depth - 1) for _ in range(rng.randint(1, 2)))}]"
    prefix = rng.choice(["", "", "", "", "", "-", "-", "+", "!", "~", "- ", "-!"])
    return prefix + text + rng.choice(["", "", "", "", "", "'", ".'"])


def values(lines, folder):
    (folder / "lines.txt").write_text("\n".join(lines))
    found = run_octave(EVALUATE, folder).splitlines()
    assert len(found) == len(lines)
    return found


def parenthesized(source):
    try:
        return printed(parse(f"value = {source};").body[0].value.value)
    except ParseError:
        return "error ('refused')"


def test_an_expression_in_full_parentheses_has_the_value_of_its_source(tmp_path):
    rng = random.Random(0)
    sources = [expression(rng) for _ in range(3000)]
    # Octave 7 takes these as operators, and Octave 10 does not.
    sources = [each for each in sources if modernized(each) == each]
    found = values([*sources, *map(parenthesized, sources)], tmp_path)
    expected, got = found[: len(sources)], found[len(sources) :]
    assert expected.count("error") < len(sources) / 2
    assert [each for each in zip(sources, expected, got, strict=True) if each[1] != each[2]] == []


def test_that_comparison_shows_a_wrong_precedence(tmp_path):
    source, ours, wrong = values(["-a^2", parenthesized("-a^2"), "((-a) ^ 2)"], tmp_path)
    assert source == ours != wrong


def test_literals_and_words_have_octaves_values(tmp_path):
    numbers = ["1e3", "1.E-2", ".5d1", "1_000", "0x1F", "0xFFs8", "0b101u8", "2.5j", "1e999"]
    strings = ["'it''s \\n'", r'"a\tb\\\"c""d"', r'"\101\x42\0"', '"a\\\nb"', "'%#...'"]
    commands = ["a b", "'a b'c \"\\t\"", "f(1, 'x') -y", "../x.txt % no", "a ...\n b", "==1"]
    lines = [f"printf ('%g %g\\n', real ({text}), imag ({text}));" for text in numbers]
    lines += [f"show ({text});" for text in strings] + [f"show {text}" for text in commands]
    (tmp_path / "show.m").write_text(
        "function show (varargin)\n disp (sprintf ('%d ', strjoin (varargin, '|')));"
    )
    (tmp_path / "literals.m").write_text("\n".join(lines) + "\n")
    found = run_octave("literals", tmp_path).splitlines()

    ours = [complex(parse(text).body[0].value.value) for text in numbers]
    assert [complex(*map(float, line.split())) for line in found[: len(numbers)]] == ours
    ours = [parse(text).body[0].value.value for text in strings]
    ours += ["|".join(word.value for word in parse(f"f {text}").body[0].words) for text in commands]
    assert [bytes(map(int, line.split())).decode() for line in found[len(numbers) :]] == ours


def test_a_copy_without_dropped_spellings_runs_on_the_same_lines(tmp_path):
    source = (
        "a = [1 2]; b = 3;\n"
        "x = [a .+b, a.-1, a.--b] + \\ % more\n"
        "  b**2 + 2.**b;\n"
        "x .+= 1\\\n"
        "  + 0; y = '** .+';\n"
        "printf ('%d ', x, __LINE__); disp (y)\n"
    )
    write_source(tmp_path / "copy.m", modernized(source))
    assert run_octave("copy", tmp_path) == "22 23 18 19 22 23 6 ** .+\n"


@pytest.mark.parametrize(
    ("encoding", "word", "line_end"),
    [("gbk", "函数", "\r\n"), ("cp1251", "функция…", "\r"), ("utf-8-sig", "é", "\r\n")],
)
def test_a_rewritten_copy_keeps_the_bytes_of_its_strings(tmp_path, encoding, word, line_end):
    lines = ["function y = f (x)", f"% {word}", f"y = double ('{word}') .+ x; % {word}", "end", ""]
    (tmp_path / "saved.m").write_bytes(line_end.join(lines).encode(encoding))
    text = read_source(tmp_path / "saved.m")
    (function,) = parse(text).body
    assert isinstance(function, tree.Function)
    assert function.body[0].line == 3

    write_source(tmp_path / "f.m", modernized(text))
    plain = encoding.removesuffix("-sig")
    assert f"'{word}'".encode(plain) in (tmp_path / "f.m").read_bytes()
    # What Octave makes of such bytes is its own affair, so it is asked about the original string.
    (tmp_path / "g.m").write_bytes(f"function y = g ()\ny = double ('{word}');\n".encode(plain))
    assert run_octave("warning off; disp (isequal (f (0), g ()))", tmp_path) == "1\n"


def test_octave_and_we_accept_and_refuse_the_same_files(tmp_path):
    accepted = [
        "if (a) b = 1; end",
        "if a\nelseif\n b\nend\nswitch a\ncase\n 1\nend",
        "for (k = 1:2) disp (k), end\nfor [v, k] = s, end\nparfor (k = 1:2, 3) k; end",
        "x = 1; %{\nnot ) code\n%}\n",
        "x = [1 ...\n % note\n 2];",
        "x = {@(t) t +1, 2}; s.end = s.if;",
        "function f\nfunction g\n",
        "function f\n function g\n end\nend",
        "function f (x)\n arguments\n  x (1,:) double {mustBeReal} = 1\n end\nend",
    ]
    refused = ["1--1", "x = 1:2:3:4;", "a(1,)", "if a, endwhile", "a + b = 1;", "x = 1 y = 2"]
    refused += ["x = {@(t) t 1};", "x = 1 + ...\n\n2 3", "x = 'a", "x = 1 \N{EN DASH} 2;"]
    for k, text in enumerate(accepted + refused):
        (tmp_path / f"file{k}.m").write_text(text + "\n", "utf-8")
    tool = [sys.executable, ROOT / "tools" / "parse_folder.py", tmp_path]
    done = subprocess.run(tool, capture_output=True, text=True, check=False)
    assert f": both refuse {len(refused)}, both read {len(accepted)};" in done.stdout, done.stdout
