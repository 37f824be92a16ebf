"""Detect coefficients that have one name in several fits but different factor codings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from slr.arrays import Array
from slr.design.coding import INTERCEPT
from slr.errors import listing, warn
from slr.fits.model import Model

# The nonzero weights of a factor's levels in what a coefficient estimates.
type LevelWeights = frozenset[tuple[str, float]]


def warn_of_different_codings(models: Sequence[Model], coefficient_names: Iterable[str]) -> None:
    """Warn if any of `coefficient_names` compares different levels in different `models`."""
    codings = defaultdict[str, set[object]](set)
    for model in models:
        design = model.design
        for v, contrast in design.contrasts.items():
            usage = {(len(term), full) for term in design.coded for u, full in term if u == v}
            has_dummies = frozenset(size for size, full in usage if full)
            codings[model.terms.labels[v]].add(
                (tuple(design.levels[v]), contrast.matrix.tobytes(), has_dummies)
            )
    recoded_factors = {factor for factor, variants in codings.items() if len(variants) > 1}
    meanings = defaultdict[tuple[str, str], set[LevelWeights]](set)
    for model in models:
        for name, factor, weights in _iter_level_weights(model, recoded_factors):
            meanings[name, factor].add(weights)
    shown_names = set(coefficient_names)
    if conflicts := [key for key in meanings if len(meanings[key]) > 1 and key[0] in shown_names]:
        names, factors = map(dict.fromkeys, zip(*conflicts))
        warn(
            f"The fits use different reference levels or contrasts for {listing(factors)}, so the"
            f" estimates in the rows {listing(names)} are not comparable. Use the same reference"
            " level and contrasts in each fit, for example with relevel()."
        )


def _iter_level_weights(model: Model, factors: set[str]) -> Iterator[tuple[str, str, LevelWeights]]:
    """Yield each coefficient name with the level weights of each of `factors` that affects it."""
    design = model.design
    names_by_term = {frozenset[int](): [INTERCEPT] * design.intercept} | {
        frozenset(term): design.names[span.start : span.stop]
        for term, span in zip(model.terms.terms, design.spans)
    }
    for term, parts in zip(map(frozenset, model.terms.terms), design.parts):
        names = names_by_term[term]
        indices = np.unravel_index(range(len(names)), [len(p.names) for p in parts], order="F")
        for (v, _, coding), columns in zip(parts, indices):
            if coding is None or (factor := model.terms.labels[v]) not in factors:
                continue
            weights = _invert_coding(coding, design.levels[v])
            if len(weights) > coding.shape[1]:
                # The term without this factor is estimated at the factor's baseline.
                baseline = weights.pop(0)
                yield from ((name, factor, baseline) for name in names_by_term.get(term - {v}, []))
            yield from ((name, factor, weights[j]) for name, j in zip(names, columns))


def _invert_coding(coding: Array, levels: Sequence[str]) -> list[LevelWeights]:
    """Return the weights for each column, after those for the baseline if `coding` has one."""
    if coding.shape[1] < len(levels):
        coding = np.column_stack([np.ones(len(levels)), coding])
    return [
        frozenset((levels[i], float(row[i])) for i in np.flatnonzero(row).tolist())
        for row in np.linalg.pinv(coding).round(8)
    ]
