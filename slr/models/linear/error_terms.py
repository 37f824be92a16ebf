"""The Error() of a formula: its terms, and how they split some columns into strata."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.columns.values import Factor, Matrix
from slr.design.coding import coded_terms
from slr.design.frame import ModelData, numeric_column
from slr.errors import SlrError, warn
from slr.models.linear.projections import Cells, Projection
from slr.syntax.deparse import deparse
from slr.syntax.formula import Formula
from slr.syntax.terms import Term, Terms, terms_of
from slr.syntax.tree import DOT, Call, Node, walk


def _is_error(node: Node) -> bool:
    return isinstance(node, Call) and node.function == "Error"


def has_strata(formula: Formula) -> bool:
    return any(map(_is_error, walk(formula.right)))


def split_terms(terms: Terms) -> tuple[Terms, Terms]:
    """The terms to test and those inside Error(), over one list of variables."""
    marked = [term for term in terms.terms if any(_is_error(terms.variables[v]) for v in term)]
    if len(marked) != 1 or len(marked[0]) != 1:
        raise SlrError(
            "Error() must be added to the formula once, as a term of its own: write"
            ' "y ~ a * b + Error(subject/(a * b))", or Error(rows + columns) for several strata.'
        )
    node = terms.variables[marked[0][0]]
    assert isinstance(node, Call)
    inside = node.arguments
    if len(inside) != 1 or any(part == DOT or _is_error(part) for part in walk(inside[0])):
        raise SlrError(f"Error() takes one sum of terms, as in Error(a + b), not {deparse(node)}.")
    inner = terms_of(Formula(None, inside[0]))
    if inner.offsets or not inner.intercept:
        raise SlrError("An offset, or the removal of the intercept, belongs outside Error().")
    if "Within" in inner.term_labels:
        raise SlrError("'Within' is the name of the last stratum. Rename that variable.")
    for message in inner.warnings:
        warn(message)
    named = [*zip(terms.labels, terms.variables), *zip(inner.labels, inner.variables)]
    variables = {label: variable for label, variable in named if not _is_error(variable)}
    places = {label: place for place, label in enumerate(variables)}

    def moved(source: Terms, term: Term) -> Term:
        return tuple(places[source.labels[v]] for v in term)

    tested = replace(
        terms,
        variables=tuple(variables.values()),
        labels=tuple(variables),
        terms=tuple(moved(terms, term) for term in terms.terms if term not in marked),
        offsets=moved(terms, terms.offsets),
    )
    return tested, replace(tested, terms=tuple(moved(inner, term) for term in inner.terms))


class ErrorTerms:
    def __init__(self, terms: Terms, frame: ModelData) -> None:
        self.terms, self.row_count = terms, frame.row_count
        columns = {v: frame.columns[v] for v in terms.predictors}
        self.factors = {v: c for v, c in columns.items() if isinstance(c, Factor)}
        self.numbers: dict[int, Array] = {}
        for v in sorted(columns.keys() - self.factors.keys()):
            if isinstance(columns[v], Matrix):
                raise SlrError(f"Error() takes factors, but '{frame.name(v)}' is a matrix.")
            self.numbers[v] = numeric_column(columns[v], frame.name(v)).astype(float)
            warn(
                f"'{frame.name(v)}' is numeric, so Error() takes it as one slope and not as groups,"
                f" as R does. If it labels groups, write factor({terms.labels[v]})."
            )

    def split(self, values: Array) -> Iterator[tuple[str, int, Array]]:
        """Each stratum's name, degrees of freedom and share of `values`, which are used up.

        If there is an intercept, `values` must be centred, and its stratum is not given.
        """
        rank, spanning = int(self.terms.intercept), dict[Term, Cells]()
        if self.terms.intercept:
            spanning[()] = self._cells((), [])
        for term, label in zip(self.terms.terms, self.terms.term_labels):
            cells = self._cells(term, list(spanning))
            if self.factors.keys() >= set(term):
                spanning = {old: own for old, own in spanning.items() if not set(old) < set(term)}
            spanning[term] = cells
            projection = Projection(list(spanning.values()))
            if projection.rank > rank:
                share = projection.of(values)
                values -= share
                name = label.strip("`") if len(term) == 1 and label[0] == "`" else label
                yield name, projection.rank - rank, share
            rank = projection.rank
        if rank < self._column_count():
            warn(
                "The Error() model is singular: some of its cells have no rows, or its terms"
                " overlap. Check for subjects with missing values, and that each factor after a /"
                " varies within a subject."
            )
        if rank < self.row_count:
            yield "Within", self.row_count - rank, values

    def _cells(self, term: Term, earlier: list[Term]) -> Cells:
        codes, entries = np.zeros(self.row_count, dtype=np.intp), np.ones(self.row_count)
        factors = self.factors.keys() & term
        for v in term:
            if v in factors:
                factor = self.factors[v]
                codes = pd.factorize(codes * len(factor.levels) + factor.codes)[0]
            else:
                entries *= self.numbers[v] / (np.abs(self.numbers[v]).max() or 1)
        has_means = any(factors <= set(other) <= self.factors.keys() for other in earlier)
        if has_means and len(factors) < len(term):
            # The cell means are spanned already, and a large one would cost digits.
            entries -= entries[np.unique(codes, return_index=True)[1]][codes]
        return Cells(codes, entries)

    def _column_count(self) -> int:
        """Of the terms' model matrix."""
        counts = {v: len(factor.levels) for v, factor in self.factors.items()}
        return self.terms.intercept + sum(
            math.prod(counts[v] - (not is_full) for v, is_full in term if v in counts)
            for term in coded_terms(self.terms, frozenset(counts))
        )
