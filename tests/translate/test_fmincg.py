"""fmincg is no built-in, so Octave is given the project's own file for it."""

import shutil

from tests.support import ROOT
from tests.translate.kit import Trial, snippet

SNIPPETS = [
    snippet("""function [x, costs, rounds] = fitted(S, c)
      [x, costs, rounds] = fmincg(@(t) cost(t, S, c), 0 * c, optimset('MaxIter', 2));
    end
    function [J, grad] = cost(t, S, c)
      J = sumsq(S * t - c) / 2 + sum(t .^ 4);
      grad = S' * (S * t - c) + 4 * t .^ 3;
    end""")
]


def test_a_call_of_fmincg_agrees_with_octave(tmp_path):
    shutil.copy(ROOT / "octave_ref" / "fmincg.m", tmp_path)
    Trial(SNIPPETS, tmp_path).check(SNIPPETS[0])
