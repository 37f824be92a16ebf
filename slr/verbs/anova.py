"""anova(), which each kind of model answers in its own way."""

from slr.arguments import r_arguments
from slr.fits.fit import AnyFit, model_of
from slr.fits.model import AnovaOptions, Model
from slr.results.anova_table import AnovaTable


@r_arguments
def anova(
    fit: AnyFit,
    *others: AnyFit,
    test: str | None = "",
    scale: float = 0,
    dispersion: float | None = None,
) -> AnovaTable:
    """The sequential table of one fit, or a comparison of several nested fits.

    For several, `test` is "F" (the default), "Chisq", "Cp" or None, and `scale` a known
    error variance. For glm(), `test` may also be "LRT" or "Rao", for one fit too, and by default is
    "Chisq" if the `dispersion` is known. For several responses, it is "Pillai" (the default),
    "Wilks", "Hotelling-Lawley" or "Roy".

    >>> anova(lm("weight ~ group", data("PlantGrowth")))
    Analysis of Variance Table
    <BLANKLINE>
    Response: weight
              Df  Sum Sq Mean Sq F value  Pr(>F)
    group      2  3.7663  1.8832  4.8461 0.01591 *
    Residuals 27 10.4921  0.3886
    ---
    Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1
    """
    first, *rest = (model_of(one, "anova", Model) for one in (fit, *others))
    return first.anova(rest, AnovaOptions(test, scale, dispersion))
