"""Reading tables: the binary formats, arrays, and the faults that must be named."""

import gzip
import struct

import numpy as np
import pytest

from proofcheck.data.files import as_table
from proofcheck.errors import InputError

TABLE = [[0.1, 0.25, 0.3], [0.7, 0.05, 1.0]]
COLUMN = [[0.1], [0.75], [1.0]]
MASKED = np.ma.masked_equal([0, 1], 0)


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "table"
        path.write_bytes(content)
        return as_table(path, "data").values.tolist()

    return read


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\x89PNG\0\0\0", "neither UTF-8 text nor"),
        (gzip.compress(b"0.1,0.2\n" * 50, mtime=0)[:-9], "damaged"),
        (b"\xd0\xcf\x11\xe0", "save the sheet as CSV"),
        (b"\0\0\x08\x02" + struct.pack(">II", 2**31, 2**31), "the IDX header promises"),
    ],
    ids=["png", "gzip", "xls", "idx"],
)
def test_faults_are_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_text_may_be_gzipped(read):
    assert read(gzip.compress(b"0.1,0.25,0.3\n0.7,0.05,1\n")) == TABLE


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
        assert as_table(f"{tmp_path}/{name}", "").values.tolist() == TABLE
    for name, message in [("two.npz", "several arrays: train, test"), ("two.npz::trian", "`train`"), ("no", "cannot")]:
        with pytest.raises(InputError, match=message):
            as_table(f"{tmp_path}/{name}", "")


def test_pickled_arrays_are_not_loaded(tmp_path):
    np.save(tmp_path / "a.npy", np.array([{}], object))
    with pytest.raises(InputError, match="plain numbers"):
        as_table(tmp_path / "a.npy", "")


@pytest.mark.parametrize("data", [[], [[1, 2], [3]], [1j], ["a"], [None], [2**64], 3, MASKED, [MASKED]])
def test_arrays_that_are_no_table(data):
    with pytest.raises(InputError):
        as_table(data, "data")


@pytest.mark.parametrize("numbers", [[2**63 - 1, 2**63, 2**63 + 1], [np.uint64(2**63 + 1), np.int64(1)]])
def test_whole_numbers_in_a_list_do_not_become_floats(numbers):
    assert as_table(numbers, "data").values[:, 0].tolist() == list(map(int, numbers))
