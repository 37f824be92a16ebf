"""Cleveland's (1979) robust locally weighted regression, with R's defaults."""

import numpy as np

from slr.arrays import Array

# A smooth through this many evenly chosen points cannot be told by eye from one through all.
_MOST_POINTS = 20_000
_AT_A_TIME = 30_000  # weights, so that they stay in the cache


def lowess(x: Array, y: Array, span: float = 2 / 3) -> tuple[Array, Array]:
    """For a plot: the sorted x, or a sample of many, and the smooth there."""
    x, y = points_to_smooth(x, y)
    return x, sorted_lowess(x, y, span)


def points_to_smooth(x: Array, y: Array) -> tuple[Array, Array]:
    """The finite ones, or a fixed sample of many, in the order of x."""
    known = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(known) > _MOST_POINTS:
        ends = known[[x[known].argmin(), x[known].argmax()]]
        known = np.union1d(
            np.random.default_rng(0).choice(known, _MOST_POINTS - 2, replace=False), ends
        )
    order = known[np.argsort(x[known], kind="stable")]
    return x[order], y[order]


def sorted_lowess(
    x: Array, y: Array, span: float, iterations: int = 3, gap: float | None = None
) -> Array:
    if len(x) < 2:
        return y
    anchors = _anchors(x, (x[-1] - x[0]) / 100 if gap is None else gap)
    neighbours = min(len(x), max(2, int(span * len(x) + 1e-7)))
    # The nearest rows are a run, which starts where moving on would bring in a farther one.
    centres, middles = x[anchors], x[:-neighbours] / 2 + x[neighbours:] / 2
    starts = np.searchsorted(middles, centres)
    reaches = np.maximum(centres - x[starts], x[starts + neighbours - 1] - centres)
    step = max(_AT_A_TIME // len(x), 1)
    runs = [slice(i, i + step) for i in range(0, len(anchors), step)]
    trust = np.ones(len(x))
    for _ in range(iterations + 1):
        heights = [_local_lines(x, y, trust, anchors[run], reaches[run]) for run in runs]
        smooth = np.interp(x, centres, np.concatenate(heights))
        misses = np.abs(y - smooth)
        scale = 6 * np.median(misses)
        if scale <= 1e-7 * misses.mean():
            break
        trust = kernel(misses / scale, 2)
    return np.asarray(smooth)


def _anchors(x: Array, gap: float) -> list[int]:
    """Where to fit: at most `gap` apart, with straight lines between."""
    anchors = [0]
    while x[anchors[-1]] < x[-1]:
        following, beyond = np.searchsorted(x, [x[anchors[-1]], x[anchors[-1]] + gap], side="right")
        anchors.append(int(max(following, beyond - 1)))
    return anchors


def kernel(distances: Array, power: int) -> Array:
    """The bisquare for a power of 2, and the tricube for 3."""
    near = np.minimum(distances, 1)
    left = 1 - near * near * (near if power == 3 else 1)
    weights: Array = left * left * (left if power == 3 else 1)
    weights[distances <= 0.001], weights[distances > 0.999] = 1, 0
    return weights


def _local_lines(x: Array, y: Array, trust: Array, anchors: list[int], reaches: Array) -> Array:
    """The height of each anchor's own weighted line."""
    centres = x[anchors]
    first = np.searchsorted(x, (centres - reaches).min())
    window = slice(first, np.searchsorted(x, (centres + reaches).max(), side="right"))
    offsets = x[window] - centres[:, None]
    with np.errstate(all="ignore"):
        weights = kernel(np.abs(offsets) / np.maximum(reaches, 1e-300)[:, None], 3) * trust[window]
        totals = weights.sum(axis=1)
        middles = _row_sums(weights, offsets) / totals
        offsets -= middles[:, None]
        pulls = weights * offsets
        spreads = _row_sums(pulls, offsets) / totals
        is_sloped = np.sqrt(spreads) > 0.001 * (x[-1] - x[0])
        slopes = np.where(is_sloped, _row_sums(pulls, y[window]) / spreads, 0)
        return np.where(
            totals > 0, (_row_sums(weights, y[window]) - middles * slopes) / totals, y[anchors]
        )


def _row_sums(weights: Array, values: Array) -> Array:
    """Not by BLAS, whose threads take longer to wake than this takes."""
    return np.asarray(np.einsum("...j,...j->...", weights, values))
