"""Reading `[tool.pyoctave-ml]`."""

import pytest

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.configuration import Configuration, read_configuration
from pyoctave_ml.harness.settings import Settings
from tests.docs.pages import blocks


def read(folder, text):
    (folder / "pyproject.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_configuration(folder, Settings)


def test_the_manuals_example_is_read_from_a_folder_below_it(tmp_path):
    (tmp_path / "matlab/helpers").mkdir(parents=True)
    (tmp_path / "matlab/report.m").touch()
    read(tmp_path, blocks("docs/configuration.md", "toml")[0])
    assert read_configuration(tmp_path / "matlab/helpers", Settings) == Configuration(
        tmp_path / "pyproject.toml",
        {
            "script": tmp_path / "matlab/report.m",
            "path": (tmp_path / "matlab/helpers",),
            "skip": ("plotMarks",),
        },
        {
            "topStudents": {"zero_based": ("places",)},
            "costFunction": {
                "mapping": ("costFunction=loss(X, y, theta)",),
                "inputs": ("costFunction(theta: n x 1, X: m x n with ones, y: m x 1 in {0,1})",),
                "rtol": 1e-9,
            },
        },
    )


def test_only_the_nearest_file_is_read(tmp_path):
    assert read(tmp_path, "[tool.pyoctave-ml]\nseed = 3").whole_run == {"seed": 3}
    (tmp_path / "inner").mkdir()
    assert read(tmp_path / "inner", "[project]\nname = 'inner'").whole_run == {}


def test_a_function_may_repeat_its_name(tmp_path):
    text = "[tool.pyoctave-ml.functions.f]\nmap = 'f=g'\ninputs = ['f(x: 2 x 2)', 'x: in (0, 1)']"
    assert read(tmp_path, text).functions == {
        "f": {"mapping": ("f=g",), "inputs": ("f(x: 2 x 2)", "f(x: in (0, 1))")}
    }


def test_a_file_saved_on_windows_is_read(tmp_path):
    text = "\ufeff[tool.pyoctave-ml]\r\nstrict = true\r\ntimeout = 30\r\n"
    assert read(tmp_path, text).whole_run == {"strict": True, "timeout": 30}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("zero_based = 'y'", "zero_based is no option: did you mean zero-based?"),
        ("colour = 1", "colour is no option: the options are script, "),
        ("cost.rtol = 1", "cost is no option: a function's options go in"),
        ("cases = '20'", "cases must be a whole number, not '20'"),
        ("cases = true", "cases must be a whole number"),
        ("cases = 0", "cases cannot be 0: --cases must be 1 or more"),
        ("strict = 'false'", "strict must be true or false"),
        ("only = ['f', 2]", "only must be a string or a list of strings"),
        ("script = 'gone.m'", "script names 'gone.m', but there is no"),
        ("functions = ['f']", "functions must be a table"),
        ("functions.f = 3", "functions.f must be a table"),
        ("functions.f.suite = 'ex1'", "functions.f.suite is for the whole run"),
        ("functions.f.rtol = -1", "functions.f.rtol cannot be -1"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(tmp_path, line, message):
    with pytest.raises(CannotRun) as raised:
        read(tmp_path, f"[tool.pyoctave-ml]\n{line}")
    assert f"{tmp_path / 'pyproject.toml'}: tool.pyoctave-ml.{message}" in str(raised.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[tool.pyoctave_ml]\nseed = 1", "must be spelt tool.pyoctave-ml"),
        ("[tool.pyoctave-ml]\nsuite = ex1", "is not TOML in UTF-8: .*line 2"),
        ("[tool.pyoctave-ml]".encode("utf-16"), "is not TOML in UTF-8"),
    ],
)
def test_a_table_that_cannot_be_read_is_never_ignored(tmp_path, text, message):
    with pytest.raises(CannotRun, match=message):
        read(tmp_path, text)
