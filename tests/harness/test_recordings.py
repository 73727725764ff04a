"""Recordings: the same verdicts without Octave, and a format that keeps opening."""

import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest

import pyoctave_ml
from pyoctave_ml.harness import CannotRun, check, record
from pyoctave_ml.harness.recording import packing

VERSION_1 = Path(__file__).with_name("version1.rec")


def summary(report):
    return [(r.function, r.check, r.verdict, r.cases, r.evidence, r.failed) for r in report.results]


def test_a_recording_gives_the_live_verdicts_without_octave(tmp_path, monkeypatch):
    def fmincg(f, X, options, *extra):
        return pyoctave_ml.fmincg(f, X, {"MaxIter": 3}, *extra)

    file, options = tmp_path / "classifier.rec", {"cases": 30, "seed": 5}
    record(output=file, **options)
    live = [summary(check(candidate, **options)) for candidate in (None, fmincg)]
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "absent")
    assert [summary(check(candidate, file)) for candidate in (None, fmincg)] == live
    assert [rows[0][2] for rows in live] == ["agree", "differ"]


def test_the_same_seed_gives_the_same_bytes_and_changes_are_seen(m_file, write, tmp_path):
    source = m_file("y = f (x)", "y = cumsum (x);")
    script = write("matlab/main.m", "f (randn (1, 5));")
    files = [tmp_path / name for name in "abc"]
    for file, seed in zip(files, (1, 1, 2), strict=True):
        record(source.parent, file, script=script, seed=seed)
    assert files[0].read_bytes() == files[1].read_bytes() != files[2].read_bytes()
    assert files[0].stat().st_size < 42_000
    assert str(tmp_path).encode() not in zlib.decompress(files[0].read_bytes().partition(b"\n")[2])
    source.write_bytes(source.read_bytes().replace(b"\n", b"\r\n"))
    assert not check({"f": np.cumsum}, files[0]).notes
    m_file("y = f (x)", "y = cumprod (x);")
    report = check({"f": np.cumsum}, files[0])
    assert report.verdict == "undecided"
    assert "f.m changed" in report.results[0].reason
    source.unlink()
    assert check({"f": np.cumsum}, files[0])


def test_version_1_still_opens():
    report = check(against=VERSION_1)
    assert report, report
    assert (report.seed, len(report.results)) == (1, 9)
    assert check({"sigmoid": np.tanh}, VERSION_1).verdict == "differ"


def recompressed(data, change):
    head, _, body = data.partition(b"\n")
    return head + b"\n" + zlib.compress(change(zlib.decompress(body)))


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda data: data[:-1], "damaged"),
        (lambda data: data + b"\n", "damaged"),
        (lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:], "damaged"),
        (lambda data: recompressed(data, lambda body: body[:-8]), "damaged"),
        (
            lambda data: recompressed(data, lambda body: body.replace(b'"logic"', b'"other"')),
            "damaged",
        ),
        (lambda data: data.replace(b"recording 1", b"recording 3", 1), "newer"),
        (lambda data: recompressed(data, lambda body: bytes(3 << 20)), "too large"),
        (lambda data: data + bytes(3 << 20), "too large"),
        (lambda data: b"\x80\x04 a pickle", "no recording"),
        (lambda data: b"", "no recording"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, monkeypatch, spoil, complaint):
    monkeypatch.setattr(packing, "MAX_BYTES", 2 << 20)
    file = tmp_path / "bad.rec"
    file.write_bytes(spoil(VERSION_1.read_bytes()))
    with pytest.raises(CannotRun, match=complaint):
        check(against=file)


def test_a_failed_recording_loses_nothing(m_file, write):
    old, source = write("old.rec", ""), m_file("y = f (x)", "error ('broken');")
    old.write_bytes(VERSION_1.read_bytes())
    with pytest.raises(CannotRun, match="broken"):
        record(source, old, inputs="x: real")
    with pytest.raises(CannotRun, match="named like source"):
        record(source, source, inputs="x: real")
    assert old.read_bytes() == VERSION_1.read_bytes()
    data = write("scores.txt", "precious")
    with pytest.raises(CannotRun, match="is not a recording"):
        record(m_file("y = f (x)", "y = x;"), data, inputs="x: real")
    assert data.read_text() == "precious"


