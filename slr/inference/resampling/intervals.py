"""Confidence intervals from a bootstrap (Davison and Hinkley 1997, chapter 5)."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd
import scipy

from slr.arguments import r_arguments
from slr.arrays import Array, quietly
from slr.columns.convert import ColumnLike
from slr.errors import SlrError, check_level, choose, refuse_given, warn
from slr.fits.request import CallText
from slr.inference.resampling.bootstrap import Bootstrap, column_of
from slr.inference.resampling.influence import influence_values
from slr.inference.resampling.quantiles import order_statistics
from slr.inference.resampling.repeating import call_text
from slr.printing.numbers import format_number, format_numbers, round_decimals
from slr.printing.values import position_labels
from slr.results.containers import Table, Vector, make_result_table
from slr.results.records import Fields
from slr.stats.moments import numbers_of

type Transformation = Callable[[Array], Array]

_FIELDS = {"norm": "normal", "basic": "basic", "stud": "student", "perc": "percent", "bca": "bca"}
_HEADINGS = {
    "normal": "      Normal        ",
    "basic": "      Basic         ",
    "student": "    Studentized     ",
    "percent": "     Percentile     ",
    "bca": "       BCa          ",
}


class BootstrapIntervals(Fields[object]):
    """Each kind has a row for each level: the level, any two ranks, and the two ends."""

    R: int
    t0: float | Vector
    call: CallText
    normal: Table
    basic: Table
    student: Table
    percent: Table
    bca: Table
    _scales: str

    def _kinds(self) -> dict[str, Array]:
        return {name: np.asarray(self[name]) for name in self if name in _HEADINGS}

    def table(self) -> pd.DataFrame:
        rows = [(name, row[0], *row[-2:]) for name, rows in self._kinds().items() for row in rows]
        return make_result_table(
            pd.DataFrame(rows, columns=["type", "conf", "lower", "upper"]), len(rows)
        )

    def lines(self, digits: int | None = None) -> list[str]:
        kinds = self._kinds()
        names = list(kinds)
        lines = [
            "BOOTSTRAP CONFIDENCE INTERVAL CALCULATIONS",
            f"Based on {self.R} bootstrap replicates",
            *("", "CALL : ", *self.call.lines(), "", "Intervals : "),
        ]
        if len(names) > 3:
            lines += [*self._block(names[:-2], digits), ""]
        lines += [*self._block(names[-2:] if len(names) > 3 else names, digits), self._scales]
        for name, rows in kinds.items():
            title, ranks = _HEADINGS[name].strip(), rows[:, 1:-2]
            if ((ranks <= 1) | (ranks >= self.R)).any():
                lines.append(f"Warning : {title} Intervals used Extreme Quantiles")
            if ((ranks <= 10) | (ranks >= self.R - 9)).any():
                kind = title if name == "bca" else title.lower()
                lines.append(f"Some {kind} intervals may be unstable")
        return lines

    def _block(self, names: list[str], digits: int | None) -> list[str]:
        size, kinds = abs(np.asarray(self.t0).item()), self._kinds()
        decimals = min(4, max(0, 4 - math.ceil(math.log10(size)))) if 0 < size < math.inf else 4
        rows = [f"{format_number(100 * level)}%   " for level in kinds[names[0]][:, 0]]
        for name in names:
            ends = round_decimals(kinds[name][:, -2:].ravel(), decimals)
            if not ends.any():
                ends = kinds[name][:, -2:].ravel()  # R would print only zeros
                digits = digits or 4
            _, *cells = format_numbers([-1, *ends], digits)  # with room for a sign
            rows = [f"{row}({a}, {b} )   " for row, a, b in zip(rows, cells[::2], cells[1::2])]
        return ["Level" + "".join(_HEADINGS[name] for name in names), *rows[:-1], rows[-1][:-1]]


@r_arguments
def boot_ci(
    boot_out: Bootstrap,
    conf: float | Sequence[float] | None = None,
    type: str | Sequence[str] | None = None,
    index: int | Sequence[int] | None = None,
    var_t0: float | None = None,
    var_t: ColumnLike | None = None,
    t0: float | None = None,
    t: ColumnLike | None = None,
    L: ColumnLike | None = None,
    h: Transformation | None = None,
    hdot: Transformation | None = None,
    hinv: Transformation | None = None,
    **more: object,
) -> BootstrapIntervals:
    """Intervals from boot(), of the types "norm", "basic", "stud", "perc" and "bca", or "all".

    `index` is the statistic's place, from 1, and then perhaps that of its variance. `t0` and `t`
    can stand in for them. The work is on the scale of `h`, whose derivative is `hdot`.

    >>> set_seed(1)
    >>> draws = boot(data("cars")["dist"], lambda x, i: x[i].mean(), R=999)
    >>> boot_ci(draws, type="perc").percent.shape
    (1, 5)
    """
    call = call_text(boot_ci, locals())
    if not isinstance(boot_out, Bootstrap):
        raise SlrError("boot_ci() needs the result of boot().")
    _check_same_arguments(more, boot_out._more)
    levels = numbers_of(0.95 if conf is None else conf, "conf")
    for level in levels.tolist() or [math.nan]:
        check_level("conf", level)
    types = np.ravel("all" if type is None else type).tolist() or [""]
    asked = {choose("type", one, [*_FIELDS, "all"]) for one in types}
    if asked.isdisjoint({"all", "bca"}):
        refuse_given('it goes with type="bca"', L=L)
    if asked.isdisjoint({"all", "stud"}):
        unused = None if "norm" in asked else var_t0
        refuse_given('it goes with type="stud"', var_t=var_t, var_t0=unused)
    observed, all_t = np.asarray(boot_out.t0), np.asarray(boot_out.t)
    places = range(1, len(observed[:2]) + 1) if index is None else np.ravel(index).tolist()
    if len(places) not in (1, 2):
        raise SlrError("index is one statistic, and perhaps its variance. Call once for each.")
    column, *second = (column_of(place, len(observed)) for place in places)
    if (t0 is None) != (t is None):
        raise SlrError("Give both t0 and t, or neither.")
    estimate = observed[[column]] if t0 is None else _sized(t0, "t0", 1)
    raw = all_t[:, column] if t is None else _sized(t, "t", boot_out.R)
    variance = None if var_t0 is None else _sized(var_t0, "var_t0", 1)
    variances = None if var_t is None else _sized(var_t, "var_t", boot_out.R)
    own_variance = variance  # only this one serves the normal interval
    if second and t is None:
        variance = observed[second] if variance is None else variance
        variances = all_t[:, second[0]] if variances is None else variances
    is_finite = np.isfinite(raw)
    if not np.isfinite(estimate[0]) or len(np.unique(raw[is_finite])) < 2:
        raise SlrError("There is no interval, as the statistic is missing or does not vary.")
    if h is None:
        refuse_given("it goes with h=", hdot=hdot)
    centre, replicates = (values if h is None else h(values) for values in (estimate, raw))
    centre, replicates = np.asarray(centre), np.asarray(replicates)

    def errors(variances: Array, at: Array) -> Array:
        if h is not None and hdot is None:
            raise SlrError("To carry a variance to the scale of h, give its derivative as hdot=.")
        return np.asarray(np.sqrt(variances) * np.abs(1 if hdot is None else hdot(at)))

    def wants(kind: str, obstacle: str = "") -> bool:
        if obstacle and kind in asked:
            raise SlrError(f'type="{kind}" needs {obstacle}.')
        return not obstacle and bool(asked & {kind, "all"})

    tails = (1 + np.outer(levels, [-1, 1])) / 2
    found: dict[str, tuple[Array, Array]] = {}
    if wants("norm"):
        usable = replicates[np.isfinite(replicates)]
        error = usable.std(ddof=1) if own_variance is None else errors(own_variance, estimate)
        ends = 2 * centre - usable.mean() + error * scipy.special.ndtri(tails)
        found["normal"] = tails[:, :0], ends
    if wants("basic"):
        ranks, ends = order_statistics(replicates, tails[:, ::-1])
        found["basic"] = ranks, 2 * centre - ends
    if variance is None or variances is None or variance[0] < 0 or (variances < 0).any():
        wants("stud", "the statistic's variance, as the second of index or as var_t0 and var_t")
    elif wants("stud"):
        if index is None and own_variance is None:
            _warn_if_no_variance(variance[0], raw[is_finite])
        with np.errstate(all="ignore"):
            pivots = (replicates - centre) / errors(variances, raw)
        ranks, ends = order_statistics(pivots, tails[:, ::-1])
        found["student"] = ranks, centre - errors(variance, estimate) * ends
    if wants("perc"):
        found["percent"] = order_statistics(replicates, tails)
    has_influence = L is not None or boot_out.sim in ("ordinary", "balanced")
    if wants("bca", "" if has_influence else f"L=, after a {boot_out.sim} bootstrap"):
        influence = (
            influence_values(boot_out, column if t is None else None, raw)
            if L is None
            else _sized(L, "L", len(boot_out._plan.strata))
        )
        rises = replicates[is_finite][raw[is_finite].argmax()] > np.nanmin(replicates)
        adjusted = _adjusted(tails, centre[0], replicates, influence if rises else -influence)
        found["bca"] = order_statistics(replicates, adjusted)

    def apply_inverse(values: Array) -> Array:
        return values if hinv is None else _sized(hinv(values), "The result of hinv", len(values))

    name = boot_out.t0.index[[column]] if isinstance(boot_out.t0, Vector) and t is None else None
    shown = apply_inverse(centre)
    fields: dict[str, object] = {"R": int(np.isfinite(replicates).sum())}
    fields |= {"t0": float(shown[0]) if name is None else Vector(shown, name), "call": call}
    for kind, (ranks, ends) in found.items():
        rows = np.column_stack([levels, ranks, np.sort(apply_inverse(ends.ravel()).reshape(-1, 2))])
        is_named = kind == "normal" and name is not None and len(levels) == 1
        labels = name if is_named else position_labels(len(levels), 0)
        fields[kind] = Table(rows, labels, ["conf", *[""] * (rows.shape[1] - 1)])
    result = BootstrapIntervals(fields)
    result._scales = (
        "Calculations on Transformed Scale;  Intervals on Original Scale"
        if hinv
        else f"Calculations and Intervals on {' Transformed' if h else 'Original'} Scale"
    )
    return result


def _check_same_arguments(again: Mapping[str, object], first: Mapping[str, object]) -> None:
    """R needs the statistic's arguments again, so ported code has them."""
    for keyword, value in again.items():
        if keyword not in first:
            raise TypeError(f"boot_ci() got an unexpected keyword argument '{keyword}'")
        then = first[keyword]
        if value is not then and not np.array_equal(np.asarray(value), np.asarray(then)):
            raise SlrError(f"{keyword}= is not what boot() was given. Leave it out.")


def _sized(values: ColumnLike, name: str, count: int) -> Array:
    numbers = numbers_of(values, name)
    if len(numbers) != count:
        raise SlrError(f"{name} must hold {count} number(s), not {len(numbers)}.")
    return numbers


def _warn_if_no_variance(variance: float, replicates: Array) -> None:
    if not 1 / 4 < variance / replicates.var(ddof=1) < 4:
        warn(
            "The studentized interval takes the second statistic for the variance of the first,"
            " which it does not seem to be. If it is not, pass index=1."
        )


@quietly
def _adjusted(tails: Array, centre: float, replicates: Array, influence: Array) -> Array:
    """The tails of the BCa interval, corrected for bias and for skewness."""
    bias = scipy.special.ndtri(np.mean(replicates[np.isfinite(replicates)] < centre))
    acceleration = np.sum(influence**3) / (6 * np.sum(influence**2) ** 1.5)
    if not np.isfinite(bias + acceleration):
        raise SlrError(
            "There is no BCa interval: the replicates are all on one side of the statistic, or no"
            ' row has any influence on it. Pick another, as in type="perc".'
        )
    scores = bias + scipy.special.ndtri(tails)
    return np.asarray(scipy.special.ndtr(bias + scores / (1 - acceleration * scores)))
