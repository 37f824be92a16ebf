"""The families: each is a link, a variance and, unless it is a quasi one, a likelihood."""

import functools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.source import is_frame
from slr.errors import SlrError, listing, suggestion
from slr.models.glm import likelihoods
from slr.models.glm.links import LINKS
from slr.models.glm.variances import VARIANCES, Variance, negative_binomial_variance
from slr.printing.numbers import format_number, round_decimals
from slr.results.display import Printable
from slr.results.paired import copy_with_values

# The name of a link, or a function of that name such as np.log.
type LinkName = str | Callable[..., object]


class Distribution(NamedTuple):
    variance: str
    start: Callable[[Array, Array | float], Array]  # R's first means, from the response and weights
    log_likelihood: likelihoods.LogLikelihood | None
    is_dispersion_known: bool = False
    allows_zero: bool = True


def _as_observed(y: Array, weights: Array | float) -> Array:
    return y


def _towards_half(y: Array, weights: Array | float) -> Array:
    return np.asarray((weights * y + 0.5) / (weights + 1))


def _raised(y: Array, weights: Array | float) -> Array:
    return y + 0.1


NEGATIVE_BINOMIAL = "Negative Binomial"
_DISTRIBUTIONS = {
    "binomial": Distribution("mu(1-mu)", _towards_half, likelihoods.binomial, True),
    "quasibinomial": Distribution("mu(1-mu)", _towards_half, None),
    "poisson": Distribution("mu", _raised, likelihoods.poisson, True),
    "quasipoisson": Distribution("mu", _raised, None),
    "gaussian": Distribution("constant", _as_observed, likelihoods.gaussian),
    "Gamma": Distribution("mu^2", _as_observed, likelihoods.gamma, allows_zero=False),
    "inverse.gaussian": Distribution(
        "mu^3", _as_observed, likelihoods.inverse_gaussian, allows_zero=False
    ),
}
_QUASI_STARTS: dict[str, Callable[[Array, Array | float], Array]] = {
    "constant": _as_observed,
    "mu(1-mu)": lambda y, _: y.clip(0.001, 0.999),
    **dict.fromkeys(["mu", "mu^2", "mu^3"], lambda y, _: y + 0.1 * (y == 0)),
}


@dataclass(frozen=True, repr=False)
class Family(Printable):
    """What a function such as binomial() gives. It holds only names, so it pickles."""

    family: str
    link: str
    varfun: str = ""  # of a quasi family
    theta: float = math.inf  # of a negative binomial one

    def __reduce__(self) -> tuple[type[Family], tuple[str, str, str, float]]:
        return Family, (self.family, self.link, self.varfun, self.theta)

    @functools.cached_property
    def distribution(self) -> Distribution:
        if self.family == "quasi":
            return Distribution(
                self.varfun, _QUASI_STARTS[self.varfun], None, False, self.varfun != "mu^3"
            )
        if self.family in _DISTRIBUTIONS:
            return _DISTRIBUTIONS[self.family]
        log_likelihood = functools.partial(likelihoods.negative_binomial, self.theta)
        return Distribution("", lambda y, _: y + (y == 0) / 6, log_likelihood)

    @functools.cached_property
    def spread(self) -> Variance:
        name = self.distribution.variance
        return VARIANCES[name] if name else negative_binomial_variance(self.theta)

    @property
    def takes_trials(self) -> bool:
        return self.family in ("binomial", "quasibinomial")

    @property
    def extra_parameters(self) -> int:
        """1 if R counts the dispersion among the parameters."""
        return int(not self.distribution.is_dispersion_known and self.theta == math.inf)

    def linkfun(self, mu: ArrayLike) -> Array:
        """From the mean to the linear predictor."""
        return _shaped_like(mu, LINKS[self.link].of_mean)

    def linkinv(self, eta: ArrayLike) -> Array:
        """From the linear predictor to the mean."""
        return _shaped_like(eta, lambda values: self.means_and_slopes(values)[0])

    def mu_eta(self, eta: ArrayLike) -> Array:
        """The slope of the mean in the linear predictor."""
        return _shaped_like(eta, lambda values: self.means_and_slopes(values)[1])

    def variance(self, mu: Array) -> Array:
        """For a dispersion of 1."""
        return self.spread.of_mean(mu)

    def means_and_slopes(self, eta: Array) -> tuple[Array, Array]:
        return LINKS[self.link].means_and_slopes(eta)

    def unit_deviances(self, y: Array, mu: Array) -> Array:
        return self.spread.unit_deviances(y, mu)

    def is_valid(self, eta: Array, mu: Array) -> bool:
        if LINKS[self.link].is_positive and not eta.min() > 0:
            return False
        low, high = self.spread.low, self.spread.high
        return bool(mu.min() > low and (high == math.inf or mu.max() < high))

    def lines(self, digits: int | None = None) -> list[str]:
        return ["", f"Family: {self.family} ", f"Link function: {self.link} ", ""]