def test_a_function_that_is_newer_than_the_recording_is_asked_for(m_file, write, tmp_path):
    record(m_file("y = f (x)", "y = x;").parent, tmp_path / "f.rec", inputs="x: real", cases=10)
    write("matlab/notes.m", "disp (1)")
    assert check({"f": lambda x: x}, tmp_path / "f.rec")
    m_file("y = g (x)", "y = x;")
    assert check({"f": lambda x: x}, tmp_path / "f.rec").unchecked == ["g"]


def test_data_that_a_function_loads_is_a_source_and_another_script_is_not(m_file, write, tmp_path):
    folder, file = m_file("y = f (x)", "y = x * load ('k.txt');").parent, tmp_path / "f.rec"
    write("matlab/k.txt", "2"), write("matlab/other.m", "disp (1)")
    record(folder, file, inputs="x: real", cases=10)
    write("matlab/other.m", "disp (2)")
    assert check({"f": lambda x: 2 * x}, file)
    write("matlab/k.txt", "3")
    assert check({"f": lambda x: 2 * x}, file).verdict == "undecided"


@pytest.mark.parametrize("line", ["load x.txt", "x = csvread (fullfile ('.', 'x.txt'));"])
def test_data_that_the_script_reads_is_a_source_and_what_it_writes_is_not(m_file, write, line):
    m_file("y = f (x)", "y = x;"), write("matlab/x.txt", "1.5"), write("matlab/y.txt", "")
    script = write("matlab/main.m", f"{line}\ny = f (x); save y.txt y")
    record(script.parent, file := script.with_name("f.rec"), script=script, cases=10)
    write("matlab/y.txt", "1.5")
    assert check({"f": lambda x: x}, file)
    write("matlab/x.txt", "2.5")
    assert check({"f": lambda x: x}, file).verdict == "undecided"


def test_a_deleted_helper_is_a_change_while_the_rest_is_there(m_file, tmp_path):
    helper, main = m_file("y = g (x)", "y = x;"), m_file("y = f (x)", "y = g (x);")
    record(main, tmp_path / "f.rec", inputs="x: real", cases=10)
    helper.unlink()
    assert check(lambda x: x, tmp_path / "f.rec").verdict == "undecided"


def test_unsteady_calls_late_in_a_script_keep_their_noise(m_file, write):
    m_file("y = f (x)", "y = x ^ 2 - 2;")
    script = write("matlab/main.m", "for k = 1:40, f (5 + rand ()); end; f (sqrt (2) + 1e-9);")
    recording = record(script.parent, script=script, cases=10)
    noises = [each.noise for each in recording.checks[0].all_cases() if each.case.captured]
    assert noises[-2] == () != noises[-1]
    assert check({"f": lambda x: (x - 2**0.5) * (x + 2**0.5)}, recording)


def test_a_check_against_a_recording_imports_no_parser():
    code = f"""
import sys
from pyoctave_ml.harness import check
assert check(against={str(VERSION_1)!r})
assert not {{"pyoctave_ml.syntax", "lark"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_large_call_is_recorded_and_its_array_is_stored_once(m_file, write, tmp_path):
    m_file("s = total (x, k)", "s = k * sum (x);")
    script = write("matlab/main.m", "x = rand (120000, 1); for k = 0.5:3, total (x, k); end")
    record(script.parent, tmp_path / "total.rec", script=script, cases=10)
    assert (tmp_path / "total.rec").stat().st_size < 1e6
    assert check({"total": lambda x, k: k * x.sum()}, tmp_path / "total.rec")
    (result,) = check({"total": lambda x, k: k * x[:65535].sum()}, tmp_path / "total.rec").results
    assert result.failed == [0, 1, 2]


def test_a_python_reference_is_recorded_as_it_is_meant_or_not_at_all(m_file):
    def f(x, y):
        return ((x.reshape(-1, 1) - y) ** 2).sum(), len(x)

    candidate = m_file("[a, b] = f (x, y)", "a = sumsq (x - y); b = numel (x);")
    inputs = "x: n x 1, y: n x 1"
    with pytest.raises(CannotRun, match="choose with --vectors"):
        record(f, inputs=inputs)
    assert check(candidate, record(f, inputs=inputs, vectors="column"))
    difference = record({"f": lambda x, y: x.reshape(-1, 1) - y}, inputs=inputs)
    assert check({"f": np.subtract}, difference)

    def computeCost(X, y, theta):
        return ((X @ theta.reshape(-1, 1) - y) ** 2).sum() / (2 * len(y))

    assert check(against=record(computeCost))
