"""The d, p and q functions of the distributions of counts."""

from slr.arguments import r_arguments
from slr.columns.convert import ColumnLike
from slr.stats.discrete_laws import BINOMIAL, GEOMETRIC, HYPERGEOMETRIC, POISSON
from slr.stats.elementwise import Result, density, elementwise, probability, quantile
from slr.stats.parameters import prob_or_mu


@elementwise
@r_arguments
def dbinom(x: ColumnLike, size: ColumnLike, prob: ColumnLike, log: bool = False) -> Result:
    """Binomial probabilities.

    >>> show(dbinom(3, 10, 0.4))
    [1] 0.2149908
    """
    return density(BINOMIAL, log, x=x, size=size, prob=prob)


@elementwise
@r_arguments
def pbinom(
    q: ColumnLike, size: ColumnLike, prob: ColumnLike, lower_tail: bool = True, log_p: bool = False
) -> Result:
    """The binomial distribution function.

    >>> show(pbinom(3, 10, 0.4))
    [1] 0.3822806
    """
    return probability(BINOMIAL, lower_tail, log_p, q=q, size=size, prob=prob)


@elementwise
@r_arguments
def qbinom(
    p: ColumnLike, size: ColumnLike, prob: ColumnLike, lower_tail: bool = True, log_p: bool = False
) -> Result:
    """Quantiles of the binomial distribution.

    >>> show(qbinom(0.95, 10, 0.4))
    [1] 7
    """
    return quantile(BINOMIAL, lower_tail, log_p, p=p, size=size, prob=prob)


@elementwise
@r_arguments
def dpois(x: ColumnLike, lambda_: ColumnLike, log: bool = False) -> Result:
    """Poisson probabilities.

    >>> show(dpois(2, 1.5))
    [1] 0.2510214
    """
    return density(POISSON, log, x=x, lambda_=lambda_)


@elementwise
@r_arguments
def ppois(
    q: ColumnLike, lambda_: ColumnLike, lower_tail: bool = True, log_p: bool = False
) -> Result:
    """The Poisson distribution function.

    >>> show(ppois(2, 1.5))
    [1] 0.8088468
    """
    return probability(POISSON, lower_tail, log_p, q=q, lambda_=lambda_)


@elementwise
@r_arguments
def qpois(
    p: ColumnLike, lambda_: ColumnLike, lower_tail: bool = True, log_p: bool = False
) -> Result:
    """Quantiles of the Poisson distribution.

    >>> show(qpois(0.95, 1.5))
    [1] 4
    """
    return quantile(POISSON, lower_tail, log_p, p=p, lambda_=lambda_)


@elementwise
@r_arguments
def dgeom(x: ColumnLike, prob: ColumnLike, log: bool = False) -> Result:
    """Geometric probabilities. It counts the failures before a success.

    >>> show(dgeom(2, 0.2))
    [1] 0.128
    """
    return density(GEOMETRIC, log, x=x, prob=prob)


@elementwise
@r_arguments
def pgeom(q: ColumnLike, prob: ColumnLike, lower_tail: bool = True, log_p: bool = False) -> Result:
    """The geometric distribution function. It counts the failures before a success.

    >>> show(pgeom(2, 0.2))
    [1] 0.488
    """
    return probability(GEOMETRIC, lower_tail, log_p, q=q, prob=prob)


@elementwise
@r_arguments
def qgeom(p: ColumnLike, prob: ColumnLike, lower_tail: bool = True, log_p: bool = False) -> Result:
    """Quantiles of the geometric distribution. It counts the failures before a success.

    >>> show(qgeom(0.95, 0.2))
    [1] 13
    """
    return quantile(GEOMETRIC, lower_tail, log_p, p=p, prob=prob)


@elementwise
@r_arguments
def dnbinom(
    x: ColumnLike,
    size: ColumnLike,
    prob: ColumnLike | None = None,
    mu: ColumnLike | None = None,
    log: bool = False,
) -> Result:
    """Negative binomial probabilities. It counts the failures before `size` successes.

    >>> show(dnbinom(2, 3, mu=4))
    [1] 0.1542215
    """
    law, given = prob_or_mu(prob, mu)
    return density(law, log, x=x, size=size, **given)


@elementwise
@r_arguments
def pnbinom(
    q: ColumnLike,
    size: ColumnLike,
    prob: ColumnLike | None = None,
    mu: ColumnLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """The negative binomial distribution function. It counts the failures before `size` successes.

    >>> show(pnbinom(2, 3, mu=4))
    [1] 0.3678824
    """
    law, given = prob_or_mu(prob, mu)
    return probability(law, lower_tail, log_p, q=q, size=size, **given)


@elementwise
@r_arguments
def qnbinom(
    p: ColumnLike,
    size: ColumnLike,
    prob: ColumnLike | None = None,
    mu: ColumnLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """Quantiles of the negative binomial distribution.

    It counts the failures before `size` successes.

    >>> show(qnbinom(0.95, 3, mu=4))
    [1] 10
    """
    law, given = prob_or_mu(prob, mu)
    return quantile(law, lower_tail, log_p, p=p, size=size, **given)


@elementwise
@r_arguments
def dhyper(x: ColumnLike, m: ColumnLike, n: ColumnLike, k: ColumnLike, log: bool = False) -> Result:
    """Hypergeometric probabilities. It counts white among `k` drawn from `m` white and `n` black.

    >>> show(dhyper(2, 10, 7, 5))
    [1] 0.2545249
    """
    return density(HYPERGEOMETRIC, log, x=x, m=m, n=n, k=k)


@elementwise
@r_arguments
def phyper(
    q: ColumnLike,
    m: ColumnLike,
    n: ColumnLike,
    k: ColumnLike,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """The hypergeometric distribution function.

    It counts white among `k` drawn from `m` white and `n` black.

    >>> show(phyper(2, 10, 7, 5))
    [1] 0.3144796
    """
    return probability(HYPERGEOMETRIC, lower_tail, log_p, q=q, m=m, n=n, k=k)


@elementwise
@r_arguments
def qhyper(
    p: ColumnLike,
    m: ColumnLike,
    n: ColumnLike,
    k: ColumnLike,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Result:
    """Quantiles of the hypergeometric distribution.

    It counts white among `k` drawn from `m` white and `n` black.

    >>> show(qhyper(0.95, 10, 7, 5))
    [1] 4
    """
    return quantile(HYPERGEOMETRIC, lower_tail, log_p, p=p, m=m, n=n, k=k)
