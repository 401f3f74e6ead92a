"""Text files: one table as people save it, the files with two readings, and the options that settle those."""

import re
import shlex

import numpy as np
import pytest

from proofcheck.data.layouts import Layout
from proofcheck.data.robustness import robustness_bounds
from proofcheck.data.spreadsheets import read_spreadsheet
from proofcheck.errors import InputError

TABLE = [[0.1, 0.25, 0.3], [0.7, 0.05, 1.0]]
ROWS = "0.1,0.25,0.3\n0.7,0.05,1\n"


def table(content, options=""):
    words = shlex.split(options)
    layout = Layout.of({name[2:]: value for name, value in zip(words[::2], words[1::2], strict=True)})
    return read_spreadsheet(content.encode() if isinstance(content, str) else content, "table", layout)


def read(content, options=""):
    return table(content, options).values.tolist()


def refusal(content, options=""):
    with pytest.raises(InputError) as raised:
        read(content, options)
    return str(raised.value)


@pytest.mark.parametrize(
    "content",
    [
        ROWS.strip(),
        f"a,b,c\n{ROWS}",
        f"lr 0.1,0-1 loss,5-NN\n{ROWS}",
        f'"a\nb",c,d\n{ROWS}',
        f"lr 0.1,lr 0.01,lr 1.5\n{ROWS}",
        f"true,pred,loss\n{ROWS}",
        b"\x91\xb9\x8e\xb8,\x8e,c\n" + ROWS.encode(),
        "\ufeff0.1,0.25,0.3\r\n0.7,0.05,1\r\n",
        "0.1,0.25,0.3\r0.7,0.05,1\r",
        "0.1,0.25,0.3\r\r\n0.7,0.05,1\r\r\n",
        "Losses; run 3, final\n\nx1,x2,x3\n0.1,0.25,0.3\n,,\n\n0.7,0.05,1\n\n",
        "2024 results;;\r\n;;\r\nExported;2024;\r\na;b;c\r\n0,1;0,25;0,3\r\n;;\r\n0,7;0,05;1\r\n",
        "A title and no header\n\n0,1;0,25;0,3\n0,7;0,05;1\n",
        "0.1;0.25;0.3;\n0.7;0.05;1;\n",
        "0.1|0.25|0.3\n0.7|0.05|1\n",
        '"a","b, c","d"\n"0,1","0,25","0,3"\n"0,7","0,05","1"\n',
        "sep=;\n0,1;0,25;0,3\n0,7;0,05;1\n",
        "0,1 0,25 0,3\n0,7 0,05 1\n",
        "a\tb\tc\n0,1\t0,25\t0,3\n0,7\t0,05\t1\n".encode("utf-16"),
        "Größe;é;µ\n0,1;0,25;0,3\n0,7;0,05;1\n".encode("cp1252"),
        f"損失,誤差,値\n{ROWS}".encode("shift_jis"),
        '# saved "today\n  0.1  0.25 .3\n 7e-1 5E-02 +1.\n# the end\n',
        "0.1, 0.25, 0.3\n0.7, 0.05, 1\n",
        "0.1,\t0.25,\t0.3\n0.7,\t0.05,\t1\n",
        "10%,25 %,30%\n70%,5%,100%\n",
        ",,a,b,c\n,,0.1,0.25,0.3\n,,0.7,0.05,1\n",
        ",a,b,c\n0,0.1,0.25,0.3\n1,0.7,0.05,1\n",
        "\ta\tb\tc\n7\t0.1\t0.25\t0.3\n2\t0.7\t0.05\t1\n",
        ",0,1,2\n7,0.1,0.25,0.3\n2,0.7,0.05,1\n",
        ",Unnamed: 0,a,b,c\n0,7,0.1,0.25,0.3\n1,2,0.7,0.05,1\n",
        ",a,b,c\n2024-01-01 10:00,0.1,0.25,0.3\n2024-01-02 10:00,0.7,0.05,1\n",
        '"","a","b","c"\n"1",0.1,0.25,0.3\n"2",0.7,0.05,1\n',
        '"";"a";"b";"c"\n"ann";0,1;0,25;0,3\n"bo b";0,7;0,05;1\n',
    ],
)
def test_one_table_as_people_save_it(content):
    assert read(content) == TABLE


