"""gls(): from a formula and a structure for the errors to a fit."""

# Importing these registers the answers of a fit to the generic verbs.
import slr.models.gls.anova
import slr.models.gls.methods  # noqa: F401
from slr.arguments import r_arguments
from slr.columns.source import Data
from slr.design.row_arguments import RowValues
from slr.fits.request import NaAction, new_request
from slr.models.gls.fit import GlsFit
from slr.models.gls.structures import Correlation
from slr.syntax.formula import Formula
from slr.syntax.site import Env


@r_arguments
def gls(
    model: str | Formula,
    data: Data | None = None,
    correlation: Correlation | None = None,
    weights: str | Formula | None = None,
    subset: RowValues | None = None,
    method: str | None = None,
    na_action: NaAction | None = None,
    *,
    env: Env | None = None,
) -> GlsFit:
    """Fit a linear model whose errors are correlated, as nlme does.

    `correlation` is corAR1() or corCompSymm(). `weights="~ v"` puts the variances in proportion to
    v. `method` is "REML" (the default) or "ML". Missing values need `na_action=na_omit`.

    >>> fit = gls("Employed ~ GNP", data("longley"), corAR1(form="~ Year"))
    >>> coef(fit).round(4)
    (Intercept)         GNP
        51.8342      0.0348
    """
    return GlsFit._of(*new_request(gls, locals()))
