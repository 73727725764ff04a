"""Reading and comparing printed numbers, and the data of plots."""

import numpy as np
import pytest

from pyoctave_ml.harness.compare import Tolerance
from pyoctave_ml.harness.scripts.comparing.agreement import WholeScript
from pyoctave_ml.harness.scripts.reading.printed import Need, Style, numbers_in, phrases_in
from pyoctave_ml.harness.scripts.transcript import Series, Transcript
from tests.support import run_octave

SHOWN = {
    "(1:30) * pi * 1000": np.arange(1, 31) * np.pi * 1000,
    "reshape (1:40, 2, 20) / 7": np.arange(1, 41).reshape(2, 20, order="F") / 7,
    "reshape (1:12, 2, 3, 2)": np.arange(1, 13).reshape(2, 3, 2, order="F"),
    "[1+2i, -3.5-1e-3i]": np.array([1 + 2j, -3.5 - 1e-3j]),
    "[NaN, -Inf, 0.7]": np.array([np.nan, -np.inf, 0.7]),
    "{1, [2.5 3]; [], true}": [1, [np.float64(2.5), 3], np.zeros(0), True],
    "struct ('a', 0.125, 'x2', int8 ([1 2]))": {"a": 0.125, "x2": np.array([1, 2], np.int8)},
}


def agree(want, have):
    runs = [(Transcript({}, {}, {}, *parts, []).to_value(),) for parts in (want, have)]
    with np.errstate(all="ignore"):
        comparison = WholeScript("hw1.m").judge((), *runs, None, Tolerance())
    assert comparison.mismatches or not comparison.unproved
    return not comparison.mismatches


def printed(text, *strings, pads=False):
    style = Style(pads=pads).with_formats(strings)
    return numbers_in(text, lambda mark: style, phrases_in(strings)), []


def drawn(*series):
    return [], [Series(np.array(each, float).T, False, 1) for each in series]


def test_what_octave_shows_is_read_as_what_numpy_shows(tmp_path):
    shows = "".join(f"x = {code}, disp ('~'); disp (x); disp ('~');" for code in SHOWN)
    text = run_octave(f"{shows} fixed_point_format (true); {shows}", tmp_path)
    assert "Columns 1 through" in text
    assert "*\n" in text
    values = [value for value in SHOWN.values() for _ in range(2)] * 2
    for shown, value in zip(text.split("~")[:-1], values, strict=True):
        for form in (str(value), repr(value)):
            assert agree(printed(shown, pads=True), printed(form)), (shown, form)
        if isinstance(value, np.ndarray):
            assert not agree(printed(shown, pads=True), printed(str(value * 1.001)))


@pytest.mark.parametrize(
    ("want", "have", "is_same"),
    [
        (["3.14", "%.2f"], ["3.141592653589793"], True),
        (["3.14", "%.2f"], ["3.15", "{:.2f}"], False),
        (["3.1416"], ["3.1", "{:.1f}"], True),
        (["3.1416"], ["3"], False),
        (["3.1416"], ["3", "%.0f"], True),
        (["0.5432"], ["0.5"], False),
        (["3"], ["3.4"], False),
        (["123457", "%g"], ["123456.7"], True),
        (["123457", "%d"], ["123456"], False),
        (["1234567.89"], ["1,234,567.89", "{:,.2f}"], True),
        (["1 2"], ["2 1"], False),
        (["1 2"], ["1 2 3"], False),
        (["x = -2"], ["x = 2"], False),
        (["size 3x4"], ["(3, 4)"], True),
        (["Part 2: x1 = 7", "Part 2: x1 = %d"], ["x[0] = 7 in hw3.py"], True),
        (["Part 2: 7", "Part 2: %d"], ["2"], False),
        (["step 1\rstep 2\r\n7"], ["7"], True),
    ],
)
def test_numbers_agree_to_the_digits_shown_whatever_the_words(want, have, is_same):
    assert agree(printed(*want), printed(*have)) == is_same


def test_what_is_only_echoed_may_be_left_out_but_not_be_wrong():
    def echoed(text):
        return numbers_in(text, lambda mark: Style(need=Need(int(mark or 0))), []), []

    want = echoed("\x012\x02a = 1 2\nb = 3\n\x010\x027")
    assert agree(want, echoed("7"))
    assert agree(want, echoed("3 7"))
    assert not agree(want, echoed("4 7"))
    assert not agree(want, echoed("\x012\x024\x010\x027"))


def test_bars_may_stand_side_by_side_but_not_in_another_place():
    def bars(*x):
        return [], [Series(np.column_stack([x, [4.0, 5.0]]), False, 1, is_bars=True)]

    assert agree(bars(10, 20), bars(8, 18))
    assert not agree(bars(10, 20), bars(0, 10))


def test_plots_agree_in_any_order_and_grouping_of_the_same_points():
    low, high = ([1, 2], [0.5, 1e-9]), ([3, 4, 5], [6, 7, 8])
    assert agree(drawn(low, high), drawn(high, low, low))
    assert agree(drawn(low, high), drawn(np.hstack([low, high])))
    assert not agree(drawn(low, high), drawn(low))
    assert not agree(drawn(low), drawn(low, high))
    assert not agree(drawn(low), drawn(([1, 2], [0.5, 2e-9])))
    assert not agree(drawn(low, high), drawn(*np.split(np.hstack([low, high]), [1], axis=1)))