def _shaped_like(given: ArrayLike, function: Callable[[Array], Array]) -> Array:
    """A number for a number, and the labels of a Series or frame kept."""
    values = np.asarray(given, dtype=float)
    with np.errstate(all="ignore"):
        result: Array = function(values.ravel()).reshape(values.shape)[()]
    if isinstance(given, pd.Series | pd.DataFrame):
        return cast(Array, copy_with_values(given, result))
    return result


def _family(name: str, link: LinkName, varfun: str = "", theta: float = math.inf) -> Family:
    link_name = link if isinstance(link, str) else getattr(link, "__name__", repr(link))
    if link_name not in LINKS:
        raise SlrError(f"link must be one of {listing(LINKS)}, not {link_name!r}.")
    return Family(name, link_name, varfun, theta)


@r_arguments
def binomial(link: LinkName = "logit") -> Family:
    """For successes and failures: logistic regression or, with another link, probit and the like.

    >>> binomial("probit").link
    'probit'
    """
    return _family("binomial", link)


@r_arguments
def quasibinomial(link: LinkName = "logit") -> Family:
    """As binomial(), with the dispersion estimated.

    >>> float(quasibinomial().linkinv(0))
    0.5
    """
    return _family("quasibinomial", link)


@r_arguments
def poisson(link: LinkName = "log") -> Family:
    """For counts.

    >>> float(poisson().linkfun(1))
    0.0
    """
    return _family("poisson", link)


@r_arguments
def quasipoisson(link: LinkName = "log") -> Family:
    """As poisson(), with the dispersion estimated.

    >>> quasipoisson().family
    'quasipoisson'
    """
    return _family("quasipoisson", link)


@r_arguments
def gaussian(link: LinkName = "identity") -> Family:
    """For normal errors of one variance. It is glm()'s default.

    >>> gaussian("log").link
    'log'
    """
    return _family("gaussian", link)


@r_arguments
def Gamma(link: LinkName = "inverse") -> Family:
    """For positive values whose standard deviation grows with the mean.

    >>> float(Gamma().linkinv(4))
    0.25
    """
    return _family("Gamma", link)


@r_arguments
def inverse_gaussian(link: LinkName = "1/mu^2") -> Family:
    """For positive values whose variance grows as the cube of the mean.

    >>> float(inverse_gaussian().linkinv(4))
    0.5
    """
    return _family("inverse.gaussian", link)


@r_arguments
def quasi(link: LinkName = "identity", variance: str = "constant") -> Family:
    """Any link, with a variance of "constant", "mu(1-mu)", "mu", "mu^2" or "mu^3".

    >>> quasi("log", "mu^2").variance(3).item()
    9
    """
    name = str(variance).replace(" ", "")
    if name not in VARIANCES:
        raise SlrError(f"variance must be one of {listing(VARIANCES)}, not {variance!r}.")
    return _family("quasi", link, name)


@r_arguments
def negative_binomial(theta: float, link: LinkName = "log") -> Family:
    """For counts whose variance is mu + mu^2 / theta, with `theta` known. glm_nb() estimates it.

    >>> negative_binomial(2).family
    'Negative Binomial(2)'
    """
    if not 0 < theta < math.inf:
        raise SlrError(f"theta must be a positive number, not {theta!r}.")
    shown = format_number(float(round_decimals(theta, 4)), 7)
    return _family(f"{NEGATIVE_BINOMIAL}({shown})", link, theta=float(theta))


type FamilyLike = Family | Callable[[], Family] | str
_FUNCTIONS: list[Callable[..., Family]] = [
    binomial, quasibinomial, poisson, quasipoisson, gaussian, Gamma, inverse_gaussian, quasi,
    negative_binomial,
]  # fmt: skip


def family_function(name: str) -> Callable[..., Family]:
    known = {function.__name__: function for function in _FUNCTIONS}
    if (function := known.get(name.replace(".", "_"))) is None:
        hint = suggestion(name, known) or f" They are {listing(known)}."
        raise SlrError(f"There is no family '{name}'.{hint}")
    return function


def as_family(given: object) -> Family:
    """From a family, the function that makes it, or its name."""
    given = family_function(given) if isinstance(given, str) else given
    if given is negative_binomial:
        raise SlrError("Give its theta, as in negative_binomial(2), or let glm_nb() estimate that.")
    family = given() if callable(given) else given
    if not isinstance(family, Family):
        advice = " It comes second, so name the data: data=." * (
            is_frame(given) or isinstance(given, Mapping)
        )
        raise SlrError(f"family must be such as binomial, not a {type(family).__name__}.{advice}")
    return family
