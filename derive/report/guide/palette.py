"""The colours of figures, and how an SVG comes to follow the page's dark mode."""

import re

# matplotlib's C0 to C7. The style sheet has a --c0 to --c7 for light pages and for dark ones.
COLOURS = ("#2c6aa5", "#d9822b", "#2f8a62", "#c23b32", "#7d5ba6", "#8a6a4a", "#c2609a", "#8b8f96")
VARIABLES = {"#000000": "--ink", "#ffffff": "--paper"} | {colour: f"--c{place}" for place, colour in enumerate(COLOURS)}


def inline_svg(file: bytes, prefix: str) -> str:
    """An SVG file as an element of a page, with the page's colours, and ids that no other picture there has."""
    svg = file.decode()
    svg = re.sub(r"<!--.*?-->|<style.*?</style>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    svg = re.sub(r"#[0-9a-f]{6}\b", lambda hex: f"var({VARIABLES[hex[0]]})" if hex[0] in VARIABLES else hex[0], svg)
    svg = re.sub(r'( id="|href="#|url\(#)', rf"\g<1>{prefix}-", svg)
    return re.sub(r"\s+", " ", svg)
