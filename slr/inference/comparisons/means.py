"""What emmeans() and contrast() give, and the verbs that report it in another way."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar, Unpack, cast

import numpy as np
import pandas as pd
import scipy

from slr.arguments import OwnMethods, method_of, r_arguments
from slr.columns.convert import to_pandas
from slr.errors import SlrError, choose, refuse_given
from slr.inference.comparisons.estimates import AS_BEFORE, Estimates, Names, Report, Reporting
from slr.inference.comparisons.means_text import means_lines
from slr.inference.tracked_table import TrackedTable
from slr.results.containers import DataTable, RowResults, Table, make_result_table
from slr.results.forms import TidyOptions
from slr.results.paired import set_origin
from slr.results.records import Fields
from slr.results.values import Values, unnamed

_TIDY_NAMES = {
    "emmean": "estimate", "SE": "std.error", "t.ratio": "statistic", "z.ratio": "statistic",
    "lower.CL": "conf.low", "upper.CL": "conf.high",
    "asymp.LCL": "conf.low", "asymp.UCL": "conf.high",
}  # fmt: skip


class MarginalMeans(OwnMethods, TrackedTable, RowResults):
    """A data frame of means or contrasts that remembers the model's estimates behind it.

    A copy keeps them. After its values are modified, it serves only as a data frame.
    """

    _metadata: ClassVar[list[str]] = [*TrackedTable._metadata, "_estimates", "_heading", "_notes"]
    _estimates: Estimates
    _heading: str
    _notes: list[str]

    @property
    def _constructor(self) -> type[RowResults]:
        return RowResults

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            """`x$p.value` is `x.p_value`."""
            dotted = name if name.startswith("_") else name.replace("_", ".")
            return self[dotted] if dotted != name and dotted in self else super().__getattr__(name)

    def lines(self, digits: int | None = None) -> list[str]:
        estimates = self._estimates
        if not (
            self.is_unmodified() and self.index.equals(pd.RangeIndex(len(estimates.functions)))
        ):
            return super().lines(digits)  # it was changed in place
        body = means_lines(self, self._heading, estimates.by, estimates.families(), digits)
        return [*body, *(f"{note} " for note in self._notes)]

    def table(self) -> pd.DataFrame:
        return set_origin(RowResults(self, copy=True), self._origin)

    def tidy(self, options: TidyOptions) -> DataTable:
        refuse_given('use type="response"', exponentiate=options.exponentiate or None)
        if not options.conf_int:
            refuse_given("it goes with conf_int=True", conf_level=options.conf_level)
        estimates = estimates_of(self, "tidy")
        level = estimates.level if options.conf_level is None else options.conf_level
        report = Report(estimates.reporting({"infer": [options.conf_int, True], "level": level}))
        names = _TIDY_NAMES | {"p.value": "p.value" if report.method == "none" else "adj.p.value"}
        keys: dict[str, object] = {
            name: to_pandas(key) for name, key in estimates.as_shown().keys.items()
        }
        if estimates.compared and "contrast" in estimates.within:
            keys = {name: keys[name] for name in estimates.by} | {
                "term": "*".join(estimates.compared),
                "contrast": keys["contrast"],
                "null.value": estimates.null,
            }
        columns = {names.get(name, name): column for name, column in report.columns.items()}
        letters = {".group": self[".group"].to_numpy()} if ".group" in self else {}
        return make_result_table(keys | columns | letters, len(estimates.functions))


class MeansList(OwnMethods, Fields[MarginalMeans]):
    """Means with their contrasts. A verb that takes one table takes the first."""

    emmeans: MarginalMeans
    emtrends: MarginalMeans
    contrasts: MarginalMeans

    def tidy(self, options: TidyOptions) -> DataTable:
        raise SlrError("tidy() takes one part at a time, such as x.emmeans or x.contrasts.")


def tabulated(
    estimates: Estimates, more: Mapping[str, object] | None = None, notes: Sequence[str] = ()
) -> MarginalMeans:
    """With any `more` columns, and `notes` on them."""
    report = Report(estimates)
    if clash := estimates.keys.keys() & report.columns.keys():
        raise SlrError(f"The table has its own column '{min(clash)}'. Rename that predictor.")
    keys = {name: to_pandas(key) for name, key in estimates.as_shown().keys.items()}
    table = make_result_table(
        {**keys, **report.columns, **(more or {})}, len(report.columns["SE"]), MarginalMeans
    )
    table._estimates, table._heading = estimates, report.name
    table._notes = list(dict.fromkeys([*report.notes(), *notes]))
    return table.take_snapshot()


def estimates_of(x: object, verb: str) -> Estimates:
    first = x[next(iter(x))] if isinstance(x, MeansList) else x
    if not isinstance(first, MarginalMeans):
        raise SlrError(
            f"{verb}() needs a whole result of emmeans() or emtrends(), not a {type(x).__name__}."
        )
    if not first.is_unmodified():
        raise SlrError(
            f"{verb}() got a result of emmeans() or contrast() whose rows or values were modified."
            " Pass the unmodified result, or use .to_frame() for a plain data frame."
        )
    return first._estimates


def _reported[Means: (MarginalMeans, MeansList)](x: Means, by: Names, options: Reporting) -> Means:
    if isinstance(x, MeansList):
        return type(x)({name: _reported(x[name], by, options) for name in x})
    return tabulated(estimates_of(x, "summary").grouped(by).reporting(options))


@method_of("summary", MarginalMeans)
@method_of("summary", MeansList)
def _summary[Means: (MarginalMeans, MeansList)](
    x: Means, *given: bool | Sequence[bool], by: Names = AS_BEFORE, **options: Unpack[Reporting]
) -> Means:
    if len(given) + ("infer" in options) > 1:
        raise TypeError("summary() takes only infer by position. Name the other arguments.")
    if given:
        options["infer"] = given[0]
    return _reported(x, by, options)


@method_of("confint", MarginalMeans)
@method_of("confint", MeansList)
def _confint[Means: (MarginalMeans, MeansList)](
    fit: Means, *, by: Names = AS_BEFORE, **options: Unpack[Reporting]
) -> Means:
    refuse_given("it is for tests", null=options.get("null"))
    return _reported(fit, by, cast(Reporting, {"infer": [True, False], **options}))


@r_arguments
def test[Means: (MarginalMeans, MeansList)](
    x: Means, *, by: Names = AS_BEFORE, **options: Unpack[Reporting]
) -> Means:
    """Test marginal means or their contrasts against `null`, which is on the scale of the link.

    >>> import slr
    >>> slr.test(emmeans(lm("weight ~ group", data("PlantGrowth")), "group"), null=5)
     group emmean    SE df null t.ratio p.value
     ctrl    5.03 0.197 27    5   0.162  0.8723
     trt1    4.66 0.197 27    5  -1.720  0.0969
     trt2    5.53 0.197 27    5   2.668  0.0127
    <BLANKLINE>
    """
    refuse_given("it is for intervals", level=options.get("level"))
    return _reported(x, by, cast(Reporting, {"infer": [False, True], **options}))


@method_of("vcov", MarginalMeans)
def _vcov(fit: MarginalMeans) -> Table:
    estimates = estimates_of(fit, "vcov")
    labels = estimates.labels(estimates.keys)
    return Table(estimates.functions.covariance(), labels, labels)


@method_of("predict", MarginalMeans)
def _predict(fit: MarginalMeans, *, type: str | None = None) -> Values:
    estimates = estimates_of(fit, "predict")
    report = Report(estimates.reporting({"infer": False, "type": type} if type else {}))
    return unnamed(report.columns[report.name].copy())


@r_arguments
def regrid(x: MarginalMeans | MeansList, transform: str = "response") -> MarginalMeans:
    """Move means to the scale of the response for good, so that contrasts are differences there.

    >>> means = emmeans(glm("am ~ factor(vs)", binomial, data("mtcars")), "vs")
    >>> pairs(regrid(means))
     contrast  estimate    SE  df z.ratio p.value
     vs0 - vs1   -0.167 0.174 Inf  -0.959  0.3376
    <BLANKLINE>
    """
    choose("transform", transform, ["response"])
    estimates = estimates_of(x, "regrid")
    if scale := estimates.scale:
        means, slopes = scale.back(estimates.functions.estimates)
        sloped = estimates.functions.combined(
            scipy.sparse.diags_array(np.nan_to_num(slopes)).tocsr()
        )
        functions = replace(sloped, values=means)
        estimates = replace(estimates, functions=functions, scale=None, name=scale.column, null=0.0)
    return tabulated(estimates)
