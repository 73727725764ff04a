def test_scores_match_octave(parity):
    parity("../scores.py", "../matlab", script="../matlab/report.m", recording="scores.rec")
