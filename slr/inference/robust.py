"""Covariances that allow for unequal variances or for clusters."""

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.arrays import Array, crossed_codes
from slr.columns.coercion import as_factor
from slr.columns.source import Data, Source, is_frame
from slr.design.row_arguments import RowValues
from slr.errors import SlrError, choose, listing, warn
from slr.fits.capabilities import LeastSquares, Linearised
from slr.fits.changes import lookup_on_own_rows
from slr.fits.fit import AnyFit, model_of
from slr.inference.cluster_leverage import corrected_pulls
from slr.inference.collinearity import require_full_rank
from slr.inference.row_values import row_values
from slr.inference.tracked_table import TrackedTable
from slr.linear_algebra import inner_products, matmul, symmetric
from slr.partitions.frame import PartitionedFrame
from slr.partitions.groups import group_keys
from slr.printing.numbers import mark_undefined
from slr.results.containers import Table
from slr.settings import Room, checked_size, settings
from slr.syntax.formula import Formula, one_sided
from slr.syntax.terms import terms_of

_MOST_WAYS = 12


def pulls_of(model: Linearised, factors: Array | float = 1.0) -> Array:
    """How hard each row pulls on the coefficients: its residual times its weight."""
    pulls, weights = model.working_residuals * factors, model.working_weights
    return pulls if weights is None else np.where(weights > 0, pulls, 0) * weights


def score_blocks(model: Linearised, pulls: Array) -> Iterator[tuple[slice, Array]]:
    """Each row times its pull, in the basis where the columns are orthonormal."""
    for rows, basis in model.decomposition.basis(model.predictors):
        basis *= pulls[rows, None]
        yield rows, basis


class SandwichMetadata(NamedTuple):
    meat: Array  # the covariance of the total score, in the orthonormal basis
    estimator: str
    cluster_df: int | None
    # These two identify the fit.
    sorted_estimates: Array
    observation_count: int


class Sandwich(TrackedTable):
    """A robust covariance with its metadata. A table computed from it has none."""

    _metadata: ClassVar[list[str]] = [*TrackedTable._metadata, "_sandwich"]
    _sandwich: SandwichMetadata

    @property
    def _constructor(self) -> type[Table]:
        return Table


def with_bread(model: Linearised, meat: Array) -> Array:
    bread = model.decomposition.inverse
    return mark_undefined(symmetric(matmul(matmul(bread, meat), bread.T)))


def sandwich(model: Linearised, upper: Array, name: str, clusters: int | None = None) -> Table:
    """The covariance of the coefficients, from the upper triangle of that of the total score."""
    meat = symmetric(upper)
    _warn_of_unit_leverage(model, meat, name)
    result = Sandwich(model.square_table(with_bread(model, meat)))
    cluster_df = None if clusters is None else clusters - 1
    result._sandwich = SandwichMetadata(
        meat, name, cluster_df, np.sort(model.estimates), model.observation_count
    )
    return result.take_snapshot()


def _warn_of_unit_leverage(model: Linearised, meat: Array, estimator: str) -> None:
    """A row of leverage 1 makes `meat` singular or NaN, so other fits need no further pass."""
    is_finite = np.isfinite(meat).all()
    if is_finite and (np.abs(np.linalg.eigvalsh(meat)) > 1e-8 * model.scale**2).all():
        return
    if row_names := model.frame.place.gather(lambda: _first_exact_row(model)):
        consequence = (
            "are too small for the coefficients that it determines" if is_finite else "are NaN"
        )
        warn(
            f"Row {row_names[0]} has leverage 1, so its residual is 0 whatever its variance, and"
            f" the standard errors {consequence}. The estimator is {estimator}. Drop the row, or"
            " merge its factor level with another."
        )


def warn_of_negative(variances: Array, names: Sequence[str], advice: str) -> None:
    if negative := [name for name, variance in zip(names, variances) if variance < 0]:
        warn(f"The variance of {listing(negative)} is negative. {advice}")


