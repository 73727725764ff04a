"""A gap of an ulp of the terms agrees, however small the result. Nothing else is excused by it."""

import numpy as np
import pytest

from pyoctave_ml.harness import check, record

R = 6378137
RISE = "R = 6378137; d = (R + a) * 0.3 - (R + b) * 0.3;"
OPTIONS = {"inputs": "a: real, b: real", "cases": 100}


def rise(a, b):
    return (0.3 * R + 0.3 * a) - (R + b) * 0.3


def test_an_ulp_of_the_terms_agrees_live_and_recorded(m_file):
    file = m_file("d = f (a, b)", RISE)
    for report in check(rise, file, **OPTIONS), check(rise, record(file, **OPTIONS)):
        (result,) = report.results
        assert result.verdict == "agree" and result.evidence == result.cases
    assert check(rise, file, rtol=1e-9, **OPTIONS).verdict == "differ"


@pytest.mark.parametrize(
    ("more", "port"),
    [
        ("", lambda a, b: rise(a, b) + 1e-7),
        ("d = [d, 1e-12 * a];", lambda a, b: np.array([rise(a, b), 1.1e-12 * a])),
        ("d += round ((R + a) - R);", lambda a, b: rise(a, b) + np.round((R + a) - R)),
        ("d += (R + a) - (R + b) >= 0;", lambda a, b: rise(a, b) + ((R + a) - (R + b) > 0)),
    ],
)
def test_a_small_bug_or_a_tie_still_differs(m_file, more, port):
    assert check(port, m_file("d = f (a, b)", RISE + more), **OPTIONS).verdict == "differ"
