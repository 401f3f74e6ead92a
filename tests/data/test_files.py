"""Reading tables: every format, CSV as spreadsheets save it, and the faults that must be named."""

import gzip
import struct

import numpy as np
import pytest

from proofcheck.data.files import as_table
from proofcheck.data.tables import UNIT
from proofcheck.errors import InputError

TABLE = [[0.1, 0.25, 0.3], [0.7, 0.05, 1.0]]
COLUMN = [[0.1], [0.75], [1.0]]


@pytest.fixture
def read(tmp_path):
    def read(content, span=UNIT, suffix=""):
        path = tmp_path / "table"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return as_table(f"{path}{suffix}", "data", span).values.tolist()

    return read


@pytest.mark.parametrize(
    "content",
    [
        "0.1,0.25,0.3\n0.7,0.05,1",
        "a,b,c\n0.1,0.25,0.3\n0.7,0.05,1\n",
        "\ufeff0.1,0.25,0.3\r\n0.7,0.05,1\r\n",
        "0.1,0.25,0.3\r0.7,0.05,1\r",
        "Losses; run 3, final\n\nx1,x2,x3\n0.1,0.25,0.3\n,,\n\n0.7,0.05,1\n\n",
        "2024 results;;\r\n;;\r\nExported;2024;\r\na;b;c\r\n0,1;0,25;0,3\r\n;;\r\n0,7;0,05;1\r\n",
        "A title and no header\n0,1;0,25;0,3\n0,7;0,05;1\n",
        "0.1;0.25;0.3;\n0.7;0.05;1;\n",
        '"a","b, c","d"\n"0,1","0,25","0,3"\n"0,7","0,05","1"\n',
        "sep=;\n0,1;0,25;0,3\n0,7;0,05;1\n",
        "a\tb\tc\n0,1\t0,25\t0,3\n0,7\t0,05\t1\n".encode("utf-16"),
        "Größe;b;c\n0,1;0,25;0,3\n0,7;0,05;1\n".encode("cp1252"),
        "# saved\n  0.1  0.25 .3\n 7e-1 5E-02 +1.\n",
        "0.1, 0.25, 0.3\n0.7, 0.05, 1\n",
        "10%,25 %,30%\n70%,5%,100%\n",
        ",,a,b,c\n,,0.1,0.25,0.3\n,,0.7,0.05,1\n",
        ",a,b,c\n0,0.1,0.25,0.3\n1,0.7,0.05,1\n",
        ",0,1,2\n0,0.1,0.25,0.3\n1,0.7,0.05,1\n",
        '"","a","b","c"\n"1",0.1,0.25,0.3\n"2",0.7,0.05,1\n',
        gzip.compress(b"0.1,0.25,0.3\n0.7,0.05,1\n", mtime=0),
    ],
)
def test_one_table_as_spreadsheets_save_it(read, content):
    assert read(content) == TABLE


@pytest.mark.parametrize(
    "content", ["0.1\n0.75\n1\n", "loss\n0,1\n0,75\n1\n", "0,1\n0,75\n1,0\n", 'Title\n""\nloss\n0.1\n\n  \n0.75\n1\n']
)
def test_a_single_column(read, content):
    assert read(content) == COLUMN


