"""`--save` and `--plot` replace their own files, and no others."""

import pytest
from matplotlib.figure import Figure
from PIL import Image
from typer.testing import CliRunner

from pyoctave_ml.cli import app
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.figures import FORMATS, drawing, require_drawable


def train(*arguments):
    words = ["train", "--iterations", "1", *map(str, arguments)]
    assert CliRunner().invoke(app, words, catch_exceptions=False).exit_code == 0


def assert_kept(option, file):
    before = file.read_bytes()
    # The data is missing, so this refusal comes before any work.
    with pytest.raises(CannotRun, match="exists and is not a"):
        train("missing.csv", option, file)
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    "text",
    [
        "a,b,y\n1.5,2,0\n",
        "function y = f(x)\nend\n",
        "# Created by Octave 7.3.0\n# name: all_theta\n# type: scalar\n1\n",
        "# Created by pyoctave-ml train\n# name: appended\n# type: scalar\n1\n",
    ],
)
def test_save_keeps_other_files(write, text):
    assert_kept("--save", write("model.mat", text))


@pytest.mark.parametrize("text", ["", "# Created by pyoctave-ml train\n# name: all_theta\n"])
def test_save_replaces_a_model_or_an_empty_file(write, text):
    file = write("model.mat", text)
    for _ in range(2):
        train("--save", file)
    assert "virginica" in file.read_text()


@pytest.mark.parametrize("suffix", FORMATS)
def test_plot_replaces_only_its_own_pictures(tmp_path, suffix):
    ours, theirs = tmp_path / f"ours{suffix}", tmp_path / f"theirs{suffix}"
    contents = set()
    for width in 1, 2:
        with drawing(ours, width, 1):
            pass
        contents.add(ours.read_bytes())
    assert len(contents) == 2
    Figure(figsize=(12, 4.8)).savefig(theirs)
    assert_kept("--plot", theirs)
    theirs.write_text("notes")
    assert_kept("--plot", theirs)
    if suffix != ".svg":
        Image.new("RGB", (975, 624)).save(theirs)
        assert_kept("--plot", theirs)


def test_plot_keeps_a_document_that_includes_its_picture(tmp_path):
    file = tmp_path / "paper.pdf"
    with drawing(file, 1, 1):
        pass
    picture = file.read_bytes()
    for document in b"%PDF-1.5\n" + picture, picture + b"an annotation\n%%EOF\n":
        file.write_bytes(document)
        assert_kept("--plot", file)


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".svg"])
@pytest.mark.parametrize("size", [(7.5, 4.8), (11, 0.8 + 3.2), (11, 0.8 + 3.2 * 3)])
def test_the_unsigned_pictures_of_version_0_1_0_are_known(tmp_path, suffix, size):
    figure = Figure(figsize=size, dpi=130)
    figure.suptitle("Cost of each class" if size[0] < 11 else "the reference's own noise")
    figure.savefig(tmp_path / f"a{suffix}")
    require_drawable(tmp_path / f"a{suffix}")
