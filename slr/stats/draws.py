"""Draws from the distributions that `slr.base` adds. Each says whether its numbers are R's.

Counts come as floats. An array of integers would silently cut a fraction assigned into it, and
wrap round in a large product.
"""

import functools
from collections.abc import Callable

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.convert import ColumnLike
from slr.errors import SlrError
from slr.results.pairing import check_paired
from slr.results.values import Values, unnamed
from slr.stats import continuous_laws, counts, discrete_laws, sampling_laws, stream
from slr.stats.law import Law
from slr.stats.parameters import prob_or_mu, rate_or_scale
from slr.stats.random import count_of, recycled


def _drawn(law: Law, draw: Callable[..., Array], n: ColumnLike, /, **given: ColumnLike) -> Values:
    """`draw` gets a count, and arrays of that length or of length 1.

    As in R, a settled result spends no draw.
    """
    count = count_of(n)
    check_paired(**given)
    if not count:
        return unnamed(np.empty(0))
    arrays = [recycled(one, count, name) for name, one in given.items()]
    is_known = functools.reduce(np.logical_and, [~np.isnan(array) for array in arrays])
    with np.errstate(all="ignore"):
        is_wrong = is_known & ~law.is_valid(*arrays)
        for name, array in zip(given, arrays):
            if name not in ("df", "df1", "df2", "size"):
                is_wrong |= np.isinf(array)
        if is_wrong.any():
            first = is_wrong.argmax()
            row = ", ".join(f"{name} = {a[first % len(a)]:g}" for name, a in zip(given, arrays))
            raise SlrError(f"A parameter is out of range in {row}.")
        atom = law.atom(*arrays)
        needed = is_known & np.isnan(atom)
        if needed.all():
            return unnamed(draw(count, *arrays).astype(float, copy=False))
        result, needed = np.full(count, np.where(is_known, atom, np.nan)), np.full(count, needed)
        rest = [np.broadcast_to(array, count)[needed] for array in arrays]
        result[needed] = draw(len(rest[0]), *rest)
    return unnamed(result)


def _binomials(count: int, size: Array, prob: Array) -> Array:
    if size.max(initial=0) > 2**53:
        raise SlrError("size must not be above 2^53.")
    return counts.binomials(np.rint(size), prob, count)


def _poissons(means: Array, count: int, draw: Callable[[Array, int], Array]) -> Array:
    """For huge means the exact methods run out of digits, and a rounded normal is as good."""
    is_huge = means > 1e10
    if not is_huge.any():
        return draw(means, count)
    result = draw(np.where(is_huge, 0, means), count).astype(float)
    is_huge = np.broadcast_to(is_huge, count)
    huge = np.broadcast_to(means, count)[is_huge]
    result[is_huge] = np.rint(huge + np.sqrt(huge) * stream.normals(len(huge)))
    return result


def _mean_squares(count: int, df: Array, ncp: Array | float = 0) -> Array:
    """Chi-squared draws over their degrees of freedom."""
    return np.where(np.isinf(df), 1, _chi_squares(count, df, ncp) / df)


def _chi_squares(count: int, df: Array, ncp: Array | float) -> Array:
    draws = stream.for_numpy()
    extra = _poissons(np.asarray(ncp / 2), count, draws.poisson) if np.any(ncp) else 0
    return np.asarray(draws.gamma(df / 2 + extra, 2, count))


@r_arguments
def rbinom(n: ColumnLike, size: ColumnLike, prob: ColumnLike) -> Values:
    """Binomial counts. They are R's if every mean of the rarer outcome is below 30.

    >>> set_seed(1)
    >>> rbinom(5, 10, 0.4)
    [1] 3 3 4 6 3
    """
    return _drawn(discrete_laws.BINOMIAL, _binomials, n, size=size, prob=prob)


@r_arguments
def rpois(n: ColumnLike, lambda_: ColumnLike) -> Values:
    """Poisson counts, equal to R's.

    >>> set_seed(1)
    >>> rpois(5, 3)
    [1] 2 2 3 5 2
    """

    def draw(count: int, means: Array) -> Array:
        return _poissons(means, count, counts.poissons)

    return _drawn(discrete_laws.POISSON, draw, n, lambda_=lambda_)


