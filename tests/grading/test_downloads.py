"""A class as Canvas, Moodle or Gradescope gives it, and its grades as they are taken back."""

import csv
import io
from datetime import datetime

import pytest

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.lms import downloads
from pyoctave_ml.grading.lms.downloads import class_in
from pyoctave_ml.grading.lms.gradebook import Gradebook
from pyoctave_ml.grading.marks import Mark, Override, Sheet, Status
from pyoctave_ml.grading.rubric import Rubric
from pyoctave_ml.grading.submissions import Refused
from tests.grading.kit import write, zipped

CANVAS = {
    "núñezone_1001_510_f.m": "a",
    "núñezone_1001_511_my_data_2_3.txt": "b",
    "two_LATE_1002_520_f-1.m": "c",
    "two_LATE_1002_521_utils-2.py": "d",
    "three_1003_530_work.zip": zipped({"f.m": "e"}),
    "three_1003_531_g.m": "f",
    "three_1003_532_g-1.m": "g",
    "four_1004_text.html": "h",
}
MOODLE = {
    "Student One_11_assignsubmission_file/src/f.m": "a",
    "Student One_11_assignsubmission_onlinetext/onlinetext.html": "b",
    "Student One_12_assignsubmission_file_/f.m": "c",
    "Student Three_13_assignsubmission_file_my_f.m": "d",
}
METADATA = """---
submission_71:
  :submitters:
  - :name: Student One
    :sid: '007'
    :email: one@example.org
  :created_at: 2027-03-01 23:58:00.123456000 Z
  :results: {output: !binary aGk=}
submission_72:
  :submitters:
  - {':name': Student/Two, ':sid': , ':email': Two@example.org}
  - {':name': Student Three, ':sid': s3}
  :created_at: 2027-03-01 19:01:00.000000000 -05:00
"""
GRADESCOPE = {
    "assignment_5_export/submission_metadata.yml": METADATA,
    "assignment_5_export/submission_71/f.m": "a",
    "assignment_5_export/submission_72/f.m": "b",
}
EXPORT = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5),Homework 1 (77),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Núñez, One",1001,007,one@example.org,A,4.00,3.00,80
"Two, Student",1002,s2,two@example.org,A,5.00,,100
"Three, Student",1003,s3,three,A,,EX,
"Five, Student",1005,1004,five,A,1.00,,20
"""
WORKSHEET = (
    "\ufeffIdentifier,Full name,Email address,Status,Grade,Maximum Grade,Feedback comments\r\n"
    'Participant 11,Student One,a@example.org,Submitted for grading - 2 hours late,,"10,00",\r\n'
    'Participant 12,Student One,b@example.org,Submitted for grading,,"10,00",\r\n'
    'Participant 14,Student Four,d@example.org,No submission,,"10,00",\r\n'
)


def read(path, due=None):
    with class_in(path, due) as found:
        return {each.name: (each.read().files, each.is_late) for each in found}


@pytest.fixture(params=["unzipped", "zipped", "zipped, in a folder"])
def given(request, tmp_path):
    def given(files):
        if request.param == "unzipped":
            return write(tmp_path / "class", files)
        write(tmp_path / "class", {"all.zip": zipped(files)})
        return tmp_path / "class" / ("all.zip" if request.param == "zipped" else "")

    return given


def test_canvas(given):
    assert read(given(CANVAS)) == {
        "four_1004": ({"text.html": b"h"}, False),
        "núñezone_1001": ({"f.m": b"a", "my_data_2_3.txt": b"b"}, False),
        "three_1003": ({"work.zip/f.m": b"e", "g.m": b"f", "g-1.m": b"g"}, False),
        "two_1002": ({"f.m": b"c", "utils.py": b"d"}, True),
    }


def test_moodle(given):
    assert read(given(MOODLE)) == {
        "Student One_11": ({"src/f.m": b"a", "onlinetext.html": b"b"}, False),
        "Student One_12": ({"f.m": b"c"}, False),
        "Student Three_13": ({"my_f.m": b"d"}, False),
    }


def test_gradescope(given):
    assert read(given(GRADESCOPE), datetime.fromisoformat("2027-03-01T23:59Z")) == {
        "Student One_007": ({"f.m": b"a"}, False),
        "Student Two_Two@example.org and Student Three_s3": ({"f.m": b"b"}, True),
    }


def test_anonymous_canvas_and_plain_names_that_look_like_it(tmp_path):
    anonymous = {"anon_a1B2c_7_f.m": "a", "LATE_anon_Zz9Zz_8_f.m": "b"}
    late = {name: is_late for name, (_, is_late) in read(write(tmp_path / "a", anonymous)).items()}
    assert late == {"anon_a1B2c": False, "anon_Zz9Zz": True}
    plain = {"lab_1_101_ada.py": "", "lab_1_102_bob.py": ""}
    assert list(read(write(tmp_path / "b", plain))) == list(plain)
    dated = {"ada_2027_01_f.m": "", "bob_2027_02_f.m": ""}
    assert list(read(write(tmp_path / "d", dated))) == list(dated)
    one = write(tmp_path / "c", {"ada.zip": zipped({"f.m": "a", "g.m": "b"})})
    assert list(read(one)) == ["ada.zip"]


def test_a_zip_stays_in_its_folder_and_one_huge_file_stops_nobody_else(tmp_path, monkeypatch):
    files = {"../../a/f.m": "a", "b/f.m": "b", "c/big.mat": bytes(2**20 + 1)}
    monkeypatch.setattr(downloads, "MAX_MB", 1)
    monkeypatch.setattr("pyoctave_ml.grading.submissions.MAX_MB", 1)
    with class_in(write(tmp_path, {"all.zip": zipped(files)}) / "all.zip") as (a, b, c):
        assert (a.read().files, b.read().files) == ({"f.m": b"a"}, {"f.m": b"b"})
        with pytest.raises(Refused, match="larger than"):
            c.read()


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"all.zip": "no zip"}, "cannot unzip"),
        ({"all.zip": zipped({".DS_Store": ""})}, "holds no submission"),
        ({"all.zip": zipped({"submission_metadata.yml": "[", "a/f.m": ""})}, "cannot read"),
    ],
)
def test_a_bad_download_is_refused(tmp_path, files, words):
    with pytest.raises(CannotRun, match=words):
        read(write(tmp_path, files) / "all.zip")


def filled(tmp_path, files, text, statuses, column=None, **changes):
    """The copy's rows, and its account. Each submission has `f` right, and `g` as given."""
    book = Gradebook(write(tmp_path, {"book.csv": text}) / "book.csv", column)
    with class_in(write(tmp_path / "class", files)) as found:
        rows = book.rows_of(found)
    marks = ([Mark("f", Status.RIGHT), Mark("g", status)] for status in statuses)
    sheets = [Sheet(own, name=e.name, **changes) for own, e in zip(marks, found, strict=True)]
    done = book.filled(sheets, rows, Rubric({"f": 2}))
    done.late = [name for name, places in rows.items() if book.is_late(places)]
    return list(csv.reader(io.StringIO(done.data.decode("utf-8-sig")))), done


