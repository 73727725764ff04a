"""The manual's links, options, fields, messages and examples are the product's."""

import ast
import re

import numpy as np
import pytest

from pyoctave_ml import load
from pyoctave_ml.harness import check
from tests.docs.pages import PAGES, blocks, read
from tests.support import ROOT, run_cli


def anchors(file):
    headings = re.findall(r"^#+ (.*)", read(file), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link within the project."""
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", read(page)):
        name, _, anchor = target.partition("#")
        yield ((ROOT / page).parent / name).resolve() if name else ROOT / page, anchor


def test_every_link_leads_somewhere():
    for page in PAGES:
        for file, anchor in links(page):
            assert file.exists(), page
            assert not anchor or anchor in anchors(file), page


def test_the_readme_links_to_every_page():
    assert {ROOT / page for page in PAGES[1:]} <= {file for file, _ in links("README.md")}


@pytest.mark.parametrize(
    ("command", "pages"),
    [
        ("port", ["porting"]),
        ("check", ["checking"]),
        ("record", ["checking", "recordings"]),
        ("grade", ["checking", "grading"]),
        ("gradescope", ["checking", "grading", "gradescope"]),
        ("handout", ["checking", "grading", "feedback"]),
        ("feedback", ["students"]),
        ("train", ["train"]),
        ("octave", ["install"]),
    ],
)
def test_every_option_is_described(command, pages):
    option = r"--[a-z][a-z-]+"
    offered = set(re.findall(option, run_cli(command, "--help").stdout))
    described = set(re.findall(option, "".join(read(f"docs/{page}.md") for page in pages)))
    assert offered - described == {"--help"}


def test_the_json_report_has_the_fields_that_are_described():
    report = check({"sigmoid": np.tanh}, cases=10).to_dict()
    (result,) = report["results"]
    section = read("docs/checking.md").partition("## The JSON report")[2]
    tables = re.findall(r"\|---\|\n((?:\|.*\n)+)", section)
    for table, fields in zip(tables, (report, result, result["difference"]), strict=True):
        first_cells = "".join(row.split("|")[1] for row in table.splitlines())
        assert set(re.findall(r"`(\w+)`", first_cells)) <= set(fields)


def test_troubleshooting_quotes_messages_that_the_product_has():
    texts = [file.read_text(encoding="utf-8") for file in ROOT.glob("pyoctave_ml/**/*.m")]
    for file in ROOT.glob("pyoctave_ml/**/*.py"):
        nodes = ast.walk(ast.parse(file.read_bytes()))
        texts += [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
    product = "\n".join(texts)
    messages = re.findall(r"^> (.+)", read("docs/troubleshooting.md"), re.MULTILINE)
    # A message is put together from pieces, which meet at a name or at punctuation.
    pieces = {piece.strip() for text in messages for piece in re.split(r"\.\.\.|[,:()]", text)}
    assert len(messages) > 20
    assert [piece for piece in pieces if piece not in product] == []


@pytest.mark.parametrize("page", ["api", "course", "fminunc", "random", "syntax"])
def test_the_examples_run(page, capsys):
    code = "\n".join(blocks(f"docs/{page}.md", "python"))
    exec(code, {})
    assert code
    for line in capsys.readouterr().out.splitlines():
        assert f"# {line}\n" in code


def test_the_example_of_a_given_test_passes(monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    exec(blocks("docs/testing.md", "python")[1], names)
    with names["sigmoid_m"]:
        names["test_sigmoid"]()


def test_the_example_of_a_table_loads(write):
    table = write("marks.csv", blocks("docs/load.md", "text")[0])
    assert load(table).tolist() == [[34.5, 78, 0], [60.25, 86.5, 1]]