@pytest.mark.parametrize(
    "content",
    [
        "0.1\n0.75\n1\n",
        "loss\n0,1\n0,75\n1\n",
        "loss\n0,1\n0,75\n1,0\n",
        "test error, in all\n\nerror\n0.1\n0.75\n1\n",
        'Title\n""\nloss\n0.1\n\n  \n0.75\n1\n',
        "10 %\n75 %\n100 %\n",
        ",0\n4,0.1\n9,0.75\n2,1.0\n",
    ],
)
def test_a_single_column(content):
    assert read(content) == [[0.1], [0.75], [1.0]]


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("1,0\n0,1\n", [[1, 0], [0, 1]]),
        ("a,b\n0,5\n0,25\n", [[0, 5], [0, 25]]),
        ('"1,234.5",2\n3,4.5\n', [[1234.5, 2], [3, 4.5]]),
        ("0,5;1.234\n0,5;2\n", [[0.5, 1234], [0.5, 2]]),
        ("size\n12,34,567\n1,234\n", [[1234567], [1234]]),
        ("A title and no header\n0.5,0.25\n", [[0.5, 0.25]]),
        ("sep=,\n0,5\n0,25\n", [[0, 5], [0, 25]]),
        ("sep=;\n0,5\n0,25\n", [[0.5], [0.25]]),
        (",a\n7,0\n2,1\n", [[0], [1]]),
        (",0\n7,0\n2,1\n", [[0], [1]]),
        ("0\n1\n2\n3\n", [[0], [1], [2], [3]]),
        ("1.234\n0.500\n", [[1.234], [0.5]]),
        ("1.234,5.678\n2.345,6.789\n", [[1.234, 5.678], [2.345, 6.789]]),
        ("1,234;5\n0,5;−6\n", [[1.234, 5], [0.5, -6]]),
    ],
)
def test_what_the_file_itself_settles(content, values):
    assert read(content) == values


@pytest.mark.parametrize("mark", [",", ".", " ", "\u00a0", "\u202f", "'", "’", "_"])
@pytest.mark.parametrize("form", ["{}\n{}\n{}\n", "size\n{}\n{}\n{}\n", '"{}"\n"{}"\n"{}"\n', "a;\n{};\n{};\n{};\n"])
@pytest.mark.parametrize("numbers", [[1234, 12000, 950], [1234, 12000, 5678], [950, 1234, 1234567]])
def test_thousands_are_read_rightly_or_asked_about(mark, form, numbers):
    content = form.format(*(f"{number:,}".replace(",", mark) for number in numbers))
    option = "--thousands " + shlex.quote("space" if mark.isspace() else mark.replace("’", "'"))
    assert read(content, option) == [[number] for number in numbers]
    try:
        assert read(content) == read(content, option)
    except InputError as error:
        assert mark in ",. " and option in str(error)


