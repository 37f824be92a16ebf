"""curve()."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable
from typing import TYPE_CHECKING, Unpack

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.convert import ColumnLike, to_value
from slr.columns.values import Value
from slr.errors import SlrError
from slr.expressions.evaluate import evaluate
from slr.expressions.lookup import Lookup
from slr.plots.canvas import current_axes, limits_kept, new_axes
from slr.plots.frame import amend, decorate
from slr.plots.scatter import draw_xy
from slr.plots.style import Graphics, Style
from slr.settings import checked_size
from slr.syntax.parser import parse
from slr.syntax.site import Env, Site
from slr.syntax.tree import Name, call

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@r_arguments
def curve(
    expr: str | Callable[[Array], ColumnLike],
    from_: float | None = None,
    to: float | None = None,
    n: int = 101,
    add: bool = False,
    type: str = "l",
    *,
    ax: Axes | None = None,
    env: Env | None = None,
    **style: Unpack[Graphics],
) -> Axes:
    """Draw a function, or an R expression of `x` in quotes. `add` puts it on the current plot.

    >>> curve("x^2", -1, 1).get_ylabel()
    'x^2'
    """
    chosen = Style.of(style)
    target = current_axes(ax, "curve") if add else None
    start, end = (0.0, 1.0) if target is None else target.get_xlim()
    if chosen.xlim is not None:
        start, end = chosen.xlim
    start, end = start if from_ is None else from_, end if to is None else to
    is_log = "x" in chosen.log or (target is not None and target.get_xscale() == "log")
    if is_log and min(start, end) <= 0:
        raise SlrError("On a logarithmic axis, from_ and to must be positive.")
    n = checked_size("points", n)
    start, end = float(start), float(end)
    x = np.geomspace(start, end, n) if is_log else np.linspace(start, end, n)
    if isinstance(expr, str):
        node = parse(expr)
        if isinstance(node, Name) and node.name != "x":  # the name of a function
            node = call(node.name, Name("x"))
        variables = ChainMap[str, object]({"x": x}, Site(env).variables())  # type: ignore[arg-type]
        y, name = evaluate(node, Lookup(None, variables)), expr
    else:
        y, name = (
            _values_of(expr, x),
            f"{getattr(expr, '__name__', 'f')}(x)".replace("<lambda>", "f"),
        )
    if target is None:
        draw_xy(target := new_axes(ax), x, y, chosen, type)
        return decorate(target, chosen, "x", name)
    with limits_kept(target):
        draw_xy(target, x, y, chosen, type)
    return amend(target, chosen)


def _values_of(function: Callable[[Array], ColumnLike], x: Array) -> Value:
    try:
        return to_value(function(x))
    except (TypeError, ValueError) as error:
        raise SlrError(
            f"The function failed on a vector of x: {error}. If it takes one number at a time, wrap"
            " it in np.vectorize()."
        ) from error
