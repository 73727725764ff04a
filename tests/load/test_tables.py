"""Tables as people save them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from pyoctave_ml import load
from tests.load.generated import assert_same

CLEAN = np.array([[1.5, 2, 3], [4, -5, 60]])


@pytest.fixture(scope="module")
def load_text(tmp_path_factory):
    file = tmp_path_factory.mktemp("tables") / "table.mat"

    def write_and_load(text):
        file.write_bytes(text.encode("utf-8", "surrogateescape"))
        return load(file)

    return write_and_load


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2,3\n4,-5,60",
        "\ufeff1.5,2,3\r\n4,-5,60\r\n",
        "1.5,2,3\r4,-5,60\r",
        "  1.5   2 3  \n\t4 -5\t60\n",
        "1.5\t\t2\t3\n4\t-5\t60\n",
        "1.5,\t2,\t3\n4,\t-5,\t60\n",
        "1.5 2 3;\n4 -5 60;\n",
        "1.5,2,3;\n4,-5,60;\n",
        "1,5;2;3\n4;-5;60\n",
        "1,5\t2\t3\n4\t-5\t60\n",
        '"1,5",2,3\n4,-5,60\n',
        '"1.5","2","3"\n"4", "-5", "60"\n',
        "+1.5,2.,.3e1\n4D0,\N{MINUS SIGN}5,6E+1\n",
        "% about\n1.5 2 3 % first\n\n  # more\n4 -5 60 #last\n",
        "#X,Y,Z\n1.5,2,3\n#7,8,9\n%7,8,9\n#Total,8,9\n#TODO\n4,-5,60\n",
        "#X Y Z\n1.5 2 3\n# 8 9\n#run 8 9\n#NOTE on 9\n4 -5 60\n",
        "#name,2019,2020\n1.5,2,3\n4,-5,60\n",
        "#ROWS,2,3\na,b,c\n1.5,2,3\n4,-5,60\n",
        "1.5;2;3;#first\n4;-5;60;\n",
        "1.5\t2\t3\t#first\n4\t-5\t60\n",
        "# name: my table\n1.5 2 3\n4 -5 60\n",
        ",,,\n,a,b,c,\n,1.5,2,3,\n,,,,\n,4,-5,60,\n",
        "a,b,c\n1.5,2,3,\n4,-5,60\n",
        "Title,,\n1.5,2,3\n4,-5,60\n",
        "Year,2024,\na,b,c\n1.5,2,3\n4,-5,60\n",
        ",b,c\n1.5,2,3\n4,-5,60\n",
        "Results, final\n1.5,2,3\n4,-5,60\n",
        "Results of run number 7\n1.5 2 3\n4 -5 60\n",
        "Survey 2024,,\nExported,2024-01-02\n\nx1,2nd,% fat\n1.5,2,3\n4,-5,60\n",
        "sep=;\ngr\udcf6\udcdfe;b, in m;c\n1.5;2;3\n4;-5;60\n",
        "sepal length  sepal width  kind\n-----  ----  ---\n1.5 2 3\n4 -5 60\n",
    ],
)
def test_each_spelling_gives_the_same_table(load_text, text):
    assert_same(load_text(text), CLEAN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2,3\n\n4,5\n6,7,8", "line 3 has 2 columns, but line 1 has 3"),
        ("1,2\n3,4,5\n6,7,8", "line 2 has 3 columns, but line 1 has 2"),
        ("a,b\n1,5,2,5\n3,5,4,5", "line 2 has 4 columns, but the header on line 1 has 2"),
        ("a,b\n1,2\n# c\n3,oops\n", r"line 4, column 2 \(b\): 'oops' is not a number"),
        ("1,oops,3\n4,5,6\n7,8,9", "line 1, column 2: 'oops' .* start it with #"),
        ("oops,2,3\n4,5,6\n7,8,9", "line 1, column 1"),
        ("oops,no,3\n4,5,6\n7,8,9", "line 1, column 1"),
        ("oops,2,3,4\n4,5,6\n7,8,9", "line 1, column 1"),
        ("1O\n2\n3", "line 1, column 1"),
        ("?,?\n1,2\n3,4", "line 1, column 1"),
        ("1;2\n3,4\n5,6\n7,8", "line 1, column 1"),
        ("a,b\noops\n1,2\n3,4", "line 2"),
        ("1,2\na,b\n3,4\n5,6", "line 2, column 1"),
        ("1,2\n3,4\nTotal,6", "line 3, column 1"),
        ("1,2\n#N/A,4\n5,6", "line 2, column 1"),
        ("a,b,c\n1,2,3\n#NV,4\n5,6,7", "line 3 has 2 columns"),
        ("1,2\n#NV,\n5,6", "line 2, column 1"),
        ("1,2\n#NV,?\n5,6", "line 2, column 1"),
        ("1,2\n#N/A Invalid name\n5,6", "line 2 has 1 column"),
        ("1,2\n#Name?,4\n5,6", "line 2, column 1"),
        ("1,2\n#Error,4\n5,6", "line 2, column 1"),
        (";1;2\n;#NV;4\n;5;6", "line 2, column 1: '#NV'"),
        ("1;#NV\n2;#NV", "line 1, column 2: '#NV'"),
        ("a\tb\n1\t#NV\n2\t3", "line 2, column 2 .* '#NV'"),
        ("1,2\n####,4\n5,6", "line 2, column 1"),
        ("Err:502,Err:502\n3,4\n5,6", "line 1, column 1"),
        ("1.5 cm,2.5 cm\n3,4\n5,6", "line 1, column 1"),
        ("Preis\n1,5\n2,25\n", "line 2: '1,5' may be two numbers, or one with a decimal comma"),
        ("Preis in EUR\n-1,5\n1.002,25\n", "may be two numbers"),
        ("1,50%,3\n4,60%,6", "line 1, column 2"),
        ("1;50 %;3\n4;60 %;6", "line 1, column 2"),
        ("a,b,c\n1,2,\n4,5,", r"line 2, column 3 \(c\) is empty"),
        ("1,,3\n4,5,6", "line 1, column 2 is empty"),
        ("1\t\t3\n4\t5\t\n", "line 1, column 2 is empty"),
        ("1,234;5\n6;7", "'1,234' is not a number. Write decimals with a point"),
        ("1,5;2\n1.234;3", "line 2, column 1: .* decimal commas"),
        ("1_000,2\n3,4", "line 1, column 1"),
        ('1,"2\n3",4\n5,6\n7,8', "line 2"),
        ("a,b\n", "line 1, column 1"),
        ("# only this\n\n", "no data"),
    ],
)
def test_faults_are_named_with_their_line(load_text, text, cause):
    with pytest.raises(ValueError, match=f"^load: .*table.mat: .*{cause}"):
        load_text(text)


@pytest.mark.parametrize(
    "error", ["#NV", "#¡DIV/0!", "#N/D", "#ЗНАЧ!", "#DELING.DOOR.0!", "#\udca1REF!", "#HIÁNYZIK"]
)
@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize("row", [["?"], ["?", "5"], ["?", "?"]])
def test_a_failed_formula_is_no_comment(load_text, error, separator, row):
    whole, failed = separator.join("12"[: len(row)]), separator.join(row).replace("?", error)
    for place in range(3):
        lines = [whole, whole]
        lines.insert(place, failed)
        with pytest.raises(ValueError, match=f"line {place + 1}, column 1: .* write NaN"):
            load_text("\n".join(lines))


@pytest.mark.parametrize("text", ["1,5\n2,25", "# Prices\n1,5\n2,25", "a,b\n1,5\n2,25"])
def test_commas_separate_unless_one_name_stands_above_them(load_text, text):
    assert load_text(text).tolist() == [[1, 5], [2, 25]]


def test_special_values_are_data_not_a_header(load_text):
    assert_same(load_text("NA,Inf\nnan,-inf\n"), np.array([[np.nan, np.inf], [np.nan, -np.inf]]))


def test_long_tables_across_batches(load_text):
    rows = [f"{k},{k}.5" for k in range(40_000)]
    rows[20_000] = "2d4,20000.5"
    assert_same(load_text("\n".join(rows)), np.arange(40_000.0)[:, None] + [0, 0.5])
    rows[39_000] = "1,x"
    with pytest.raises(ValueError, match="line 39001, column 2"):
        load_text("\n".join(rows))


@given(
    table=hnp.arrays(float, hnp.array_shapes(min_dims=2, max_dims=2), fill=st.nothing()),
    separator=st.sampled_from([",", ", ", ";", "\t", " ", "   "]),
    newline=st.sampled_from(["\n", "\r\n", "\n\n", "\n% note\n"]),
    title=st.sampled_from([[], ["Some measurements"]]),
    has_header=st.booleans(),
    data=st.data(),
)
def test_no_row_is_lost(load_text, table, separator, newline, title, has_header, data):
    header = [separator.join(f"x{k}" for k in range(table.shape[1]))] * has_header
    cells = [list(map(repr, row)) for row in table.tolist()]

    def written():
        return newline.join([*title, *header, *map(separator.join, cells)])

    assert_same(load_text(written()), table)
    row, column = (data.draw(st.integers(0, size - 1)) for size in table.shape)
    cells[row][column] = "1.2.3"
    with pytest.raises(ValueError, match=r"line \d+"):
        load_text(written())