@pytest.mark.parametrize(
    ("content", "line", "options", "values"),
    [
        ("0,5\n0,25\n", 1, "--decimal ,", [[0.5], [0.25]]),
        ("0,5\n0,25\n", 1, "--separator ,", [[0, 5], [0, 25]]),
        ("0,0\n1,0\n", 1, "--decimal ,", [[0], [1]]),
        ("1,0\n0,1\n1\n", 1, "--decimal ,", [[1], [0.1], [1]]),
        ("Results\n3,4\n5,6\n", 2, "--decimal ,", [[3.4], [5.6]]),
        ("My run\n\n0 1\n0.5 0.25\n", 3, "--header yes --skip 2", [[0.5, 0.25]]),
        ("0\n546\n138\n", 1, "--header yes", [[546], [138]]),
        ("Results\n1,0\n0,0\n", 2, "--decimal ,", [[1], [0]]),
        ("Results\n\n0,5\n0,7\n", 3, "--separator ,", [[0, 5], [0, 7]]),
        ('"a" "b"\n"7" 0.1 0.9\n"2" 0.3 0.8\n', 1, "--header yes", [[0.1, 0.9], [0.3, 0.8]]),
        ("a b\n7 0.1 0.9\n2 0.3 0.8\n", 1, "--skip 1", [[7, 0.1, 0.9], [2, 0.3, 0.8]]),
        ("a\tb\nann\t0.1\t0.9\nbo\t0.3\t0.8\n", 2, "--header yes", [[0.1, 0.9], [0.3, 0.8]]),
        ("Verlust (a,b)\n0,25\n0,5\n", 2, "--decimal ,", [[0.25], [0.5]]),
        (",a\nx,0.5\ny,0.25\nSumme:,0.75\n", 4, "--footer 1", [[0.5], [0.25]]),
        ("Run 3\n3,4\n5,6\n", 2, "--decimal ,", [[3.4], [5.6]]),
        ("size, kg\n3,4\n5,6\n", 2, "--decimal ,", [[3.4], [5.6]]),
        ("1,234\n12,000\n950\n", 1, "--decimal ,", [[1.234], [12], [950]]),
        ("1.234\n12.000\n950\n", 1, "--decimal .", [[1.234], [12], [950]]),
        ("1,234;2\n3;4\n", 1, "--thousands ,", [[1234, 2], [3, 4]]),
        ("1 234\n5 678\n", 1, "--separator space", [[1, 234], [5, 678]]),
        ("1 234,5\n950,25\n", 1, "--separator ,", [[1234, 5], [950, 25]]),
        ("2 234,5 678\n3 456,7 890\n", 1, "--separator space", [[2, 234.5, 678], [3, 456.7, 890]]),
        ("0,1\n0.5,0.25\n", 1, "--header yes", [[0.5, 0.25]]),
        ("0,1\n1,0\n1,1\n", 1, "--header yes", [[1, 0], [1, 1]]),
        ("0,1\n1,0\n1,1\n", 1, "--header no", [[0, 1], [1, 0], [1, 1]]),
        ("1,2,3\n0,1,0\n", 1, "--header yes", [[0, 1, 0]]),
        ("2019;2024\n0,5;0,25\n", 1, "--header yes", [[0.5, 0.25]]),
        ("0\n0.5\n1.0\n", 1, "--header yes", [[0.5], [1]]),
        ("label,0\n0.5,0.25\n", 1, "--header yes", [[0.5, 0.25]]),
        ("loss,loss\n0.5,0.25\n", 1, "--header yes", [[0.5, 0.25]]),
        ("Run\n\nfailed\n1\n", 3, "--header yes --skip 2", [[1]]),
        ("Run\nloss\n0.5\n", 2, "--skip 2", [[0.5]]),
        ("a,b\nkg,m\n0.5,0.25\n", 2, "--skip 2", [[0.5, 0.25]]),
        ("train loss test loss\n0.5 0.25\n", 2, "--header yes", [[0.5, 0.25]]),
        ("id,a\n7,0\n2,1\n", 2, "--columns 2-2", [[0], [1]]),
        ("a,Index\n0,7\n1,2\n", 2, "--columns 1-1", [[0], [1]]),
        ("0,0.5\n1,0.5\n2,1.0\n", 1, "--columns 2-2", [[0.5], [0.5], [1]]),
        ("0,0.5\n1,0.5\n2,1.0\n", 1, "--columns 1-2", [[0, 0.5], [1, 0.5], [2, 1]]),
        (",a\n0,0.5\n0,0.25\n", 3, "--columns 2-2", [[0.5], [0.25]]),
        (",a\n0.1,0.5\n0.2,0.25\n", 2, "--columns 1-2", [[0.1, 0.5], [0.2, 0.25]]),
        ("a,remark\n0.5,good\n0.25,\n", 2, "--columns 1-1", [[0.5], [0.25]]),
        (",a\nx,0.5\ny,0.25\nTotal,0.75\n", 4, "--footer 1", [[0.5], [0.25]]),
    ],
)
def test_two_readings_are_refused_with_the_option_that_settles_them(content, line, options, values):
    message = refusal(content)
    assert message.startswith(f"table:{line}:") and options in message
    assert read(content, options) == values


