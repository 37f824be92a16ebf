"""Stepwise choice of a model by AIC."""

import copy
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from slr.arguments import r_arguments
from slr.errors import SlrError, choose, listing, warn
from slr.fits.capabilities import Nested
from slr.fits.changes import lookup_on_own_rows
from slr.fits.fit import AnyFit, fit_again, model_of
from slr.fits.submodels import Scoring, Size, Submodels
from slr.inference.single_terms import (
    Move,
    Scope,
    addable,
    droppable,
    lacking,
    scope_terms,
    sizes_adding,
    sizes_dropping,
)
from slr.printing.numbers import format_number, round_decimals
from slr.results.anova_table import AnovaTable
from slr.results.containers import Table
from slr.results.pairing import numbered
from slr.syntax.formula import Formula
from slr.syntax.terms import Terms, terms_of
from slr.syntax.tree import Sum

type Bounds = Scope | Mapping[str, Scope | None] | None
type Tabulate = Callable[[Submodels, Sequence[Size], Sequence[str], Scoring], AnovaTable]


class _Visit(NamedTuple):
    change: str  # the move that led here
    terms: Terms
    size: Size
    criterion: float
    choices: AnovaTable | None


class _Choice(NamedTuple):
    sign: str
    move: Move
    size: Size

    @property
    def label(self) -> str:
        return f"{self.sign} {self.move.label}"

    def applied_to(self, terms: Terms) -> Terms:
        right = Sum((terms.formula.right, self.move.node), self.sign)
        return terms_of(terms_of(Formula(terms.formula.response, right)).simplified())


def _usual_table(
    models: Submodels, sizes: Sequence[Size], labels: Sequence[str], scoring: Scoring
) -> AnovaTable:
    return models.table(sizes, labels, scoring)


class _Search(NamedTuple):
    tabulate: Tabulate
    models: Submodels
    scoring: Scoring
    kept: frozenset[frozenset[str]] | None  # terms that may not go; None if none may
    upper: Terms | None

    def criterion(self, size: Size) -> float:
        return self.models.criterion(size, self.scoring)

    def choices(self, terms: Terms) -> tuple[AnovaTable | None, _Choice | None]:
        """The table of moves, best first, and the move to make."""
        drops = []
        if self.kept is not None:
            drops = [move for move in droppable(terms) if move.variables not in self.kept]
        adds = addable(terms, self.upper) if self.upper else []
        if not drops and not adds:
            return None, None
        current, *smaller = sizes_dropping(self.models, terms, drops)
        choices = [_Choice("-", move, size) for move, size in zip(drops, smaller)]
        if idle := [choice for choice in choices if choice.size.rank == current.rank]:
            return None, idle[-1]
        if adds:
            _, *larger = sizes_adding(self.models, terms, adds)
            choices += [_Choice("+", move, size) for move, size in zip(adds, larger)]
        choices = [choice for choice in choices if choice.size.rank != current.rank]
        sizes = [current, *(choice.size for choice in choices)]
        table = self.tabulate(self.models, sizes, [c.label for c in choices], self.scoring)
        column = table.columns.get_loc(self.models.criterion_name(self.scoring))
        order = np.argsort(table.to_numpy()[:, column], kind="stable")
        by_row: list[_Choice | None] = [None, *choices]  # the first row is to make no move
        return table.take(order), by_row[order[0]]

    def path(self, terms: Terms, steps: int) -> Iterator[_Visit]:
        change, best = "", np.inf
        for remaining in range(steps, -1, -1):
            size = self.models.move_to(self.models.keys(terms))
            criterion = self.criterion(size)
            # A factor that is coded anew can leave a model worse than the table promised.
            is_stuck = not remaining or criterion >= best + 1e-7
            table, chosen = (None, None) if is_stuck else self.choices(terms)
            yield _Visit(change, terms, size, criterion, table)
            if chosen is None:
                return
            change, best, terms = chosen.label, criterion, chosen.applied_to(terms)


@r_arguments
def step[SameFit: AnyFit](
    fit: SameFit,
    scope: Bounds = None,
    scale: float = 0,
    direction: str | None = None,
    trace: float = 1,
    *,
    steps: int = 1000,
    k: float = 2,
    test: str = "none",
) -> SameFit:
    """Drop or add one term at a time for as long as AIC falls, and return the last fit.

    `scope` is the largest model, or a dict with "lower" and "upper". `direction` is "backward"
    (the default without a scope), "forward" or "both". `k=log(n)` gives BIC. The path is in the
    result's `anova` field.

    >>> formula(step(lm("mpg ~ .", data("mtcars")), trace=0))
    mpg ~ wt + qsec + am
    """
    return stepwise(
        "step", _usual_table, fit, scope, Scoring(scale, k, test), direction, trace, steps
    )


