"""Fitting again without some rows, by the cheapest way that is exact.

A term such as ns(x, 3) learns from the rows, so each fold needs its columns anew. Most terms do
not, or learn only another basis for the same space, and then the fit's own columns serve every
fold. For least squares, such a fold is a small correction to the whole fit. Whatever is left, or
is in any doubt, gets a whole new fit and prediction.
"""

import copy
import functools
import itertools
from typing import cast

import numpy as np

from slr.arrays import Array
from slr.columns.values import Factor, Value, stored
from slr.design.frame import ModelData, is_all_finite
from slr.design.row_arguments import is_given
from slr.errors import SlrError, listing, muted
from slr.expressions.evaluate import bound_arguments, evaluate, matched_nodes, row_arguments
from slr.expressions.functions import Kind, Learnt, find_function
from slr.expressions.lookup import Lookup
from slr.fits.capabilities import LeastSquares, Linearised, Nested
from slr.fits.fit import AnyFit, fit_again, model_of
from slr.fits.submodels import reweighted_least_squares
from slr.inference.new_rows import rows_from
from slr.results.pairing import Origin
from slr.syntax.tree import Call, Node, children, walk

_GROUPING = {"factor", "as.factor", "ordered", "as.ordered", "droplevels", "relevel", "interaction"}
_SAME_SPAN = {"poly", "polym", "scale"}  # given a constant beside them
_ACROSS_ROWS = {"[", "[[", "c", ":"}
# A correction divides by the share of the information that is left, and loses digits with it.
LEAST_SHARE = 1e-5
_MOST_STORED = 50_000_000  # numbers in the orthonormal basis


