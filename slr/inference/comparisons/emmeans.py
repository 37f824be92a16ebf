"""Estimated marginal means, and marginal slopes."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Unpack, cast

import numpy as np

from slr.arguments import r_arguments
from slr.columns.coercion import one_number
from slr.columns.convert import to_value
from slr.columns.values import Factor, Matrix, Value, stored
from slr.errors import SlrError, choose, refuse_given, warn
from slr.fits.capabilities import OneResponse
from slr.fits.fit import AnyFit, model_of
from slr.fits.wald import Uncertainty
from slr.inference.comparisons.averaging import Averaging, find_nesting
from slr.inference.comparisons.contrast import SCHEMES, Choices, Method, contrasted
from slr.inference.comparisons.estimates import Degrees, Estimates, Names, Reporting, name_list
from slr.inference.comparisons.functions import Correlated, LinearFunctions
from slr.inference.comparisons.grid import Grid, Reduction, known_name
from slr.inference.comparisons.means import MarginalMeans, MeansList, tabulated
from slr.inference.comparisons.scales import family_of, scale_of
from slr.inference.comparisons.simultaneous import check_residual_df
from slr.inference.covariances import Errors, resolve_covariance
from slr.syntax.deparse import plain_name
from slr.syntax.formula import Formula, as_formula, is_formula
from slr.syntax.tree import Call, Node, Number, Sum

type Specs = str | Formula | Sequence[str | Formula]
_STEP = 0.001  # of a variable's range, over which a slope is taken


class MeansOptions(Reporting, total=False):
    at: Mapping[str, object] | None
    cov_reduce: Reduction
    weights: str
    offset: float | None
    nesting: None
    vcov: Errors | None
    df: float | None
    contr: Method
    ref: int | str | None


class _Spec(NamedTuple):
    names: list[str]
    by: list[str]
    method: Method | None


@r_arguments
def emmeans(
    fit: AnyFit, specs: Specs, by: Names = None, **options: Unpack[MeansOptions]
) -> MarginalMeans | MeansList:
    """The mean that a fit gives each level in `specs`, averaged over the other factors.

    `specs` is a name, a list of names, or a formula such as "~ a * b" or "~ a | b". With a method
    of contrast() on its left, as in "pairwise ~ a", the result has `emmeans` and `contrasts`.
    Covariates stand at their means, or as `at` or `cov_reduce` says. `weights` is "equal",
    "proportional", "outer", "cells" or "flat". `type="response"` undoes a link or a log.
    `vcov` is as in summary() of the fit.
    `infer`, `level`, `adjust`, `type`, `null` and `side` also work in summary() and confint().

    >>> emmeans(lm("breaks ~ wool + tension", data("warpbreaks")), "~ tension")
     tension emmean   SE df lower.CL upper.CL
     L         36.4 2.74 50     30.9     41.9
     M         26.4 2.74 50     20.9     31.9
     H         21.7 2.74 50     16.2     27.2
    <BLANKLINE>
    Results are averaged over the levels of: wool
    Confidence level used: 0.95
    """
    return _answer(fit, "emmeans", specs, by, None, options)


@r_arguments
def emtrends(
    fit: AnyFit, specs: Specs, var: str, *, by: Names = None, **options: Unpack[MeansOptions]
) -> MarginalMeans | MeansList:
    """The slope of the linear predictor in `var`, for each level in `specs`, as in emmeans().

    `var` is a numeric predictor, or a variable of the formula such as "log(x)".

    >>> emtrends(lm("mpg ~ wt * factor(am)", data("mtcars")), "am", var="wt")
     am wt.trend    SE df lower.CL upper.CL
      0    -3.79 0.786 28     -5.4    -2.18
      1    -9.08 1.210 28    -11.6    -6.60
    <BLANKLINE>
    Confidence level used: 0.95
    """
    refuse_given("a fixed offset has no slope", offset=options.get("offset"))
    return _answer(fit, "emtrends", specs, by, var, options)


def _answer(
    fit: AnyFit, verb: str, specs: Specs, by: Names, var: str | None, options: MeansOptions
) -> MarginalMeans | MeansList:
    grid = Grid(model_of(fit, verb, OneResponse), options.get("at"), options.get("cov_reduce"))
    own = MeansOptions.__annotations__.keys() - Reporting.__annotations__.keys()
    reporting = cast(Reporting, {k: v for k, v in options.items() if k not in own})
    listed = [specs] if isinstance(specs, str | Formula) else list(specs)
    is_list = not isinstance(specs, str | Formula) and any(map(is_formula, listed))
    results = {}
    for given in listed if is_list else [specs]:
        spec = _spec(grid, given, by, options.get("contr"))
        means = _estimates(fit, grid, spec, var, options)
        if var and scale_of(grid.model) and means.reporting(reporting).is_back_transformed:
            raise SlrError('Slopes are those of the linear predictor. Leave out type="response".')
        title = ", ".join(spec.names) + f" | {', '.join(spec.by)}" * bool(spec.by)
        if spec.method is None:
            refuse_given("it is for contrasts", ref=options.get("ref"))
            results[f"{verb} of {title}" if is_list else verb] = means.reporting(reporting)
            continue
        # What concerns tests is meant for the contrasts.
        shared = {k: v for k, v in reporting.items() if k not in ("adjust", "null", "side")}
        means = means.reporting(cast(Reporting, shared))
        kind = SCHEMES[spec.method].title if isinstance(spec.method, str) else "contrasts"
        heading = str(len(spec.names + spec.by)) if is_list else "contrast"
        contrasts = contrasted(means, spec.method, reporting, heading, Choices(options.get("ref")))
        names = [f"{verb} of {title}", f"{kind} of {title}"] if is_list else [verb, "contrasts"]
        results.update(zip(names, [means, contrasts]))
    tables = {name: tabulated(estimates) for name, estimates in results.items()}
    return MeansList(tables) if is_list or len(tables) > 1 else tables[verb]


def _spec(grid: Grid, given: Specs, by: Names, method: Method | None) -> _Spec:
    groups = name_list(by)
    if is_formula(given):
        formula = as_formula(given)
        right = formula.right
        if formula.response is not None:
            refuse_given("the formula names the contrasts", contr=method)
            method = plain_name(formula.response)
        if isinstance(right, Call) and right.function == "|":
            refuse_given("the formula has its own groups, after |", by=by)
            groups = _names_in(right.arguments[1])
            right = right.arguments[0]
        names = _names_in(right)
    else:
        names = [name for name in name_list(cast(Names, given)) if name != "1"]
    if names == ["."]:
        names = list(grid.predictors)
    if isinstance(method, str):
        method = choose("The method of contrasts", method, list(SCHEMES))
    groups = [grid.known_name("by", name) for name in groups]
    names = [grid.known_name("specs", name) for name in names]
    return _Spec([name for name in names if name not in groups], groups, method)


def _names_in(node: Node) -> list[str]:
    if isinstance(node, Sum) and "-" not in node.signs:
        return [name for part in node.arguments for name in _names_in(part)]
    if isinstance(node, Call) and node.function in ("*", ":", "(", "/", "factor", "as.factor"):
        return [name for part in node.arguments for name in _names_in(part)]
    return [] if node == Number(1) else [plain_name(node)]


def _estimates(
    fit: AnyFit, grid: Grid, spec: _Spec, var: str | None, options: MeansOptions
) -> Estimates:
    model = grid.model
    refuse_given("nesting is detected, and None turns that off", nesting=options.get("nesting"))
    nesting = {} if "nesting" in options else find_nesting(grid)
    averaging = Averaging(grid, spec.names + spec.by, options.get("weights", "equal"), nesting)
    rows = averaging.rows(grid.pieces())
    if var is not None:
        var, step = _step_for(grid, var)
        rows = (averaging.rows(grid.pieces({var: step})) - rows) / step
    given = options.get("offset")
    offset = rows[:, -1] if given is None else one_number(to_value(given), "offset")
    robust = resolve_covariance(fit, options.get("vcov"), "emtrends" if var else "emmeans")
    functions = LinearFunctions.of(model, rows[:, :-1], robust).plus(offset)
    keys = {name: grid.predictors[name].values[codes] for name, codes in averaging.cells.items()}
    if any(isinstance(key, Matrix) for key in keys.values()):
        raise SlrError("specs cannot name a matrix. Fit with its columns one by one.")
    if not spec.names and not spec.by:
        keys = {"1": Factor(np.zeros(1, dtype=int), ("overall",), "factor")}
    _warn_of_interactions(grid, averaging, var)
    name, scale = ("emmean", scale_of(model)) if var is None else (f"{var}.trend", None)
    by = tuple(spec.by) if spec.names else ()
    df = _degrees_of_freedom(model, options.get("df"), robust)
    return Estimates(functions, keys, by, df, name, scale, tuple(averaging.others))


def _degrees_of_freedom(
    model: OneResponse, given: float | None, robust: Uncertainty | None
) -> Degrees:
    check_residual_df(model.test_df)
    if given is not None:
        if not given > 0:
            raise SlrError(f"df must be a positive number, not {given!r}.")
        return Degrees(given, "user-specified" if isinstance(model, Correlated) else "")
    if robust and robust.cluster_df:
        return Degrees(robust.cluster_df)
    if isinstance(model, Correlated):
        satterthwaite = model.satterthwaite()
        if satterthwaite is None:
            return Degrees(model.test_df, "df.error")
        if robust:
            raise SlrError("Satterthwaite's method needs the fit's own vcov. Give df= as well.")
        return Degrees(satterthwaite, "satterthwaite")
    # Unlike a glm's own summary, R's emmeans takes z for the quasi families.
    family = family_of(model)
    takes_z = family and family.family not in ("gaussian", "Gamma")
    return Degrees(math.inf if takes_z else model.test_df)


def _step_for(grid: Grid, var: str) -> tuple[str, float]:
    frame, model = grid.model.frame, grid.model
    observed: dict[str, Value] = {frame.name(v): frame.columns[v] for v in model.terms.predictors}
    observed |= {name: model.replay.on_fit_rows(one.node) for name, one in grid.predictors.items()}
    var = known_name("var", var, observed)
    if isinstance(observed[var], Factor | Matrix) or var in grid.names_in(model.design.levels):
        raise SlrError(f"var must be one numeric variable, and the model does not take '{var}' so.")
    numbers = stored(observed[var])
    return var, _STEP * float(np.nanmax(numbers) - np.nanmin(numbers)) or _STEP


def _warn_of_interactions(grid: Grid, averaging: Averaging, var: str | None) -> None:
    wanted = set(averaging.wanted)
    if not wanted:
        return
    frame = grid.model.frame
    sloped = [v for v in grid.model.terms.predictors if frame.name(v) == var]
    wanted |= {*grid.names_in(sloped)} | ({var} & grid.predictors.keys() if var else set())
    for label, names in zip(grid.model.terms.term_labels, grid.term_names):
        hidden = [name for name in names if name not in wanted and name not in averaging.nesting]
        if hidden and wanted <= {*names}:
            return warn(
                f"The model has the interaction {label}, so these results depend on"
                f" '{hidden[0]}'. To see how, add by='{hidden[0]}'."
            )
