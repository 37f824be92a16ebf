"""The base graphics that `slr.base` adds."""

from slr.plots.boxplot import boxplot
from slr.plots.curve import curve
from slr.plots.grays import gray, grey
from slr.plots.histogram import hist
from slr.plots.legend import legend
from slr.plots.marks import arrows, axis, rug, segments, text, title
from slr.plots.par import par
from slr.plots.plotmath import expression
from slr.stats.density import density

__all__ = [
    "arrows", "axis", "boxplot", "curve", "density", "expression", "gray", "grey", "hist",
    "legend", "par", "rug", "segments", "text", "title",
]  # fmt: skip
