"""Printing, errors and functions of text, against live Octave."""

import pytest

from pyoctave_ml.translate.helpers import printing
from tests.translate.kit import Trial, snippet

GIVEN = {
    "t": "'ab ,1{\"%X\\'(randi(10, 1, 3 + 3 * m))",
    "u": "'ab'(randi(2, 1, 2 + 2 * m))",
    "C": "{'ab', ' b ', 'Ab', 'abc,d'}(randi(4, 1, m + 1))",
    "x": "randn() * 10 ^ randi([-8, 12])",
    "z": "round(randn(1, m) * 10 ^ randi([0, 9])) + 0",
    "odd": "[NaN, -Inf, Inf, 1e10 + 0.5, 2 ^ 53, 1e19, -1e-7](randperm(7))",
}
PRINTING = [
    r"fprintf('Cost: %f, %8.2e %g|%-9.3G|%+.1f %%\n', s, x, x, x, s);",
    r"printf('%d and %5d, %03i, %d %d', k, k, k, s > 0, s);",
    r"""fprintf(1, '{%s} "%12s" ''%-12s'' %.2s %c\\\n', t, t, t, t, t(1));""",
    r"fprintf(' %f \n', c); fprintf('%.1f ', A); fprintf('\n'); fprintf('{}');",
    r"fprintf('%d, %d\n', z, s); fprintf(stdout, '[%.0f %.0f]\n', [c d]');",
    r"fprintf([t(t ~= '%' & t ~= '\') '\t%d\n'], k); fflush(stdout);",
    r'printf("a\\nb %d\n", k); y = sprintf("\\t%d", z);',
    r"puts(t); fputs(stdout, t); fdisp(stdout, t); disp(t); disp(k); disp([t; t]);",
    "display(t);",
    "y = k",
    r"sprintf('%d|%5.2f|%x|%+d|%05d|%i;%c', odd(1:6), 64 + k, odd(7), abs(z(1:2)))",
    r"sprintf('%f %e %-6g|% f|%u', odd)",
    r"sprintf('%s|%5s|%d|%d.', '', [], [], k)",
    r"sprintf('%d|%s|', t, t, 64 + k)",
    r"sprintf('%*d|%.*f|%ld', k + 2, k, k, s, k)",
    r"sprintf('a%db')",
    r"sprintf('%s-', C{:})",
    r"sprintf('%d %d', [k, k + 1])",
    r"sprintf('\x41\101%s', [t; t])",
    snippet(r"sprintf('%d of %d', k, x)", blind=True),
    "y1 = num2str(x); y2 = num2str(k); y3 = num2str(x, 8); y4 = num2str(s, '%7.2f');",
    "y1 = num2str(z); y2 = num2str(v * x); y3 = num2str(A); y4 = num2str(z'); y5 = num2str(v, 3);",
    "y1 = num2str([k NaN]); y2 = num2str(t); y3 = num2str([]); y4 = num2str(s > 0);",
    "y1 = mat2str(A); y2 = mat2str(c, 4); y3 = mat2str(v > 0); y4 = mat2str(s + 2i);",
    "y1 = int2str(s); y2 = int2str(abs(v));",
]
ERRORS = [
    r"try, error('Own:id', 'is %d {x}\n', k); catch e, y1 = e.message; y2 = e.identifier; end",
    r"try, error('100% a\n'); catch e, y1 = e.message; end, try, error(t);"
    r" catch e, y2 = e.message; end",
    r"try, try, error('%s!', t); catch e, rethrow(e); end, catch f, y = f.message; end",
    r"try, error(struct('message', t, 'identifier', 'a:b')); catch e, y = e.message; end",
    "e = ''; error(e); y = k;",
    "warning('off', 'all'); warning('a:b', '%d', k); y = k;",
    "assert(k > 0); assert(v, v); assert(s, s + 1e-9, 1e-6); assert(t, t); y = k;",
    snippet("assert(v > 0, 'no %d', k); y = k;", fails=True),
    snippet("assert(s, s * 1.01, -1e-3); y = k;", fails=True),
    snippet("error(nargchk(2, 3, k)); y = k;", fails=True),
    snippet("print_usage(); y = k;", fails=True),
]
STRINGS = [
    "y1 = strcmp(u(1:2), 'ab'); y2 = strcmpi(C{1}, 'AB'); y3 = strcmp(k, 'a');",
    "y1 = strcmp(C, 'ab'); y2 = strcmpi('ab', C'); y3 = strcmp(C, C); y4 = strcmp(C(1), 'ab');",
    "y1 = strncmp(u, 'abab', k); y2 = strncmpi(C, 'ABC', 2); y3 = strncmp('a', 'a', 2);",
    "y1 = lower(t); y2 = upper(C); y3 = tolower(C'); y4 = toupper(t);",
    "y1 = strtrim(t); y2 = strtrim(C); y3 = deblank([' ' t '  ']);",
    "y1 = strcat(t, ' a ', C{1}, 'b'); y2 = strcat('x ', C, ' y');",
    "y1 = strrep(u, 'ab', '-'); y2 = strrep(u, 'aa', 'x'); y3 = strrep(C, u(1), '');",
    "y1 = strfind(u, 'aa'); y2 = strfind(C, 'b');",
    "y1 = startsWith(u, 'a'); y2 = endsWith(u, {'ab', 'bb'});",
    "[y1, y2] = strtok(t); [y3, y4] = strtok(t, ',a'); y5 = strtok(u, 'b');",
    r"y1 = strsplit(t); y2 = strsplit(u, 'a'); y3 = strsplit(t, {',', 'a'});"
    r" y4 = strsplit(t, '\t');",
    "strsplit(u, 'a', 'CollapseDelimiters', false)",
    r"y1 = strjoin(C); y2 = strjoin(C, '\n');",
    r"y1 = regexprep(t, '[^a-z]+', '\\'); y2 = regexprep(u, '(a)(b)', '$2$1\$');"
    r" y3 = regexprep(C, '\s', '');",
    r"y1 = regexprep(u, 'a*', '-'); y2 = regexprep([u 10 u], '^.+$', '-');"
    r" y3 = regexprep(u, 'A', t(1), 'once', 'ignorecase');",
    r"y1 = regexprep(t, {'a', '[[:digit:]]'}, {'1', '#'});"
    r" y2 = regexprep(t, '\<(?<w>\w)', '<$1>');",
    "[y1, y2] = regexp(u, 'a+'); [y3, y4] = regexp(u, '(a)(b+)', 'tokens', 'match');",
    "y1 = regexp(t, '[ ,]', 'split'); y2 = regexpi(u, 'B+', 'match', 'once');"
    " y3 = regexp(u, 'aa', 'once');",
    "regexp(['ab' u], '(a)(x)?(b)', 'tokens', 'once')",
    "y1 = str2double(num2str(x));"
    " y2 = str2double({'1,000', ' 1e3 ', t, '-Inf', '1_0', '', '1 2'});",
    "y1 = char(64 + k); y2 = char(t + 1); y3 = char(C); y4 = char('a', t);"
    " y5 = char([65 66; 67 68]);",
    "y1 = cellstr([t; t]); y2 = cellstr(t); y3 = iscellstr(C); y4 = iscellstr({t, k});"
    " y5 = iscellstr(t);",
    "y1 = isspace(t); y2 = isalpha(t); y3 = isletter(t(1)); y4 = isdigit(t); y5 = isalnum(t);"
    " y6 = isupper(t); y7 = islower(t);",
    "y1 = [blanks(k) newline]; y2 = isstring(t);",
    "y1 = dec2bin(k + 9); y2 = dec2hex(k + 250, 4); y3 = bin2dec(y1); y4 = hex2dec(y2);",
    "y = t; y(k) = '!'; y(end + 2) = '?'; y(y == 'a') = '_'; y([1 2]) = [];",
    "y = t; y(2:k + 1) = ''; x = {y, k}; y1 = t(x{2});",
]
SNIPPETS = PRINTING + ERRORS + STRINGS


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    return Trial(SNIPPETS, tmp_path_factory.mktemp("texts"), given=GIVEN, rounds=6)


@pytest.mark.parametrize("code", SNIPPETS, ids=str)
def test_agrees(trial, code):
    trial.check(code)


def test_plain_templates_need_no_helper(trial):
    assert 'print(f"Cost: {s:f}, {x:8.2e} ' in trial.source(PRINTING[0]).text
    assert "oc." not in trial.source(PRINTING[2]).text + trial.source(PRINTING[3]).text


def test_a_broken_template_is_an_error():
    with pytest.raises(ValueError, match="invalid format"):
        printing.sprintf("50%")
