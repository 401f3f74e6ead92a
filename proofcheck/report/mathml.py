"""Our own LaTeX as MathML, spaced as TeX would space it. This needs latex2mathml."""

from __future__ import annotations

import re
from functools import lru_cache

from latex2mathml.converter import convert
from markupsafe import Markup

# latex2mathml marks some operators as letters and some names as operators, and a browser spaces them accordingly.
_MENDS = {
    r' xmlns="[^"]*"': "",
    r"<mi>:</mi><mo>&#x0003D;</mo>": "<mo>:=</mo>",
    r"<mi>:</mi>": "<mo>:</mo>",
    r"<mi>&#x0003A;</mi>": '<mo lspace="0.1em" rspace="0">:</mo>',
    r"<mi>&#x0007E;</mi>": "<mo>&#x0223C;</mo>",
    r"<mo>(&#x02026;|&#x0221E;)</mo>": r"<mi>\1</mi>",
    r"<mi>(&#x0039.;|&#x003A.;)</mi>": r'<mi mathvariant="normal">\1</mi>',
    r"<mi>(ln|log)</mi>(?=<mi|<msub|<mrow><mi)": r'<mi>\1</mi><mspace width="0.17em" />',
    r'<mn mathvariant="bold">1</mn>': "<mn>&#x1D7CF;</mn>",
    r'<mo( stretchy="false")?>(&#x0002F;|&#x0007C;)</mo>': r'<mo stretchy="false" lspace="0" rspace="0">\2</mo>',
    r"<m[io]>([A-Za-z]{2,})</m[io]>": r'<mo lspace="0.15em" rspace="0" movablelimits="false">\1</mo>',
    r"(&#x00028;|&#x0005B;|&#x0007B;|&#x0002C;|&#x0003D;|&#x0226[45];|&#x0003[CE];)</mo><mo>&#x02212;": (
        r'\1</mo><mo lspace="0" rspace="0">&#x02212;'
    ),
}


@lru_cache(maxsize=4096)
def mathml(latex: str, *, display: bool = False) -> Markup:
    """The printer sets no text of the user's but names, so its output is safe as markup."""
    if display:
        latex = re.sub(r"(\\(?:sum|prod|max|min))_", r"\1\\limits_", latex)
    text = convert(latex, display="block" if display else "inline")
    for written, mended in _MENDS.items():
        text = re.sub(written, mended, text)
    return Markup(text)
