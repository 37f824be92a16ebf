"""The d, p and q functions of the continuous distributions that `slr.base` adds."""

from slr.arguments import r_arguments
from slr.columns.convert import ColumnLike
from slr.stats.continuous_laws import (
    BETA,
    CAUCHY,
    EXPONENTIAL,
    LOG_NORMAL,
    LOGISTIC,
    UNIFORM,
    WEIBULL,
)
from slr.stats.elementwise import Result, density, elementwise, probability, quantile
from slr.stats.parameters import rate_or_scale
from slr.stats.studentized_range import TUKEY


@elementwise
@r_arguments
def dunif(x: ColumnLike, min: ColumnLike = 0, max: ColumnLike = 1, log: bool = False) -> Result:
    """The uniform density.

    >>> show(dunif(1, 0, 4))
    [1] 0.25
    """
    return density(UNIFORM, log, x=x, min=min, max=max)


@elementwise
@r_arguments
def punif(
    q: ColumnLike,
    min: ColumnLike = 0,
    max: ColumnLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """The uniform distribution function.

    >>> show(punif(1, 0, 4))
    [1] 0.25
    """
    return probability(UNIFORM, lower_tail, log_p, q=q, min=min, max=max)


@elementwise
@r_arguments
def qunif(
    p: ColumnLike,
    min: ColumnLike = 0,
    max: ColumnLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """Quantiles of the uniform distribution.

    >>> show(qunif(0.95, 0, 4))
    [1] 3.8
    """
    return quantile(UNIFORM, lower_tail, log_p, p=p, min=min, max=max)


@elementwise
@r_arguments
def dexp(x: ColumnLike, rate: ColumnLike = 1, log: bool = False) -> Result:
    """The exponential density. Its mean is 1 / rate.

    >>> show(dexp(1, 2))
    [1] 0.2706706
    """
    return density(EXPONENTIAL, log, x=x, rate=rate)


@elementwise
@r_arguments
def pexp(
    q: ColumnLike, rate: ColumnLike = 1, lower_tail: bool = True, log_p: bool = False
) -> Result:
    """The exponential distribution function. Its mean is 1 / rate.

    >>> show(pexp(1, 2))
    [1] 0.8646647
    """
    return probability(EXPONENTIAL, lower_tail, log_p, q=q, rate=rate)


@elementwise
@r_arguments
def qexp(
    p: ColumnLike, rate: ColumnLike = 1, lower_tail: bool = True, log_p: bool = False
) -> Result:
    """Quantiles of the exponential distribution. Its mean is 1 / rate.

    >>> show(qexp(0.95, 2))
    [1] 1.497866
    """
    return quantile(EXPONENTIAL, lower_tail, log_p, p=p, rate=rate)


@elementwise
@r_arguments
def dgamma(
    x: ColumnLike,
    shape: ColumnLike,
    rate: ColumnLike | None = None,
    scale: ColumnLike | None = None,
    log: bool = False,
) -> Result:
    """The gamma density. Give `rate` or `scale`, which is 1 / rate.

    >>> show(dgamma(1, 3, rate=2))
    [1] 0.5413411
    """
    law, given = rate_or_scale(rate, scale)
    return density(law, log, x=x, shape=shape, **given)


@elementwise
@r_arguments
def pgamma(
    q: ColumnLike,
    shape: ColumnLike,
    rate: ColumnLike | None = None,
    scale: ColumnLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """The gamma distribution function. Give `rate` or `scale`, which is 1 / rate.

    >>> show(pgamma(1, 3, rate=2))
    [1] 0.3233236
    """
    law, given = rate_or_scale(rate, scale)
    return probability(law, lower_tail, log_p, q=q, shape=shape, **given)


@elementwise
@r_arguments
def qgamma(
    p: ColumnLike,
    shape: ColumnLike,
    rate: ColumnLike | None = None,
    scale: ColumnLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """Quantiles of the gamma distribution. Give `rate` or `scale`, which is 1 / rate.

    >>> show(qgamma(0.95, 3, rate=2))
    [1] 3.147897
    """
    law, given = rate_or_scale(rate, scale)
    return quantile(law, lower_tail, log_p, p=p, shape=shape, **given)


@elementwise
@r_arguments
def dbeta(x: ColumnLike, shape1: ColumnLike, shape2: ColumnLike, *, log: bool = False) -> Result:
    """The beta density.

    >>> show(dbeta(0.3, 2, 5))
    [1] 2.1609
    """
    return density(BETA, log, x=x, shape1=shape1, shape2=shape2)


@elementwise
@r_arguments
def pbeta(
    q: ColumnLike,
    shape1: ColumnLike,
    shape2: ColumnLike,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """The beta distribution function.

    >>> show(pbeta(0.3, 2, 5))
    [1] 0.579825
    """
    return probability(BETA, lower_tail, log_p, q=q, shape1=shape1, shape2=shape2)


@elementwise
@r_arguments
def qbeta(
    p: ColumnLike,
    shape1: ColumnLike,
    shape2: ColumnLike,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """Quantiles of the beta distribution.

    >>> show(qbeta(0.95, 2, 5))
    [1] 0.5818034
    """
    return quantile(BETA, lower_tail, log_p, p=p, shape1=shape1, shape2=shape2)


@elementwise
@r_arguments
def dlnorm(
    x: ColumnLike, meanlog: ColumnLike = 0, sdlog: ColumnLike = 1, log: bool = False
) -> Result:
    """The log-normal density.

    >>> show(dlnorm(2))
    [1] 0.156874
    """
    return density(LOG_NORMAL, log, x=x, meanlog=meanlog, sdlog=sdlog)


@elementwise
@r_arguments
def plnorm(
    q: ColumnLike,
    meanlog: ColumnLike = 0,
    sdlog: ColumnLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """The log-normal distribution function.

    >>> show(plnorm(2))
    [1] 0.7558914
    """
    return probability(LOG_NORMAL, lower_tail, log_p, q=q, meanlog=meanlog, sdlog=sdlog)


@elementwise
@r_arguments
def qlnorm(
    p: ColumnLike,
    meanlog: ColumnLike = 0,
    sdlog: ColumnLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """Quantiles of the log-normal distribution.

    >>> show(qlnorm(0.95))
    [1] 5.180252
    """
    return quantile(LOG_NORMAL, lower_tail, log_p, p=p, meanlog=meanlog, sdlog=sdlog)


@elementwise
@r_arguments
def dlogis(
    x: ColumnLike, location: ColumnLike = 0, scale: ColumnLike = 1, log: bool = False
) -> Result:
    """The logistic density.

    >>> show(dlogis(2))
    [1] 0.1049936
    """
    return density(LOGISTIC, log, x=x, location=location, scale=scale)


@elementwise
@r_arguments
def plogis(
    q: ColumnLike,
    location: ColumnLike = 0,
    scale: ColumnLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """The logistic distribution function.

    >>> show(plogis(2))
    [1] 0.8807971
    """
    return probability(LOGISTIC, lower_tail, log_p, q=q, location=location, scale=scale)


@elementwise
@r_arguments
def qlogis(
    p: ColumnLike,
    location: ColumnLike = 0,
    scale: ColumnLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """Quantiles of the logistic distribution.

    >>> show(qlogis(0.95))
    [1] 2.944439
    """
    return quantile(LOGISTIC, lower_tail, log_p, p=p, location=location, scale=scale)


@elementwise
@r_arguments
def dweibull(x: ColumnLike, shape: ColumnLike, scale: ColumnLike = 1, log: bool = False) -> Result:
    """The Weibull density.

    >>> show(dweibull(1, 2, 3))
    [1] 0.1988532
    """
    return density(WEIBULL, log, x=x, shape=shape, scale=scale)


@elementwise
@r_arguments
def pweibull(
    q: ColumnLike,
    shape: ColumnLike,
    scale: ColumnLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """The Weibull distribution function.

    >>> show(pweibull(1, 2, 3))
    [1] 0.1051607
    """
    return probability(WEIBULL, lower_tail, log_p, q=q, shape=shape, scale=scale)


@elementwise
@r_arguments
def qweibull(
    p: ColumnLike,
    shape: ColumnLike,
    scale: ColumnLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """Quantiles of the Weibull distribution.

    >>> show(qweibull(0.95, 2, 3))
    [1] 5.192455
    """
    return quantile(WEIBULL, lower_tail, log_p, p=p, shape=shape, scale=scale)


@elementwise
@r_arguments
def dcauchy(
    x: ColumnLike, location: ColumnLike = 0, scale: ColumnLike = 1, log: bool = False
) -> Result:
    """The Cauchy density.

    >>> show(dcauchy(2))
    [1] 0.06366198
    """
    return density(CAUCHY, log, x=x, location=location, scale=scale)


@elementwise
@r_arguments
def pcauchy(
    q: ColumnLike,
    location: ColumnLike = 0,
    scale: ColumnLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """The Cauchy distribution function.

    >>> show(pcauchy(2))
    [1] 0.8524164
    """
    return probability(CAUCHY, lower_tail, log_p, q=q, location=location, scale=scale)


@elementwise
@r_arguments
def qcauchy(
    p: ColumnLike,
    location: ColumnLike = 0,
    scale: ColumnLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """Quantiles of the Cauchy distribution.

    >>> show(qcauchy(0.95))
    [1] 6.313752
    """
    return quantile(CAUCHY, lower_tail, log_p, p=p, location=location, scale=scale)


@elementwise
@r_arguments
def ptukey(
    q: ColumnLike,
    nmeans: ColumnLike,
    df: ColumnLike,
    nranges: ColumnLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """The studentized range distribution function.

    >>> show(round(ptukey(3.5, 3, 12), 4))
    [1] 0.93
    """
    return probability(TUKEY, lower_tail, log_p, q=q, nmeans=nmeans, df=df, nranges=nranges)


@elementwise
@r_arguments
def qtukey(
    p: ColumnLike,
    nmeans: ColumnLike,
    df: ColumnLike,
    nranges: ColumnLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """Quantiles of the studentized range distribution.

    >>> show(round(qtukey(0.95, 3, 12), 4))
    [1] 3.7729
    """
    return quantile(TUKEY, lower_tail, log_p, p=p, nmeans=nmeans, df=df, nranges=nranges)
