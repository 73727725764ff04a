"""Whatever people's code writes, it writes in a copy."""

import pytest

from pyoctave_ml.harness import check, record
from pyoctave_ml.runtime import scratch
from pyoctave_ml.runtime.scratch import ScratchCopy

HERE = "fileparts (mfilename ('fullpath'))"


@pytest.fixture
def untouched(tmp_path, write):
    """Call it once the files are written; they must be the same when the test ends."""
    before = {}

    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    for folder in ("matlab", "python", "lib"):
        write(f"{folder}/kept.txt", "2")
    yield lambda: before.update(contents())
    assert contents() == before


@pytest.mark.parametrize(
    "line",
    [
        f"save ('-ascii', fullfile ({HERE}, 'kept.txt'), 'y');",
        f"cd ({HERE}); save -ascii kept.txt y",
        "cd ('FOLDER/matlab'); save -ascii kept.txt y",
        "chdir FOLDER; save -ascii matlab/new.txt y",
        "helper ();",
    ],
)
def test_a_function_of_octave(m_file, tmp_path, untouched, line):
    m_file("helper ()", f"fclose (fopen (fullfile ({HERE}, 'kept.txt'), 'w'));", "lib")
    body = "y = x * load ('kept.txt');" + line.replace("FOLDER", str(tmp_path))
    file = m_file("y = f (x)", body.replace("load ('kept.txt')", "load ('factor.txt')"))
    (file.parent / "factor.txt").write_text("2")
    untouched()
    options = {"inputs": "x: real", "cases": 10, "path": tmp_path / "lib"}
    assert check(lambda x: 2 * x, record(file, **options))


@pytest.mark.parametrize("line", ["cd ('{}');", "addpath (genpath ('{}'));"])
def test_a_script_that_names_its_folder_in_full(m_file, write, untouched, line):
    folder = m_file(
        "y = f (x)", f"y = x; save ('-ascii', fullfile ({HERE}, 'kept.txt'), 'y');"
    ).parent
    script = write("python/main.m", line.format(folder) + "y = f (1.5); save kept.txt y")
    untouched()
    assert check(lambda x: x, folder, script=script, cases=10)


def test_a_python_port(m_file, write, tmp_path, untouched):
    write("tables/factor.txt", "2")
    port = write(
        "python/port.py",
        f"""
        import os, pathlib, numpy as np
        HERE = pathlib.Path(__file__).parent
        def fit():
            np.savetxt("kept.txt", [0])
            return np.loadtxt(HERE.parent / "tables" / "factor.txt")
        FACTOR = fit()
        def f(x):
            (HERE / "kept.txt").unlink(missing_ok=True)
            os.chdir({str(tmp_path / "python")!r})
            np.savetxt("new.txt", [x])
            return FACTOR * x
        """,
    )
    file = m_file("y = f (x)", "y = 2 * x;")
    untouched()
    assert check(port, file, inputs="x: real", cases=10)


def test_a_large_folder_is_copied_as_far_as_the_code_names_it(write, tmp_path, monkeypatch):
    monkeypatch.setattr(scratch, "SPARE_BYTES", 10)
    folder = write("work/f.m", "load ('wanted.txt'); load data/deep.txt").parent
    for name in ("wanted.txt", "data/deep.txt", "unnamed.txt", "photos/one.jpg"):
        write(f"work/{name}", "0123456789ab")
    write("work/tiny.txt", "0")
    copy = scratch.ScratchCopy(tmp_path / "copy")
    copy.add(folder)
    copied = {path.name for path in copy.of(folder).rglob("*.*")}
    assert (copied, copy.is_whole) == ({"f.m", "wanted.txt", "deep.txt", "tiny.txt"}, False)


def test_a_word_in_quotes_does_not_bring_a_folder_from_above(write, tmp_path):
    code = write("top/code/f.m", "cd ..\nfopen (name, 'wt');\nload (fullfile (up, 'data', name));")
    unrelated, data = write("top/wt/big.txt", "1"), write("top/data/x.txt", "1")
    copy = ScratchCopy(tmp_path / "copy")
    copy.add(code.parent)
    assert copy.of(data).exists()
    assert not copy.of(unrelated).exists()
