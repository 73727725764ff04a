"""Specs written as text."""

from dataclasses import replace

import pytest

from pyoctave_ml.harness.inputs.domains import Columns, Numbers
from pyoctave_ml.harness.inputs.language import parse_spec
from pyoctave_ml.harness.inputs.writing import spec_text


@pytest.mark.parametrize(
    "text",
    [
        "theta: n+1 x 1, X: m x n+1 with ones, y: m x 1 in {0, 1}, lambda: >= 0",
        "x: 1 x n integer > -2 <= 1.5, k: in 1..n, n in 3..50",
        "w: h*(n+1) x 1, h: count, y: m x 1 in 1..h, s: real",
        "mode: in {'mean', \"it's\"}, name: text, mask: m x n logical, A: n x n sparse symmetric",
    ],
)
def test_a_spec_is_written_as_it_was_read(text):
    assert spec_text(parse_spec(text)) == text


def test_a_fixed_size_is_written_as_its_value():
    assert spec_text(parse_spec("M: n x n, n = 3")) == "M: 3 x 3"


def test_what_the_language_cannot_say_is_not_written():
    spec = parse_spec("X: m x 2")
    table = replace(spec.arguments[0], domain=Columns((Numbers(), Numbers(low=0))))
    assert spec_text(replace(spec, arguments=(table,))) == ""
    assert spec_text(replace(spec, assemble=lambda X: ({"X": X},))) == ""
