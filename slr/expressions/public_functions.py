"""slr's public functions that a formula can call as it calls the user's, whose own come first.

None of them reads a file, draws a plot or changes a setting.
"""

import importlib
from collections.abc import Callable

from slr.syntax.tree import Call, Node, walk

OF_FITS = """coef coefficients fitted fitted.values resid residuals predict rstandard rstudent
hatvalues cooks.distance dffits weighted.residuals sigma model.matrix""".split()
DRAWS = "rnorm runif sample rbinom rpois rexp rlnorm rt rchisq jitter".split()
OTHERS = """pnorm qnorm dnorm logit row.names rownames order paste0 rowMeans rowSums IQR
weighted.mean ncol gl cor""".split()
PUBLIC_FUNCTIONS = (*OF_FITS, *DRAWS, *OTHERS)


def public_function(name: str) -> Callable[..., object] | None:
    bare = name.removeprefix("stats::").removeprefix("base::")
    if bare not in PUBLIC_FUNCTIONS:
        return None
    # They stand above formulas among slr's layers, so they are found by name, as the user's are.
    function: Callable[..., object] = getattr(
        importlib.import_module("slr.base"), bare.replace(".", "_")
    )
    return function


def holds_draw(node: Node) -> bool:
    calls = (part.function for part in walk(node) if isinstance(part, Call))
    return any(name.rpartition("::")[2] in DRAWS for name in calls)
