"""Bytes to text. A byte-order mark is honoured, anything else is UTF-8, and nothing is guessed."""

from __future__ import annotations

import webencodings

from proofcheck.errors import InputError, Place

_SAVE = "save the file as UTF-8"


def decode(data: bytes, file: str) -> str:
    """A stray byte is kept, as Python keeps one in a file name, so that it does harm only where it is read."""
    try:
        text: str = webencodings.decode(data, webencodings.UTF8, errors="surrogateescape")[0]
    except UnicodeDecodeError as error:
        raise InputError(f"the file is not valid UTF-16: {error.reason}", Place(file), _SAVE) from None
    if "\0" in text:
        raise InputError("this is neither UTF-8 text nor UTF-16 with a byte-order mark", Place(file), _SAVE)
    return text


def stray_byte(text: str, place: Place) -> InputError | None:
    """The error that names the first byte of decoded text that was not UTF-8, if there is one."""
    byte = next((ord(character) - 0xDC00 for character in text if "\udc80" <= character <= "\udcff"), None)
    return None if byte is None else InputError(f"the byte 0x{byte:02X} is not UTF-8", place, _SAVE)


def legible(text: str) -> str:
    """The text with a replacement character for each stray byte, for prose that is only shown."""
    return text.encode(errors="surrogateescape").decode(errors="replace")
