"""aov() with Error(): the terms are tested in each stratum, against that stratum's residuals."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NoReturn

import numpy as np
import pandas as pd

from slr.arguments import OwnMethods, method_of, r_arguments
from slr.arrays import EPSILON
from slr.design.coding import INTERCEPT, Design
from slr.design.frame import ModelData
from slr.design.from_formula import checked_terms
from slr.errors import SlrError
from slr.expressions.lookup import Lookup
from slr.fits.bar_terms import check_bar_terms
from slr.fits.model import Model, PredictOptions
from slr.fits.regression import TOLERANCE
from slr.fits.request import Request
from slr.linear_algebra import norms
from slr.models.linear.error_terms import ErrorTerms, split_terms
from slr.models.linear.response import responses_less_offset
from slr.models.linear.split import Parts, Split, parts_of_terms
from slr.models.linear.stratum import Stratum, stratum_coefficients
from slr.printing.numbers import format_number
from slr.results.anova_table import AnovaTable
from slr.results.containers import DataTable, Vector
from slr.results.forms import TidyOptions, tidy_frame
from slr.results.records import Fields
from slr.syntax.terms import Terms
from slr.verbs.methods import FitWithVerbs

MOST_NUMBERS = 100_000_000  # in the model matrix of the tested terms, which is stored
# R leaves a column out of a stratum if its share is shorter than this. For a column in small units
# that would be all of it, so there the limit is relative.
_LEAST_SHARE = 1e-5**0.5


class StrataSummary(Fields[AnovaTable]):
    """A table for each stratum, under a name such as "Error: Within"."""

    def lines(self, digits: int | None = None) -> list[str]:
        tables = self._values.items()
        return [line for name, table in tables for line in ("", name, *table.lines(digits))]

    def table(self) -> pd.DataFrame:
        parts = [
            table.rename_axis("Term").reset_index().assign(Stratum=name.removeprefix("Error: "))
            for name, table in self._values.items()
        ]
        whole = pd.concat(map(pd.DataFrame, parts), ignore_index=True)
        return DataTable(whole[["Stratum", *whole.columns.drop("Stratum")]])

    def tidy(self, options: TidyOptions) -> DataTable:
        options.check_ready(None)
        return tidy_frame(self.table().rename(columns={"Stratum": "stratum", "Term": "term"}))


class StrataCoefficients(Fields[Vector]):
    """The estimates in each stratum."""

    def lines(self, digits: int | None = None) -> list[str]:
        lines = []
        for name, own in self._values.items():
            lines += [f"{name} :", *(own.lines(digits) if len(own) else ["numeric(0)"]), ""]
        return lines


class StrataModel(Model):
    """It has no one set of estimates or residuals, so it refuses all that needs them."""

    description = "a fit by aov() with Error() strata"

    def __init__(self, request: Request, frame: ModelData, tested: Terms, errors: Terms) -> None:
        # The design must not code the factors of Error(), which may have thousands of levels.
        self.tested_frame = copy.copy(frame)
        self.tested_frame.terms = tested
        super().__init__(
            request, frame, Design(self.tested_frame, request.options.get("contrasts"))
        )
        self.strata = dict(self._fit_strata(ErrorTerms(errors, frame)))

    def _fit_strata(self, errors: ErrorTerms) -> Iterator[tuple[str, Stratum]]:
        names, row_count = self.names, self.frame.row_count
        responses = responses_less_offset(self.frame)
        if len(responses) > 1:
            raise SlrError("With Error(), aov() takes one response. Fit each one on its own.")
        if row_count < 2:
            raise SlrError("One row cannot be split into strata. Error() needs at least two.")
        if row_count * len(names) > MOST_NUMBERS:
            raise SlrError(
                f"With Error(), rows times columns may be at most {MOST_NUMBERS:,}, and this model"
                f" has {row_count:,} by {len(names):,}. Average the repeats in each cell first, or"
                " use fewer terms."
            )
        values = self.predictors.followed_by(responses).block(slice(None)).T.copy()
        noise = 64 * EPSILON * norms(values)
        if not noise.max() < 1e130:
            raise SlrError("Some values are too large to fit. Divide them by a constant.")
        if self.design.intercept:
            means = values.mean(axis=0)
            values -= means
            values -= values.mean(axis=0)  # the rounding of a large mean
            share = row_count**0.5 * means[None, [0, -1]]
            yield INTERCEPT, Stratum(share, 1, [0], self)
        lengths = norms(values)
        least = np.maximum(_LEAST_SHARE * np.minimum(lengths, 1), TOLERANCE * lengths + noise)
        for name, df, share in errors.split(values):
            present = np.flatnonzero(norms(share)[:-1] > least[:-1]).tolist()
            yield name, Stratum(share[:, [*present, -1]], df, present, self)

    @property
    def terms(self) -> Terms:
        return self.tested_frame.terms

    @property
    def error_strata(self) -> dict[str, Stratum]:
        return {name: stratum for name, stratum in self.strata.items() if name != INTERCEPT}

    def summary(self, parts: Mapping[str, Parts] | None = None) -> StrataSummary:
        strata = self.error_strata.items()
        return StrataSummary({f"Error: {name}": stratum.table(parts) for name, stratum in strata})

    def table(self) -> pd.DataFrame:
        return self.summary().table()

    def tidy(self, options: TidyOptions) -> DataTable:
        return self.summary().tidy(options)

    def lines(self, digits: int | None = None) -> list[str]:
        lines = ["", "Call:", *self.request.call.lines()]
        if self.design.intercept:
            mean = stratum_coefficients(self.strata[INTERCEPT]).iloc[0]
            lines += ["", f"Grand Mean: {format_number(mean, digits)}"]
        for number, (name, stratum) in enumerate(self.error_strata.items(), 1):
            lines += ["", f"Stratum {number}: {name}", *stratum.lines(digits)]
        return lines

    def refusal(self, verb: str) -> SlrError:
        return SlrError(
            f"{verb}() does not take {self.description}, since each stratum has estimates and"
            " residuals of its own. Use summary(), coef() or model_tables(). Otherwise refit the"
            " stratum in which summary() tests the term. For a term between subjects, average the"
            ' response for each subject, and fit aov("y ~ group", means). For a term within'
            " subjects, average it for each subject and level, and fit"
            ' aov("y ~ subject + treatment", means). A model with subject as a term tests any term'
            " between subjects against the wrong error."
        )

    @property
    def kept(self) -> NoReturn:
        raise self.refusal("confint")

    estimates = test_df = kept

    @property
    def df_residual(self) -> NoReturn:
        raise self.refusal("df_residual")

    def covariance(self) -> NoReturn:
        raise self.refusal("vcov")

    def fitted(self) -> NoReturn:
        raise self.refusal("fitted")

    def residuals(self, type: str) -> NoReturn:
        raise self.refusal("residuals")

    def predict(self, newdata: object, options: PredictOptions) -> NoReturn:
        raise self.refusal("predict")

    def coefficients(self) -> NoReturn:
        raise SlrError("Each stratum has coefficients of its own. Use coef(fit).")

    @property
    def rank(self) -> NoReturn:
        raise SlrError('Each stratum has a rank of its own, such as fit["Within"].rank.')


def fit_strata(request: Request, lookup: Lookup) -> StrataModel:
    if "weights" in request.row_arguments:
        raise SlrError(
            "aov() cannot use weights with Error() strata, and nor can R. Leave them out, or use"
            ' gls() with correlation=corCompSymm(form="~ 1 | subject") and weights="~ I(1/w)".'
        )
    if request.formula.response is None:
        request.frame(lookup)  # which refuses that
    tested, errors = split_terms(checked_terms(request.formula, lookup))
    both = replace(tested, terms=tested.terms + errors.terms)
    action = str(request.options.get("na_action", "na.omit"))
    frame = ModelData(both, lookup, request.row_arguments, action)
    check_bar_terms(frame)
    return StrataModel(request, frame, tested, errors)


class StrataFit(FitWithVerbs[StrataSummary], OwnMethods):
    """The fields of a fit with strata."""

    _model: StrataModel

    def __iter__(self) -> Iterator[str]:
        return iter(self._model.strata)

    def _field(self, name: str) -> Stratum:
        return self._model.strata[name]

    @r_arguments
    def summary(self, *, split: Split | None = None, expand_split: bool = True) -> StrataSummary:
        """As `summary(fit)`: the analysis of variance in each stratum."""
        return self._model.summary(parts_of_terms(self._model, split, expand_split))


@method_of("coef", StrataFit)
def _coefficients(fit: StrataFit, complete: bool | None = None) -> StrataCoefficients:
    strata = fit._model.strata.items()
    return StrataCoefficients({name: stratum_coefficients(own, complete) for name, own in strata})
