"""loess(), its settings, and its fit and summary as users see them."""

import math
from collections.abc import Mapping

from slr.arguments import r_arguments
from slr.columns.source import Data
from slr.design.row_arguments import RowValues
from slr.errors import SlrError, choose, listing, one_of
from slr.expressions.lookup import Lookup
from slr.fits.request import NaAction, Request, new_request
from slr.models.loess.model import LoessModel, predictor_matrix, two_decimals
from slr.printing.numbers import format_number
from slr.results.containers import Table, Vector
from slr.results.records import Fields
from slr.results.values import Values, unnamed
from slr.stats.local_fit import LoessOptions, count_local_parameters
from slr.syntax.formula import Formula
from slr.syntax.site import Env
from slr.verbs.methods import FitWithVerbs

_CONTROLS = ("surface", "statistics", "trace_hat", "cell", "iterations")


class LoessSummary(Fields[object]):
    """The fields of the fit, printed with its settings."""

    def __init__(self, fit: LoessFit) -> None:
        super().__init__({name: fit[name] for name in fit})
        self._model = fit._model

    def lines(self, digits: int | None = None) -> list[str]:
        model, surface = self._model, self._model.surface
        settings, falses = surface.options, " FALSE" * model.x.shape[1]
        trace = settings.trace_hat
        rounds = f"\t    iterations = {settings.iterations}" * (settings.family == "symmetric")
        cell = f"\t  cell = {format_number(settings.cell)}" * (settings.surface == "interpolate")
        return [
            *model.lines(digits),
            f"Trace of smoother matrix: {two_decimals(surface.statistics.trace_hat)}  ({trace})",
            "",
            "Control settings:",
            f"  span     :  {format_number(settings.span)} ",
            f"  degree   :  {settings.degree} ",
            f"  family   :  {settings.family}{rounds}",
            f"  surface  :  {settings.surface}{cell}",
            f"  normalize:  {str(model.normalize).upper()}",
            f" parametric: {falses}",
            f"drop.square: {falses} ",
        ]


class LoessFit(FitWithVerbs[LoessSummary]):
    """A fit by loess(). `names(fit)` lists its fields."""

    _model: LoessModel
    _always_listed = ("x", "y", "weights")

    @classmethod
    def _of(cls, request: Request, lookup: Lookup) -> LoessFit:
        frame = request.frame(lookup)
        x = predictor_matrix(frame, frame.columns)
        return cls(LoessModel(request, frame, x, _settings(request.options, x.shape[1])))

    def summary(self) -> LoessSummary:
        """As `summary(fit)`."""
        return LoessSummary(self)

    @property
    def _field_names(self) -> str:
        return (
            "n fitted residuals enp s one.delta two.delta trace.hat divisor robust pars call terms"
            " xnames x y weights na.action"
        )

    @property
    def n(self) -> int:
        """The number of rows."""
        return self._model.frame.row_count

    @property
    def fitted(self) -> Vector:
        """The surface at each row."""
        return self._model.fitted()

    @property
    def enp(self) -> float:
        """The equivalent number of parameters."""
        return self._model.surface.statistics.enp

    @property
    def s(self) -> float:
        """The residual standard error."""
        return self._model.surface.statistics.s

    @property
    def one_delta(self) -> float:
        """The trace of (I - L)'(I - L), for the smoother matrix L."""
        return self._model.surface.statistics.one_delta

    @property
    def two_delta(self) -> float:
        """The trace of the square of (I - L)'(I - L)."""
        return self._model.surface.statistics.two_delta

    @property
    def trace_hat(self) -> float:
        """The trace of the smoother matrix."""
        return self._model.surface.statistics.trace_hat

    @property
    def divisor(self) -> Vector | Values:
        """What each predictor was divided by."""
        divisor = self._model.divisor.copy()
        return unnamed(divisor[:1]) if (divisor == 1).all() else Vector(divisor, self.x.columns)

    @property
    def robust(self) -> Values:
        """The weights that the symmetric family gave the rows."""
        return unnamed(self._model.surface.robust.copy())

    @property
    def pars(self) -> Fields[object]:
        """The settings, such as `span` and `degree`."""
        settings = self._model.surface.options._asdict() | {"normalize": self._model.normalize}
        return Fields({name.replace("_", "."): value for name, value in settings.items()})

    @property
    def xnames(self) -> Vector:
        """The names of the predictors."""
        return Vector(self.x.columns, self.x.columns)

    @property
    def x(self) -> Table:
        """The predictors."""
        model = self._model
        names = [model.frame.name(v) for v in model.terms.predictors]
        is_plain = len(names) == model.x.shape[1]
        return model.table_by_row(model.x.copy(), names if is_plain else model.names[1:])

    @property
    def y(self) -> Vector:
        """The response."""
        return self._model.by_row(self._model.surface.y.copy())

    @property
    def weights(self) -> Values:
        """The weights that were given, or ones."""
        return unnamed(self._model.surface.weights.copy())


