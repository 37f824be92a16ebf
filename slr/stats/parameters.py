"""Parameters that R lets one give in either of two ways."""

from slr.columns.convert import ColumnLike
from slr.errors import SlrError, one_of
from slr.stats.continuous_laws import GAMMA
from slr.stats.discrete_laws import NEGATIVE_BINOMIAL, NEGATIVE_BINOMIAL_BY_MEAN
from slr.stats.law import Law


def rate_or_scale(
    rate: ColumnLike | None, scale: ColumnLike | None
) -> tuple[Law, dict[str, ColumnLike]]:
    one_of(rate=rate, scale=scale)
    if rate is None:
        return GAMMA, {"scale": 1 if scale is None else scale}
    return GAMMA.of(lambda shape, rate: (shape, 1 / rate)), {"rate": rate}


def prob_or_mu(prob: ColumnLike | None, mu: ColumnLike | None) -> tuple[Law, dict[str, ColumnLike]]:
    one_of(prob=prob, mu=mu)
    if prob is not None:
        return NEGATIVE_BINOMIAL, {"prob": prob}
    if mu is None:
        raise SlrError("The negative binomial needs prob= or mu=.")
    return NEGATIVE_BINOMIAL_BY_MEAN, {"mu": mu}
