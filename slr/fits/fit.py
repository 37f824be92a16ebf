"""A fit as users see it: R's fields, and nothing of the workings behind them."""

from collections.abc import Iterator, Mapping
from typing import cast

import pandas as pd

from slr.columns.values import is_logical
from slr.design.tables import contrasts_used, frame_table, omitted_rows
from slr.errors import SlrError
from slr.expressions.lookup import Lookup
from slr.fits.changes import data_at_fit
from slr.fits.habits import habit_cure
from slr.fits.model import Model
from slr.fits.request import CallText, Request
from slr.results.containers import DataTable, Table, Vector
from slr.results.records import Fields, Record
from slr.results.unlabeled import named
from slr.results.values import Values, unnamed
from slr.settings import Room, checked_size
from slr.syntax.caller import is_being_called
from slr.syntax.terms import Terms, terms_of


class Fit[OwnSummary](Record[object]):
    """The fields that fits of every kind have. `names(fit)` lists those of this one."""

    _methods = ("summary", "predict", "confint")
    _always_listed: tuple[str, ...] = ()  # even if this fit has no use for them

    def __init__(self, model: Model) -> None:
        self._model = model

    @classmethod
    def _of(cls, request: Request, lookup: Lookup) -> Fit[OwnSummary]:
        """Fit what was requested. The kind's function and update() both come here."""
        raise NotImplementedError

    def summary(self) -> OwnSummary:
        """As `summary(fit)`."""
        raise self._model.refusal("summary")

    def _full_name(self, name: str) -> str:
        if name == "fit" and is_being_called():  # otherwise it is short for fitted.values
            raise KeyError("The model is already fitted. Leave out .fit().")
        return super()._full_name(name)

    def _cure_for(self, name: str) -> str:
        return habit_cure(name)

    def __repr__(self) -> str:
        return repr(self._model)

    @property
    def _field_names(self) -> str:
        """R's fields for this kind, in R's order. Those that a fit has no use for go unlisted."""
        return "coefficients residuals fitted.values rank df.residual call terms model"

    def __iter__(self) -> Iterator[str]:
        model = self._model
        frame, options = model.frame, model.request.options
        absent = {
            "weights": frame.weights is None,
            "na.action": not frame.omitted_count,
            "offset": frame.offset is None,
            "contrasts": not model.design.levels,
            "x": not options.get("x"),
            "y": not options.get("y"),
        }
        listed = self._always_listed
        yield from (
            name for name in self._field_names.split() if name in listed or not absent.get(name)
        )
        if model.history is not None:
            yield "anova"

    @property
    def coefficients(self) -> Vector:
        """The estimates, with NA for a column that depends on earlier ones."""
        return self._model.coefficients()

    @property
    def residuals(self) -> Vector:
        """The working residuals: for least squares, observed minus fitted."""
        model = self._model
        return model.frame.place.lazily(lambda: named(model.residuals("working"), "resid"))

    @property
    def fitted_values(self) -> Vector:
        """On the scale of the response."""
        model = self._model
        return model.frame.place.lazily(lambda: named(model.fitted(), "fitted"))

    @property
    def rank(self) -> int:
        """How many coefficients are not NA."""
        return self._model.rank

    @property
    def df_residual(self) -> int:
        """The residual degrees of freedom."""
        return self._model.df_residual

    @property
    def call(self) -> CallText:
        """The call, as R would print it."""
        return self._model.request.call

    @property
    def terms(self) -> Terms:
        """The terms of the formula, with their `term_labels`."""
        return self._model.terms

    @property
    def model(self) -> DataTable:
        """The model frame."""
        return frame_table(self._model.frame)

    @property
    def data(self) -> pd.DataFrame | None:
        """The data, with the values that the fit read."""
        return data_at_fit(self._model.request, self._model.frame)

    @property
    def x(self) -> Table:
        """The model matrix."""
        model = self._model
        checked_size("values", model.frame.row_count, len(model.design.names), room=Room.TABLE)
        return model.table_by_row(model.predictors.block(slice(None)).T, model.design.names)

    @property
    def weights(self) -> Values | Vector | None:
        """The weights that were given."""
        weights = self._model.frame.weights
        return None if weights is None else unnamed(weights.copy())

    @property
    def offset(self) -> Values | None:
        """The sum of the offsets."""
        offset = self._model.frame.offset
        return None if offset is None else unnamed(offset.copy())

    @property
    def na_action(self) -> Vector | None:
        """The positions, from 1, of the rows left out for missing values."""
        return omitted_rows(self._model.frame)

    @property
    def contrasts(self) -> dict[str, str | Table] | None:
        """How each factor was coded."""
        return contrasts_used(self._model.frame, self._model.design)

    @property
    def xlevels(self) -> Fields[list[str]]:
        """The levels of each factor."""
        frame, levels = self._model.frame, self._model.design.levels.items()
        return Fields(
            {frame.name(v): list(own) for v, own in levels if not is_logical(frame.columns[v])}
        )

    @property
    def anova(self) -> Table | None:
        """The path that step() took."""
        return self._model.history


type AnyFit = Fit[object]


def behind(result: object) -> object:
    """The model of a fit, which can print and tidy itself. Any other result does so on its own."""
    return result._model if isinstance(result, Fit) else result


def model_of[Capable: Model](fit: object, verb: str, capability: type[Capable]) -> Capable:
    """The model behind a fit, if it has what `verb` needs."""
    if not isinstance(fit, Fit):
        raise SlrError(f"{verb}() needs a fit, such as lm() makes, not a {type(fit).__name__}.")
    if not isinstance(fit._model, capability):
        raise fit._model.refusal(verb)
    return fit._model


def fit_again[FitT: "Fit[object]"](fit: FitT, request: Request, lookup: Lookup) -> FitT:
    """A fit of the same kind."""
    model = fit._model
    if isinstance(contrasts := request.options.get("contrasts"), Mapping):
        # Contrasts for a factor that has left the model go with it.
        labels = terms_of(request.formula, lookup.source.names).labels
        gone = {model.frame.name(v) for v in model.design.levels} - {n.strip("`") for n in labels}
        request.options["contrasts"] = {n: c for n, c in contrasts.items() if n not in gone}
    return cast(FitT, fit._of(request, lookup))
