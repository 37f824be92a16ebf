"""summary(), which does the right thing for whatever it is given."""

from collections.abc import Callable, Iterable, Mapping
from typing import Protocol, overload

from slr.arguments import r_arguments
from slr.columns.convert import to_value
from slr.columns.source import Data, is_frame
from slr.columns.values import Factor, Matrix
from slr.errors import SlrError, refuse_given
from slr.results.cross_tables import Counts, CrossTable
from slr.stats.describe import Description, FrameDescription, describe_column


class HasSummary[Summary](Protocol):
    """A fit or another result that summarises itself. Its method's arguments are summary()'s."""

    @property
    def summary(self) -> Callable[..., Summary]: ...


@overload
def summary[Summary](x: HasSummary[Summary], *arguments: object, **options: object) -> Summary: ...
@overload
def summary(x: Data, maxsum: int = 7) -> FrameDescription: ...  # type: ignore[overload-overlap]
@overload
def summary(x: Iterable[object], maxsum: int = 100) -> Description: ...
@r_arguments
def summary(x: object, *arguments: object, **options: object) -> object:
    """Summarise a fit, a data frame, a vector, a factor or the result of influence_measures().

    For a fit, `correlation=True` adds the correlations of the coefficients. For a frame or a
    factor, `maxsum` is the most levels to show. As in R, either can be given second, unnamed.

    `vcov` asks for robust errors: a type such as "HC1", clusters such as "~ firm", a function of
    the fit, or a matrix. Tests on G clusters have G - 1 degrees of freedom.

    >>> summary(data("cars")["dist"])
       Min. 1st Qu.  Median    Mean 3rd Qu.    Max.
       2.00   26.00   36.00   42.98   56.00  120.00
    >>> show(summary(lm("dist ~ speed", data("cars"))).r_squared)
    [1] 0.6510794
    """
    # On the type, since a frame may have a column of that name.
    if callable(method := getattr(type(x), "summary", None)) and not is_frame(x):
        return method(x, *arguments, **options)
    return describe(x, *arguments, **options)


@r_arguments
def describe(x: object, maxsum: object = None) -> Description | FrameDescription:
    if maxsum is not None and not (type(maxsum) is int and maxsum >= 2):
        raise SlrError(f"maxsum, the most levels to show, must be 2 or more, not {maxsum!r}.")
    if isinstance(x, Counts | CrossTable):
        raise SlrError("For a table's test of independence, use chisq_test().")
    if is_frame(x) or isinstance(x, Mapping):
        return FrameDescription(x, maxsum or 7)
    value = to_value(x)
    if not isinstance(value, Factor):
        refuse_given("it is for a frame or a factor", maxsum=maxsum)
    if isinstance(value, Matrix):
        return FrameDescription({f"V{j + 1}": column for j, column in enumerate(value.values.T)}, 7)
    return describe_column(value, maxsum or 100)
