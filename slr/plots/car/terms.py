"""Which terms get a panel, and what goes along its axis."""

from collections.abc import Sequence

from slr.columns.values import Factor, Matrix, Value
from slr.errors import SlrError, listing
from slr.fits.capabilities import Linearised
from slr.inference.single_terms import lacking
from slr.inference.term_effects import term_effects
from slr.syntax.formula import Formula, one_sided
from slr.syntax.terms import terms_of

type TermNames = str | Formula | list[str] | tuple[str, ...]


def chosen_terms(model: Linearised, terms: TermNames | None) -> Sequence[int]:
    if terms is None:
        return range(len(model.terms.terms))
    formula = one_sided(" + ".join(terms) if isinstance(terms, list | tuple) else terms)
    wanted = terms_of(formula.with_dots_from(model.terms.formula))
    if absent := [move.label for move in lacking(model.terms, wanted)]:
        raise SlrError(
            f"terms names {listing(absent)}, but the model has {listing(model.terms.term_labels)}."
        )
    return [model.terms.term_sets.index(term) for term in wanted.term_sets]


def one_term(model: Linearised, variable: str) -> int:
    labels = model.terms.term_labels
    wanted = [labels.index(variable)] if variable in labels else chosen_terms(model, variable)
    if len(wanted) != 1 or len(model.terms.terms[wanted[0]]) != 1:
        raise SlrError(f"variable must name one term that is no interaction, not {variable!r}.")
    return wanted[0]


def along_axis(model: Linearised, term: int) -> Value:
    """The term's variable or, if that has several columns, the term's part of the fit."""
    (v,) = model.terms.terms[term]
    x = model.frame.columns[v]
    if isinstance(x, Matrix) and x.values.shape[1] > 1:
        return term_effects(model, model.predictors).values[:, term]
    # As a plain factor, a logical gets box plots too.
    return Factor(x.codes, x.levels, "factor") if isinstance(x, Factor) else x
