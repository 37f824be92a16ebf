"""A finished search as users see it, and its summary."""

import functools
from collections.abc import Iterator

import numpy as np
import pandas as pd

from slr.arguments import OwnMethods, r_arguments
from slr.arrays import Array, quietly
from slr.fits.request import CallText
from slr.models.subsets.search import Found, whole_number
from slr.printing.cells import cell_texts, label_texts
from slr.printing.layout import matrix_lines
from slr.printing.numbers import mark_undefined
from slr.results.containers import DataTable, Table, lines_of, make_result_table
from slr.results.display import Printable
from slr.results.forms import TidyOptions
from slr.results.records import Fields, Record, Tabular
from slr.results.values import Values, unnamed


class _Stars(Table):
    """A matrix of text, which R quotes and sets to the left."""

    def lines(self, digits: int | None = None) -> list[str]:
        columns = [cell_texts(column, digits, quote=True) for _, column in self.items()]
        is_text = all(dtype.kind not in "bif" for dtype in self.dtypes)
        if self.empty or not is_text:
            return super().lines(digits)
        return matrix_lines(label_texts(self.index), label_texts(self.columns), columns, False)


class SubsetSearch(Printable, Tabular, Record[object], OwnMethods):
    """The result of regsubsets(), for summary(), coef(), vcov(), predict() and plot()."""

    _methods = ("summary",)

    def __init__(self, found: Found, call: CallText | None) -> None:
        self._found, self.call, names = found, call, found.source.names
        self.xnames = unnamed([names[j] for j in found.order])
        self.method, self.nbest = found.method, found.nbest
        self.intercept, self.nn = bool(found.intercept), found.source.observation_count
        # R counts the intercept in these two.
        self.np, self.nvmax = len(names), found.nvmax + found.intercept
        triangle = found.source.triangle
        self.nullrss = float(triangle.centred_lengths[-1] ** 2)
        self.sserr = triangle.residual_length() ** 2

    def __iter__(self) -> Iterator[str]:
        yield from "np nvmax nbest xnames method sserr intercept nullrss nn".split()
        if self.call is not None:
            yield "call"

    @functools.cached_property
    def _squares(self) -> Array:
        if self._found.rss is not None:
            return self._found.rss
        select = self._found.source.triangle.select
        subsets = (np.flatnonzero(flags).tolist() for flags in self._found.subsets)
        return np.array([select(columns).residual_length() ** 2 for columns in subsets])

    def lines(self, digits: int | None = None) -> list[str]:
        found = self._found
        shown = found.order[1:] or found.order  # R passes over the first, intercept or not
        forced = {
            "Forced in": np.isin(shown, found.forced_in),
            "Forced out": np.isin(shown, found.forced_out),
        }
        call = [] if self.call is None else ("Call: " + str(self.call)).splitlines()
        ending = " (and intercept)" if self.intercept else ""
        return [
            "Subset selection object",
            *call,
            f"{self.np - self.intercept} Variables {ending}",
            *lines_of(Table(forced, self.xnames[-len(shown) :].tolist())),
            f"{self.nbest} subsets of each size up to {found.nvmax}",
            f"Selection Algorithm: {self.method}",
        ]

    @r_arguments
    @quietly
    def summary(
        self,
        all_best: bool = True,
        matrix: bool = True,
        matrix_logical: bool = False,
        df: int | None = None,
    ) -> SubsetSummary:
        """As `summary(search)`. `df` replaces the degrees of freedom about the mean."""
        found, first = self._found, self._found.intercept
        ranks = found.subsets.sum(axis=1)
        places = np.arange(len(ranks)) - np.searchsorted(ranks, ranks) + 1
        shown = slice(None) if all_best else places == 1
        ranks, places, rss = ranks[shown], places[shown], self._squares[shown].copy()
        which = Table(found.subsets[shown][:, found.order], ranks - first, self.xnames.tolist())
        n = self.nn if df is None else whole_number("df", df) + first
        spare = n - found.source.triangle.rank
        variance = self.sserr / spare if spare > 0 else np.nan
        unexplained = rss / self.nullrss
        figures = {
            "rsq": 1 - unexplained,
            "rss": rss,
            "adjr2": 1 - unexplained * (n - first) / np.where(n > ranks, n - ranks, np.nan),
            "cp": rss / variance - n + 2 * ranks,
            "bic": n * np.log(unexplained) + ranks * np.log(n),
        }
        flags = which.to_numpy()[:, first:]
        outmat = _Stars(
            flags if matrix_logical else np.where(flags, "*", " "),
            [f"{rank - first}  ( {place} )" for rank, place in zip(ranks, places)],
            which.columns[first:],
        )
        return SubsetSummary(
            {
                "which": which,
                **{name: unnamed(mark_undefined(values)) for name, values in figures.items()},
                "outmat": outmat if matrix else None,
                "obj": self,
            }
        )

    def table(self) -> pd.DataFrame:
        return self.summary().table()

    def tidy(self, options: TidyOptions) -> DataTable:
        options.check_ready(None)
        best = self.summary()
        figures = {
            "r.squared": best.rsq,
            "adj.r.squared": best.adjr2,
            "BIC": best.bic,
            "mallows_cp": best.cp,
        }
        columns = {
            name: np.asarray(values) for name, values in (dict(best.which) | figures).items()
        }
        return make_result_table(columns, len(best.rss))


class SubsetSummary(Fields[object]):
    """A row or an entry for each subset, by size and then best first."""

    which: Table
    rsq: Values
    rss: Values
    adjr2: Values
    cp: Values
    bic: Values
    outmat: Table | None
    obj: SubsetSearch

    def lines(self, digits: int | None = None) -> list[str]:
        return [*self.obj.lines(), *lines_of(self.outmat)]

    def table(self) -> pd.DataFrame:
        figures = {name: np.asarray(self[name]) for name in ("rsq", "rss", "adjr2", "cp", "bic")}
        shown = self.which if self.outmat is None else self.outmat
        return pd.concat([pd.DataFrame(shown), pd.DataFrame(figures, shown.index)], axis=1)
