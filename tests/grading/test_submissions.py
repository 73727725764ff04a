"""Reading folders, zips and files, and refusing those that are not safe to read."""

import os
import stat
import struct
import zipfile

import pytest

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading import submissions
from pyoctave_ml.grading.lms.downloads import class_in
from pyoctave_ml.grading.marks import Mark, Status
from pyoctave_ml.grading.rubric import Rubric
from pyoctave_ml.grading.submissions import Refused, read_submission
from tests.grading.kit import write, zipped


def test_zips_open_at_any_depth_and_litter_is_left_out(tmp_path):
    inner = zipped({"ex2\\Sigmoid.M": "a", "__MACOSX/ex2/._Sigmoid.M": "b", "empty/": ""})
    write(
        tmp_path,
        {"s/12:30/work.ZIP": inner, "s/.git/x": "", "s/env/pyvenv.cfg": "", ".DS_Store": ""},
    )
    with class_in(tmp_path) as found:
        assert [each.name for each in found] == ["s"]
    assert read_submission(tmp_path / "s").files == {"12_30/work.ZIP/ex2/Sigmoid.m": b"a"}


def understated(size):
    data = zipped({"a.m": bytes(size)})
    return data.replace(struct.pack("<I", size), struct.pack("<I", 10))


@pytest.mark.parametrize(
    ("name", "data", "why"),
    [
        ("a.zip", zipped({"../evil.m": ""}), "outside its folder"),
        ("a.zip", zipped({"x\\..\\..\\evil.m": ""}), "outside its folder"),
        ("a.zip", zipped({"/tmp/evil.m": ""}), "outside its folder"),
        ("a.zip", zipped({"C:\\evil.m": ""}), "outside its folder"),
        ("a.zip", zipped({"a.m": bytes(2**21)}), "limit of 1 MB"),
        ("a.zip", zipped({f"{k}.zip": zipped({"a": bytes(2**19)}) for k in range(3)}), "limit"),
        ("a.zip", understated(2**21), "damaged"),
        ("a.zip", zipped({"a.m": ""}, zipfile.ZIP_BZIP2), "Deflate"),
        ("a.zip", zipped({f"{k}.m": "" for k in range(60)}), "more than 50 files"),
        ("a.zip", zipped({"a.zip": zipped({"a.zip": zipped({"a.zip": zipped({})})})}), "nested"),
        ("a.zip", zipped({"a/" * 50 + "a.m": ""}), "nested"),
        ("a.zip", zipped({"a.m": "1", "a.M": "2"}), "two different files"),
        ("a.zip", b"not a zip", "damaged"),
        ("a.tar.gz", b"", "unpack it"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused(tmp_path, monkeypatch, name, data, why):
    monkeypatch.setattr(submissions, "MAX_MB", 1)
    monkeypatch.setattr(submissions, "MAX_FILES", 50)
    with pytest.raises(Refused, match=why):
        read_submission(write(tmp_path, {name: data}) / name)
    assert list(tmp_path.iterdir()) == [tmp_path / name]


@pytest.mark.skipif(os.name != "posix", reason="links and pipes")
def test_links_out_are_not_followed(tmp_path):
    write(tmp_path, {"solution/sigmoid.m": "secret", "class/s/own.m": "own"})
    student = tmp_path / "class/s"
    (student / "sigmoid.m").symlink_to(tmp_path / "solution/sigmoid.m")
    (student / "folder").symlink_to("../../solution")
    (student / "loop").symlink_to("loop")
    (student / "inside.m").symlink_to("own.m")
    os.mkfifo(student / "pipe.m")
    link = zipfile.ZipInfo("sigmoid.m")
    link.external_attr = stat.S_IFLNK << 16
    write(student, {"z.zip": zipped({link: str(tmp_path / "solution/sigmoid.m")})})
    submission = read_submission(student)
    assert submission.files == {"inside.m": b"own", "own.m": b"own"}
    assert len(submission.notes) == 4
    (tmp_path / "class/copycat").symlink_to("../solution")
    with pytest.raises(Refused, match="link"):
        read_submission(tmp_path / "class/copycat")


OUTPUTS = {"sigmoid": ["g"], "costFunction": ["J", "grad"]}


def test_points_by_function_and_by_output(tmp_path):
    text = "\ufeffedge_credit = 0.8\r\n[points]\r\ncost_function = { J = 6, grad = 5 }\r\n"
    rubric = Rubric.read(write(tmp_path, {"p.toml": text}) / "p.toml", OUTPUTS)
    mark = Mark("costFunction", Status.EDGE, outputs={"J": "right", "grad": "edge"})
    assert (rubric.earned(mark), rubric.max_score(list(OUTPUTS))) == (10, 12)
    assert rubric.warnings(list(OUTPUTS))[0].startswith("sigmoid is not in")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("sigmod = 1", "has no sigmod, only sigmoid"),
        ("", "empty"),
        ("sigmoid = -1", "number from 0"),
        ("sigmoid = nan", "number from 0"),
        ("sigmoid = '3'", "number from 0"),
        ("sigmoid = 1,5", "not TOML"),
        ("costFunction = { J = 1 }", "points for grad"),
        ("edge_credit = 50", "from 0 to 1"),
    ],
)
def test_a_bad_points_file_names_its_fault(tmp_path, text, why):
    with pytest.raises(CannotRun, match=why):
        Rubric.read(write(tmp_path, {"p.toml": text}) / "p.toml", OUTPUTS)