def test_canvass_gradebook_is_filled_by_id_and_nothing_else_changes(tmp_path):
    statuses = [Status.RIGHT, Status.WRONG, Status.RIGHT, Status.AMBIGUOUS]
    rows, done = filled(tmp_path, CANVAS, EXPORT, statuses, "homework 1")
    assert [row[6] for row in rows[3:]] == ["13.33", "", "EX", ""]
    assert done.data.decode() == EXPORT.replace("4.00,3.00", "4.00,13.33")
    assert done.lists == {
        "Handed in nothing": ["Five, Student (1005)"],
        "Work that matches no one student of the gradebook": ["four_1004"],
        "Had another grade in the gradebook": ["Núñez, One (1001)"],
        "Excused, and left so": ["Three, Student (1003)"],
    }


def test_gradescopes_students_are_found_by_their_own_ids_or_addresses(tmp_path):
    export = EXPORT.replace("EX", "")
    rows, _ = filled(tmp_path, GRADESCOPE, export, [Status.WRONG, Status.RIGHT], "77")
    assert [row[6] for row in rows[3:]] == ["13.33", "20.00", "20.00", ""]


def test_two_submissions_of_one_student_fill_nothing(tmp_path):
    files = {"s2.py": "", "1002/f.m": "", "five.zip": zipped({"f.m": ""})}
    rows, done = filled(tmp_path, files, EXPORT, [Status.RIGHT] * 3, "77")
    assert [row[6] for row in rows[4:]] == ["", "EX", "20.00"] and done.strays == ["1002", "s2.py"]


def test_moodles_worksheet_keeps_its_form_and_says_who_is_late(tmp_path):
    statuses, override = [Status.WRONG] * 3, Override(comment="Seen.")
    rows, done = filled(tmp_path, MOODLE, WORKSHEET, statuses, override=override)
    assert [row[4:] for row in rows[1:]] == [*[["6,67", "10,00", "Seen."]] * 2, ["", "10,00", ""]]
    assert done.data.startswith(b"\xef\xbb\xbfIdentifier") and done.data.count(b"\r\n") == 4
    assert (done.late, done.strays) == (["Student One_11"], ["Student Three_13"])


def test_a_groups_number_is_not_taken_for_a_participants(tmp_path):
    text = "Identifier,Full name,Group,Grade,Maximum Grade\n" + "".join(
        f"Participant {k},Student {k},{group},,3\n" for k, group in enumerate("AAB", 1)
    )
    rows, _ = filled(tmp_path, {"A_3_assignsubmission_file/f.m": ""}, text, [Status.RIGHT])
    assert [row[3] for row in rows[1:]] == ["3.00", "3.00", ""]


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        (EXPORT, None, "--column: it has 'Quiz \\(5\\)', 'Homework 1 \\(77\\)'"),
        (EXPORT, "Current Score", "--column"),
        (EXPORT.replace("20.00", ""), "77", "no number"),
        (EXPORT.replace("1002", "1.002E+03"), "77", "for an ID"),
        (EXPORT.encode("utf-16"), "77", "UTF-8"),
        ("name,grade\nada,\n", None, "no column of IDs"),
        (WORKSHEET.replace('"10,00"', "Fail"), None, "no number"),
        ("First name,Email address,Homework\nA,a@example.org,-\n", "Homework", "grading worksheet"),
    ],
)
def test_a_gradebook_that_cannot_be_filled_is_refused(tmp_path, text, column, words):
    with pytest.raises(CannotRun, match=words):
        filled(tmp_path, MOODLE, text, [Status.RIGHT] * 3, column)