@pytest.mark.parametrize(
    "word",
    [
        "#NV",
        "#Н/Д",
        "k.A.",
        "Infinity",
        "0.9x",
        "1.0D+00",
        "n.a.",
        "N/A",
        "NaN",
        "-",
        "?",
        "failed",
        "run 3 crashed",
        "#N/A",
        "#DIV/0!",
        "####",
    ],
)
@pytest.mark.parametrize(
    "form", ["{0}\n0.5\n", "{0}\n\n0.5\n", "{0},{0}\n0.5,1\n", "{0}\n0.5,1\n", "{0}\n\n0.5,1\n", "0.5\n{0}\n"]
)
def test_a_missing_value_is_no_heading(word, form):
    assert re.search(rf"`{re.escape(word.split()[0])}.*` is not a number", refusal(form.format(word)))


@pytest.mark.parametrize(
    "form", ["loss\n{0}\n0.5\n", "a,b\n{0},x\n0.5,1\n", "a,b\n{0}\n0.5,1\n", "a,b\n{0},\n0.5,1\n", "{0},1\n0.5,1\n"]
)
def test_no_word_is_dropped_from_the_rows(form):
    assert "`whatever` is not a number" in refusal(form.format("whatever"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n0.1,0.2\n\n0.3,\n", "row 4, column 2: the value is missing"),
        ("a,b\n0.1,0.2\n0.3\n0.5,0.6\n", "row 3, column 2: the value is missing"),
        ("a,b,c\n0.1,0.2,\n0.3,0.4,\n", "row 2, column 3: the value is missing"),
        (",0.2\n0.3,0.4\n", "row 1, column 1: the value is missing"),
        ('loss\n""\n0.3\n', "row 2, column 1: the value is missing"),
        ("0.1,0.2\n0.3,0.4,0.5\n0.6,0.7\n", "row 2, column 3: `0.5` is outside the columns"),
        ("0.1,oops\n0.3,0.4\n", "row 1, column 2: `oops` is not a number"),
        ("about 0.1\n0.3\n", "row 1, column 1: `about` is not a number"),
        ("0.1;0.2\n0.3;nan\n", "row 2, column 2: `nan` is not a number"),
        ("0.1,0.2\n0.3,1_0\n", "row 2, column 2: `1_0` is not a number"),
        ("a,b\n0.1,0.2\na,b\n0.3,0.4\n", "row 3, column 1: `a` is not a number"),
        ("0,5;0.25\n", "row 1, column 1: `0,5` is not a number"),
        ('"a\n0.1\n0.2\n', "table:1: this is not CSV"),
        (b"loss\n0.1\n0.2\xa0\n", "row 3, column 1: the byte 0xA0 is not UTF-8"),
        (b"1\xa0234\n950\n", "row 1, column 1: the byte 0xA0 is not UTF-8"),
        (b"\x96\n0.5\n", "row 1, column 1: the byte 0x96 is not UTF-8"),
        ("a,b\n", "no rows of numbers"),
        ("", "no rows of numbers"),
    ],
)
def test_faults_are_named(content, message):
    assert message in refusal(content)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--columns los", "did you mean `loss`?"),
        ("--columns 2-9", "count from 1 to 3"),
        ("--columns 1", "more than one column"),
        ("--columns loss,3", "chosen twice"),
        ("--separator 5", "separator: must be"),
        ("--decimal , --thousands ,", "cannot mark both"),
        ("--header maybe", "`yes` or `no`"),
        ("--skip -1", "whole number"),
        ("--skp 1", "did you mean `skip`?"),
    ],
)
def test_bad_options(options, message):
    assert message in refusal("x,1,loss\n0.1,0.2,0.3\n", options if "header" in options else f"{options} --header yes")


def test_every_line_is_a_row_or_is_said_to_be_left_out():
    found = table('sep=;\nx\n# y\nRun;\n;\n;;"a\nb";\n;7;0,5;\n\n;2;0,25;\nend\n\n', "--skip 2 --footer 1")
    assert list(found.lines) == [8, 10]
    assert {(part.axis, part.numbers, part.reason) for part in found.left_out.omissions} == {
        ("row", (1,), "separator"),
        ("row", (2,), "skipped"),
        ("row", (3,), "comment"),
        ("row", (4,), "title"),
        ("row", (5, 9, 12), "empty"),
        ("row", (6,), "header"),
        ("row", (11,), "footer"),
        ("column", (1, 4), "empty"),
        ("column", (2,), "index"),
    }


