"""The quantities that the measures of influence are made from, as R's list of them."""

from slr.arguments import r_arguments
from slr.arrays import quietly
from slr.fits.capabilities import LeastSquares
from slr.fits.fit import AnyFit
from slr.inference.influence import Influence
from slr.results.containers import Table, Vector
from slr.results.records import Fields


class InfluenceParts(Fields[Vector | Table]):
    """What influence() gives. It has either `wt_res`, or `dev_res` and `pear_res`."""

    hat: Vector
    coefficients: Table
    sigma: Vector
    wt_res: Vector
    dev_res: Vector
    pear_res: Vector


@r_arguments
def lm_influence(fit: AnyFit, do_coef: bool = True) -> InfluenceParts:
    """For each row: `hat`, dfbeta() as `coefficients`, `sigma` without it, and `wt_res`.

    `wt_res` is its weighted residual. `do_coef=False` leaves out the coefficients.

    >>> lm_influence(lm("weight ~ height", data("women"))).sigma.head(3)
           1        2        3
    1.370276 1.556497 1.578952
    """
    return InfluenceParts(_parts(Influence(fit, "lm_influence"), do_coef))


@r_arguments
def influence(fit: AnyFit, do_coef: bool = True) -> InfluenceParts:
    """As lm_influence(). For glm(), the residuals are `dev_res` and `pear_res`.

    >>> list(influence(glm("am ~ wt", binomial, data("mtcars"))))
    ['hat', 'coefficients', 'sigma', 'dev.res', 'pear.res']
    """
    measures = Influence(fit, "influence")
    parts = _parts(measures, do_coef)
    if not isinstance(measures.model, LeastSquares):
        parts["dev.res"] = parts.pop("wt.res")
        parts["pear.res"] = measures.vector(measures.model.pearson_residuals[measures.rows].copy())
    return InfluenceParts(parts)


@quietly
def _parts(measures: Influence, do_coef: bool) -> dict[str, Vector | Table]:
    parts: dict[str, Vector | Table] = {"hat": measures.vector(measures.hat.copy(), fill=0)}
    if do_coef:
        changes = measures.dfbeta(scaled=False)
        parts["coefficients"] = measures.table(changes, measures.model.kept_names)
    # To leave out a row that the fit never used changes nothing.
    parts["sigma"] = measures.vector(measures.sigma.copy(), fill=measures.overall_sigma)
    parts["wt.res"] = measures.vector(measures.residuals.copy())
    return parts
