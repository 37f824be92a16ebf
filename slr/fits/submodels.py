"""Models made of some of a larger model's terms, on the very rows of a fit."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from slr.arrays import Array
from slr.columns.values import Factor
from slr.design.coding import Design, coded_terms
from slr.design.frame import ModelData
from slr.engine.solve import solve
from slr.errors import SlrError, listing
from slr.expressions.lookup import Lookup
from slr.fits.bar_terms import check_bar_terms
from slr.fits.changes import lookup_on_own_rows
from slr.fits.model import Model
from slr.fits.regression import problem_of
from slr.fits.request import Request
from slr.partitions.frame import PartitionedFrame
from slr.results.anova_table import AnovaTable
from slr.syntax.formula import Formula
from slr.syntax.terms import Terms, terms_of
from slr.syntax.tree import Name, Node, sum_of

# A term with its coding, in a form that is the same in any formula.
type Key = frozenset[tuple[str, bool]]

_ROWS = Name("(rows)")


class Size(NamedTuple):
    keys: Sequence[Key]
    rank: int
    deviance: float


class Scoring(NamedTuple):
    """The arguments of drop1() and step() that say how to judge a model."""

    scale: float = 0  # the dispersion, if it is known
    k: float = 2
    test: str = "none"


def with_terms(terms: Terms, more: Iterable[Node]) -> Terms:
    return terms_of(Formula(terms.formula.response, sum_of([terms.simplified().right, *more])))


class Submodels(ABC):
    is_one_step = False  # whether the fit is plain least squares, though of another kind
    reestimates_after_move = False  # whether `move_to` frees a parameter that `size` holds fixed

    def __init__(self, model: Model, more: Sequence[Node]) -> None:
        self.frame = _wider_frame(model, with_terms(model.terms, more)) if more else model.frame
        self.contrasts = model.request.options.get("contrasts")
        variables = zip(self.frame.terms.labels, self.frame.columns)
        self.factors = {label for label, column in variables if isinstance(column, Factor)}

    @abstractmethod
    def size(self, keys: Sequence[Key]) -> Size: ...

    @abstractmethod
    def criterion(self, size: Size, scoring: Scoring) -> float: ...

    @abstractmethod
    def table(self, sizes: Sequence[Size], labels: Sequence[str], scoring: Scoring) -> AnovaTable:
        """The first size is of the model as it stands, and each other differs from it by a term."""

    def move_to(self, keys: Sequence[Key]) -> Size:
        """As `size`, for the model that a search goes on from."""
        return self.size(keys)

    def criterion_name(self, scoring: Scoring) -> str:
        """The column of the table that a choice goes by."""
        return "AIC"

    def expect(self, keys: Sequence[Key]) -> None:  # noqa: B027
        """Models of these terms are about to be asked for, which a kind may prepare at once."""

    def sizes_without(self, keys: Sequence[Key], dropped: Sequence[Key]) -> list[Size]:
        """The model of `keys`, and then that model without each of `dropped`."""
        return [self.size(keys), *(self.size(without(keys, gone)) for gone in dropped)]

    def reweighted(self, frame: ModelData, weights: Array) -> Array | None:
        """The linear predictor of the whole model, fitted to this frame with these prior weights.

        None, as when the rank falls, leaves it to a fit made from the start.
        """
        return None

    def fitted_to(self, request: Request) -> Model | None:
        """The model of some of the terms, if that would spare a pass over rows beyond memory."""
        return None

    def keys(self, terms: Terms) -> list[Key]:
        factors = frozenset(v for v, label in enumerate(terms.labels) if label in self.factors)
        coded = coded_terms(terms, factors)
        return [frozenset((terms.labels[v], full) for v, full in term) for term in coded]

    def design(self, keys: Sequence[Key]) -> Design:
        place = {label: v for v, label in enumerate(self.frame.terms.labels)}
        coded = [tuple(sorted((place[label], full) for label, full in key)) for key in keys]
        return Design(self.frame, self.contrasts, coded)


def without(keys: Sequence[Key], gone: Key) -> list[Key]:
    return [key for key in keys if key != gone]


def own_rows_only(frame: ModelData, lookup: Lookup) -> dict[str, Node]:
    """The subset that keeps another model to the rows of this frame."""
    if frame.place.is_partitioned:
        return {}  # rows there have no positions, so the caller must check that they are the same
    lookup.inputs[_ROWS] = frame.rows + 1
    return {} if frame.has_all_rows else {"subset": _ROWS}


def _wider_frame(model: Model, terms: Terms) -> ModelData:
    """The frame with more variables, on the very rows of the fit."""
    own = model.frame
    lookup = lookup_on_own_rows(model.request, own, terms.variables)
    if own.place.is_partitioned:
        frame = model.request.with_formula(terms.formula).frame(lookup)
    else:
        frame = ModelData(terms, lookup, {**own.arguments, **own_rows_only(own, lookup)}, "na.omit")
        check_bar_terms(frame)
    if frame.row_count != own.row_count:
        added = (j for j in frame.missing_rows if frame.nodes[j] not in own.nodes)
        raise SlrError(
            f"{listing(map(frame.name, added))} would add missing values to"
            f" {own.row_count - frame.row_count} of the fit's {own.row_count} rows, so the models"
            " would be compared on different rows. Fit to complete rows first, as na_omit() of the"
            " columns in play gives them."
        )
    if isinstance(own, PartitionedFrame) and isinstance(frame, PartitionedFrame):
        own.place.check_unchanged(frame.place.counts, frame.place.fingerprint)
    return frame


def reweighted_least_squares(
    model: Model, frame: ModelData, response: Array, weights: Array
) -> Array | None:
    """As `Submodels.reweighted`."""
    offset = 0.0 if frame.offset is None else frame.offset
    solution = solve(problem_of(frame, model.design, [response - offset], weights))[0]
    if solution.triangle.rank != model.rank:
        return None
    columns = model.design.columns(frame.columns, frame.row_count)
    return np.asarray(
        solution.combine(columns, solution.shifted_coefficients) + solution.response_shift + offset
    )
