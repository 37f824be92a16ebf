"""summary(split=): rows for some of a term's columns, such as its linear and quadratic trends."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np

from slr.arrays import Array
from slr.design.coding import INTERCEPT
from slr.errors import SlrError, listing
from slr.fits.model import Model
from slr.models.linear.aov_tables import Row

type _Picks = int | Sequence[int]
# For each term, its parts by name or in a list. A part picks columns of the term, from 1.
type Split = Mapping[str, Mapping[str, _Picks] | Sequence[_Picks]]
type Parts = dict[str, list[int]]  # the places of some columns, by the name of the part


def parts_of_terms(model: Model, split: Split | None, expands: bool) -> dict[str, Parts]:
    """As columns of the model. If `expands`, an interaction is split as its factors are."""
    if split is None:
        return {}
    terms, design = model.terms, model.design
    spans = dict(zip(terms.term_labels, design.spans))
    if not isinstance(split, Mapping) or split.keys() - spans.keys():
        raise SlrError(
            'split must be a dict from terms to their parts, as in {"dose": {"L": 1, "Q": 2}}. The'
            f" terms are {listing(spans)}."
        )
    given = {label: _checked(label, parts, len(spans[label])) for label, parts in split.items()}
    found = {}
    for (label, span), coded in zip(spans.items(), design.parts):
        names = [terms.labels[part.variable] for part in coded]
        if label in given:
            found[label] = {name: [span[i] for i in own] for name, own in given[label].items()}
        elif expands and given.keys() & set(names):
            columns = np.reshape(span, [len(part.names) for part in coded], order="F")
            found[label] = _crossed(columns, [given.get(name) for name in names])
    return found


def _crossed(columns: Array, by_axis: list[Parts | None]) -> Parts:
    """The first factor's parts vary fastest. A factor that is not split counts whole."""
    choices = [parts or {"": list(range(size))} for parts, size in zip(by_axis, columns.shape)]
    crossed = {}
    for backwards in itertools.product(*(parts.items() for parts in reversed(choices))):
        names, picks = zip(*reversed(backwards))
        crossed[".".join(filter(None, names))] = columns[np.ix_(*picks)].ravel().tolist()
    return crossed


def _checked(label: str, parts: object, width: int) -> Parts:
    if isinstance(parts, list | tuple):
        parts = {f"C{i}": picks for i, picks in enumerate(parts, 1)}
    numbers = (
        {str(name): np.ravel(picks).tolist() for name, picks in parts.items()}
        if isinstance(parts, Mapping)
        else {}
    )
    columns = range(1, width + 1)
    if not numbers or not all(own and all(n in columns for n in own) for own in numbers.values()):
        raise SlrError(
            f"In split, each part of '{label}' must pick among its columns, from 1 to {width}, as"
            f' in {{"first": 1}}. It has {parts!r}.'
        )
    return {name: sorted({int(n) - 1 for n in own}) for name, own in numbers.items()}


def column_terms(model: Model) -> list[str]:
    labels = [INTERCEPT, *model.terms.term_labels]
    return [labels[t] for t in model.design.assign]


def term_rows(
    labels: Sequence[str], effects: Mapping[int, float], parts: Mapping[str, Parts]
) -> list[Row]:
    """A row for each term, followed by its parts.

    `labels` has the term of each column of the model, and `effects` the effect of each kept one.
    """
    rows = []
    for label, columns in itertools.groupby(effects, labels.__getitem__):
        named = {f"  {label}: {name}": own for name, own in parts.get(label, {}).items()}
        for name, picked in {label: list(columns), **named}.items():
            if own := [effects[column] for column in picked if column in effects]:
                rows.append(Row(name, len(own), np.square(own).sum()))
    return rows
