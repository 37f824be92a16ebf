"""Marginal means, or contrasts of them, and the table of their tests and intervals."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from slr.arrays import Array, quietly
from slr.columns.coercion import labels_of
from slr.columns.values import Factor, Value, stored
from slr.errors import SlrError, check_level, choose, warn
from slr.inference.comparisons.functions import LinearFunctions
from slr.inference.comparisons.grid import known_name
from slr.inference.comparisons.scales import Scale
from slr.inference.comparisons.simultaneous import ADJUSTMENTS, TWO_SIDED_ONLY, Simultaneous
from slr.printing.numbers import format_number, mark_undefined
from slr.stats.multiplicity import METHODS

type Names = str | Sequence[str] | None
AS_BEFORE = ("",)  # for by=, where None means no groups
_SIDES: dict[object, int] = {
    **dict.fromkeys([0, 2, "=", "!=", "two-sided", "both", "two.sided"], 0),
    **dict.fromkeys([1, ">", "+", "right", "superiority", "noninferiority"], 1),
    **dict.fromkeys([-1, "<", "-", "left", "nonsuperiority"], -1),
}


class Reporting(TypedDict, total=False):
    """What to show of some estimates. `infer` asks for intervals and for tests."""

    infer: bool | Sequence[bool]
    level: float
    adjust: str
    type: str
    null: ArrayLike
    side: str | int


class Degrees(NamedTuple):
    """Degrees of freedom: one number, or a rule that gives them for the rows of a root."""

    rule: float | Callable[[Array], Array]
    method: str = ""  # as the notes call it; empty if they do not mention it

    def of(self, functions: LinearFunctions) -> Array:
        if callable(self.rule):
            return self.rule(functions.root)
        return np.full(len(functions), float(self.rule))


@dataclass(frozen=True)
class Estimates:
    functions: LinearFunctions
    keys: dict[str, Value]  # the columns that say what each row is
    by: tuple[str, ...]  # the keys that split the rows into families
    df: Degrees
    name: str  # the heading of the estimates
    scale: Scale | None
    averaged: tuple[str, ...]
    infer: tuple[bool, bool] = (True, False)
    level: float = 0.95
    adjust: str = "none"
    is_back_transformed: bool = False
    null: Array | float = 0.0
    side: int = 0
    compared: tuple[str, ...] = ()  # for contrasts, the keys whose levels they compare
    contrast_keys: tuple[str, ...] = ()  # the keys that name contrasts
    pairs_by: tuple[str, ...] | None = None  # the keys within which the rows are all the pairs
    stuck_on: str = ""  # the scale of contrasts that cannot be brought back from it

    def __getitem__(self, rows: Array) -> Estimates:
        keys = {name: key[rows] for name, key in self.keys.items()}
        null = self.null[rows] if isinstance(self.null, np.ndarray) else self.null
        return replace(self, functions=self.functions[rows], keys=keys, null=null)

    @property
    def within(self) -> list[str]:
        """The keys that vary within a family."""
        return [name for name in self.keys if name not in self.by]

    def labels(self, names: Iterable[str]) -> list[str]:
        return [" ".join(row) for row in zip(*(labels_of(self.keys[name]) for name in names))]

    def as_shown(self) -> Estimates:
        """Differences that are brought back from logs get the names of ratios."""
        if not (self.scale and self.is_back_transformed):
            return self
        ratios = {
            name: replace(key, levels=tuple(level.replace(" - ", " / ") for level in key.levels))
            for name, key in self.keys.items()
            if isinstance(key, Factor) and name in self.contrast_keys
        }
        return replace(self, keys=self.keys | ratios)

    def families(self) -> list[Array]:
        """The rows of each."""
        if not self.by:
            return [np.arange(len(self.functions))]
        rows: dict[tuple[float, ...], list[int]] = {}
        for i, key in enumerate(zip(*(stored(self.keys[name]).tolist() for name in self.by))):
            rows.setdefault(key, []).append(i)
        return [np.array(own) for own in rows.values()]

    def grouped(self, by: Names) -> Estimates:
        if by is AS_BEFORE:
            return self
        return replace(self, by=tuple(known_name("by", n, self.keys) for n in name_list(by)))

    def reporting(self, options: Reporting) -> Estimates:
        if unknown := options.keys() - Reporting.__annotations__.keys():
            raise TypeError(f"got an unexpected keyword argument '{min(unknown)}'")
        infer = np.ravel(options.get("infer", self.infer))
        if infer.dtype.kind not in "bi" or len(infer) not in (1, 2):
            raise SlrError(
                "infer must be True, False, or one of those each for intervals and tests."
            )
        check_level("level", level := options.get("level", self.level))
        side = options.get("side", self.side)
        if side not in _SIDES:
            raise SlrError(f'side must be "=", "<" or ">", not {side!r}.')
        null = np.array(options.get("null", self.null))
        if null.dtype.kind not in "fiu" or null.size not in (1, len(self.functions)):
            raise SlrError(
                f"null must be one number, or one for each of {len(self.functions)} rows."
            )
        type = options.get("type", "response" if self.is_back_transformed else "link")
        adjust = options.get("adjust", self.adjust)
        if isinstance(adjust, str) and adjust not in ADJUSTMENTS:
            adjust = adjust.upper() if adjust.upper() in ADJUSTMENTS else adjust.lower()
        return replace(
            self,
            infer=(bool(infer[0]), bool(infer[-1])),
            level=level,
            adjust=choose("adjust", adjust, ADJUSTMENTS),
            is_back_transformed=choose("type", type, ["link", "lp", "response"]) == "response",
            null=float(null.item()) if null.size == 1 else null.astype(float).ravel(),
            side=_SIDES[side],
        )


def name_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else [] if names is None else list(names)


class Report:
    """The columns of numbers, and the notes that go below them."""

    @quietly
    def __init__(self, estimates: Estimates) -> None:
        self.estimates, functions = estimates, estimates.functions
        self.back = estimates.scale if estimates.is_back_transformed else None
        self.rows = estimates.families()
        self.method = self._method() if any(estimates.infer) else "none"
        df = estimates.df.of(functions)
        self.families = [
            Simultaneous(functions[rows], df[rows], self.method, estimates.side)
            for rows in self.rows
        ]
        self.name = self.back.column if self.back else estimates.name
        values, errors = functions.estimates, functions.errors
        if self.back:
            values, slopes = self.back.back(values)
            errors = errors * np.abs(slopes)
        df = np.where(functions.is_estimable, df, np.nan)
        self.columns: dict[str, Array] = {self.name: values, "SE": errors, "df": df}
        self.is_t = (df < math.inf).any()
        if estimates.infer[0]:
            self._add_intervals()
        if estimates.infer[1]:
            self._add_tests()

    def _method(self) -> str:
        estimates, method = self.estimates, self.estimates.adjust
        if max(map(len, self.rows)) == 1:
            return "none"
        if estimates.side and method in TWO_SIDED_ONLY:
            reason = "has no one-sided form"
        elif method == "tukey" and estimates.pairs_by != estimates.by:
            reason = "holds only for all the pairs of one set of means"
        else:
            return method
        warn(f'adjust="{method}" {reason}, so "sidak" is used.')
        return "sidak"

    def _add_intervals(self) -> None:
        estimates, bounds = self.estimates, np.empty((len(self.estimates.functions), 2))
        for rows, family in zip(self.rows, self.families):
            bounds[rows] = family.bounds(family.multipliers(estimates.level))
        if self.back:
            bounds = self.back.bounds(estimates.functions.estimates, bounds)
        names = ["lower.CL", "upper.CL"] if self.is_t else ["asymp.LCL", "asymp.UCL"]
        self.columns.update(zip(names, bounds.T))

    def _add_tests(self) -> None:
        functions = self.estimates.functions
        null = np.zeros(len(functions)) + self.estimates.null
        t, p = (functions.estimates - null) / functions.errors, np.empty(len(null))
        for rows, family in zip(self.rows, self.families):
            p[rows] = family.p_values(t[rows])
        if (null := self.back.back(null)[0] if self.back else null).any():
            self.columns["null"] = null
        t = np.where(functions.is_estimable, mark_undefined(t), np.nan)
        self.columns |= {"t.ratio" if self.is_t else "z.ratio": t, "p.value": p}

    def notes(self) -> list[str]:
        estimates, notes = self.estimates, []
        if estimates.averaged:
            notes += [f"Results are averaged over the levels of: {', '.join(estimates.averaged)}"]
        if estimates.df.method:
            notes += [f"Degrees-of-freedom method: {estimates.df.method}"]
        if estimates.scale and estimates.scale.name and not self.back:
            notes += [f"Results are given on the {estimates.scale.name} (not the response) scale."]
        if estimates.stuck_on:
            notes += [
                f"Note: contrasts are still on the {estimates.stuck_on} scale. Consider using\n"
                "      regrid() if you want contrasts of back-transformed estimates."
            ]
        if estimates.infer[0]:
            notes += [f"Confidence level used: {format_number(estimates.level, 15)}"]
            if self.method != "none":
                method = "bonferroni" if self.method in METHODS else self.method
                notes += [f"Conf-level adjustment: {method} method {self._size('estimates')}"]
            if self.back:
                notes += [f"Intervals are back-transformed from the {self.back.name} scale"]
        if estimates.infer[1]:
            if self.method != "none":
                notes += [f"P value adjustment: {self.method} method {self._size('tests')}"]
            if estimates.side:
                notes += [f"P values are {'right' if estimates.side > 0 else 'left'}-tailed"]
            if self.back:
                notes += [f"Tests are performed on the {self.back.name} scale"]
        return notes

    def _size(self, noun: str) -> str:
        first = self.families[0]
        varies = any(family.count != first.count for family in self.families)
        if self.method == "scheffe":
            return "with rank (varies)" if varies else f"with rank {first.rank}"
        if self.method == "tukey":
            means = format_number(round(first.mean_count, 2))
            return "for " + (
                "varying family sizes" if varies else f"comparing a family of {means} estimates"
            )
        return f"for varying numbers of {noun}" if varies else f"for {first.count} {noun}"
