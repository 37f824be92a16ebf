"""The cubic spline that R draws through a few points."""

import numpy as np
import scipy

from slr.arrays import Array


def interpolated(x: Array, y: Array, count: int = 100) -> tuple[Array, Array]:
    """A cubic spline whose ends follow the cubics through the outer four points, as R's does."""
    order = np.argsort(x)
    x, y = x[order], y[order]
    grid = np.linspace(x[0], x[-1], count)
    if len(x) < 4:
        return grid, np.polynomial.Polynomial.fit(x, y, len(x) - 1)(grid)
    ends = tuple(
        [(3, np.polynomial.Polynomial.fit(x[end], y[end], 3).deriv(3)(0))]
        for end in (slice(4), slice(-4, None))
    )
    return grid, scipy.interpolate.make_interp_spline(x, y, bc_type=ends)(grid)
