"""The workings of a fit by loess()."""

from collections.abc import Mapping, Sequence
from typing import NoReturn

import numpy as np
import pandas as pd
import scipy

from slr.arrays import Array
from slr.columns.coercion import as_numbers
from slr.columns.convert import to_value
from slr.columns.source import is_frame
from slr.columns.values import Factor, Time, Value
from slr.design.coding import Design
from slr.design.frame import ModelData, numeric_column
from slr.design.newdata import conformed, read_inputs
from slr.errors import ExtrapolationWarning, SlrError, refuse_given, warn
from slr.fits.model import AnovaOptions, Model, Prediction, PredictOptions
from slr.fits.request import Request
from slr.printing.numbers import format_number, round_decimals, round_significant
from slr.printing.text import plural
from slr.printing.values import position_labels
from slr.results.anova_table import AnovaTable
from slr.results.containers import Vector, has_names
from slr.results.pairing import Origin, get_row_labels, numbered
from slr.results.unlabeled import drop_names, row_vector
from slr.stats.local_fit import LoessOptions
from slr.stats.local_regression import Surface, trimmed_spreads


def predictor_matrix(frame: ModelData, variables: Mapping[int, Value] | list[Value]) -> Array:
    for v in frame.terms.predictors:
        if isinstance(variables[v], Factor):
            raise SlrError(
                f"loess() needs numeric predictors, and '{frame.name(v)}' is not one. Fit each of"
                " its groups with subset=."
            )
    columns = [as_numbers(variables[v]) for v in frame.terms.predictors]
    x = np.column_stack(columns).astype(float) if columns else np.empty((0, 0))
    if not 1 <= x.shape[1] <= 4:
        raise SlrError(f"loess() takes from 1 to 4 predictors, not {x.shape[1]}.")
    return x


