"""The .m files pass their own tests, and the port has their signatures."""

import inspect
import re

import pytest

import pyoctave_ml
from pyoctave_ml.files import OCTAVE_REF
from pyoctave_ml.runtime.octave.signatures import read_signature
from tests.support import run_octave

FOLDERS = sorted({path.parent for path in OCTAVE_REF.rglob("*.m")})
PORTED = ["sigmoid", "lrCostFunction", "costFunctionReg", "fmincg", "oneVsAll", "predictOneVsAll"]


def failures(folder, path, cwd):
    """Run each file's %!test blocks. Returns the names without help or a clean pass, and a log."""
    names = sorted(file.stem for file in folder.glob("*.m"))
    printed = run_octave(
        f"""addpath({", ".join(f"'{each}'" for each in path)});
        for name = {{{", ".join(map(repr, names))}}}
          [passed, total] = test(fullfile('{folder}', [name{{1}} '.m']), 'quiet', stdout);
          if total > 0 && passed == total && ~isempty(get_help_text(name{{1}}))
            printf('\\nsound: %s\\n', name{{1}});
          end
        end""",
        cwd,
    )
    return sorted(set(names) - set(re.findall(r"^sound: (\w+)", printed, re.M))), printed


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_every_file_has_help_and_passes_its_tests(folder, tmp_path):
    borrowed = [OCTAVE_REF / "ex3"] if folder.name == "ex4" else []
    failed, printed = failures(folder, [folder, *borrowed, OCTAVE_REF], tmp_path)
    assert not failed, printed


def test_a_failing_or_missing_block_is_noticed(tmp_path):
    for name, block in {"right": "%!assert (1)", "wrong": "%!assert (0)", "bare": ""}.items():
        (tmp_path / f"{name}.m").write_text(f"function {name}()\n  % Help.\nend\n{block}\n")
    assert failures(tmp_path, [tmp_path], tmp_path)[0] == ["bare", "wrong"]


@pytest.mark.parametrize("name", PORTED)
def test_the_port_has_the_signature_of_the_m_file(name):
    octave, function = read_signature(OCTAVE_REF / f"{name}.m"), getattr(pyoctave_ml, name)
    parameters = inspect.signature(function).parameters.values()
    inputs = [each.name for each in parameters if each.kind != each.KEYWORD_ONLY]
    assert inputs == ["lambda_" if each == "lambda" else each for each in octave.inputs]
    fields = getattr(inspect.signature(function).return_annotation, "_fields", None)
    assert fields == (tuple(octave.outputs) if len(octave.outputs) > 1 else None)
