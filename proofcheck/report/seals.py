"""How proofcheck knows a file that it wrote, and that nobody has edited since. Only such a file is safe to replace.

A report or a figure carries the checksum of the rest of it, in a comment. A certificate has a checksum of its own.
"""

from __future__ import annotations

import json
import re
import zlib
from hashlib import sha256

from proofcheck.kernel import certificate

_LABEL = b"Written by proofcheck, sha256 "
_BEFORE = {".png": b"\0\0\0\0IEND", ".pdf": b"startxref"}  # in the other formats the seal comes last

# A report with no seal is known by its provenance line, and by having only the kinds of paragraph that are printed.
_PROVENANCE = r"\d+ claims?: [\w, ]+\. Checked by proofcheck [\w.]+ at effort \S+ with seed -?\d+\..*"
_PARAGRAPHS = r"(?:\n\n(?:{})(?:.|\n(?=.))*+)*+"
_UNSEALED = [
    r"\s*<!DOCTYPE html>\n(?s:.*?) · proofcheck</title>\n(?s:.*?)<p class=\"quiet\">" + _PROVENANCE + r"(?s:.*)</html>",
    r"\\documentclass\[11pt\]\{article\}(?:\n.+){12}\n\n\\begin\{document\}\n\n\\begin\{center\}\\Large Erratum: .*\n\n"
    + _PROVENANCE
    + _PARAGRAPHS.format(
        r"Each claim below fails|No claim was found|These were not found|The claim \{\\small|where\n\\"
        r"|\\section\{.*\n\nThe claim \{\\small|\\subsection\*\{Correction: |\\begin\{facts\}"
        r"|\\section\*\{All verdicts\}\n\n\\emph|\{\\small\\begin\{longtable\}"
    )
    + r"\n\n\\end\{document\}\n",
    r"# .*\n\n"
    + _PROVENANCE
    + _PARAGRAPHS.format(
        r"- \*\*|\*\*(?:False|Standing)|\| Claim \| Verdict|Given \$|\$\$\n|where\n\n\$\$"
        r"|###? .*: (?:proved|refuted|undefined|unrefuted|vacuous|undecided)\n\n"
    )
    + r"\n",
]


def sealed(content: bytes, suffix: str) -> bytes:
    """A report or a figure with its seal."""
    end = content.rindex(_BEFORE[suffix]) if suffix in _BEFORE else len(content)
    return content[:end] + _seal(sha256(content).hexdigest().encode(), suffix) + content[end:]


def is_ours(content: bytes) -> bool:
    if _LABEL not in content:
        return _is_certificate(content) or _is_unsealed_report(content)
    digest = content.rpartition(_LABEL)[2][:64]
    originals = (content.replace(_seal(digest, suffix), b"", 1) for suffix in (".png", ".tex", ".html"))
    return any(sha256(original).hexdigest().encode() == digest for original in originals) or _is_certificate(content)


def _seal(digest: bytes, suffix: str) -> bytes:
    text = _LABEL + digest
    if suffix == ".png":
        data = b"Comment\0" + text
        return len(data).to_bytes(4) + b"tEXt" + data + zlib.crc32(b"tEXt" + data).to_bytes(4)
    return b"%% %s\n" % text if suffix in (".tex", ".pdf") else b"\n<!-- %s -->\n" % text


def _is_certificate(content: bytes) -> bool:
    try:
        document = json.loads(content)
        return isinstance(document, dict) and "lemmas" in document and certificate.sealed(document) == document
    except (ValueError, RecursionError):
        return False


def _is_unsealed_report(content: bytes) -> bool:
    text = content.decode(errors="replace")
    return any(re.fullmatch(pattern, text) for pattern in _UNSEALED)
