"""R's print()."""

from slr.arguments import r_arguments
from slr.columns.convert import is_foreign, to_pandas, to_value
from slr.columns.source import Source, is_frame
from slr.errors import SlrError
from slr.fits.fit import behind
from slr.results.containers import lines_of
from slr.settings import settings


@r_arguments
def show(x: object, digits: int | None = None, *, signif_stars: bool | None = None) -> None:
    """Print a result, number, list, array or data frame as R would.

    >>> show([1.5, 10, 1 / 3])
    [1]  1.5000000 10.0000000  0.3333333
    >>> show(2 / 3, digits=2)
    [1] 0.67
    """
    if digits is not None and not 1 <= digits <= 22:
        raise SlrError(f"digits must lie between 1 and 22, not {digits!r}.")
    if is_foreign(x):
        x = Source(x).frame() if is_frame(x) else to_pandas(to_value(x))
    stars = settings.show_signif_stars
    settings.show_signif_stars = stars if signif_stars is None else signif_stars
    try:
        print("\n".join(lines_of(behind(x), digits)))
    finally:
        settings.show_signif_stars = stars
