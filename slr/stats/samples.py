"""A response and its groups, from a formula, from two vectors, or from a list of samples."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from slr.arrays import EPSILON, Array
from slr.columns.coercion import as_factor
from slr.columns.convert import to_value
from slr.columns.source import Source, is_frame
from slr.columns.values import Factor, Value, code_type
from slr.design.frame import ModelData, numeric_column
from slr.design.from_formula import check_formula_arguments, checked_terms, formula_frame, frame_in
from slr.errors import SlrError, listing, one_of, refuse_given
from slr.expressions.lookup import Lookup
from slr.results.pairing import check_paired, get_row_labels, is_disjoint
from slr.syntax.caller import written_as
from slr.syntax.formula import as_formula, is_formula
from slr.syntax.site import Env


@dataclass
class Groups:
    """Every level has a row, and no row lacks a level."""

    values: Array
    codes: Array
    levels: Sequence[str]
    data_name: str

    @classmethod
    def of(cls, values: Array, group: Factor, data_name: str) -> Groups:
        if (is_unknown := group.codes < 0).any():
            values, group = values[~is_unknown], group[~is_unknown]
        codes = group.codes.astype(np.intp)
        is_used = np.bincount(codes, minlength=len(group.levels)) > 0
        if not is_used.all():
            codes = (np.cumsum(is_used) - 1)[codes]
        return cls(values, codes, list(itertools.compress(group.levels, is_used)), data_name)

    def complete(self, allows_infinite: bool = False) -> Groups:
        """Without the missing values, and checked to leave something to compare."""
        groups = self
        if (is_missing := np.isnan(self.values)).any():
            known = Factor(np.where(is_missing, -1, self.codes), tuple(self.levels), "factor")
            groups = Groups.of(self.values, known, self.data_name)
        if not allows_infinite and np.isinf(groups.values).any():
            raise SlrError("The data holds an infinite value. Correct it, or leave it out.")
        if len(groups.levels) < 2:
            found = f"all are in {listing(groups.levels)}" if groups.levels else "there are none"
            raise SlrError(f"The test needs values in two groups or more, but {found}.")
        return groups

    def holding(self, values: Array) -> Groups:
        return replace(self, values=values)

    def rescale(self) -> Groups:
        """Return the groups scaled exactly to about 1, so that sums of squares stay in range."""
        return self.holding(np.ldexp(self.values, -np.frexp(np.nanmax(np.abs(self.values)))[1]))

    def samples(self) -> list[Array]:
        order = np.argsort(self.codes.astype(code_type(len(self.levels))), kind="stable")
        return np.split(self.values[order], np.cumsum(self.counts)[:-1])

    @functools.cached_property
    def counts(self) -> Array:
        return np.bincount(self.codes)

    @functools.cached_property
    def means(self) -> Array:
        rough = np.bincount(self.codes, self.values) / self.counts
        return np.asarray(
            rough + np.bincount(self.codes, self.values - rough[self.codes]) / self.counts
        )

    @functools.cached_property
    def squares(self) -> Array:
        """Each group's sum of squares about its mean."""
        return np.bincount(self.codes, (self.values - self.means[self.codes]) ** 2)

    @property
    def between_squares(self) -> float:
        grand_mean = np.average(self.means, weights=self.counts)
        return float(self.counts @ (self.means - grand_mean) ** 2)

    @property
    def df_between(self) -> int:
        return len(self.levels) - 1

    @property
    def df_within(self) -> int:
        return len(self.values) - len(self.levels)

    def is_constant(self) -> Array:
        """For each group, whether its values differ by no more than their rounding."""
        return np.asarray(np.sqrt(self.squares / self.counts) <= EPSILON * np.abs(self.means))

    def pooled_variance(self) -> float:
        if not self.df_within:
            raise SlrError("Each group has only one value. Are the response and groups swapped?")
        if self.is_constant().all():
            raise SlrError("The data is constant within each group, so there is no test.")
        return float(self.squares.sum() / self.df_within)

    def variances(self) -> Array:
        self.refuse(self.counts < 2, "only one value, and so no variance")
        return np.asarray(self.squares / (self.counts - 1))

    def refuse(self, is_unfit: Array, fault: str) -> None:
        if is_unfit.any():
            level = self.levels[int(is_unfit.argmax())]
            raise SlrError(f"Group '{level}' has {fault}. Leave it out, or join it to another.")


