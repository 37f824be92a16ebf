"""The d, p and q functions of the normal, t, F and chi-squared distributions."""

from slr.arguments import r_arguments
from slr.columns.convert import ColumnLike
from slr.stats.continuous_laws import (
    NORMAL,
)
from slr.stats.elementwise import Result, density, elementwise, probability, quantile
from slr.stats.sampling_laws import CHI_SQUARED, F, T


@elementwise
@r_arguments
def dnorm(x: ColumnLike, mean: ColumnLike = 0, sd: ColumnLike = 1, log: bool = False) -> Result:
    """The normal density.

    >>> show(dnorm(1.96))
    [1] 0.05844094
    """
    return density(NORMAL, log, x=x, mean=mean, sd=sd)


@elementwise
@r_arguments
def pnorm(
    q: ColumnLike,
    mean: ColumnLike = 0,
    sd: ColumnLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """The normal distribution function.

    >>> show(pnorm(1.96))
    [1] 0.9750021
    """
    return probability(NORMAL, lower_tail, log_p, q=q, mean=mean, sd=sd)


@elementwise
@r_arguments
def qnorm(
    p: ColumnLike,
    mean: ColumnLike = 0,
    sd: ColumnLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """Quantiles of the normal distribution.

    >>> show(qnorm(0.95))
    [1] 1.644854
    """
    return quantile(NORMAL, lower_tail, log_p, p=p, mean=mean, sd=sd)


@elementwise
@r_arguments
def dt(x: ColumnLike, df: ColumnLike, ncp: ColumnLike = 0, *, log: bool = False) -> Result:
    """The t density.

    >>> show(dt(2, 10))
    [1] 0.06114577
    """
    return density(T, log, x=x, df=df, ncp=ncp)


@elementwise
@r_arguments
def pt(
    q: ColumnLike,
    df: ColumnLike,
    ncp: ColumnLike = 0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """The t distribution function.

    >>> show(pt(2, 10))
    [1] 0.963306
    """
    return probability(T, lower_tail, log_p, q=q, df=df, ncp=ncp)


@elementwise
@r_arguments
def qt(
    p: ColumnLike,
    df: ColumnLike,
    ncp: ColumnLike = 0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """Quantiles of the t distribution.

    >>> show(qt(0.95, 10))
    [1] 1.812461
    """
    return quantile(T, lower_tail, log_p, p=p, df=df, ncp=ncp)


@elementwise
@r_arguments
def df(
    x: ColumnLike, df1: ColumnLike, df2: ColumnLike, ncp: ColumnLike = 0, *, log: bool = False
) -> Result:
    """The F density. `from slr import *` leaves it out, so that it does not replace your `df`.

    >>> show(slr.df(4, 3, 10))
    [1] 0.02645012
    """
    return density(F, log, x=x, df1=df1, df2=df2, ncp=ncp)


@elementwise
@r_arguments
def pf(
    q: ColumnLike,
    df1: ColumnLike,
    df2: ColumnLike,
    ncp: ColumnLike = 0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """The F distribution function.

    >>> show(pf(4, 3, 10))
    [1] 0.9586523
    """
    return probability(F, lower_tail, log_p, q=q, df1=df1, df2=df2, ncp=ncp)


@elementwise
@r_arguments
def qf(
    p: ColumnLike,
    df1: ColumnLike,
    df2: ColumnLike,
    ncp: ColumnLike = 0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """Quantiles of the F distribution.

    >>> show(qf(0.95, 3, 10))
    [1] 3.708265
    """
    return quantile(F, lower_tail, log_p, p=p, df1=df1, df2=df2, ncp=ncp)


@elementwise
@r_arguments
def dchisq(x: ColumnLike, df: ColumnLike, ncp: ColumnLike = 0, *, log: bool = False) -> Result:
    """The chi-squared density.

    >>> show(dchisq(2, 2))
    [1] 0.1839397
    """
    return density(CHI_SQUARED, log, x=x, df=df, ncp=ncp)


@elementwise
@r_arguments
def pchisq(
    q: ColumnLike,
    df: ColumnLike,
    ncp: ColumnLike = 0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """The chi-squared distribution function.

    >>> show(pchisq(2, 2))
    [1] 0.6321206
    """
    return probability(CHI_SQUARED, lower_tail, log_p, q=q, df=df, ncp=ncp)


@elementwise
@r_arguments
def qchisq(
    p: ColumnLike,
    df: ColumnLike,
    ncp: ColumnLike = 0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """Quantiles of the chi-squared distribution.

    >>> show(qchisq(0.95, 2))
    [1] 5.991465
    """
    return quantile(CHI_SQUARED, lower_tail, log_p, p=p, df=df, ncp=ncp)
