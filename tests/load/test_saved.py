"""Values that live Octave saves, in every format, come back as they were."""

import subprocess
import sys

import numpy as np
import pytest
import scipy.io

from pyoctave_ml import load
from tests.load import generated
from tests.load.generated import assert_same
from tests.support import ROOT, run_octave

FULL = ["-text", "-binary", "-float-binary", "-v6", "-v7", "-zip", "-zip -binary", "-zip -v7"]
HDF5 = ["-hdf5", "-float-hdf5"]
GROUPS = {
    "plain": (generated.PLAIN, 15, [*FULL, *HDF5, "-v4"]),
    "typed": (generated.TYPED, 25, FULL + HDF5),
    "nested": (generated.NESTED, 40, FULL + HDF5),
    "complex_single": (generated.COMPLEX_SINGLE, 10, FULL),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    drawn, script = {}, ["warning('off', 'all');"]
    for group, (strategies, count, formats) in GROUPS.items():
        drawn[group] = generated.draw(strategies, count)
        script += [f"{group}_{k} = {value.code};" for k, value in enumerate(drawn[group])]
        script += [f"save {options} '{group}{options}' {group}_*" for options in formats]
    (folder / "write_all.m").write_text("\n".join(script))
    run_octave("write_all", folder)
    return folder, drawn


@pytest.mark.parametrize(
    ("group", "options"), [(group, options) for group in GROUPS for options in GROUPS[group][2]]
)
def test_generated_values(saved, group, options):
    folder, drawn = saved
    variables = load(folder / f"{group}{options}")
    assert len(variables) == len(drawn[group])
    for k, value in enumerate(drawn[group]):
        try:
            assert_same(variables[f"{group}_{k}"], value.expected, narrowed="float" in options)
        except AssertionError as error:
            error.add_note(value.code)
            raise


def test_ranges_have_octaves_elements_bit_for_bit(tmp_path):
    run_octave(
        """
        rand("state", 1); randn("state", 1);
        ranges = {0:0.1:0.3, -0:2, 1:0, 0:Inf:5, 1.8:0.05:1.9, 1.85:0.05:1.9, 0:1-eps, 5:-2:0.5};
        for k = 1:1500
          base = round(randn() * 10 ^ randi([0 5])) / 10 ^ randi([0 3]);
          step = randi(30) / [1 3 7 10 100 1000](randi(6)) * [1 -1](randi(2));
          limit = base + step * (randi(40) + 0.5 * (rand() < 0.1));
          ranges{end+1} = base:step:(limit + eps(limit) * randi([-6 6]) * (rand() < 0.5));
        end
        elements = cellfun(@(r) [r, []], ranges, "UniformOutput", false);
        save -text text ranges; save -binary binary ranges; save -v6 elements elements
        """,
        tmp_path,
    )
    assert (tmp_path / "text").read_text().count("range") > 1000
    for name in ("text", "binary"):
        assert_same(load(tmp_path / name)["ranges"], load(tmp_path / "elements")["elements"])


def test_the_rest_of_what_save_writes(tmp_path):
    run_octave(
        """
        global g; g = 3; m = [1/3 NA; -Inf 4]; s.z = 1; s.a = 2; c = num2cell(1:12);
        narrow = mod(1:9000, 200) - 100;  % Long runs of integers are stored as such.
        for f = {"text", "binary", "v7", "hdf5"}
          save(["-" f{1}], f{1}, "g", "s", "c", "narrow");
        end
        save -text -append text m; save -binary -append binary m
        save -ascii plain m; save -ascii -double -tabs tabs m; save -ascii -double -zip zipped m
        save -binary short.mat g
        """,
        tmp_path,
    )
    m = np.array([[1 / 3, np.nan], [-np.inf, 4]])
    for name in ("text", "binary", "v7", "hdf5"):
        variables = load(tmp_path / name)
        assert_same(variables["g"], np.array([[3.0]]))
        assert_same(variables["narrow"], np.arange(1.0, 9001)[None, :] % 200 - 100)
        assert [item.item() for item in variables["c"].flat] == list(range(1, 13))
        assert list(variables["s"]) == (["a", "z"] if name == "hdf5" else ["z", "a"])
    for name in ("text", "binary"):
        assert_same(load(tmp_path / name)["m"], m)
    for name in ("tabs", "zipped"):
        assert_same(load(tmp_path / name), m)
    assert_same(load(tmp_path / "plain"), np.array([[0.333333333, np.nan], [-np.inf, 4]]))
    assert list(load(str(tmp_path / "short"))) == ["g"]

    windows = tmp_path / "windows"
    windows.write_bytes(b"\xef\xbb\xbf" + (tmp_path / "text").read_bytes().replace(b"\n", b"\r\n"))
    assert_same(load(windows), load(tmp_path / "text"))


def test_files_from_scipy(tmp_path):
    variables = {"text": "héllo", "z": np.array([[1 + 2j]]), "s": {"b": np.array([[True]])}}
    scipy.io.savemat(tmp_path / "scipy.mat", variables)
    assert_same(load(tmp_path / "scipy.mat"), variables)


def test_the_courses_files(course_data):
    for file in course_data.glob("*.mat"):
        expected = scipy.io.loadmat(file, mat_dtype=True)
        assert_same(load(file), {k: v for k, v in expected.items() if not k.startswith("__")})
    for file in course_data.glob("*.txt"):
        assert_same(load(file), np.loadtxt(file, delimiter=","))
    assert -load(course_data / "ex6data1.mat")["y"][0, 0] == -1


def test_a_table_needs_neither_scipy_nor_h5py(tmp_path):
    (tmp_path / "table").write_text("1 2")
    code = (
        "import sys, pyoctave_ml; pyoctave_ml.load(sys.argv[1]);"
        "assert not {'scipy', 'h5py', 'oct2py'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "table"], cwd=ROOT, check=True)