def _mixed_poissons(count: int, size: Array, mu: Array) -> Array:
    means = np.where(size == 0, 0, mu * _mean_squares(count, 2 * size))
    return _poissons(means, count, stream.for_numpy().poisson)


@r_arguments
def rgeom(n: ColumnLike, prob: ColumnLike) -> Values:
    """Counts of the failures before a success. The numbers are numpy's.

    >>> rgeom(3, 1)
    [1] 0 0 0
    """

    def draw(count: int, prob: Array) -> Array:
        return np.asarray(np.floor(stream.for_numpy().exponential(-1 / np.log1p(-prob), count)))

    return _drawn(discrete_laws.GEOMETRIC, draw, n, prob=prob)


@r_arguments
def rnbinom(
    n: ColumnLike, size: ColumnLike, prob: ColumnLike | None = None, mu: ColumnLike | None = None
) -> Values:
    """Negative binomial counts, by `prob` or by their mean `mu`. The numbers are numpy's.

    >>> show(round(rnbinom(10_000, 3, mu=4).mean()))
    [1] 4
    """

    def draw(count: int, size: Array, other: Array) -> Array:
        return _mixed_poissons(count, size, other if prob is None else size * (1 - other) / other)

    law, given = prob_or_mu(prob, mu)
    return _drawn(law, draw, n, size=size, **given)


@r_arguments
def rhyper(nn: ColumnLike, m: ColumnLike, n: ColumnLike, k: ColumnLike) -> Values:
    """Counts of white among `k` drawn from `m` white and `n` black. The numbers are numpy's.

    >>> show(round(rhyper(10_000, 10, 5, 6).mean()))
    [1] 4
    """

    def draw(count: int, *urn: Array) -> Array:
        if max(part.max(initial=0) for part in urn) >= 1e9:
            raise SlrError("m, n and k must be below 1e9.")
        white, black, taken = (np.rint(part).astype(np.int64) for part in urn)
        return np.asarray(stream.for_numpy().hypergeometric(white, black, taken, count))

    return _drawn(discrete_laws.HYPERGEOMETRIC, draw, nn, m=m, n=n, k=k)


@r_arguments
def rexp(n: ColumnLike, rate: ColumnLike = 1) -> Values:
    """Exponential random numbers, equal to R's. Their mean is 1 / rate.

    >>> set_seed(1)
    >>> rexp(3)
    [1] 0.7551818 1.1816428 0.1457067
    """

    def draw(count: int, rate: Array) -> Array:
        with stream.get_generator().lock:
            return np.asarray(1 / rate * counts.exponentials(count))

    law = continuous_laws.EXPONENTIAL._replace(is_valid=lambda rate: rate > 0)
    return _drawn(law, draw, n, rate=rate)


@r_arguments
def rlnorm(n: ColumnLike, meanlog: ColumnLike = 0, sdlog: ColumnLike = 1) -> Values:
    """Log-normal random numbers, equal to R's.

    >>> set_seed(1)
    >>> rlnorm(3)
    [1] 0.5344838 1.2015872 0.4336018
    """

    def draw(count: int, mean: Array, sd: Array) -> Array:
        return np.asarray(np.exp(mean + sd * stream.normals(count)))

    return _drawn(continuous_laws.LOG_NORMAL, draw, n, meanlog=meanlog, sdlog=sdlog)


def _inverted(law: Law, lower_tail: bool) -> Callable[..., Array]:
    return lambda count, *given: law.q(
        stream.uniforms(count), *given, lower_tail=lower_tail, log_p=False
    )


@r_arguments
def rlogis(n: ColumnLike, location: ColumnLike = 0, scale: ColumnLike = 1) -> Values:
    """Logistic random numbers, equal to R's.

    >>> set_seed(1)
    >>> rlogis(3)
    [1] -1.0175307 -0.5231160  0.2935024
    """
    law = continuous_laws.LOGISTIC._replace(is_valid=lambda location, scale: scale >= 0)
    return _drawn(law, _inverted(law, lower_tail=True), n, location=location, scale=scale)


