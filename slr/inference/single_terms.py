"""What dropping or adding one term at a time would do."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from slr.arguments import r_arguments
from slr.errors import SlrError, listing
from slr.fits.capabilities import Nested
from slr.fits.fit import AnyFit, Fit, model_of
from slr.fits.submodels import Scoring, Size, Submodels, with_terms
from slr.printing.numbers import format_number
from slr.results.anova_table import AnovaTable
from slr.syntax.formula import Formula, is_formula, one_sided
from slr.syntax.terms import Terms, terms_of
from slr.syntax.tree import Node

# A formula in which `.` is the fit's own, another fit, or the labels of terms.
type Scope = str | Formula | AnyFit | Iterable[str]


class Move(NamedTuple):
    """A term that could go or come."""

    label: str
    variables: frozenset[str]
    node: Node


def moves_of(terms: Terms) -> list[Move]:
    return [
        Move(*parts)
        for parts in zip(terms.term_labels, terms.term_sets, map(terms.term_node, terms.terms))
    ]


def droppable(terms: Terms) -> list[Move]:
    """The terms that no higher term contains."""
    crossed = [term for term in terms.term_sets if len(term) > 1]
    return [
        move for move in moves_of(terms) if not any(move.variables < other for other in crossed)
    ]


def lacking(terms: Terms, upper: Terms) -> list[Move]:
    """The terms of `upper` that are not among `terms`."""
    present = set(terms.term_sets)
    return [move for move in moves_of(upper) if move.variables not in present]


def addable(terms: Terms, upper: Terms) -> list[Move]:
    """The terms of `upper` that are not yet in, but whose margins are."""
    absent = lacking(terms, upper)
    return [
        m
        for m in absent
        if len(m.variables) == 1 or not any(other.variables < m.variables for other in absent)
    ]


def sizes_dropping(models: Submodels, terms: Terms, moves: Sequence[Move]) -> list[Size]:
    keys = models.keys(terms)
    key_of = dict(zip(terms.term_sets, keys))
    return models.sizes_without(keys, [key_of[move.variables] for move in moves])


def sizes_adding(models: Submodels, terms: Terms, moves: Sequence[Move]) -> list[Size]:
    # As in R, each term is coded as it would be with all the candidates in.
    widest = with_terms(terms, [move.node for move in moves])
    key_of = dict(zip(widest.term_sets, models.keys(widest)))
    models.expect(list(key_of.values()))
    keys = [key_of[term] for term in terms.term_sets]
    return [models.size(keys), *(models.size([*keys, key_of[move.variables]]) for move in moves)]


def scope_terms(model: Nested, scope: Scope) -> Terms:
    if isinstance(scope, Fit):
        formula = scope.terms.formula
    elif isinstance(scope, str | Formula):
        formula = one_sided(scope)
    else:
        formula = one_sided(" + ".join(scope) or "1")
    formula = Formula(None, formula.right).with_dots_from(model.terms.formula)
    return terms_of(terms_of(formula).simplified())


def _titled(table: AnovaTable, title: str, model: Nested, scale: float) -> AnovaTable:
    known_scale = ["", f"scale:  {format_number(scale)} ", ""] if scale else []
    return table.titled(title, "", "Model:", *model.terms.formula.lines(), *known_scale)


@r_arguments
def drop1(
    fit: AnyFit, scope: Scope | None = None, scale: float = 0, *, test: str = "none", k: float = 2
) -> AnovaTable:
    """The fit without each term that no higher term contains, or each in `scope`.

    >>> drop1(lm("mpg ~ wt + hp", data("mtcars")))
    Single term deletions
    <BLANKLINE>
    Model:
    mpg ~ wt + hp
           Df Sum of Sq    RSS    AIC
    <none>              195.05 63.840
    wt      1   252.627 447.67 88.427
    hp      1    83.274 278.32 73.217
    """
    model = model_of(fit, "drop1", Nested)
    moves = droppable(model.terms) if scope is None else moves_of(scope_terms(model, scope))
    if absent := [move.label for move in moves if move.variables not in model.terms.term_sets]:
        raise SlrError(f"scope names {listing(absent)}, which the model does not have.")
    submodels = model.submodels()
    sizes = sizes_dropping(submodels, model.terms, moves)
    table = submodels.table(sizes, [move.label for move in moves], Scoring(scale, k, test))
    return _titled(table, "Single term deletions", model, scale)


@r_arguments
def add1(
    fit: AnyFit, scope: Scope, scale: float = 0, test: str = "none", *, k: float = 2
) -> AnovaTable:
    """The fit with each term of `scope` whose margins it already has.

    >>> add1(lm("mpg ~ wt", data("mtcars")), "~ . + hp + qsec")["AIC"]
      <none>       hp     qsec
    73.21736 63.84027 63.90843
    """
    model = model_of(fit, "add1", Nested)
    upper = scope_terms(model, scope)
    is_list = not (is_formula(scope) or isinstance(scope, Fit))
    moves = (lacking if is_list else addable)(model.terms, upper)
    if not moves:
        raise SlrError('scope has no term to add. Give the larger model, as in "~ . + x".')
    submodels = model.submodels([move.node for move in moves])
    sizes = sizes_adding(submodels, model.terms, moves)
    table = submodels.table(sizes, [move.label for move in moves], Scoring(scale, k, test))
    return _titled(table, "Single term additions", model, scale)