class LoessModel(Model):
    description = "a fit by loess()"

    def __init__(self, request: Request, frame: ModelData, x: Array, options: LoessOptions) -> None:
        super().__init__(request, frame, Design(frame, None))
        if frame.offset is not None:
            raise SlrError("loess() takes no offset. Subtract it from the response.")
        self.x, self.normalize = x, bool(request.options.get("normalize", True))
        self.divisor = (
            trimmed_spreads(x) if self.normalize and x.shape[1] > 1 else np.ones(x.shape[1])
        )
        if not self.divisor.all():
            raise SlrError(
                "A predictor is constant over its middle 80%, so it cannot be normalised. Leave it"
                " out, or pass normalize=False."
            )
        y = numeric_column(frame.columns[0], "the response").astype(float)
        weights = np.ones(len(y)) if frame.weights is None else frame.weights.astype(float)
        self.surface = Surface(x / self.divisor, y, weights, options)
        if self.surface.is_singular:
            warn(
                "Some neighbourhoods have too few distinct points for their polynomial, so the fit"
                " is poorly determined there. Use a larger span or a lower degree."
            )

    def covariance(self) -> NoReturn:
        raise SlrError(
            "A fit by loess() has no coefficients. predict() gives its curve, and its field enp the"
            " equivalent number of parameters."
        )

    kept = estimates = property(covariance)

    @property
    def test_df(self) -> float:
        statistics = self.surface.statistics
        return statistics.one_delta**2 / statistics.two_delta if statistics.two_delta else np.nan

    def fitted(self) -> Vector:
        return drop_names(self.by_row(self.surface.fitted.copy()))

    def residuals(self, type: str) -> Vector:
        if type not in ("response", "working"):
            raise SlrError(f"A fit by loess() has no {type} residuals. Leave out type=.")
        return self.by_row(self.surface.y - self.surface.fitted)

    def predict(self, newdata: object, options: PredictOptions) -> Vector | Prediction:
        refuse_given(
            "loess() gives standard errors, with se=True",
            interval=None if options.interval == "none" else options.interval,
            type=None if options.type == "response" else options.type,
        )
        if newdata is None and not options.se_fit:
            return self.padded(self.fitted())
        if newdata is None:
            values, errors = self.surface.predict(self.surface.x, with_errors=True)
            return self._prediction(*(self.padded(self.by_row(v)) for v in (values, errors)))
        points, origin, is_named = self._new_points(newdata)

        def labelled(values: Array) -> Vector:
            vector = row_vector(values, origin.labels, origin)
            return vector if is_named else drop_names(vector)

        points = points / self.divisor
        if outside_count := int(self.surface.is_out_of_range(points).sum()):
            warn(
                f"The prediction is NA for {plural(outside_count, 'row')} of newdata outside the"
                " range of the fit's data. To extrapolate, fit with"
                ' control=loess_control(surface="direct").',
                ExtrapolationWarning,
            )
        values, errors = self.surface.predict(points, options.se_fit)
        if not options.se_fit:
            return labelled(values)
        return self._prediction(labelled(values), labelled(errors))

    def _prediction(self, fit: Vector, errors: Vector) -> Prediction:
        scale = self.surface.statistics.s
        return Prediction(
            {"fit": fit, "se.fit": errors, "residual.scale": scale, "df": self.test_df}
        )

    def _new_points(self, newdata: object) -> tuple[Array, Origin, bool]:
        """The predictors, their rows, and whether R would print names for those."""
        wanted = [one.name for one in self.replay.schema.inputs.values()]
        is_one_row = isinstance(newdata, pd.Series) and newdata.index.isin(wanted).any()
        if is_frame(newdata) or isinstance(newdata, Mapping) or is_one_row:
            inputs, origin = read_inputs(self.replay.schema, newdata)
            variables = self.replay.variables(inputs, len(origin.labels))
            return predictor_matrix(self.frame, variables), origin, True
        names = [self.frame.name(v) for v in self.terms.predictors]
        value, first = to_value(newdata), self.frame.columns[self.terms.predictors[0]]
        points = as_numbers(conformed(value, first) if isinstance(value, Time) else value)
        if points.size != len(points) * self.x.shape[1]:
            raise SlrError(f"newdata needs a column for each of {', '.join(names)}.")
        labels = get_row_labels(newdata)
        origin = Origin(numbered(len(points)) if labels is None else labels, labels is not None)
        is_named = isinstance(newdata, pd.Series) and has_names(newdata)
        return points.reshape(-1, self.x.shape[1]), origin, is_named

    def anova(self, others: Sequence[Model], options: AnovaOptions) -> AnovaTable:
        """The approximate F tests of Cleveland and Devlin (1988), of each fit against the last."""
        if options != AnovaOptions() and options != AnovaOptions("F"):
            raise SlrError("For fits by loess(), anova() has only the F test.")
        models = [model for model in (self, *others) if isinstance(model, LoessModel)]
        if not others or len(models) <= len(others):
            raise SlrError("anova() compares a fit by loess() with others by loess().")
        if not all(np.array_equal(model.surface.y, self.surface.y) for model in models):
            raise SlrError("The fits differ in their response or rows, so they cannot be compared.")
        enp, s, one_delta, two_delta, _ = np.array([m.surface.statistics for m in models]).T
        rss, fullest = s**2 * one_delta, int(enp.argmax())
        gained, df = np.abs(np.diff(one_delta, prepend=np.nan)), models[fullest].test_df
        with np.errstate(all="ignore"):
            f = np.abs(np.diff(rss, prepend=np.nan)) / gained / s[fullest] ** 2
            p = scipy.special.fdtrc(gained**2 / np.abs(np.diff(two_delta, prepend=np.nan)), df, f)
        table = AnovaTable(
            {"ENP": round_decimals(enp, 2), "RSS": rss, "F-value": f, "Pr(>F)": p},
            position_labels(len(models), 0),
        )
        calls = [f"Model {i + 1}: {_on_one_line(m.request)}" for i, m in enumerate(models)]
        title = f"Analysis of Variance:   denominator df {two_decimals(df)}"
        return table.titled(*calls, "", title, "").tested()

    def lines(self, digits: int | None = None) -> list[str]:
        statistics = self.surface.statistics
        is_gaussian = self.surface.options.family == "gaussian"
        scale = format_number(float(round_significant(statistics.s, digits or 4)))
        return [
            "Call:",
            *self.request.call.lines(),
            "",
            f"Number of Observations: {self.frame.row_count} ",
            f"Equivalent Number of Parameters: {two_decimals(statistics.enp)} ",
            f"Residual {'Standard Error' if is_gaussian else 'Scale Estimate'}: {scale} ",
        ]


def two_decimals(value: float) -> str:
    return format_number(float(round_decimals(value, 2)))


def _on_one_line(request: Request) -> str:
    return " ".join(line.strip() for line in request.call.lines())
