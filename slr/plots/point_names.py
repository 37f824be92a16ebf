"""Keeping the labels of points clear of each other. Importing this imports matplotlib."""

from collections.abc import Sequence
from typing import cast

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

_GAP = 5  # points between a marker and its label
_LINE = 10
_MOST_ARRANGED = 60  # more than this cannot all be clear
# Where to try a label, nearest first: to the right or left, and so many lines up or down.
_PLACES = [(side, lines) for lines in (0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5) for side in (1, -1)]


class Arranger(Artist):
    """Draws nothing, but moves the labels just before they are drawn, when all sizes are known."""

    zorder = 0

    def __init__(self, names: Sequence[Annotation]) -> None:
        super().__init__()
        self.names = names
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        ax, point = cast(Axes, self.axes), cast(float, renderer.points_to_pixels(1.0))
        names = self.names[:_MOST_ARRANGED]
        spots = [ax.transData.transform(name.xy) for name in names]
        taken = [Bbox([spot, spot]).padded(2.5 * point) for spot in spots]
        if legend := ax.get_legend():
            taken.append(legend.get_window_extent(renderer))
        for name, (x, y) in zip(names, spots):
            width = Text.get_window_extent(name, renderer).width
            boxes = [
                Bbox.from_bounds(
                    x + _GAP * point if side > 0 else x - _GAP * point - width,
                    y + (lines - 0.45) * _LINE * point,
                    width,
                    0.9 * _LINE * point,
                )
                for side, lines in _PLACES
            ]
            clashes = [box.count_overlaps(taken) + 2 * _sticks_out(box, ax.bbox) for box in boxes]
            best = clashes.index(min(clashes))
            side, lines = _PLACES[best]
            name.set(ha="left" if side > 0 else "right", position=(side * _GAP, lines * _LINE))
            if name.arrow_patch is not None and name.arrowprops is not None:
                name.arrow_patch.set_visible(lines != 0)
                name.arrowprops["relpos"] = (1 - side) / 2, 0.5
            taken.append(boxes[best])


def _sticks_out(box: Bbox, frame: Bbox) -> bool:
    return not (frame.contains(box.x0, box.y0) and frame.contains(box.x1, box.y1))
