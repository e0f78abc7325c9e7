"""Drawing the chapters' figures. Each panel is a picture of its own, so that panels can stack on a phone."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib import rcsetup
from matplotlib.figure import Figure as Canvas

from derive.derivation import Figure
from derive.report.guide.palette import COLOURS

INCHES = {1: (4.8, 3.0), 2: (3.2, 2.7)}  # of a panel that stands alone, and of one among others
STYLE: dict[Any, Any] = {
    "font.size": 8.5,
    "axes.prop_cycle": rcsetup.cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.titlesize": 9,
    "xtick.labelsize": 7.5,
    "ytick.labelsize": 7.5,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "legend.fontsize": 7.5,
    "legend.edgecolor": "none",
    "savefig.transparent": True,
    "svg.fonttype": "none",  # labels stay text, which each edition translates
    "svg.hashsalt": "derive",
}
# A date or a version in the file would make its bytes differ from run to run.
METADATA = {
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "pdf": dict.fromkeys(["Creator", "CreationDate", "Producer"]),
}


def draw(figure: Figure, seed: int, file_types: Sequence[str]) -> dict[str, list[bytes]]:
    with matplotlib.rc_context():
        matplotlib.rcdefaults()  # a reader's own matplotlibrc must not change the guide
        matplotlib.rcParams.update(STYLE)
        canvases = [Canvas(INCHES[min(figure.panels, 2)]) for _ in range(figure.panels)]
        figure.draw(seed, *(canvas.add_subplot() for canvas in canvases))
        for canvas in canvases:
            _lay_out_once(canvas)
        return {file_type: [_saved(canvas, file_type) for canvas in canvases] for file_type in file_types}


def _lay_out_once(canvas: Canvas) -> None:
    """Left to itself, matplotlib draws everything twice for each file."""
    canvas.tight_layout(pad=0.4)
    if canvas.axes[0].get_aspect() != "auto":  # such axes have changed their size, and a title may now be cut off
        canvas.tight_layout(pad=0.4)
    canvas.set_layout_engine(None)


def _saved(canvas: Canvas, file_type: str) -> bytes:
    file = io.BytesIO()
    canvas.savefig(file, format=file_type, metadata=METADATA[file_type])
    return file.getvalue()