def groups_in(
    x: object,
    g: object,
    data: object,
    subset: object,
    na_action: object,
    env: Env | None,
    as_ranks: bool = False,
) -> Groups:
    """The complete groups of a test's `x` and `g`, in any of R's three forms."""
    check_formula_arguments(x, data=data, subset=subset, na_action=na_action, env=env)
    if is_formula(x):
        frame = grouped_frame(x, one_of(g=g, data=data), subset, na_action, env)
        if len(frame.terms.predictors) > 1:
            raise SlrError(
                'The formula must be "response ~ group". To cross two factors, write'
                ' "response ~ interaction(a, b)".'
            )
        groups = from_frame(frame, as_ranks)
    elif samples := _listed_samples(x):
        refuse_given("x is already a list of samples", g=g)
        parts = [_response(to_value(part), name, False) for name, part in samples.items()]
        codes = np.repeat(np.arange(len(parts)), list(map(len, parts)))
        name = written_as(x=x)[0]
        name = f"list{name[1:]}" if name.startswith("c(") else name
        groups = Groups.of(np.concatenate(parts), Factor(codes, tuple(samples), "factor"), name)
    else:
        groups = from_vectors(as_ranks, x=x, g=g)
    return groups.complete(allows_infinite=as_ranks)


def grouped_frame(
    formula: object, data: object, subset: object, na_action: object, env: Env | None
) -> ModelData:
    parsed, lookup = as_formula(formula), Lookup(data, env)
    return frame_in(lookup, checked_terms(parsed, lookup), subset, na_action, True)


def from_frame(frame: ModelData, as_ranks: bool = False) -> Groups:
    """A group for each crossing of the variables on the right that has any rows."""
    terms = frame.terms
    if terms.formula.response is None or not terms.predictors or terms.offsets:
        raise SlrError('The formula must be "response ~ group".')
    group = functools.reduce(_crossed, (as_factor(frame.columns[v]) for v in terms.predictors))
    data_name = " by ".join(map(frame.name, [0, *terms.predictors]))
    return Groups.of(_response(frame.columns[0], frame.name(0), as_ranks), group, data_name)


def from_vectors(as_ranks: bool = False, **vectors: object) -> Groups:
    """From a function's first two arguments, the values and their groups."""
    (x_name, x), (g_name, g) = vectors.items()
    if g is None or is_frame(x) or is_frame(g):
        raise SlrError(f"{x_name} must be one column of values, and {g_name} the group of each.")
    check_paired(**vectors)
    values, group = _response(to_value(x), x_name, as_ranks), as_factor(to_value(g))
    if _is_second_sample(x, g):
        raise SlrError(
            f"{g_name} must be the group of each value of {x_name}, but it looks like a second"
            f" sample. To compare samples, pass them in a list: [a, b]. If {g_name} does hold the"
            f" groups, pass factor({g_name})."
        )
    if len(values) != len(group):
        raise SlrError(
            f"{x_name} has {len(values)} values but {g_name} has {len(group)}. Each value needs"
            " its group."
        )
    return Groups.of(values, group, " and ".join(written_as(**vectors)))


def _is_second_sample(x: object, g: object) -> bool:
    """Return whether `g` holds numbers from other rows than `x`, or mostly distinct fractions."""
    if not isinstance(numbers := to_value(g), np.ndarray):
        return False
    labels, group_labels = get_row_labels(x), get_row_labels(g)
    if labels is not None and group_labels is not None and is_disjoint(labels, group_labels):
        return True
    return bool((numbers % 1 > 0).any()) and len(pd.unique(numbers)) > len(numbers) / 2


def by_group(
    formula: object, data: object, subset: object, env: Env | None
) -> tuple[list[Array], str, Sequence[str]]:
    """The samples of a test of one or two, with the name of the data and those of the groups."""
    frame = formula_frame(formula, data, subset, env)
    if frame.terms.formula.response is None or len(frame.columns) > 2:
        raise SlrError('The formula must be "response ~ group", or "response ~ 1" for one sample.')
    if len(frame.columns) == 1:
        return [numeric_column(frame.columns[0], frame.name(0))], frame.name(0), []
    groups = from_frame(frame)
    if len(groups.levels) != 2:
        raise SlrError(
            f"'{frame.name(1)}' must have exactly two groups, but has {listing(groups.levels)}."
        )
    return groups.samples(), groups.data_name, groups.levels


def _response(value: Value, name: str, as_ranks: bool) -> Array:
    if as_ranks and isinstance(value, Factor) and value.kind == "ordered":
        return value.level_numbers()
    return numeric_column(value, name)


def _listed_samples(x: object) -> dict[str, object]:
    if is_frame(x):
        source = Source(x)
        return {name: source.column(name) for name in source.names}
    if isinstance(x, Mapping):
        return {str(name): sample for name, sample in x.items()}
    if isinstance(x, list | tuple) and not all(map(pd.api.types.is_scalar, x)):
        return {str(k + 1): sample for k, sample in enumerate(x)}
    return {}


def _crossed(first: Factor, second: Factor) -> Factor:
    """Only the crossings that occur, as there can be far more than rows."""
    width = len(second.levels)
    codes, cells = pd.factorize(first.codes.astype(np.intp) * width + second.codes, sort=True)
    names = (f"{first.levels[cell // width]}:{second.levels[cell % width]}" for cell in cells)
    return Factor(codes, tuple(names), "factor")
