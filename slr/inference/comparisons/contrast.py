"""Contrasts of marginal means."""

import functools
import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Unpack

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from slr.arguments import method_of, r_arguments
from slr.columns.coercion import labels_of, parse_numbers
from slr.columns.values import Factor, Value
from slr.errors import SlrError, choose, listing, refuse_given
from slr.inference.comparisons import schemes
from slr.inference.comparisons.estimates import AS_BEFORE, Estimates, Names, Reporting, name_list
from slr.inference.comparisons.functions import check_size
from slr.inference.comparisons.grid import known_name
from slr.inference.comparisons.means import MarginalMeans, MeansList, estimates_of, tabulated
from slr.inference.comparisons.schemes import Contrasts

type Method = str | Mapping[str, ArrayLike] | pd.DataFrame


class Scheme(NamedTuple):
    adjust: str
    title: str


SCHEMES = {
    **dict.fromkeys(["pairwise", "revpairwise", "tukey"], Scheme("tukey", "pairwise differences")),
    **dict.fromkeys(
        ["trt.vs.ctrl", "trt.vs.ctrl1", "trt.vs.ctrlk", "dunnett"],
        Scheme("dunnettx", "differences from control"),
    ),
    "consec": Scheme("mvt", "changes between consecutive levels"),
    "mean_chg": Scheme("mvt", "mean after minus mean before"),
    "poly": Scheme("none", "polynomial contrasts"),
    "eff": Scheme("fdr", "differences from grand mean"),
    "del.eff": Scheme("fdr", "differences from mean of others"),
}


class Choices(NamedTuple):
    """What shapes a named set of contrasts. None stands for one that was left out."""

    ref: int | str | None = None
    reverse: bool | None = None
    max_degree: int | None = None


@r_arguments
def contrast(
    x: MarginalMeans | MeansList,
    method: Method | None = None,
    interaction: bool | Names = False,
    by: Names = AS_BEFORE,
    *,
    simple: Names = None,
    name: str = "contrast",
    ref: int | str | None = None,
    reverse: bool | None = None,
    max_degree: int | None = None,
    **options: Unpack[Reporting],
) -> MarginalMeans:
    """Contrasts of the rows of emmeans() or emtrends(), within each `by` group.

    `method` is "eff" (the default), "del.eff", "pairwise", "revpairwise", "trt.vs.ctrl" (against
    `ref`, a level or its place from 1), "trt.vs.ctrlk", "consec", "mean_chg", "poly", or a dict of
    coefficients. `interaction` names a method for each factor, and crosses them. `simple` names
    the factors to compare, within all the others. `options` are those of emmeans().

    >>> means = emmeans(lm("weight ~ group", data("PlantGrowth")), "group")
    >>> contrast(means, {"treated": [-1, 0.5, 0.5]})
     contrast estimate    SE df t.ratio p.value
     treated    0.0615 0.241 27   0.255  0.8009
    """
    means = estimates_of(x, "contrast")
    if simple is not None:
        refuse_given("simple already sets the groups", by=None if by is AS_BEFORE else [by])
        compared = [known_name("simple", one, means.keys) for one in name_list(simple)]
        by = [key for key in means.keys if key not in compared]
    choices = Choices(ref, reverse, max_degree)
    crossed = None
    if not isinstance(interaction, bool):
        refuse_given("interaction names the methods", method=method)
        crossed = name_list(interaction)
    elif interaction:
        crossed = [choose("method", "eff" if method is None else method, list(SCHEMES))]
    method = "eff" if method is None else method
    return tabulated(contrasted(means.grouped(by), method, options, name, choices, crossed))


@method_of("pairs", MarginalMeans)
@method_of("pairs", MeansList)
def _pairs(
    x: MarginalMeans | MeansList,
    reverse: bool = False,
    *,
    by: Names = AS_BEFORE,
    simple: Names = None,
    **options: Unpack[Reporting],
) -> MarginalMeans:
    return contrast(x, "pairwise", by=by, simple=simple, reverse=reverse, **options)


def contrasted(
    means: Estimates,
    method: Method,
    options: Reporting,
    name: str = "contrast",
    choices: Choices = Choices(),  # noqa: B008
    crossed: Sequence[str] | None = None,
) -> Estimates:
    """`crossed` has methods for the factors in turn, whose products replace `method`."""
    if not means.within:
        raise SlrError("Every factor is in by, which leaves nothing to compare.")
    if isinstance(method, str):
        method = choose("method", method, list(SCHEMES))
    ratios = means.scale and means.scale.of_differences()
    families = means.families()
    labels = {key: labels_of(means.keys[key]) for key in means.within}
    if crossed is None and isinstance(method, str):
        labels = {key: _self_explaining(key, own) for key, own in labels.items()}
    name += "1" * (name in means.by)
    parts: list[tuple[dict[str, list[str]], scipy.sparse.csr_array]] = []
    for rows in families:
        levels = {key: [own[i] for i in rows] for key, own in labels.items()}
        if crossed is None:
            joined = [" ".join(row) for row in zip(*levels.values())]
            names, weights = _contrasts(method, joined, choices)
            parts.append(({name: names}, weights))
        else:
            parts.append(_products(crossed, levels, choices))
    weights = scipy.sparse.csr_array(scipy.sparse.block_diag([own for _, own in parts]))
    keys = {key: _as_key([n for names, _ in parts for n in names[key]]) for key in parts[0][0]}
    homes = np.repeat([rows[0] for rows in families], [own.shape[0] for _, own in parts])
    if (np.abs(weights.sum(axis=1)) > 1e-6 * abs(weights).sum(axis=1)).any():
        ratios = None  # these are not differences
    adjust = SCHEMES[method].adjust if isinstance(method, str) and crossed is None else "none"
    return replace(
        means,
        functions=means.functions[np.concatenate(families)].combined(weights),
        keys=keys | {key: means.keys[key][homes] for key in means.by},
        name="estimate",
        scale=ratios,
        stuck_on=means.scale.name if means.scale and not ratios else means.stuck_on,
        infer=(False, True),
        adjust=adjust,
        null=0.0,
        side=0,
        compared=tuple(means.within),
        contrast_keys=(*keys, *means.contrast_keys),
        pairs_by=means.by if adjust == "tukey" else None,
    ).reporting(options)


