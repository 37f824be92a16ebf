"""How terms become the columns of the model matrix, with R's coding, names and order.

A factor in a term gets contrasts if the rest of the term is empty or lies inside an earlier term,
and otherwise a dummy for every level. With no intercept, the first factor gets dummies too.
"""

import functools
import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from slr.arrays import Array
from slr.columns.contrasts import Contrast, contrast_for, default_scheme, scheme_name
from slr.columns.values import Factor, Matrix, Value, crossed_names, stored
from slr.design.frame import ModelData
from slr.design.groups import check_groups
from slr.engine.columns import Coded, Columns, Group
from slr.errors import SlrError, listing, suggestion
from slr.settings import settings
from slr.syntax.terms import Terms

INTERCEPT = "(Intercept)"

# A term's variables, each with whether it is a factor that gets a dummy for every level.
type CodedTerm = tuple[tuple[int, bool], ...]
type Variables = Mapping[int, Value] | Sequence[Value]


@functools.lru_cache(maxsize=256)
def coded_terms(terms: Terms, factors: frozenset[int]) -> list[CodedTerm]:
    coded: list[CodedTerm] = []
    holding: dict[int, set[int]] = {}  # for each variable, the earlier terms that hold it
    earlier: set[tuple[int, ...]] = {()}
    needs_constant = not terms.intercept
    for t, term in enumerate(terms.terms):
        flags = []
        for v in term:
            full = False
            if v in factors:
                rest = tuple(other for other in term if other != v)
                has_margin = rest in earlier or set.intersection(
                    *(holding.get(r, set()) for r in rest)
                )
                full, needs_constant = needs_constant or not has_margin, False
            flags.append((v, full))
        coded.append(tuple(flags))
        earlier.add(term)
        for v in term:
            holding.setdefault(v, set()).add(t)
    return coded


class _Part(NamedTuple):
    """One variable's share of a term."""

    variable: int
    names: Sequence[str]
    coding: Array | None


class Design:
    """What is learnt about the columns at the fit. It holds no rows, and can code any."""

    def __init__(
        self,
        frame: ModelData,
        contrasts: object,
        coded: list[CodedTerm] | None = None,
    ) -> None:
        terms = frame.terms
        self.intercept = terms.intercept
        factors = {v: c for v in terms.predictors if isinstance(c := frame.columns[v], Factor)}
        self.levels = {v: factor.levels for v, factor in factors.items()}
        self.coded = coded_terms(terms, frozenset(factors)) if coded is None else coded
        for v, factor in factors.items():
            check_groups(factor, frame, v)
        chosen = self._chosen_contrasts(frame, contrasts)
        if factors or Matrix in map(type, frame.columns):
            self._check_size(frame)  # otherwise each term is one column, and terms are limited
        self.contrasts: dict[int, Contrast] = {}
        self.schemes: dict[int, str | None] = {}
        for v, factor in factors.items():
            given = chosen.get(v, factor.contrasts)
            self.schemes[v] = default_scheme(factor) if given is None else scheme_name(given)
            try:
                self.contrasts[v] = contrast_for(factor, given)
            except SlrError as error:
                raise SlrError(f"In the contrasts for '{frame.name(v)}': {error}") from None
        self.parts = [[self._part(frame, v, full) for v, full in term] for term in self.coded]
        self.names = [INTERCEPT] if self.intercept else []
        self.spans: list[range] = []  # each term's columns
        for parts in self.parts:
            start = len(self.names)
            if len(parts) == 1:
                self.names += parts[0].names
            else:
                self.names += crossed_names([part.names for part in parts])
            self.spans.append(range(start, len(self.names)))

    @property
    def assign(self) -> list[int]:
        """For each column, its term's number; 0 for the intercept."""
        numbers = [t + 1 for t, span in enumerate(self.spans) for _ in span]
        return [0, *numbers] if self.intercept else numbers

    def _chosen_contrasts(self, frame: ModelData, contrasts: object) -> dict[int, object]:
        if contrasts is None:
            return {}
        if not isinstance(contrasts, Mapping):
            raise SlrError(
                'contrasts must be a dict from factor to coding, such as {"g": "contr.sum"}.'
            )
        by_name = {frame.name(v): v for v in self.levels}
        for name in contrasts:
            if name not in by_name:
                hint = (
                    suggestion(name, by_name) or f" Its factors are: {listing(by_name) or 'none'}."
                )
                raise SlrError(
                    f"contrasts names '{name}', which is not a factor of the model.{hint}"
                )
        return {by_name[name]: given for name, given in contrasts.items()}

    def _check_size(self, frame: ModelData) -> None:
        def width(v: int, full: bool) -> int:
            column = frame.columns[v]
            if isinstance(column, Factor):
                return len(column.levels) if full else len(column.levels) - 1
            return column.values.shape[1] if isinstance(column, Matrix) else 1

        widths = [math.prod([width(v, full) for v, full in term]) for term in self.coded]
        if sum(widths) + self.intercept > settings.max_columns:
            widest = ":".join(frame.name(v) for v, _ in self.coded[widths.index(max(widths))])
            raise SlrError(
                f"The model would have {sum(widths) + self.intercept:,} columns, {max(widths):,} of"
                f" them for '{widest}'. The limit is {settings.max_columns:,};"
                " options(max_columns=...) raises it."
            )

    def _part(self, frame: ModelData, v: int, full: bool) -> _Part:
        column, label = frame.columns[v], frame.terms.labels[v]
        if isinstance(column, Factor):
            contrast = (
                Contrast(np.eye(len(column.levels)), column.levels) if full else self.contrasts[v]
            )
            return _Part(v, [label + suffix for suffix in contrast.suffixes], contrast.matrix)
        if isinstance(column, Matrix) and column.values.shape[1] > 1:
            return _Part(v, [label + name for name in column.column_names], None)
        return _Part(v, [label], None)

    def columns(self, variables: Variables, row_count: int) -> Columns:
        """The model matrix of these rows. Factors must have the fit's levels."""
        groups = [Group((0,))] if self.intercept else []
        for parts, span in zip(self.parts, self.spans):
            groups += _groups(parts, span, variables)
        return Columns(groups, row_count, len(self.names))


def _groups(parts: list[_Part], span: range, variables: Variables) -> list[Group]:
    """One group for each choice of a column from the term's matrices; usually there is just one."""
    factors, numeric, has_matrix = [], {}, False
    for k, part in enumerate(parts):
        array = stored(variables[part.variable])
        if part.coding is None:
            numeric[k], has_matrix = array, has_matrix or array.ndim > 1
        else:
            factors.append(Coded(array, part.coding))
    if not has_matrix:
        return [Group(span, list(numeric.values()), factors)]
    places = np.reshape(span, [len(part.names) for part in parts], order="F")
    groups = []
    for choice in itertools.product(*(range(len(parts[k].names)) for k in numeric)):
        chosen = dict(zip(numeric, choice))
        positions = np.ravel(
            places[tuple(chosen.get(k, slice(None)) for k in range(len(parts)))], order="F"
        )
        numbers = [
            numeric[k] if numeric[k].ndim == 1 else numeric[k][:, j] for k, j in chosen.items()
        ]
        groups.append(Group(positions.tolist(), numbers, factors))
    return groups