@r_arguments
def rweibull(n: ColumnLike, shape: ColumnLike, scale: ColumnLike = 1) -> Values:
    """Weibull random numbers, equal to R's.

    >>> set_seed(1)
    >>> rweibull(3, 2)
    [1] 1.1515675 0.9942477 0.7464084
    """
    law = continuous_laws.WEIBULL
    return _drawn(law, _inverted(law, lower_tail=False), n, shape=shape, scale=scale)


@r_arguments
def rcauchy(n: ColumnLike, location: ColumnLike = 0, scale: ColumnLike = 1) -> Values:
    """Cauchy random numbers, equal to R's.

    >>> set_seed(1)
    >>> rcauchy(3)
    [1]  1.102520  2.353831 -4.292626
    """

    def draw(count: int, location: Array, scale: Array) -> Array:
        return np.asarray(location + scale * np.tan(np.pi * stream.uniforms(count)))

    law = continuous_laws.CAUCHY._replace(is_valid=lambda location, scale: scale >= 0)
    return _drawn(law, draw, n, location=location, scale=scale)


@r_arguments
def rgamma(
    n: ColumnLike,
    shape: ColumnLike,
    rate: ColumnLike | None = None,
    scale: ColumnLike | None = None,
) -> Values:
    """Gamma random numbers, by `rate` or by `scale`, which is 1 / rate. They are numpy's.

    >>> show(round(rgamma(10_000, 6, rate=2).mean()))
    [1] 3
    """

    def draw(count: int, shape: Array, other: Array) -> Array:
        return np.asarray(
            stream.for_numpy().gamma(shape, other if rate is None else 1 / other, count)
        )

    law, given = rate_or_scale(rate, scale)
    return _drawn(law, draw, n, shape=shape, **given)


@r_arguments
def rbeta(n: ColumnLike, shape1: ColumnLike, shape2: ColumnLike) -> Values:
    """Beta random numbers. They are numpy's.

    >>> show(round(rbeta(10_000, 2, 8).mean(), 1))
    [1] 0.2
    """
    return _drawn(
        continuous_laws.BETA,
        lambda count, a, b: np.asarray(stream.for_numpy().beta(a, b, count)),
        n,
        shape1=shape1,
        shape2=shape2,
    )


@r_arguments
def rt(n: ColumnLike, df: ColumnLike, ncp: ColumnLike = 0) -> Values:
    """Random numbers from the t distribution. They are numpy's.

    >>> show(round(rt(10_000, 50, ncp=2).mean()))
    [1] 2
    """

    def draw(count: int, df: Array, ncp: Array) -> Array:
        normals = ncp + stream.for_numpy().standard_normal(count)
        return np.asarray(normals / np.sqrt(_mean_squares(count, df)))

    return _drawn(sampling_laws.T, draw, n, df=df, ncp=ncp)


@r_arguments
def rchisq(n: ColumnLike, df: ColumnLike, ncp: ColumnLike = 0) -> Values:
    """Chi-squared random numbers. They are numpy's.

    >>> show(round(rchisq(10_000, 3).mean()))
    [1] 3
    """
    return _drawn(sampling_laws.CHI_SQUARED, _chi_squares, n, df=df, ncp=ncp)


@r_arguments
def rf(n: ColumnLike, df1: ColumnLike, df2: ColumnLike, ncp: ColumnLike = 0) -> Values:
    """Random numbers from the F distribution. They are numpy's.

    >>> show(round(rf(10_000, 3, 50).mean()))
    [1] 1
    """

    def draw(count: int, df1: Array, df2: Array, ncp: Array) -> Array:
        return np.asarray(_mean_squares(count, df1, ncp) / _mean_squares(count, df2))

    return _drawn(sampling_laws.F, draw, n, df1=df1, df2=df2, ncp=ncp)
