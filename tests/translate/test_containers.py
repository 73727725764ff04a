"""Cells, structs, files, random numbers and minimisers, against live Octave."""

import shutil

import numpy as np
import pytest
from matplotlib import image

from pyoctave_ml.files import OCTAVE_REF
from pyoctave_ml.translate.helpers.files import dlmread
from tests.support import run_octave
from tests.translate.kit import Trial, snippet

GIVEN = {
    "C": "{'ab', '', 'Ab', 'abc,d'}(randi(4, 1, m + 1))",
    "V": "arrayfun(@(j) randn(1, j + 1), 1:m, 'UniformOutput', false)",
    "r": "struct('a', randn(), 'b', randn(1, m))",
    "R": "struct('a', num2cell(randn(1, m)))",
}
CONTAINERS = [
    "y1 = cell(k, 1); y2 = cell(1, k); y3 = cell(2, k); y4 = cell(2); y5 = cell(size(A));"
    " y6 = cell(0);",
    "y = cell(1, 3); y{2} = v; y{5} = s;",
    "y1 = struct('a', s, 'b', v, 'c', {{1, 2}}); y2 = struct(); y3 = struct('a', C, 'b', v);",
    "y = struct('a', {}); y(end + 1).a = s; y(end + 1).a = k;",
    "y1 = fieldnames(r); y2 = fieldnames(R); y3 = numfields(r); y4 = struct2cell(r);",
    "y1 = isfield(r, 'a'); y2 = isfield(R, 'b'); y3 = isfield(r, {'b', 'c'});"
    " y4 = isfield(s, 'a');",
    "y1 = rmfield(r, 'a'); y2 = rmfield(r, {'b'}); y3 = getfield(r, 'b');"
    " y4 = setfield(r, 'c', s);",
    "y = setfield(r, 'c', s); y.b(1) = 0;",
    "[y1, y2] = deal(s, v); [y3, y4] = deal(v); y3(1) = 0; [y5, y6] = deal(C{1:2});",
    "y1 = num2cell(v); y2 = num2cell(c); y3 = num2cell(A); y4 = num2cell(s);",
    "y1 = cell2mat(V); y2 = cell2mat({v; w}); y3 = cell2mat({c, d}); y4 = cell2mat({A, B; B, A});",
    "y1 = cell2mat({1, k}); y2 = cell2mat({c; d}); y3 = cell2mat({'a', 'bc'});",
    "y1 = cellfun(@length, C); y2 = cellfun('isempty', C'); y3 = cellfun(@(x) sum(x) * s, V);",
    "y1 = cellfun(@upper, C, 'UniformOutput', false); y2 = cellfun(@(a, b) a(1) + b(2), V, V);",
    "y1 = arrayfun(@(x) x ^ 2, A); y2 = arrayfun(@(a, b) a > b, c, d); y3 = arrayfun(@(e) e.a, R);",
    "y1 = arrayfun(@(j) v(1:j), 1:k, 'un', 0); y2 = arrayfun(@(x) -x, s);",
    "arrayfun(@(a) sum(arrayfun(@(b) a * b, w)), v)",
    "f = @sin; y1 = func2str(f); y2 = func2str(@cos);",
    "x = v; y1 = x; clear x; x(2) = s; y2 = x;",
    "x = v; e = 1; clearvars; x(2) = e; y = x;",
]
FILES = [
    "y1 = load('table.txt'); y2 = load('column.txt'); name = 'table.txt'; y3 = load(name);",
    "load table.txt; y = table;",
    "load('saved.mat'); y1 = row * column; y2 = one; y3 = flags; y4 = bytes; y5 = thin;"
    " y6 = words;",
    "load saved items nested many; y1 = items{2}'; y2 = nested.inner; y3 = many(2).a;",
    "y1 = load('saved.mat'); y2 = y1.column'; y3 = load('saved.mat', 'one');",
    "y1 = csvread('ragged.csv'); y2 = csvread('ragged.csv', 1, 1); y3 = dlmread('table.txt');"
    " y4 = dlmread('ragged.csv', ',');",
    "y = fileread('lines.txt');",
    "f = fopen('lines.txt'); y = {}; l = fgetl(f); while ischar(l), y{end + 1} = l;"
    " l = fgetl(f); end, fclose(f);",
    "f = fopen('lines.txt', 'r'); y = ''; while ~feof(f), y = [fgets(f) y]; end, frewind(f);"
    " y1 = fgetl(f); fclose(f);",
    "f = fopen('lines.txt'); y1 = fscanf(f, '%d', 1); y2 = fscanf(f, '%s', 1);"
    " y3 = fscanf(f, '%c', inf); fclose(f);",
    "f = fopen('table.txt'); y = fscanf(f, '%f %f', [2 Inf]); fclose(f);",
    r"f = fopen('out.txt', 'w'); fprintf(f, '%d %g\n', k, s); fprintf(f, '%f,', v); fclose(f);"
    r" y = fileread('out.txt');",
    "y1 = fopen('absent.txt'); y2 = exist('table.txt', 'file'); y3 = exist('absent', 'dir');"
    " y4 = exist('OCTAVE_VERSION');",
    "y1 = isfile(fullfile('.', 'table.txt')); y2 = isfolder([pwd filesep '.']);",
    "y1 = sscanf(sprintf('%f,', v), '%f,'); y2 = sscanf('ab 12', '%s %d');"
    " y3 = sscanf('1 2 3', '%d', [2 Inf]); y4 = sscanf('a=3 b', '%*[a-z]=%d');",
    "a = v; b = c; save('-v7', 'own.mat', 'a', 'b'); x = load('own.mat'); y1 = x.a; y2 = x.b;",
    "a = A; save own.txt a -ascii; y = load('own.txt');",
    r"csvwrite('a.csv', A); dlmwrite('b.csv', c, '\t');"
    " y1 = csvread('a.csv'); y2 = dlmread('b.csv');",
    "[y1, y2, y3] = fileparts('/a/b.c.d'); [y4, y5, y6] = fileparts('/d'); y7 = fileparts('.d');",
    "y = imread('picture.png');",
]
PACKAGED = [
    "rand('state', k); y1 = rand(); y2 = rand(k, 1); y3 = rand(2); y4 = rand(size(A));"
    " y5 = rand([1 3]);",
    "rng(k); y1 = randn(1, k); y2 = randn(2, 3, 2); y3 = randi(9, 2, k); y4 = randi([-3 3]);"
    " y5 = randperm(k + 3);",
    "randn('twister', k); y1 = randn(k); y2 = randn(size(c));",
    "o = optimset('MaxIter', k); o = optimset(o, 'TolX', s); y1 = optimget(o, 'TolX');"
    " y2 = optimget(o, 'TolFun', k);",
    snippet(
        """function [y1, y2, y3, y4] = least(c)
          [y1, y2, y3] = fminunc(@(x) bowl(x, c), 0 * c, optimset('GradObj', 'on'));
          y4 = fminunc(@(x) bowl(x, c), 0 * c);
        end
        function [J, g] = bowl(x, c)
          J = 1 + (x - c)' * (x - c); g = 2 * (x - c);
        end""",
        rtol=1e-5,  # With no gradient, it takes differences.
    ),
    snippet(
        """function [y1, y2, y3] = descent(c)
          f = @(x) deal(sum((x - c) .^ 4), 4 * (x - c) .^ 3);
          [y1, y2, y3] = fmincg(f, 0 * c, optimset('MaxIter', 2));
        end""",
    ),
    "y1 = gray(k + 1); y2 = hsv(k + 3);",
    "[y1, y2] = hist(v, 4); y3 = hist([c; 0.5], -2:2); y4 = hist(1:5, 4);"
    " [y5, y6] = hist([k k], 4);",
]
PROMPT = [
    "dbclear all; echo off; y = k;",
    "clc; format long; format; more off; addpath(genpath('absent')); beep; pause(0); y = k;",
    "y1 = ispc; y2 = isunix; y3 = ismac;",
    "tic; t = tic; y = toc >= 0 && toc(t) >= 0 && cputime > 0 && time > 1e9;",
]
SNIPPETS = CONTAINERS + FILES + PACKAGED + PROMPT


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("containers"), np.random.default_rng(0)
    np.savetxt(folder / "table.txt", rng.normal(size=(4, 2)))
    np.savetxt(folder / "column.txt", rng.normal(size=3))
    (folder / "ragged.csv").write_text("a,b,c\n1,,3\n4.5,5\n\n6,7,8\n")
    (folder / "lines.txt").write_text("12 first line\n\n  last")
    image.imsave(folder / "picture.png", rng.random((3, 4, 3)))
    shutil.copy(OCTAVE_REF / "fmincg.m", folder)
    run_octave(
        "row = randn(1, 3); column = randn(3, 1); one = 2; flags = randn(2) > 0; words = 'ab';"
        "bytes = uint8([1 200]); thin = speye(3); items = {1:2, 1:3}; nested.inner = column;"
        "many = struct('a', {1, 2}); save -v7 saved.mat",
        folder,
    )
    return Trial(SNIPPETS, folder, given=GIVEN)


@pytest.mark.parametrize("code", SNIPPETS, ids=str)
def test_agrees(trial, code):
    trial.check(code)


def test_a_table_with_another_separator_is_refused(tmp_path):
    (tmp_path / "tabs.csv").write_text("1.5\t2\n3\t4\n")
    with pytest.raises(ValueError, match="separator"):
        dlmread(tmp_path / "tabs.csv", ",")
