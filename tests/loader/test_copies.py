"""With a mirror, the user's code sees only copies of its folders."""

from pathlib import Path

import pytest

from pyoctave_ml.runtime.protocol.copies import from_copy, to_copy
from pyoctave_ml.runtime.python.loader import load_function

PORT = """
import inspect, os, pathlib, sys
sys.path.append('../near')
sys.path.append(os.path.join(os.path.dirname(__file__), '..', 'far'))
import near, far, pack
SIZE = pathlib.Path('theta.txt').write_text('new')
HERE = os.getcwd()
def f():
    (pathlib.Path(__file__).parent / 'last.txt').write_text('new' * SIZE)
    sys.path.append(os.path.join(os.path.dirname(__file__), 'late'))
    import late
    sys.path.pop()
    return [HERE, inspect.getfile(f), near.__file__, far.__file__, late.__file__, *pack.__path__]
"""
HELPERS = ["near/near.py", "far/far.py", "ex/late/late.py", "ex/pack/__init__.py"]


def test_the_code_sees_and_writes_only_copies(write, tmp_path, tmp_path_factory):
    copies = tmp_path_factory.mktemp("copies")
    file = write({"ex/a.py": PORT, "ex/theta.txt": "old"} | dict.fromkeys(HELPERS, ""))
    before = set(tmp_path.rglob("*"))
    seen = load_function(file, "f", file.parent, copies=copies)()
    real = ["ex", "ex/a.py", *HELPERS[:3], "ex/pack"]
    assert list(map(Path, seen)) == [to_copy(tmp_path / each, copies) for each in real]
    assert (set(tmp_path.rglob("*")), (tmp_path / "ex/theta.txt").read_text()) == (before, "old")
    assert {each.name for each in Path(seen[0]).iterdir()} == {"theta.txt", "last.txt"}


@pytest.mark.parametrize("copies", [None, Path("mirror").resolve()])
def test_a_path_comes_back_from_its_copy(tmp_path, copies):
    assert from_copy(to_copy(tmp_path, copies), copies, tmp_path.anchor) == tmp_path
    assert from_copy(tmp_path, copies) == tmp_path