def stepwise[SameFit: AnyFit](
    verb: str,
    tabulate: Tabulate,
    fit: SameFit,
    scope: Bounds,
    scoring: Scoring,
    direction: str | None,
    trace: float,
    steps: int,
) -> SameFit:
    start = model_of(fit, verb, Nested)
    if steps < 0:
        raise SlrError(f"steps must be 0 or more, not {steps!r}.")
    direction = choose(
        "direction",
        direction or ("backward" if scope is None else "both"),
        ["both", "backward", "forward"],
    )
    lower, upper = _bounds(start, scope)
    criterion = start.criterion(scoring)
    if not math.isfinite(criterion):
        cause = "is perfect, so its AIC is minus infinity" if criterion < 0 else "has no AIC"
        raise SlrError(f"The fit {cause} and {verb}() has nothing to go by.")
    upper = None if direction == "backward" else upper
    more = [move.node for move in lacking(start.terms, upper)] if upper else []
    search = _Search(
        tabulate,
        start.submodels(more),
        scoring,
        None if direction == "forward" else lower,
        upper,
    )
    visits = list(search.path(start.terms, int(steps)))
    _check_rows_stay(verb, start, visits, search.kept)
    if trace:
        print("\n".join(_trace(visits)))
    request = start.request.with_formula(visits[-1].terms.formula)
    if len(visits) == 1:
        result = type(fit)(copy.copy(start))
        model_of(result, verb, Nested).request = request
    elif (ready := search.models.fitted_to(request)) is not None:
        result = type(fit)(ready)
    else:
        lookup = lookup_on_own_rows(request, start.frame, [request.formula.node])
        result = fit_again(fit, request, lookup)
    last = model_of(result, verb, Nested)
    last.history = _history(visits, search, start.observation_count)
    return result


def _bounds(model: Nested, scope: Bounds) -> tuple[frozenset[frozenset[str]], Terms | None]:
    if scope is None:
        return frozenset(), model.terms
    ends = scope if isinstance(scope, Mapping) else {"upper": scope}
    if unknown := set(ends) - {"lower", "upper"}:
        raise SlrError(f'scope takes "lower" and "upper", not {listing(unknown)}.')
    given = {end: scope_terms(model, one) for end, one in ends.items() if one is not None}
    lower, upper = given.get("lower"), given.get("upper")
    if lower and (absent := [move.label for move in lacking(model.terms, lower)]):
        raise SlrError(f"The lower scope has {listing(absent)}, which the model does not.")
    return frozenset(lower.term_sets if lower else ()), upper


def _check_rows_stay(
    verb: str, model: Nested, visits: Sequence[_Visit], kept: frozenset[frozenset[str]] | None
) -> None:
    """A variable that leaves the model would bring back the rows that only it was missing."""
    frame, labels = model.frame, model.terms.labels

    def holding_rows_out(staying: set[str]) -> list[str]:
        gone = {
            j
            for j in frame.missing_rows
            if 0 < j < len(labels) and labels[j] not in staying and j not in model.terms.offsets
        }
        still_out = np.concatenate(
            [[], *(rows for j, rows in frame.missing_rows.items() if j not in gone)]
        )
        return [
            frame.name(j)
            for j in sorted(gone)
            if not np.isin(frame.missing_rows[j], still_out).all()
        ]

    advice = "Fit to complete rows first, as na_omit() of the columns in play gives them."
    for visit in visits[1:]:
        if names := holding_rows_out(set(visit.terms.labels)):
            raise SlrError(
                f"{verb}() would drop {listing(names)}, whose missing values keep rows out, and so"
                f" compare fits on different rows. {advice}"
            )
    if kept is not None and (names := holding_rows_out({label for term in kept for label in term})):
        warn(
            f"Missing values in {listing(names)} keep rows out of every model that {verb}()"
            f" compares. {advice}"
        )


def _trace(visits: Sequence[_Visit]) -> Iterator[str]:
    for visit in visits:
        criterion = format_number(float(round_decimals(visit.criterion, 2)))
        yield f"\nStep:  AIC={criterion}" if visit.change else f"Start:  AIC={criterion}"
        yield from [*visit.terms.formula.lines(), ""]
        if visit.choices is not None:
            yield from visit.choices.lines()


def _history(visits: Sequence[_Visit], search: _Search, rows: int) -> Table:
    rank, deviance = np.array([(visit.size.rank, visit.size.deviance) for visit in visits]).T
    columns = {
        "Step": [visit.change for visit in visits],
        "Df": -np.diff(rank, prepend=np.nan),
        "Deviance": np.abs(np.diff(deviance, prepend=np.nan))
        * (np.diff(rank, prepend=np.nan) != 0),
        "Resid. Df": rows - rank,
        "Resid. Dev": deviance,
        search.models.criterion_name(search.scoring): [visit.criterion for visit in visits],
    }
    return Table(columns, numbered(len(visits)))
