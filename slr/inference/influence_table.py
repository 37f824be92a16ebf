"""All the measures of influence in one table, with R's flags for the large ones."""

import numpy as np
import scipy

from slr.arguments import r_arguments
from slr.arrays import quietly
from slr.fits.fit import AnyFit
from slr.fits.request import CallText
from slr.inference.influence import Influence
from slr.printing.abbreviate import abbreviate
from slr.printing.cells import label_texts
from slr.printing.layout import matrix_lines
from slr.printing.numbers import format_numbers, round_decimals
from slr.printing.statistics import table_digits
from slr.results.containers import Table
from slr.results.display import MOST_CELLS, as_pandas_shows, is_long
from slr.results.records import Fields
from slr.results.unlabeled import row_table
from slr.syntax.names import syntactic_names


class InfluenceMeasures(Fields[object]):
    """`infmat` holds the measures, and `is_inf` whether each is large."""

    infmat: Table
    is_inf: Table
    call: CallText

    def lines(self, digits: int | None = None) -> list[str]:
        table = self.infmat.set_axis(syntactic_names(self.infmat.columns), axis=1)
        table["inf"] = np.where(self.is_inf.any(axis=1), "*", " ")
        return [*self._title("Influence measures"), "", *table.lines(table_digits(digits, 4))]

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if not is_long(len(self.infmat)):
            return {}
        return as_pandas_shows(self.infmat.assign(inf=self.is_inf.any(axis=1).to_numpy()))

    def _title(self, subject: str) -> list[str]:
        return [f"{subject} of", f"\t {' '.join(self.call.lines())} :"]

    def summary(self) -> InfluentialRows:
        """The rows that have a large measure."""
        rows = self.is_inf.any(axis=1).to_numpy()
        return InfluentialRows(
            {"infmat": self.infmat[rows], "is.inf": self.is_inf[rows], "call": self.call}
        )


class InfluentialRows(InfluenceMeasures):
    def lines(self, digits: int | None = None) -> list[str]:
        title, table = self._title("Potentially influential observations"), self.infmat
        if table.empty:
            return [*title, "NONE", "numeric(0)"]
        shown = table if table.size <= MOST_CELLS else table.head(20)
        texts = format_numbers(
            round_decimals(shown.to_numpy().T.ravel(), digits or max(2, table_digits(None, 0) - 5))
        )
        marks = np.where(self.is_inf.to_numpy()[: len(shown)].T.ravel(), "_*", "")
        cells = np.char.add(texts, marks).reshape(-1, len(shown)).tolist()
        omitted = [f" [ omitted {len(table) - len(shown)} rows ]"] * (len(shown) < len(table))
        return [
            *title,
            "",
            *matrix_lines(label_texts(shown.index), list(table.columns), cells, right=False),
            *omitted,
        ]


@r_arguments
@quietly
def influence_measures(fit: AnyFit) -> InfluenceMeasures:
    """dfbetas, dffits, covratio, Cook's distance and leverage. summary() keeps the flagged rows.

    >>> list(summary(influence_measures(lm("Volume ~ Girth", data("trees")))).infmat.index)
    [31]
    """
    influence = Influence(fit, "influence_measures")
    n, k = int(np.count_nonzero(influence.hat)), influence.model.rank
    spare = np.float64(n - k)
    dfbetas, dffits, ratios, cooks = (
        influence.dfbeta(scaled=True),
        influence.dffits,
        influence.covratio,
        influence.cooks,
    )
    large = [
        *(np.abs(dfbetas.T) > 1),
        np.abs(dffits) > 3 * np.sqrt(k / spare),
        np.abs(1 - ratios) > 3 * k / spare,
        cooks > scipy.special.fdtri(k, spare, 0.5),
        influence.hat > 3 * k / n,
    ]
    short = abbreviate(
        ["1_" if name == "(Intercept)" else name for name in influence.model.kept_names]
    )
    columns = [*(f"dfb.{name}" for name in short), "dffit", "cov.r", "cook.d", "hat"]
    table = influence.table(np.array([*dfbetas.T, dffits, ratios, cooks, influence.hat]).T, columns)
    if len(table) > len(dffits):
        # A row that na_exclude puts back changes nothing by its absence.
        excluded = influence.vector(np.ones(len(dffits))).isna().to_numpy()
        table.iloc[excluded, k : k + 3] = [np.nan, 1, np.nan]
    frame = influence.model.frame
    flags = row_table(np.array(large).T, frame.labels[influence.rows], frame.origin, columns)
    flags = influence.model.padded(flags, 0).astype(bool)
    return InfluenceMeasures(
        {"infmat": table, "is.inf": flags, "call": influence.model.request.call}
    )
