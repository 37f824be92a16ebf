"""Columns that depend on others: exactly (alias) or nearly (vif)."""

from fractions import Fraction

import numpy as np

from slr.arguments import r_arguments
from slr.errors import SlrError, listing, warn
from slr.fits.capabilities import Linearised
from slr.fits.fit import AnyFit, model_of
from slr.fits.model import Model
from slr.printing.layout import matrix_lines
from slr.results.containers import Table, Vector
from slr.results.records import Fields
from slr.syntax.formula import Formula


class AliasResult(Fields[object]):
    Model: Formula
    Complete: Table

    def lines(self, digits: int | None = None) -> list[str]:
        lines = ["Model :", *self.Model.lines(), ""]
        if "Complete" not in self._values:
            return lines
        table = self.Complete
        texts = [
            [str(_fraction(value)) for value in column] for column in table.to_numpy().T.tolist()
        ]
        width = max((len(text) for column in texts for text in column), default=0)
        cells = [[text.rjust(width) for text in column] for column in texts]
        return [
            *lines,
            "Complete :",
            *matrix_lines(list(table.index), list(table.columns), cells, right=False),
            "",
        ]


def _fraction(value: float) -> Fraction:
    return Fraction(value).limit_denominator(10**6)


@r_arguments
def alias(fit: AnyFit) -> AliasResult:
    """Each column with an NA coefficient as a combination of the others, in the field `Complete`.

    >>> alias(lm("mpg ~ wt + I(2 * wt)", data("mtcars"))).Complete.round(9)
              (Intercept) wt
    I(2 * wt)           0  2
    """
    model = model_of(fit, "alias", Linearised)
    triangle, fields = model.decomposition.triangle, {"Model": model.terms.formula}
    if not triangle.dropped:
        return AliasResult(fields)
    directions = triangle.null_directions()
    if triangle.intercept:
        directions[0] -= triangle.shifts[: len(directions)] @ directions
    table = Table(
        -directions[triangle.kept].T,
        model.aliased_names,
        model.kept_names,
    )
    return AliasResult({**fields, "Complete": table})


def require_full_rank(model: Model, purpose: str) -> None:
    if model.rank < len(model.names):
        names = listing(model.aliased_names)
        raise SlrError(
            f"{purpose} needs every coefficient, but these are aliased (NA): {names}. See"
            " alias(fit), and drop a term."
        )


@r_arguments
def vif(fit: AnyFit) -> Vector | Table:
    """Variance inflation factors; a table of generalised ones if a term has several columns.

    >>> vif(lm("mpg ~ wt + hp + disp", data("mtcars")))
          wt       hp     disp
    4.844618 2.736633 7.324517
    """
    model = model_of(fit, "vif", Linearised)
    require_full_rank(model, "vif()")
    spans, decomposition = model.design.spans, model.decomposition
    if len(spans) < 2:
        raise SlrError("vif() needs a model of two terms or more.")
    if not model.design.intercept:
        warn("The model has no intercept, so its variance inflation factors may mean little.")
    centred = (
        decomposition.triangle.r[int(model.design.intercept) : model.rank, : model.rank]
        / decomposition.lengths
    )
    # A term's cross-products, times the same block of their inverse (Fox and Monette, 1992).
    blocks = [(centred[:, span].T, decomposition.unit_inverse[span]) for span in spans]
    factors = np.exp(
        [sum(np.linalg.slogdet(block @ block.T)[1] for block in pair) for pair in blocks]
    )
    df = np.array([len(span) for span in spans])
    if (df == 1).all():
        return Vector(factors, model.terms.term_labels, name="vif")
    return Table(
        {"GVIF": factors, "Df": df, "GVIF^(1/(2*Df))": factors ** (1 / (2 * df))},
        model.terms.term_labels,
    )
