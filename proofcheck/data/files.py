"""Tables from .npy, .npz, IDX and CSV files. A file is known by its first bytes, and any of them may be gzipped."""

from __future__ import annotations

import gzip
import io
import math
import os
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from proofcheck.data.layouts import Layout
from proofcheck.data.spreadsheets import read_spreadsheet
from proofcheck.data.tables import Array, Table
from proofcheck.errors import InputError, Place, nearest

Data: TypeAlias = ArrayLike | os.PathLike[str] | Table

_NPY, _ZIP, _GZIP, _OLD_EXCEL = b"\x93NUMPY", b"PK", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
_IDX_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_DAMAGED = (ValueError, EOFError, SyntaxError, TokenError, NotImplementedError, zipfile.BadZipFile, zlib.error)


def as_table(data: Data, name: str, layout: Layout | None = None, *, labels: bool = False) -> Table:
    """An array, or the file at a path. `FILE::NAME` picks one array of an .npz file.

    `labels` are read exactly, however many digits they have.
    """
    layout = layout or Layout()
    table = _table(data, name, layout, labels)
    if layout.stated and table.left_out is None:
        raise InputError("this is an array, and the options of a layout describe only text files", Place(table.name))
    return table


def _table(data: Data, name: str, layout: Layout, labels: bool) -> Table:
    if isinstance(data, Table):
        return data
    if not isinstance(data, str | os.PathLike):
        return Table.of(data, name, labels=labels)
    shown = os.fspath(data)
    path, _, member = (shown, "", "") if os.path.exists(shown) else shown.partition("::")
    try:
        return _read(Path(path), shown, member, layout, labels)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror or error}", Place(shown)) from None
    except MemoryError:
        hint = "a plain .npy file is read in blocks, however large"
        raise InputError("the table does not fit in memory", Place(shown), hint) from None
    except _DAMAGED as error:
        raise InputError(f"the file is damaged, or does not hold plain numbers: {error}", Place(shown)) from None


def _read(path: Path, name: str, member: str, layout: Layout, labels: bool) -> Table:
    with path.open("rb") as file:
        mapped = file.peek(len(_NPY)).startswith(_NPY) and path.is_file()
        content = b"" if mapped else file.read()
    if content.startswith(_GZIP):
        content = gzip.decompress(content)
    if content.startswith((_ZIP + b"\x03\x04", _ZIP + b"\x05\x06", _OLD_EXCEL)):
        return Table.of(_archived(content, name, member), name)
    if member:
        raise InputError("only an .npz file holds named arrays", Place(name))
    if mapped:
        return Table.of(np.load(path, mmap_mode="r", allow_pickle=False), name)
    if content.startswith(_NPY):
        return Table.of(np.load(io.BytesIO(content), allow_pickle=False), name)
    if len(content) >= 4 and content.startswith(b"\0\0") and content[2] in _IDX_TYPES:
        return Table.of(_idx(content, name), name)
    return read_spreadsheet(content, name, layout, labels=labels)


def _archived(content: bytes, name: str, member: str) -> Array:
    files = zipfile.ZipFile(io.BytesIO(content)).namelist() if content.startswith(_ZIP) else []
    names = [file.removesuffix(".npy") for file in files if file.endswith(".npy")]
    if not names:
        raise InputError("this is a workbook or an archive with no arrays", Place(name), "save the sheet as CSV")
    if not member and len(names) > 1:
        raise InputError(f"it holds several arrays: {', '.join(names)}", Place(name), f"name one: {name}::{names[0]}")
    if member and member not in names:
        hint = nearest(member, names) or f"it holds: {', '.join(names)}"
        raise InputError(f"there is no array `{member}`", Place(name), hint)
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        return np.asarray(archive[member or names[0]])


def _idx(content: bytes, name: str) -> Array:
    """Two zero bytes, a type, the number of axes, the length of each, and then the entries, all big-endian."""
    dtype, axes = np.dtype(_IDX_TYPES[content[2]]), content[3]
    start = 4 + 4 * axes
    shape = [int.from_bytes(content[k : k + 4], "big") for k in range(4, start, 4)]
    if len(content) != (expected := start + math.prod(shape) * dtype.itemsize):
        message = f"the IDX header promises {expected:,} bytes, and there are {len(content):,}"
        raise InputError(message, Place(name), "the file may have been cut short")
    return np.frombuffer(content, dtype, offset=start).reshape(shape)
