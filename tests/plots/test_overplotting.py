"""Plots of more points than are drawn one by one."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from slr import SlrError, plot


def render_red_channel(point_count, **style):
    """The mean over the center of a normal sample, from 0 to 255."""
    x, y = np.random.default_rng(0).normal(size=(2, point_count))
    center = (0, 0)
    if "log" in style:
        x, y, center = np.exp(3 * x), np.exp(3 * y), (1, 1)
    canvas = FigureCanvasAgg(Figure())
    ax = plot(x, y, ax=canvas.figure.add_subplot(), **style)
    canvas.draw()
    column, row = ax.transData.transform(center).astype(int)
    pixels = np.asarray(canvas.buffer_rgba())[::-1, :, 0]
    return pixels[row - 20 : row + 20, column - 20 : column + 20].mean()


@pytest.mark.parametrize(
    "style",
    [
        {"pch": 19, "col": "#80808005"},
        {"alpha": 0.03},
        {"alpha": 0.03, "log": "xy"},
        {"alpha": 0.03, "xlim": [-1, 1]},
        {"pch": ".", "alpha": 0.1},
        {"pch": 21, "col": "#00000000", "bg": "#00000008"},
        {"type": "h", "alpha": 0.02},
    ],
    ids=str,
)
def test_translucent_points_darken_with_their_count(style):
    unmerged, merged, denser = (render_red_channel(n, **style) for n in (10_000, 10_001, 30_000))
    assert merged == pytest.approx(unmerged, abs=12)
    assert denser < unmerged - 10


def test_invalid_limits_are_reported():
    x = np.arange(1.0, 20_000)
    with pytest.raises(SlrError, match="positive on a logarithmic axis"):
        plot(x, x, log="x", xlim=[0, 10], ax=Figure().add_subplot())
