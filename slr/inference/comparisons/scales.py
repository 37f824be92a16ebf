"""The scale that a model's means are on, a link or a transformed response, and the way back."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from slr.arrays import Array
from slr.errors import SlrError
from slr.fits.capabilities import OneResponse
from slr.printing.numbers import number_label
from slr.syntax.tree import Call, Name, Node, Number, Sum, map_children

# For each function of the response: its inverse, and the slope of that.
_INVERSES: dict[str, Callable[[Array], tuple[Array, Array]]] = {
    "log": lambda eta: (np.exp(eta), np.exp(eta)),
    "sqrt": lambda eta: (eta * eta, 2 * eta),
    "exp": lambda eta: (np.log(eta), 1 / eta),
    "asin": lambda eta: (np.sin(eta) ** 2, np.sin(2 * eta)),
}
_POSITIVE = ("sqrt", "exp", "inverse", "1/mu^2")
_LOG_BASES = {"log": math.e, "log2": 2, "log10": 10, "log1p": math.e}
_MEAN_NAMES = {"binomial": "prob", "poisson": "rate"}


class _Family(Protocol):
    @property
    def family(self) -> str: ...
    @property
    def link(self) -> str: ...
    def means_and_slopes(self, eta: Array) -> tuple[Array, Array]: ...


@dataclass(frozen=True)
class Scale:
    """The linear predictor is `stretch * function(mean + shift)`."""

    name: str  # as the notes call it; empty if they do not mention it
    function: str = ""  # empty if there is no known way back
    family: _Family | None = None  # for a link
    stretch: float = 1
    shift: float = 0
    column: str = "response"  # the heading of estimates that were brought back

    def back(self, eta: Array) -> tuple[Array, Array]:
        """The means, and their slopes in the linear predictor."""
        if not self.function:
            raise SlrError(
                'type="response" undoes one link, log(), sqrt(), exp() or asin(sqrt()), but not'
                " this response. Leave it out, and transform the estimates and limits yourself."
            )
        inverse = self.family.means_and_slopes if self.family else _INVERSES[self.function]
        with np.errstate(all="ignore"):
            means, slopes = inverse(eta / self.stretch)
        return means - self.shift, slopes / self.stretch

    def bounds(self, eta: Array, bounds: Array) -> Array:
        """An interval stops where the function does, or at its pole."""
        if self.function == "inverse":
            bounds = np.where(bounds * eta[:, None] > 0, bounds, np.copysign(0, eta)[:, None])
        elif self.function in _POSITIVE:
            bounds = np.maximum(bounds, 0)
        elif self.function == "asin":
            bounds = bounds.clip(0, math.pi / 2)
        return np.sort(self.back(bounds.ravel())[0].reshape(-1, 2), axis=1)

    def of_differences(self) -> Scale | None:
        """Only differences of logs can be brought back, as ratios."""
        if self.function == "logit" or self.column == "odds.ratio":
            return Scale("log odds ratio", "log", column="odds.ratio")
        if self.function == "log" and not self.shift:
            return Scale(self.name, "log", stretch=self.stretch, column="ratio")
        return None


def family_of(model: OneResponse) -> _Family | None:
    return getattr(model, "family", None)


def scale_of(model: OneResponse) -> Scale | None:
    """None if the means are on the scale of the response already."""
    family, written = family_of(model), _of_response(_normalize_calls(model.frame.nodes[0]))
    if not family or family.link == "identity":
        return written
    if written and written.function:  # undoing the link alone would stop half way
        return Scale(family.link)
    column = _MEAN_NAMES.get(family.family.removeprefix("quasi"), "response")
    return Scale(family.link, family.link, family, column=column)


def _normalize_calls(node: Node) -> Node:
    """Rewrite `np.log` and `base::log` as `log`, and drop parentheses."""
    node = map_children(node, _normalize_calls)
    if not isinstance(node, Call):
        return node
    name = node.function.rpartition("::")[2].removeprefix("np.")
    if name == "(":
        return node.arguments[0]
    return Call("asin" if name == "arcsin" else name, node.arguments, node.names)


def _of_response(node: Node) -> Scale | None:
    match node:
        case Name() | Call("$" | "[" | "[[" | "cbind"):
            return None
        case Call("I", (inner,)) if (scale := _of_response(inner)) and scale.function:
            return scale
        case Call("*", (inner, Number() as multiplier)) if not isinstance(inner, Number):
            return _of_response(Call("*", (multiplier, inner)))
        case Call("*", (Number(times), inner)) if (scale := _of_response(inner)) and times > 0:
            name = scale.name and f"{number_label(times)}*{scale.name}"
            return Scale(name, scale.function, None, times * scale.stretch, scale.shift)
        case Call("log", (inner, Number(base))):
            return Scale("log", "log", None, 1 / math.log(base), _shift_in(inner))
        case Call("asin", (Call("sqrt"),)):
            return Scale("asin(sqrt(mu))", "asin")
        case Call("log" | "log2" | "log10" | "log1p" | "sqrt" | "exp" as name, (inner,)):
            shift = _shift_in(inner)
            shown = f"{name}(mu {'+' if shift > 0 else '-'} {number_label(abs(shift))})"
            function = "log" if name in _LOG_BASES else name
            stretch = 1 / math.log(_LOG_BASES.get(name, math.e))
            return Scale(
                shown if shift else name, function, None, stretch, shift + (name == "log1p")
            )
        case Call("I"):
            return Scale("identity")
    return Scale("")


def _shift_in(node: Node) -> float:
    match node:
        case Call("I", (inner,)):
            return _shift_in(inner)
        case Sum((_, Number(value)), sign):
            return value if sign == "+" else -value
        case Sum((Number(value), _), "+"):
            return value
    return 0
