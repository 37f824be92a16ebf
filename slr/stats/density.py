"""Kernel density estimates.

The data are shared out between the neighbouring points of a fine grid, the grid is convolved with
the kernel, and the result is interpolated. R's figures depend on that grid, so it is R's.
"""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd
import scipy

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.convert import ColumnLike
from slr.errors import SlrError, choose, warn
from slr.printing.numbers import format_general
from slr.results.pairing import check_paired
from slr.results.records import Fields
from slr.results.values import Values, unnamed
from slr.settings import checked_size
from slr.stats.describe import FrameDescription
from slr.stats.moments import numbers_of
from slr.syntax.caller import argument_sources
from slr.syntax.deparse import deparse, deparse_lines
from slr.syntax.tree import Call

# Each kernel's variance, and its shape between -1 and 1.
_BOUNDED: dict[str, tuple[float, Callable[[Array], Array]]] = {
    "epanechnikov": (1 / 5, lambda u: 3 / 4 * (1 - u**2)),
    "rectangular": (1 / 3, lambda u: np.full_like(u, 1 / 2)),
    "triangular": (1 / 6, lambda u: 1 - np.abs(u)),
    "biweight": (1 / 7, lambda u: 15 / 16 * (1 - u**2) ** 2),
    "cosine": (1 / 3 - 2 / np.pi**2, lambda u: (1 + np.cos(np.pi * u)) / 2),
    "optcosine": (1 - 8 / np.pi**2, lambda u: np.pi / 4 * np.cos(np.pi * u / 2)),
}
_RULES = {"nrd0": 0.9, "nrd": 1.06}


class CallText(str):
    """A call, which prints without quotes."""

    __repr__ = str.__str__


class Density(Fields[object]):
    """The heights `y` of a density estimate at the places `x`."""

    x: Values
    y: Values
    bw: float
    n: int
    call: str
    data_name: str

    def table(self) -> pd.DataFrame:
        return pd.DataFrame({"x": np.asarray(self.x), "y": np.asarray(self.y)})

    def lines(self, digits: int | None = None) -> list[str]:
        bandwidth = f"Bandwidth 'bw' = {format_general(self.bw, digits or 4).strip()}"
        return [
            "",
            "Call:",
            f"\t{self.call}",
            "",
            f"Data: {self.data_name} ({self.n} obs.);\t{bandwidth}",
            "",
            *FrameDescription(self.table(), 7).lines(digits),
        ]


@r_arguments
def density(
    x: ColumnLike,
    bw: float | str | None = None,
    adjust: float | None = None,
    kernel: str | None = None,
    weights: ColumnLike | None = None,
    *,
    n: int | None = None,
    from_: float | None = None,
    to: float | None = None,
    cut: float | None = None,
    na_rm: bool | None = None,
) -> Density:
    """A kernel density estimate, for `plot` or `lines`.

    `bw` is the kernel's standard deviation, or the rule "nrd0" (the default) or "nrd". The estimate
    is at `n` places (512), which reach `cut` bandwidths (3) beyond the data.

    >>> round(density(data("faithful")["eruptions"]).bw, 4)
    0.3348
    """
    given = {"x": x, "bw": bw, "adjust": adjust, "kernel": kernel, "weights": weights, "n": n}
    given |= {"from_": from_, "to": to, "cut": cut, "na_rm": na_rm}
    values, masses = _sample(x, weights, bool(na_rm))
    finite = np.isfinite(values)
    if not finite.any():
        raise SlrError("x has no finite values.")
    count, values, masses = len(values), values[finite], masses[finite]
    width = _bandwidth(values, "nrd0" if bw is None else bw) * (1 if adjust is None else adjust)
    if not 0 < width < math.inf:
        raise SlrError(f"The bandwidth, bw times adjust, must be positive, not {width}.")
    reach = (3 if cut is None else cut) * width
    start = values.min() - reach if from_ is None else from_
    end = values.max() + reach if to is None else to
    if not -math.inf < start <= end < math.inf or (n is not None and n < 1):
        raise SlrError("from_ and to must be finite and in order, and n must be at least 1.")
    places = np.linspace(start, end, checked_size("points", n or 512))
    shape = choose("kernel", kernel or "gaussian", ["gaussian", *_BOUNDED])
    written = argument_sources(tuple(given), {k: v for k, v in given.items() if v is not None})
    names = tuple(name.rstrip("_").replace("_", ".") for name in written)
    call = Call("density.default", tuple(written.values()), names)
    return Density(
        {
            "x": unnamed(places),
            "y": unnamed(_heights(places, values, masses, shape, width)),
            "bw": width,
            "n": count,
            "call": CallText("".join(deparse_lines(call))),
            "data.name": deparse(written["x"]),
        }
    )


def _sample(x: ColumnLike, weights: ColumnLike | None, na_rm: bool) -> tuple[Array, Array]:
    check_paired(x=x, weights=weights)
    values = numbers_of(x)
    known = ~np.isnan(values)
    if not na_rm and not known.all():
        raise SlrError("x has missing values. Pass na_rm=True to leave them out.")
    if weights is None:
        return values[known], np.ones(known.sum()) / max(int(known.sum()), 1)
    masses = numbers_of(weights, "weights")
    if len(masses) != len(values) or not (np.isfinite(masses) & (masses >= 0)).all():
        raise SlrError(f"weights must be {len(values)} finite numbers, none of them negative.")
    if not math.isclose(masses.sum(), 1, rel_tol=1e-7):
        warn("The weights do not add up to 1, so neither does the area under the estimate.")
        return values[known], masses[known]
    return values[known], masses[known] / masses[known].sum()


def _bandwidth(values: Array, bw: float | str) -> float:
    """Silverman's rule of thumb, or Scott's variant of it."""
    if not isinstance(bw, str):
        return float(bw)
    if bw.lower() not in _RULES:
        raise SlrError(f"bw must be a number, 'nrd0' or 'nrd'. slr has no rule {bw!r}.")
    if len(values) < 2:
        raise SlrError("A bandwidth cannot be chosen from one value. Give bw a number.")
    deviation = values.std(ddof=1) if np.ptp(values) else 0
    spread = min(deviation, np.ptp(np.quantile(values, [0.25, 0.75])) / 1.34)
    if bw.lower() == "nrd0":
        spread = spread or deviation or abs(values[0]) or 1
    return float(_RULES[bw.lower()] * spread * len(values) ** -0.2)


def _heights(places: Array, values: Array, masses: Array, kernel: str, width: float) -> Array:
    size = max(512, 2 ** math.ceil(math.log2(len(places))))
    grid, step = np.linspace(places[0] - 4 * width, places[-1] + 4 * width, size, retstep=True)
    # One more cell at each end catches the values beyond the grid.
    cells, shares = np.divmod(np.clip((values - grid[0]) / step + 1, 0, size + 1), 1)
    cells = cells.astype(np.intp)
    binned = np.bincount(cells, masses * (1 - shares), size + 3)
    binned += np.bincount(cells + 1, masses * shares, size + 3)
    spread = _kernel(kernel, np.arange(1 - size, size) * step / width) / width
    smooth = scipy.signal.convolve(binned[1 : size + 1], spread, "valid")
    return np.asarray(np.interp(places, grid, np.maximum(smooth, 0)))


def _kernel(name: str, z: Array) -> Array:
    """With a standard deviation of 1."""
    if name == "gaussian":
        return np.asarray(np.exp(-z * z / 2) / math.sqrt(2 * math.pi))
    variance, shape = _BOUNDED[name]
    u = z * math.sqrt(variance)
    return np.where(np.abs(u) < 1, shape(u) * math.sqrt(variance), 0)