@r_arguments
def vcovHC(fit: AnyFit, type: str = "HC3") -> Table:
    """White's covariance of the coefficients: "HC0" to "HC4", or "const" for the usual one.

    >>> vcovHC(lm("dist ~ speed", data("cars")), type="HC1")
                (Intercept)      speed
    (Intercept)   31.992028 -2.1599931
    speed         -2.159993  0.1655692
    """
    model = model_of(fit, "vcovHC", Linearised)
    kind = choose("type", type, ["HC3", "const", "HC", "HC0", "HC1", "HC2", "HC4"])
    if kind == "const":
        return model.square_table(model.covariance())
    with np.errstate(all="ignore"):
        products = model.frame.place.gather(lambda: _white_products(model, kind))
        return sandwich(model, products, "HC0" if kind == "HC" else kind)


def _white_products(model: Linearised, kind: str) -> Array:
    """The cross-products of the scores."""
    factors: Array | float = 1.0
    if kind == "HC1":
        factors = np.sqrt(np.divide(model.observation_count, model.df_residual))
    elif kind in ("HC2", "HC3", "HC4"):
        leverages = model.leverages
        power = {"HC2": 1, "HC3": 2}.get(kind) or np.minimum(
            4, model.observation_count * leverages / model.rank
        )
        factors = np.where(leverages < 1, (1 - leverages) ** (-power / 2), np.nan)
    blocks = score_blocks(model, pulls_of(model, factors))
    return functools.reduce(np.add, (inner_products(scores.T) for _, scores in blocks))


def _first_exact_row(model: Linearised) -> list[str]:
    return [model.frame.row_name(row) for row in np.flatnonzero(model.leverages == 1)[:1].tolist()]


@r_arguments
def hccm(fit: AnyFit, type: str = "hc3", singular_ok: bool = True) -> Table:
    """car's form of vcovHC(), for least squares. `type` is "hc0" to "hc4".

    >>> hccm(lm("dist ~ speed", data("cars")), type="hc1")
                (Intercept)      speed
    (Intercept)   31.992028 -2.1599931
    speed         -2.159993  0.1655692
    """
    model = model_of(fit, "hccm", LeastSquares)
    kind = choose("type", type, ["hc3", "hc0", "hc1", "hc2", "hc4"])
    if not singular_ok:
        require_full_rank(model, "With singular_ok=False, hccm()")
    if exact_rows := model.frame.place.gather(lambda: _first_exact_row(model)):
        raise SlrError(
            f"Row {exact_rows[0]} has leverage 1, so its"
            ' variance cannot be estimated. Leave it out, or use vcovHC(fit, "HC1").'
        )
    return vcovHC(fit, kind.upper())


@r_arguments
def vcovCL(
    fit: AnyFit,
    cluster: RowValues | Data | None = None,
    type: str | None = None,
    *,
    fix: bool = False,
    cadjust: bool = True,
) -> Table:
    """The covariance of the coefficients when errors are correlated within clusters.

    `cluster` is a formula such as "~ firm" or "~ firm + year", or the values themselves, for at
    most 12 ways. `type` is "HC0" to "HC3": by default "HC1" for lm(), and otherwise "HC0". "HC2"
    and "HC3" correct for each cluster's leverage. `cadjust=False` takes out a factor of G / (G - 1)
    for G clusters.
    Two ways can give a negative variance, which `fix=True` mends by zeroing negative eigenvalues.

    >>> vcovCL(lm("mpg ~ wt", data("mtcars")), cluster="~ cyl").round(4)
                (Intercept)      wt
    (Intercept)     15.3814 -3.7623
    wt              -3.7623  0.9223
    """
    model = model_of(fit, "vcovCL", Linearised)
    kind = choose("type", type or model.usual_cluster_type, ["HC0", "HC1", "HC2", "HC3"])
    if cluster is None or kind in ("HC2", "HC3"):
        model.frame.require_rows()
    ways = [np.arange(model.frame.row_count)] if cluster is None else _cluster_codes(model, cluster)
    if len(ways) > _MOST_WAYS:
        raise SlrError(
            f"cluster has {len(ways)} variables, and the limit is {_MOST_WAYS}, as each doubles the"
            ' work. Name those that group the rows, as in "~ firm + year".'
        )
    of_ways = _totals_on_dask if model.frame.place.is_partitioned else _totals_in_memory
    total, counts = np.zeros((model.rank, model.rank)), []
    # Several ways of clustering combine by inclusion and exclusion.
    for size in range(1, len(ways) + 1):
        for chosen in itertools.combinations(ways, size):
            count, totals = of_ways(model, chosen, kind)
            if count < 2:
                raise SlrError("cluster must have two groups or more.")
            counts.append(count)
            factor = count / (count - 1) if cadjust else 1.0
            if kind in ("HC2", "HC3"):
                factor *= (count - 1) / count
            total += (-1) ** (size + 1) * factor * inner_products(totals)
    with np.errstate(all="ignore"):
        if kind == "HC1":
            total *= np.divide(model.observation_count - 1, model.df_residual)
        if fix and len(ways) > 1:
            values, vectors = np.linalg.eigh(with_bread(model, symmetric(total)))
            total = model.decomposition.in_basis((vectors * np.maximum(values, 0)) @ vectors.T)
        by = (
            f" by {one_sided(cluster).text.lstrip('~ ')}"
            if isinstance(cluster, str | Formula)
            else ""
        )
        sizes = " and ".join(map(str, counts[: len(ways)]))
        name = f"clustered{by} ({sizes} clusters, {kind})"
        covariance = sandwich(model, total, name, min(counts))
    advice = "Clustering in two ways can give that if one has few groups. Use one way, or fix=True."
    warn_of_negative(np.diagonal(covariance), model.kept_names, advice)
    return covariance