def _positive(name: str, value: object) -> float:
    if isinstance(value, str) or not hasattr(value, "real") or not 0 < value.real < math.inf:
        raise SlrError(f"{name} must be one positive number, not {value!r}.")
    return float(value.real)


def _settings(options: Mapping[str, object], predictors: int) -> LoessOptions:
    direct = {name: options[name] for name in _CONTROLS if name in options}
    control = one_of(control=options.get("control"), **{" or ".join(direct): direct or None}) or {}
    if not isinstance(control, Mapping) or {n.replace(".", "_") for n in control} - {*_CONTROLS}:
        raise SlrError(f"control must come from loess_control(), which sets {listing(_CONTROLS)}.")
    degree = options.get("degree", 2)
    if degree not in (0, 1, 2):
        raise SlrError(f"degree must be 0, 1 or 2, not {degree!r}.")
    degree = int(degree)
    one_of(span=options.get("span"), enp_target=options.get("enp_target"))
    span = _positive("span", options.get("span", 0.75))
    if "enp_target" in options:
        span = 1.2 * count_local_parameters(predictors, degree)
        span /= _positive("enp_target", options["enp_target"])
    if span > 1:
        raise SlrError(
            f"The span can be at most 1, not {span:g}. For a smoother curve, use a lower degree, or"
            " lm() with poly()."
        )
    family = choose("family", options.get("family", "gaussian"), ["gaussian", "symmetric"])
    checked = loess_control(**{name.replace(".", "_"): value for name, value in control.items()})
    return LoessOptions(span, degree, family, *checked.values())  # type: ignore[arg-type]


@r_arguments
def loess_control(
    surface: str = "interpolate",
    statistics: str = "approximate",
    trace_hat: str = "exact",
    cell: float = 0.2,
    iterations: int = 4,
) -> dict[str, str | float]:
    """Settings for loess(), which also takes each directly. A "direct" surface extrapolates.

    >>> fit = loess("dist ~ speed", data("cars"), control=loess_control(surface="direct"))
    >>> show(predict(fit, 30))
    [1] 168.1903
    """
    if _positive("cell", cell) > 1:
        raise SlrError(f"cell, a share of each neighbourhood, can be at most 1, not {cell!r}.")
    return {
        "surface": choose("surface", surface, ["interpolate", "direct"]),
        "statistics": choose("statistics", statistics, ["approximate", "exact"]),
        "trace_hat": choose("trace_hat", trace_hat, ["exact", "approximate"]),
        "cell": cell,
        "iterations": math.ceil(_positive("iterations", iterations)),
    }


@r_arguments
def loess(
    formula: str | Formula,
    data: Data | None = None,
    weights: RowValues | None = None,
    subset: RowValues | None = None,
    na_action: NaAction | None = None,
    *,
    span: float | None = None,
    enp_target: float | None = None,
    degree: int | None = None,
    normalize: bool | None = None,
    family: str | None = None,
    control: Mapping[str, str | float] | None = None,
    surface: str | None = None,
    statistics: str | None = None,
    trace_hat: str | None = None,
    cell: float | None = None,
    iterations: int | None = None,
    env: Env | None = None,
) -> LoessFit:
    """Fit a smooth surface in one to four numeric predictors by local regression.

    Each local polynomial, of `degree` 2, is fitted to the nearest `span` (0.75) of the rows.
    `family="symmetric"` resists outliers. predict() warns and gives NA outside the range of the
    data, unless `surface="direct"`.

    >>> fit = loess("dist ~ speed", data("cars"))
    >>> predict(fit, data_frame(speed=[10, 20]))
           1        2
    21.86532 56.46132
    """
    return LoessFit._of(*new_request(loess, locals()))