def test_a_long_decimal_stays_on_its_side_of_a_short_one():
    [[below, on, above]] = read("0.29999999999999999999,0.30000000000000000000,0.30000000000000000001")
    assert below < on == 0.3 < above


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("form", ["{!r}", "{:.18e}", "{:.17g}", "{:.20f}", "{:.60f}"])
def test_a_float_printed_at_length_stands_for_what_it_does_in_an_array(dtype, form):
    edges = np.r_[np.arange(1, 1001) / 1000, np.arange(1, 1024) / 1024].astype(dtype)
    values = np.r_[edges[:1000], np.nextafter(edges[:100], dtype(0)), np.nextafter(edges[:100], dtype(1))]
    assert read("\n".join(map(form.format, values.tolist()))) == [[float(str(x))] for x in values]
    assert read("\n".join(map(form.format, edges[1000:].tolist()))) == [[k / 1024] for k in range(1, 1024)]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_savetxt_keeps_the_cells(tmp_path, dtype):
    np.savetxt(tmp_path / "a.txt", (np.arange(10) / 10).astype(dtype), header="x")
    assert robustness_bounds(tmp_path / "a.txt", delta=0.05).seen == 10


@pytest.mark.parametrize("base", [2**53, 2**63, 2**64, 10**400, -(2**63)], ids=["53", "63", "64", "1329", "-63"])
def test_long_labels_stay_apart(tmp_path, base):
    labels = [base - 1, base, base + 1, base, 5]
    (tmp_path / "a.csv").write_text("\n".join(map(str, labels)))
    for data in (labels, tmp_path / "a.csv"):
        assert robustness_bounds(data, partition="labels", cells=9, delta=0.05).seen == 4


@pytest.mark.parametrize("label", ["1.23457E+11", "9.007199254740992000e+15", "4503599627370496.5", "1e999"])
def test_labels_that_may_have_been_rounded_are_refused(tmp_path, label):
    (tmp_path / "a.csv").write_text(f"5\n{label}\n")
    with pytest.raises(InputError, match="row 2, column 1"):
        robustness_bounds(tmp_path / "a.csv", partition="labels", cells=9, delta=0.05)


def test_a_layout_from_python(tmp_path):
    (tmp_path / "a.csv").write_text("0,1\n0.5,0.25\n0.5,0.75\n")
    losses = {"losses": tmp_path / "a.csv", "losses_layout": {"header": True, "columns": ["2-2"]}, "epsilon": 1}
    result = robustness_bounds(tmp_path / "a.csv", delta=0.05, layout={"skip": 1, "columns": [1]}, **losses)
    assert (result.n, result.K, result.training_loss) == (2, 10, 0.5)


def test_a_name_stands_over_its_column_where_the_index_has_none():
    assert read('"acc" "loss"\n"2" 0.1 0.9\n"5" 0.2 0.8\n', "--header yes --columns loss") == [[0.9], [0.8]]
    assert read("acc,loss,\n2,0.9,1\n5,0.8,1\n", "--header yes --columns loss") == [[0.9], [0.8]]
    assert read("a,b\n\n2,0.1,0.9\n5,0.2,0.8\n", "--header yes --columns b") == [[0.9], [0.8]]
    assert "a name too few" in refusal("loss,acc\n0.1,0.9,1\n0.2,0.8,0\n", "--header yes --columns loss")


def test_a_failed_sample_is_neither_a_header_nor_a_comment():
    assert "is not a number" in refusal("run1,NA\nrun2,0.5\nrun3,0.2\n", "--columns 2")
    assert "`#Error` is not a number" in refusal("loss\n0.1\n#Error\n0.2\n")
    assert read("c,loss\n#000000,0.1\n#ff0000,0.9\n", "--columns loss") == [[0.1], [0.9]]
    assert "--skip N" in refusal("#run 1\n#seed 2\n0.1\n0.2\n")
    assert "a comment or a sample" in refusal("run,loss\nr1,.2\n#r2,.9\nr3,.4\n", "--columns loss")


def test_a_header_may_repeat_some_of_its_names():
    assert read("mean,std,mean,std\n0.1,0.2,0.3,0.4\n") == [[0.1, 0.2, 0.3, 0.4]]
