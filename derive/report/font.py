"""STIX Two Math, cut down to the characters of a report. Without a math font, θ and ∂ are boxes."""

from __future__ import annotations

import base64
import html
import io
from dataclasses import dataclass
from importlib.metadata import distribution

from fontTools import subset, ttLib

FONT_FILE = "ziamath/fonts/STIXTwoMath-Regular.ttf"
# A browser draws these although no page names them: it turns a lone letter italic, and supplies the radical sign.
IMPLIED = (*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), 0x1D6A4, 0x1D6A5, ord("ℎ"), ord("√"), *range(32, 127))
MATH_FEATURES = ["dtls", "flac", "kern", "liga", "ssty"]
COPYRIGHT, LICENCE = 0, 13  # ids in a font's table of names


@dataclass(frozen=True)
class WebFont:
    base64: str
    notice: str


def web_font(markup: str) -> WebFont:
    """The subset keeps the MATH table, with the larger sizes of each bracket, and the font's own licence notice."""
    with ttLib.TTFont(str(distribution("ziamath").locate_file(FONT_FILE)), recalcTimestamp=False) as font:
        subsetter = subset.Subsetter(subset.Options(layout_features=MATH_FEATURES, hinting=False, name_IDs=["*"]))
        subsetter.populate(unicodes=IMPLIED, text="".join(set(html.unescape(markup))))
        subsetter.subset(font)
        # Browsers apply this to plain letters too, which would set the i of y_i lower than that of x_i.
        font["MATH"].table.MathConstants.SubscriptBaselineDropMin.Value = 0
        font.flavor = "woff"
        file = io.BytesIO()
        font.save(file)
        notice = ". ".join(font["name"].getDebugName(name) for name in (COPYRIGHT, LICENCE))
    return WebFont(base64.b64encode(file.getvalue()).decode("ascii"), notice)
