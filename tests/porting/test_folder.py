"""What `port` writes, and what it refuses to replace."""

import json

import pytest

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.translate.porting import port
from pyoctave_ml.translate.porting.folder import LEDGER, Folder
from tests.layouts.kit import notebook
from tests.porting.kit import contents, folder_of, function

TWICE = {"twice.m": function("y = twice (x)", "y = 2 * x;")}


def test_the_same_input_gives_the_same_output_and_a_notebook_has_its_cells(tmp_path):
    script = "%% First\na = twice (1.5);\n%% Second\nb = a + 1;\n"
    files = TWICE | {"lab.m": script, "nb.ipynb": notebook("a = 2;", "b = 3;\nc = eval ('a');")}
    outputs = []
    for place in (tmp_path / "one", tmp_path / "other"):
        ported = port(folder_of(place, files), place / "py", notebook=True, skip="nb", cases=10)
        assert ported, ported
        outputs.append(contents(place / "py"))
    assert outputs[0] == outputs[1]
    assert [gap[:2] for gap in ported.gaps] == [("nb.ipynb, cell 3", 2)]
    cells = {name: json.loads(outputs[0][name])["cells"] for name in ("lab.ipynb", "nb.ipynb")}
    texts = ["".join(cell["source"]) for cell in cells["lab.ipynb"]]
    assert texts[1:] == ["# First\na = twice(1.5)", "# Second\nb = a + 1"]
    assert "it agreed with Octave" in texts[0]
    assert len(cells["nb.ipynb"]) == 2


def test_a_file_in_the_way_stops_it_before_anything_is_written(tmp_path, write):
    write("python/twice.py", "mine = 1\n")
    with pytest.raises(CannotRun, match=r"twice\.py was not written by port"):
        port(folder_of(tmp_path, TWICE), tmp_path / "python")
    assert contents(tmp_path / "python") == {"twice.py": b"mine = 1\n"}
    with pytest.raises(CannotRun, match="a folder of its own"):
        port(tmp_path / "matlab", tmp_path / "matlab")


def test_only_its_own_unedited_files_are_replaced_or_removed(tmp_path):
    Folder(tmp_path).write({"a.py": b"1\n", "b.py": b"1\n", "old.py": b"1\n", "kept.py": b"1\n"})
    (tmp_path / "a.py").write_bytes(b"1\r\n")  # As git may check it out.
    (tmp_path / "kept.py").write_bytes(b"edited\n")
    Folder(tmp_path).write({"a.py": b"2\n", "b.py": b"2\n"})
    (tmp_path / "b.py").write_bytes(b"edited\n")
    before = contents(tmp_path)
    assert set(before) == {LEDGER, "a.py", "b.py", "kept.py"} and before["a.py"] == b"2\n"
    with pytest.raises(CannotRun, match=r"b\.py was edited"):
        Folder(tmp_path).write({"a.py": b"3\n", "b.py": b"3\n"})
    assert contents(tmp_path) == before


def test_a_file_that_was_already_there_never_becomes_its_own(tmp_path):
    (tmp_path / "data.txt").write_bytes(b"1\n")
    Folder(tmp_path).write({"data.txt": b"1\n"})
    Folder(tmp_path).write({})
    assert (tmp_path / "data.txt").exists()


def test_a_write_that_is_cut_short_can_be_repeated(tmp_path, monkeypatch):
    (data := tmp_path / "data").write_bytes(b"1")
    Folder(tmp_path / "out").write({"a.py": b"1", "b": b"0"})
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("shutil.copyfile", lambda *_: 1 / 0)
        Folder(tmp_path / "out").write({"a.py": b"2", "b": data})
    Folder(tmp_path / "out").write({"a.py": b"3", "b": data})
    assert list(contents(tmp_path / "out").values())[1:] == [b"3", b"1"]


@pytest.mark.parametrize("text", ["[1", "[1]", '{"../x": []}', '{"x": 3}'])
def test_a_damaged_ledger_is_refused(text, write):
    with pytest.raises(CannotRun, match="damaged"):
        Folder(write(LEDGER, text).parent)
