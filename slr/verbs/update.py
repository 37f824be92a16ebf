"""update(), for a fit of any kind or for a formula."""

from typing import overload

from slr.arguments import r_arguments
from slr.errors import refuse_given
from slr.fits.fit import AnyFit, fit_again, model_of
from slr.fits.model import Model
from slr.fits.updating import updated_formula, updated_request
from slr.syntax.formula import Formula, as_formula


@overload
def update[FitT: AnyFit](
    fit: FitT, formula: str | Formula | None = None, **changes: object
) -> FitT: ...
@overload
def update(fit: str | Formula, formula: str | Formula | None = None) -> Formula: ...
@r_arguments
def update(
    fit: AnyFit | str | Formula, formula: str | Formula | None = None, **changes: object
) -> AnyFit | Formula:
    """Fit again. In `formula`, `.` stands for what was there; `changes` are the fit's arguments.

    An argument set to None is removed. Given a formula and not a fit, this returns a formula.
    If the rows or values that the call names have changed since the fit, say which are meant:
    `data=fit.data` for the old, or the frame itself for the new.

    >>> fit = lm("mpg ~ wt + hp", data("mtcars"))
    >>> formula(update(fit, ". ~ . - hp + qsec"))
    mpg ~ wt + qsec
    """
    if isinstance(fit, str | Formula):
        refuse_given("a formula has no such part", **changes)
        return updated_formula(as_formula(fit), formula or ". ~ .")
    return fit_again(fit, *updated_request(model_of(fit, "update", Model), formula, changes))
