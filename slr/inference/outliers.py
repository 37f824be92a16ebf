"""The Bonferroni test for outliers."""

import numpy as np
import scipy

from slr.arguments import r_arguments
from slr.arrays import quietly
from slr.errors import SlrError
from slr.fits.fit import AnyFit
from slr.inference.influence import Influence
from slr.printing.numbers import format_number, round_significant
from slr.results.containers import Table, Vector
from slr.results.records import Fields


class OutlierTest(Fields[object]):
    rstudent: Vector
    p: Vector
    bonf_p: Vector
    signif: bool
    cutoff: float

    def lines(self, digits: int | None = None) -> list[str]:
        p, bonferroni = (round_significant(values, digits or 5) for values in (self.p, self.bonf_p))
        table = Table(
            {
                "rstudent": self.rstudent.to_numpy(),
                "unadjusted p-value": p,
                "Bonferroni p": bonferroni,
            },
            self.rstudent.index,
        )
        if self.signif:
            return table.lines()
        return [
            f"No Studentized residuals with Bonferroni p < {format_number(self.cutoff)}",
            "Largest |rstudent|:",
            *table.lines(),
        ]


@r_arguments
@quietly
def outlierTest(
    fit: AnyFit, cutoff: float = 0.05, n_max: float = 10, order: bool = True
) -> OutlierTest:
    """Bonferroni tests of the largest studentized residuals.

    >>> outlierTest(lm("Ozone ~ Wind + Temp", data("airquality")))
        rstudent unadjusted p-value Bonferroni p
    117 5.203032         8.9544e-07   0.00010387
    """
    influence = Influence(fit, "outlierTest")
    t = influence.studentised
    usable = np.flatnonzero(np.isfinite(t))
    if not len(usable):
        raise SlrError(
            "There are no studentized residuals: the fit is perfect, or has too few rows."
        )
    count = int(max(1, min(n_max, len(usable))))
    largest = np.sort(usable[np.argpartition(-np.abs(t[usable]), count - 1)[:count]])
    largest = largest[np.argsort(-np.abs(t[largest]), kind="stable")]
    p = 2 * scipy.special.stdtr(influence.model.outlier_df, -np.abs(t[largest]))
    significant = int((len(usable) * p <= cutoff).sum())
    shown = np.arange(max(significant, 1)) if order else np.argsort(largest[: max(significant, 1)])
    labels, p = influence.model.frame.labels[influence.rows][largest[shown]], p[shown]
    values = {
        "rstudent": t[largest[shown]],
        "p": p,
        "bonf.p": np.where(len(usable) * p > 1, np.nan, len(usable) * p),
    }
    return OutlierTest(
        {
            **{name: Vector(v, labels) for name, v in values.items()},
            "signif": significant > 0,
            "cutoff": cutoff,
        }
    )
