"""What a right translation does in Python's way, and the check must not call a difference."""

from pyoctave_ml.harness import check


def test_a_graphics_handle_is_no_difference(tmp_path):
    (tmp_path / "shown.m").write_text(
        "function [h, y] = shown(x)\n  h = plot(x, 2 * x); y = x;\nend"
    )
    (tmp_path / "shown.py").write_text(
        "import matplotlib.pyplot as plt\ndef shown(x):\n    return plt.plot(x, 2 * x), x"
    )
    report = check(tmp_path / "shown.py", against=tmp_path / "shown.m", inputs="x: scalar", cases=2)
    assert report, str(report)


def test_a_matrix_that_a_function_shows_agrees_to_its_decimals(tmp_path):
    (tmp_path / "show.m").write_text("function show(x)\n  disp(x);\nend")
    (tmp_path / "main.m").write_text("show([10, 0.03413]);")
    for shown, agrees in ((0.03413, True), (0.0342, False)):
        (tmp_path / "main.py").write_text(f"print([10, {shown}])")
        assert check(tmp_path / "main.py", against=tmp_path / "main.m").exit_code == (not agrees)


def test_text_of_a_latin_1_file_is_the_same_text(tmp_path):
    (tmp_path / "title.txt").write_bytes(b"Mis\xe9rables")
    (tmp_path / "main.m").write_text("name = fileread('title.txt');")
    for name, agrees in (("Mis\xe9rables", True), ("Miserables", False)):
        (tmp_path / "main.py").write_text(f"name = {name!a}")
        assert check(tmp_path / "main.py", against=tmp_path / "main.m").exit_code == (not agrees)


def test_a_library_that_is_imported_midway_takes_no_random_numbers(tmp_path):
    (tmp_path / "main.m").write_text("x = randn (2, 1);")
    (tmp_path / "main.py").write_text(
        "import numpy as np\nimport scipy\nscipy.stats.norm\nx = np.random.randn(2)"
    )
    assert check(tmp_path / "main.py", against=tmp_path / "main.m", cases=2)