def _totals_in_memory(model: Linearised, ways: Sequence[Array], kind: str) -> tuple[int, Array]:
    """How many clusters the ways make together, and their scores."""
    codes, pulls = ways[0], pulls_of(model)
    for other in ways[1:]:
        codes = pd.factorize(crossed_codes([other, codes], [other.max() + 1, codes.max() + 1]))[0]
    count = int(np.count_nonzero(np.bincount(codes[model.counted_rows])))
    _check_room(model, count)
    if kind in ("HC2", "HC3") and count > 1:
        pulls = corrected_pulls(model, pulls, codes, kind)
    return count, _totals(model, pulls, codes)


def _totals_on_dask(model: Linearised, ways: Sequence[Array], kind: str) -> tuple[int, Array]:
    """The ways are hashes, by which the parts of a cluster in different partitions are added."""
    # Beyond this the clusters are only counted, for the refusal. Workers lack the user's options.
    most = Room.TABLE.value * settings.max_length / max(model.rank, 1)

    def of_partition() -> pd.DataFrame:
        codes, keys = pd.factorize(functools.reduce(lambda a, b: pd.util.hash_array(a) + b, ways))
        counted = np.unique(codes[model.is_counted()])
        if len(counted) > most:
            return pd.DataFrame(index=keys[counted])
        return pd.DataFrame(_totals(model, pulls_of(model), codes).T, keys).iloc[counted]

    def merged(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
        if len(first) + len(second) > most and len(keys := first.index.union(second.index)) > most:
            return pd.DataFrame(index=keys)
        return first.add(second, fill_value=0)

    totals = model.frame.place.gather(of_partition, merged)
    _check_room(model, len(totals))
    return len(totals), totals.to_numpy().T


def _check_room(model: Linearised, clusters: int) -> None:
    checked_size("sums, for clusters by coefficients", clusters, model.rank, room=Room.TABLE)


def _totals(model: Linearised, pulls: Array, codes: Array) -> Array:
    """The score of each cluster, as a column."""
    sums = np.zeros((model.rank, codes.max() + 1))
    for rows, scores in score_blocks(model, pulls):
        for totals, column in zip(sums, scores.T):
            np.add.at(totals, codes[rows], column)
    return sums


def _cluster_codes(model: Linearised, cluster: object) -> list[Array]:
    if isinstance(frame := model.frame, PartitionedFrame):
        nodes = terms_of(one_sided(cluster)).variables if isinstance(cluster, str | Formula) else ()
        lookup = lookup_on_own_rows(model.request, frame, nodes)
        return group_keys(frame, nodes or cluster, lookup, model.request.series, "cluster")
    parts = [cluster]
    if is_frame(cluster) or isinstance(cluster, Mapping):
        source = Source(cluster)
        parts = [source.column(name) for name in source.names]
    values = [value for part in parts for value in row_values(model, part, "cluster")]
    if not values:
        raise SlrError('cluster names no variable. Write it as "~ firm".')
    return [as_factor(value).codes.astype(np.intp) for value in values]
