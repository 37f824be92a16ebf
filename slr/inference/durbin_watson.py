"""The Durbin-Watson test for autocorrelated errors.

The statistic is e'Ae / e'e, where A takes second differences. Its distribution depends on the
columns only through an orthonormal basis Q of them.
"""

import math
from collections.abc import Iterator

import numpy as np
import scipy

from slr.arrays import Array, Rows
from slr.errors import SlrError
from slr.fits.capabilities import LeastSquares
from slr.inference.time_order import select_rows_in_time_order
from slr.linear_algebra import inner_products, symmetric
from slr.results.htest import TestResult, alternative_of, sided

_MOST_ROWS_FOR_EXACT = 2000
_CLAIMS = {"greater": "greater than 0", "two.sided": "not 0", "less": "less than 0"}


def durbin_watson(
    model: LeastSquares,
    name: str,
    order_by: object,
    alternative: str,
    exact: bool | None,
    data: object,
) -> TestResult:
    rows = select_rows_in_time_order(model, order_by, data, "dwtest")
    alternative, n = alternative_of(alternative), model.observation_count
    if exact and n > _MOST_ROWS_FOR_EXACT:
        raise SlrError(
            f"The exact p-value is limited to {_MOST_ROWS_FOR_EXACT} rows, and the fit has {n}. Use"
            " exact=False."
        )
    if model.df_residual < 2 or model.residual_length == 0:
        raise SlrError("The test needs residuals with two degrees of freedom or more.")
    weights = model.frame.weights
    roots = np.ones(n) if weights is None else np.sqrt(weights[rows])
    statistic = float(
        np.square(np.diff(model.working_residuals[rows] * roots / model.residual_length)).sum()
    )
    blocks = _basis(model, rows, roots)
    if exact or (exact is None and n < 100):
        multipliers = _eigenvalues(np.vstack(list(blocks))) - statistic
        below, above = _chance_negative(multipliers), _chance_negative(-multipliers)
    else:
        mean, variance = _moments(blocks, n, model.rank)
        below, above = (
            scipy.special.ndtr(sign * (statistic - mean) / math.sqrt(variance)) for sign in (1, -1)
        )
    values = {
        "statistic": {"DW": statistic},
        "method": "Durbin-Watson test",
        "alternative": f"true autocorrelation is {_CLAIMS[alternative]}",
        # Positive autocorrelation makes the statistic small.
        "p.value": sided(alternative, above, below),
        "data.name": name,
    }
    return TestResult(values)


def _basis(model: LeastSquares, rows: Rows, roots: Array) -> Iterator[Array]:
    decomposition = model.decomposition
    columns = model.design.columns(
        {v: model.frame.columns[v][rows] for v in model.terms.predictors}, len(roots)
    )
    for block, basis in decomposition.basis(columns):
        yield basis * roots[block, None]


def _eigenvalues(basis: Array) -> Array:
    """Those of A within the space of the residuals."""
    steps = np.diff(scipy.linalg.qr(basis)[0][:, basis.shape[1] :], axis=0)
    return np.asarray(scipy.linalg.eigvalsh(steps.T @ steps))


def _chance_negative(multipliers: Array) -> float:
    """P(sum of multipliers times independent chi-squared(1) variables < 0).

    The moment generating function is inverted along a line through its saddle point, which keeps
    the relative accuracy of a tiny probability.
    """
    if multipliers.min() >= 0 or multipliers.max() <= 0:
        return float(multipliers.max() <= 0)

    def log_integrand(s: complex) -> complex:
        return complex(-np.log(1 + 2 * s * multipliers).sum() / 2 - np.log(s))

    pole = -0.5 / multipliers.min()
    saddle = scipy.optimize.minimize_scalar(
        lambda s: log_integrand(s).real, bounds=(0, pole), method="bounded"
    ).x
    peak = log_integrand(saddle).real
    area = scipy.integrate.quad(
        lambda t: np.exp(log_integrand(saddle * (1 + 1j * t)) - peak).real, 0, np.inf, limit=200
    )[0]
    return min(1.0, float(math.exp(peak) * saddle * area / math.pi))


def _moments(blocks: Iterator[Array], n: int, rank: int) -> tuple[float, float]:
    """The mean and variance, from Q'AQ and the size of AQ (Durbin and Watson, 1971)."""
    products, curvature = np.zeros((rank, rank)), 0.0
    last_row, last_step = None, np.zeros((1, rank))
    for basis in blocks:
        steps = np.diff(basis, axis=0, prepend=basis[:1] if last_row is None else last_row)
        products += inner_products(steps.T)
        curvature += float(np.square(np.diff(steps, axis=0, prepend=last_step)).sum())
        last_row, last_step = basis[-1:], steps[-1:]
    curvature += float(np.square(last_step).sum())
    first = 2 * (n - 1) - float(np.trace(products))
    second = 2 * (3 * n - 4) - 2 * curvature + float(np.square(symmetric(products)).sum())
    df = n - rank
    return first / df, 2 * (second - first * first / df) / (df * (df + 2))
