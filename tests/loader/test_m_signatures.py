import pytest

from pyoctave_ml.runtime.octave.signatures import read_signature


@pytest.mark.parametrize(
    ("text", "inputs", "outputs"),
    [
        (b"function f\nx = g(1);", "", ""),
        (b"function f, x = g(1); end", "", ""),
        (b"function y = other(x), y = g(z); end", "x", "y"),
        (b"function[a b,varargout]=f(x,~,varargin)", "x ~ varargin", "a b varargout"),
        (b"function [] = f() % y = f(x)", "", ""),
        (b"function [a, ... it's (\n b] = ...\n f(x, % c\n y)", "x y", "a b"),
        (b"function y = f(a = [1, b], c = 'd,%)', e = g(h, i))", "a c e", "y"),
        (b"%{\nfunction no\n#{\n#}\nx\n%}\n# c\nfunction y = f(x)", "x", "y"),
        (b"\xef\xbb\xbf% c\r\nfunction y = f(x)\r\n", "x", "y"),
        ("% 函数\nfunction y = f(x)".encode("gbk"), "x", "y"),
        ("% функция… x\nfunction y = f(x)".encode("cp1251"), "x", "y"),
    ],
)
def test_a_function_file_has_a_signature(write, text, inputs, outputs):
    found = read_signature(write({"f.m": text}))
    assert found.name == "f"
    assert (found.inputs, found.outputs) == (tuple(inputs.split()), tuple(outputs.split()))


@pytest.mark.parametrize("text", ["", "1;\nfunction f\nend", "classdef f\nend", "functions(h)"])
def test_other_files_have_none(write, text):
    assert read_signature(write({"f.m": text})) is None