class HeldOut:
    def __init__(self, fit: AnyFit) -> None:
        self.fit = fit
        self.model = model = model_of(fit, "cv_glm", Linearised)
        if not isinstance(model, Nested):
            raise model.refusal("cv_glm")
        self.frame = model.frame
        if model.observation_count < self.frame.row_count:
            self._check_weightless_rows()
        self.inputs = _row_inputs(model.frame)
        self.changing = [v for v in range(len(self.frame.nodes)) if not self._keeps_span(v)]
        self.submodels = None if isinstance(model, LeastSquares) else model.submodels()
        self.is_linear = not self.changing and (not self.submodels or self.submodels.is_one_step)

    def means_without(self, rows: Array) -> Array:
        """The prediction for every row, from a fit to all but `rows`."""
        eta = None
        if self.is_linear and self.frame.row_count * self.model.rank <= _MOST_STORED:
            eta = self._corrected(rows)
        else:
            eta = self._reweighted(rows)
        return self.model.mean_of(self._refitted(rows) if eta is None else eta)

    def _check_weightless_rows(self) -> None:
        """As in R they are scored, so each needs a response and a prediction."""
        given = 1 if self.frame.weights is None else self.frame.weights
        has_no_trials = (self.weights == 0) & (given > 0)
        is_known = self.model.decomposition.estimable(self.model.predictors, self.weights.sum())
        if len(labels := self.frame.labels[has_no_trials | ~is_known]):
            raise SlrError(
                f"Row {listing(labels, 3)} has no weight in the fit, and no error of prediction can"
                " be found for it. Leave it out with subset=."
            )

    def _is_constant(self, node: Node) -> bool:
        return self.inputs.keys().isdisjoint(walk(node))

    def _is_rowwise(self, node: Node) -> bool:
        if node in self.inputs or self._is_constant(node):
            return True
        if isinstance(node, Call):
            function = find_function(node.function)
            if function is None or function.kind is not Kind.ROWWISE:
                return False
            is_set_of_rows = node.function == "%in%" and not self._is_constant(node.arguments[-1])
            if node.function in _ACROSS_ROWS or is_set_of_rows:
                return False
        return all(map(self._is_rowwise, children(node)))

    def _is_grouping(self, node: Node) -> bool:
        if isinstance(node, Call) and node.function in _GROUPING:
            return all(map(self._is_grouping, node.arguments))
        return self._is_rowwise(node)

    def _keeps_span(self, variable: int) -> bool:
        node, terms = self.frame.nodes[variable], self.frame.terms
        if not (isinstance(node, Call) and node.function in _SAME_SPAN):
            return self._is_grouping(node)
        # Another basis differs by constants, which the lower terms must be there to absorb.
        present = {frozenset(term) for term in terms.terms}
        rests = [term - {variable} for term in present if variable in term]
        lower = {
            frozenset(part)
            for rest in rests
            for size in range(1, len(rest) + 1)
            for part in itertools.combinations(rest, size)
        }
        is_absorbed = bool(rests) and terms.intercept and lower <= present
        return is_absorbed and all(map(self._is_rowwise, node.arguments))

    @functools.cached_property
    def weights(self) -> Array:
        given = self.model.prior_weights
        return np.ones(self.frame.row_count) if given is None else given

    @functools.cached_property
    def _basis(self) -> Array:
        blocks = self.model.decomposition.basis(self.model.predictors)
        return np.concatenate([block for _, block in blocks])

    def _corrected(self, rows: Array) -> Array | None:
        roots, eta = np.sqrt(self.weights[rows]), self.model.linear_predictor
        held = self._basis[rows] * roots[:, None]
        residuals = roots * (self.model.response_values[rows] - eta[rows])
        # Either product gives the same correction, so take the smaller.
        is_few = len(rows) < self.model.rank
        lost, axes = np.linalg.eigh(held @ held.T if is_few else held.T @ held)
        if lost.max(initial=0) > 1 - LEAST_SHARE:
            return None
        inverse = axes / (1 - lost) @ axes.T
        change = residuals @ inverse @ held if is_few else residuals @ held @ inverse
        return np.asarray(eta - self._basis @ change)

    def _reweighted(self, rows: Array) -> Array | None:
        frame, weights = copy.copy(self.frame), self.weights.astype(float)
        frame.columns, weights[rows] = list(frame.columns), 0
        for v in self.changing:
            if (column := self._relearnt(v, rows)) is None:
                return None
            frame.columns[v] = column
        if not weights.any():
            return None
        if self.submodels and not self.submodels.is_one_step:
            return self.submodels.reweighted(frame, weights)
        return reweighted_least_squares(self.model, frame, self.model.response_values, weights)

    def _relearnt(self, variable: int, rows: Array) -> Value | None:
        """A basis such as ns(x, 3) on all the rows, as learnt without `rows`."""
        node, old = self.frame.nodes[variable], self.frame.columns[variable]
        if not isinstance(node, Call) or variable not in self.frame.terms.predictors:
            return None
        function = find_function(node.function)
        if function is None or function.kind is not Kind.LEARNS or isinstance(old, Factor):
            return None
        parts = list(row_arguments(function, matched_nodes(node, function)[0]))
        if not all(map(self._is_rowwise, parts)):
            return None
        try:
            with np.errstate(all="ignore"), muted():
                given, options = bound_arguments(node, function, self._lookup_without(rows))
                learnt = cast(Learnt, function.apply(*given, **options))
                new = learnt(*(evaluate(part, self._whole_lookup) for part in parts))
        except ValueError:
            return None
        return new if stored(new).shape == stored(old).shape and is_all_finite(new) else None

    @functools.cached_property
    def _whole_lookup(self) -> Lookup:
        return self._lookup_without(np.empty(0, dtype=int))

    def _refitted(self, rows: Array) -> Array:
        model, labels = self.model, self.frame.labels
        request = model.request.with_formula(model.terms.formula)
        request.row_arguments.pop("subset", None)
        try:
            self._check_levels(rows)
            again = fit_again(self.fit, request, self._lookup_without(rows))
            part = model_of(again, "cv_glm", Linearised)
            if whole := [part.replay.schema.inputs[node].name for node in part.replay.whole]:
                raise SlrError(
                    f"{listing(whole)} depends on a row's place or on other rows. Fit with it as a"
                    " column of the data."
                )
            inputs = {node: self.inputs[node] for node in part.replay.schema.inputs}
            with muted():
                eta = rows_from(part, inputs, Origin(labels, True)).linear_predictor()
            if len(unknown := labels[np.isnan(eta)]):
                raise SlrError(
                    f"The other rows do not determine a prediction for row {listing(unknown, 3)}."
                    " Leave that out of the fit, or drop the term that rests on it."
                )
        except SlrError as error:
            raise SlrError(f"With row {listing(labels[rows], 3)} held out: {error}") from None
        return eta

    def _check_levels(self, rows: Array) -> None:
        for v in self.frame.terms.predictors:
            if isinstance(factor := self.frame.columns[v], Factor):
                left = np.bincount(np.delete(factor.codes, rows), minlength=len(factor.levels))
                if factor.kind != "logical" and not left.all():
                    raise SlrError(
                        f"No row is left where {self.frame.name(v)} is"
                        f" '{factor.levels[left.argmin()]}', so it cannot be predicted. Merge that"
                        " level with another, or leave its rows out of the fit."
                    )

    def _lookup_without(self, rows: Array) -> Lookup:
        kept = np.delete(np.arange(self.frame.row_count), rows)
        lookup = self.frame.snapshot.lookup(env={})
        for node, value in self.inputs.items():
            lookup.inputs[node] = value[kept]
            lookup.series.pop(node, None)
        lookup.labels = self.frame.labels[kept]
        return lookup


def _row_inputs(frame: ModelData) -> dict[Node, Value]:
    """What the fit read that has a value for each row, on the fit's rows."""
    read = frame.snapshot.lookup(env={}).inputs
    inputs = {
        n: value[frame.rows] for n, value in read.items() if len(value) == len(frame.all_labels)
    }
    # A Series of weights was put in the data's order only after it was read.
    return inputs | {n: value for n, value in zip(frame.nodes, frame.columns) if is_given(n)}