def _as_key(labels: list[str]) -> Value:
    codes, levels = pd.factorize(np.array(labels, dtype=object))
    return Factor(codes, tuple(levels), "factor")


def _self_explaining(key: str, labels: list[str]) -> list[str]:
    """Levels that are all numbers get their factor's name before them."""
    return labels if np.isnan(parse_numbers(labels)).any() else [key + label for label in labels]


def _bracketed(label: str) -> str:
    return f"({label})" if re.search(r"[-+*/]", label) else label


def _products(
    methods: Sequence[str], levels: dict[str, list[str]], choices: Choices
) -> tuple[dict[str, list[str]], scipy.sparse.csr_array]:
    if len(methods) not in (1, len(levels)):
        raise SlrError(f"interaction needs one method, or one for each of {listing(levels)}.")
    sets: dict[str, Contrasts] = {}
    places = []
    for (key, labels), method in zip(levels.items(), list(methods) * len(levels)):
        method = choose("interaction", method, list(SCHEMES))
        codes, distinct = pd.factorize(np.array(labels, dtype=object))
        sets[f"{key}_{method}"] = _contrasts(method, list(distinct), choices)
        places.append(codes)
    shape = [own.weights.shape[1] for own in sets.values()]
    if np.prod(shape) != len(places[0]):
        raise SlrError("interaction needs crossed factors, and these are nested.")
    counts = [len(own.names) for own in sets.values()]
    check_size(int(np.prod(counts)), len(places[0]), "contrasts")
    product = functools.reduce(scipy.sparse.kron, [own.weights for own in sets.values()][::-1])
    names = {
        title: [own.names[i] for i in codes.ravel("F")]
        for (title, own), codes in zip(sets.items(), np.indices(counts))
    }
    return names, scipy.sparse.csr_array(product)[:, np.ravel_multi_index(places, shape, order="F")]


def _contrasts(method: Method, levels: list[str], choices: Choices) -> Contrasts:
    count, title = len(levels), method if isinstance(method, str) else "given"
    has_control = title in ("trt.vs.ctrl", "trt.vs.ctrl1", "trt.vs.ctrlk", "dunnett")
    refuse_given('it is for "trt.vs.ctrl"', ref=None if has_control else choices.ref)
    refuse_given('it is for "poly"', max_degree=None if title == "poly" else choices.max_degree)
    if title in ("given", "poly", "eff", "del.eff"):
        refuse_given("it is for differences of levels", reverse=choices.reverse)
    if not isinstance(method, str):
        return _given(method, levels)
    levels = [*map(_bracketed, levels)]
    if count < 2:
        raise SlrError(f"There is only '{levels[0]}' to compare. Give more values with at=.")
    if method == "poly":
        return schemes.polynomials(count, choices.max_degree)
    if method in ("eff", "del.eff"):
        rows = (schemes.from_mean if method == "eff" else schemes.from_others)(np.ones(count))
        return schemes.from_rows([f"{level} effect" for level in levels], rows)
    if method == "mean_chg":
        rows = schemes.change_points(np.ones(count)) * (-1 if choices.reverse else 1)
        return schemes.from_rows([f"{a}|{b}" for a, b in itertools.pairwise(levels)], rows)
    if SCHEMES[method].adjust == "tukey":
        pairs = schemes.all_pairs(count)
        if (method == "revpairwise") != bool(choices.reverse):
            pairs = np.tril_indices(count, -1)
        return schemes.differences(levels, *pairs)
    if has_control:
        usual = count if method == "trt.vs.ctrlk" else 1
        pairs = schemes.against(
            count, _place(usual if choices.ref is None else choices.ref, levels)
        )
    else:
        pairs = schemes.successive(count)
    plus, minus = pairs[::-1] if choices.reverse else pairs
    return schemes.differences(levels, plus, minus)


def _place(ref: int | str, levels: list[str]) -> int:
    if isinstance(ref, str):
        return levels.index(known_name("ref", _bracketed(ref), levels))
    if not (isinstance(ref, int | np.integer) and 1 <= ref <= len(levels)):
        raise SlrError(f"ref must be one level, or its place from 1 to {len(levels)}, not {ref!r}.")
    return ref - 1


def _given(method: object, levels: list[str]) -> Contrasts:
    if not isinstance(method, Mapping | pd.DataFrame) or not len(method.keys()):
        raise SlrError('method must be a name or a dict of coefficients, as {"a - b": [1, -1, 0]}.')
    names = [str(name) for name, _ in method.items()]
    rows = [schemes.given_row(str(name), given, levels) for name, given in method.items()]
    return schemes.from_rows(names, np.array(rows))
