"""Reading code out of documents, and rewriting it, without Octave."""

import subprocess
import sys
import zipfile

import pytest

from pyoctave_ml import documents, syntax
from pyoctave_ml.harness import CannotRun, find_definitions
from pyoctave_ml.runtime.octave.runnable import RunnableCopy
from tests.grading.kit import write, zipped
from tests.layouts.kit import WORD, document, function, live_script, notebook, paragraph
from tests.support import ROOT


def test_a_live_script_gives_its_code_on_the_editors_lines(tmp_path):
    markup = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    example = (
        f'<w:p><mc:AlternateContent {markup}><mc:Choice><w:pStyle w:val="CodeExampleLine"/>'
        '</mc:Choice><mc:Fallback><w:pStyle w:val="code"/></mc:Fallback></mc:AlternateContent>'
        "<w:r><w:t>not run</w:t></w:r></w:p>"
    )
    body = paragraph("code", "a = 1 < 2;\n\nb = 'é';") + example + paragraph("code", "c = 3;")
    write(tmp_path, {"a.mlx": zipped({"matlab/document.xml": document(body)})})
    assert syntax.read_source(tmp_path / "a.mlx") == "a = 1 < 2;\n\nb = 'é';\nc = 3;\n"
    assert syntax.located(tmp_path / "a.mlx", 4) == ("a.mlx", 4)


def test_a_notebook_gives_only_its_octave_and_each_line_knows_its_cell(tmp_path):
    cells = [
        "!ls\nx = 1;\n!x",
        "%%python\nprint(1)",
        "sin?",
        "%%file f.m\nfunction y = f(x)\ny = x;",
    ]
    write(tmp_path, {"a.ipynb": notebook(*cells, "z = f(2)")})
    file = tmp_path / "a.ipynb"
    lines = syntax.read_source(file).split("\n")
    assert lines == ["", "x = 1;", "!x", "", *cells[3].split("\n"), "z = f(2)", ""]
    (inner,) = syntax.functions_in(file)
    assert syntax.read_source(inner).split("\n") == ["", "", "", "", "", *lines[5:7], ""]
    assert syntax.located(inner, 7) == ("a.ipynb, cell 5", 3)


def test_a_notebooks_kernel_decides_its_language(tmp_path):
    code = {"a.ipynb": notebook("def f(x): return x  # octave", language="python")}
    write(tmp_path, code | {"b.ipynb": notebook(function("g", "y = x;"), language="matlab")})
    found = [
        each for name in "ab" for each in find_definitions(tmp_path / f"{name}.ipynb").functions
    ]
    assert [(each.name, each.language) for each in found] == [("f", "Python"), ("g", "Octave")]


ENTITIES = f'<!DOCTYPE d [<!ENTITY a "aa">]><w:document {WORD}>&a;</w:document>'


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (lambda: b"x = 1;", "not a readable live script"),
        (lambda: zipped({"other.xml": ""}), "matlab/document.xml"),
        (lambda: zipped({"matlab/document.xml": "<w:"}), "not a readable live script"),
        (lambda: zipped({"matlab/document.xml": ENTITIES}), "document type"),
        (lambda: zipped({"matlab/document.xml": "<a/>"}, zipfile.ZIP_BZIP2), "Deflate"),
        (lambda: live_script(" " * 2**20 * documents.MAX_TEXT_MB), "its text is larger"),
        (lambda: live_script(" " * 2**20 * documents.MAX_CODE_MB), "its code is larger"),
    ],
)
def test_a_bad_live_script_is_refused_when_named_and_spoils_no_folder(tmp_path, content, words):
    write(tmp_path, {"m/bad.mlx": content(), "m/f.m": function("f", "y = x;")})
    with pytest.raises(CannotRun, match=words):
        find_definitions(tmp_path / "m/bad.mlx")
    assert [each.name for each in find_definitions(tmp_path / "m").functions] == ["f"]
    RunnableCopy(tmp_path / "copy").add(tmp_path / "m")


@pytest.mark.parametrize(
    ("code", "is_old"),
    [
        ("ones(size(A), 1)", True),
        ("[zeros(1, size(A(:, 1)) + 1) A]", True),
        ("m = size(A); n = m - 1; NaN(n, 2, 'single')", True),
        ("ones(size(A))", False),
        ("ones(size(A, 1), 1)", False),
        ("ones(size(A'(:), 1), size(A)(2))", False),
        ("m = size(A); ones(m(1), s.m)", False),
        ("[m, n] = size(A); ones(m, n)", False),
        ("zeros(size(A), 'like', A), zeros(size(A), class(A))", False),
        ("c = class(A); zeros(size(A), c)", False),
        ("ones(numel(size(A)), 1) % ones(size(A), 1)", False),
        ("function f\nm = size(A);\nfunction g(m)\nones(m, 1)", False),
    ],
)
def test_a_size_as_one_dimension_is_told_from_its_lookalikes(code, is_old):
    assert bool(syntax.old_idioms(code)) == (syntax.modernized(code) != code) == is_old


def test_a_script_whose_ends_do_not_match_keeps_its_functions_for_octave_to_refuse():
    text = "1;\nfunction f\nend\nif 1\n  f\n"
    assert list(syntax.without_functions([text], ["f"])) == [text]


def test_a_notebook_in_python_is_listed_and_copied_without_the_parser(tmp_path):
    write(tmp_path, {"port/a.ipynb": notebook("def sigmoid(z): return z", language="python")})
    code = """
import sys
from pyoctave_ml.harness import check
assert check("port", sys.argv[1], only="sigmoid").verdict == "differ"
assert not {"pyoctave_ml.syntax", "lark"} & set(sys.modules)
"""
    recording = ROOT / "tests/harness/version1.rec"
    subprocess.run([sys.executable, "-c", code, recording], check=True, cwd=tmp_path)