def test_a_comma_between_digits_is_read_only_where_something_settles_it(read):
    assert read("0,1\n1,0\n") == [[0, 1], [1, 0]]
    assert read("a,b\n0,5\n0,25\n") == [[0, 5], [0, 25]]
    assert read("sep=,\n0,5\n0,25\n", None) == [[0, 5], [0, 25]]
    assert read("sep=;\n0,5\n0,25\n", None) == [[0.5], [0.25]]
    with pytest.raises(InputError, match="`0,5` may be two numbers"):
        read("0,5\n0,25\n", None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n0.1,0.2\n\n0.3,\n", "row 4, column 2: the value is missing"),
        ("a,b\n0.1,0.2\n0.3\n0.5,0.6\n", "row 3, column 2: the value is missing"),
        ("a,b,c\n0.1,0.2,\n0.3,0.4,\n", "row 2, column 3: the value is missing"),
        (",0.2\n0.3,0.4\n", "row 1, column 1: the value is missing"),
        ('loss\n""\n0.3\n', "row 2, column 1: the value is missing"),
        ("0.1,0.2\n0.3,0.4,0.5\n0.6,0.7\n", "row 2, column 3: `0.5` is outside the columns"),
        ("oops,0.2\n0.3,0.4\n", "row 1, column 1: `oops` is not a number"),
        ("0.1,oops\n0.3,0.4\n", "row 1, column 2: `oops` is not a number"),
        ("a,b\nNA,NA\n0.3,0.4\n", "row 2, column 1: `NA` is not a number"),
        ("loss\nabout 0.1\n0.3\n", "row 2, column 1: `about 0.1` is not a number"),
        ("0.1;0.2\n0.3;nan\n", "row 2, column 2: `nan` is not a number"),
        ("0.1,0.2\n0.3,1_0\n", "row 2, column 2: `1_0` is not a number"),
        ("a,b\n0.1,0.2\na,b\n0.3,0.4\n", "row 3, column 1: `a` is not a number"),
        ("0,5;1.234\n0,5;2\n", "row 1, column 2: `1.234` has `.` where row 1 has `,`"),
        ('"1,234",2\n3,4\n', "row 1, column 1: the comma in `1,234` may mark decimals or thousands"),
        ("a,b\n", "no rows of numbers"),
        ("", "no rows of numbers"),
        (b"\x89PNG\0\0\0", "this is not text"),
        (gzip.compress(b"0.1,0.2\n" * 50, mtime=0)[:-9], "damaged"),
        (b"\xd0\xcf\x11\xe0", "save the sheet as CSV"),
        (b"\0\0\x08\x02" + struct.pack(">II", 2**31, 2**31), "the IDX header promises"),
    ],
)
def test_faults_are_named(read, content, message):
    with pytest.raises(InputError) as raised:
        read(content)
    assert message in str(raised.value)


def test_a_long_decimal_stays_on_its_side_of_a_short_one(read):
    [[below, on, above]] = read("0.29999999999999999999,0.30000000000000000000,0.30000000000000000001")
    assert below < on == 0.3 < above


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
@pytest.mark.parametrize(("code", "dtype"), [(0x08, "u1"), (0x0B, ">i2"), (0x0E, ">f8")])
def test_idx_images_become_rows(read, packed, code, dtype):
    content = struct.pack(">HBBIII", 0, code, 3, 2, 2, 2) + np.arange(8).astype(dtype).tobytes()
    assert read(packed(content)) == [[0, 1, 2, 3], [4, 5, 6, 7]]


def test_numpy_files(tmp_path):
    np.save(tmp_path / "a.npy", np.asfortranarray(TABLE))
    np.savez_compressed(tmp_path / "one.npz", x=TABLE)
    np.savez(tmp_path / "two.npz", train=TABLE, test=COLUMN)
    for name in ("a.npy", "one.npz", "two.npz::train"):
        assert as_table(f"{tmp_path}/{name}", "", None).values.tolist() == TABLE
    for name, message in [("two.npz", "several arrays: train, test"), ("two.npz::trian", "`train`"), ("no", "cannot")]:
        with pytest.raises(InputError, match=message):
            as_table(f"{tmp_path}/{name}", "", None)


def test_pickled_arrays_are_not_loaded(tmp_path):
    np.save(tmp_path / "a.npy", np.array([{}], object))
    with pytest.raises(InputError, match="plain numbers"):
        as_table(tmp_path / "a.npy", "", None)


@pytest.mark.parametrize("data", [[], [[1, 2], [3]], [1j], ["a"], 3, np.ma.masked_equal([0, 1], 0)])
def test_arrays_that_are_no_table(data):
    with pytest.raises(InputError):
        as_table(data, "data", None)
