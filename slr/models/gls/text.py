"""The pieces of nlme's printouts."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from slr.arguments import unwrap_proxy
from slr.arrays import Array
from slr.fits.model import Model
from slr.fits.request import Request
from slr.models.gls.structures import Correlation
from slr.printing.layout import matrix_lines
from slr.printing.numbers import format_number, format_numbers, round_decimals, zap_small
from slr.printing.values import series_lines
from slr.results.containers import Vector, lines_of
from slr.results.display import MOST_CELLS
from slr.results.unlabeled import to_row_result
from slr.settings import settings
from slr.syntax.deparse import deparse_lines
from slr.syntax.formula import Formula
from slr.syntax.tree import Node, Word


class AnnotatedVector(Vector):
    """A vector that prints R's attributes below it. A part of it, or a sum, does not."""

    _metadata: ClassVar[list[str]] = [*Vector._metadata, "_notes", "_has_names"]
    _notes: Mapping[str, object]
    _has_names: bool

    def lines(self, digits: int | None = None) -> list[str]:
        lines = series_lines(self, self._has_names, MOST_CELLS, digits)
        for name, note in self._notes.items():
            lines += [f'attr(,"{name}")', *lines_of(note, digits)]
        return lines


def annotated(vector: Vector, has_names: bool = True, **notes: object) -> Vector:
    result = AnnotatedVector(vector.to_numpy(), vector.index, copy=True)
    result._notes, result._has_names = notes, has_names
    return to_row_result(result, unwrap_proxy(vector)._origin)


def _joined(node: Node) -> str:
    return " ".join(deparse_lines(node))


def heading_lines(request: Request, is_restricted: bool) -> list[str]:
    sources = request.sources
    return [
        f"Generalized least squares fit by {'REML' if is_restricted else 'maximum likelihood'}",
        f"  Model: {_joined(request.written.node)} ",
        f"  Data: {_joined(sources.get('data', Word('NULL')))} ",
        *([f"  Subset: {_joined(sources['subset'])} "] if "subset" in sources else []),
    ]


def structure_lines(
    correlation: Correlation | None, variance: Node | None, digits: int | None
) -> list[str]:
    lines = []
    if correlation is not None:
        lines += [
            f"Correlation Structure: {correlation.title}",
            f" Formula: {correlation.form.text} ",
            " Parameter estimate(s):",
            *correlation.parameter.lines(digits),
        ]
    if variance is not None:
        formula = Formula(None, variance).text
        lines += ["Variance function:", " Structure: fixed weights", f" Formula: {formula} "]
    return lines


def closing_lines(model: Model, sigma: float) -> list[str]:
    return [
        f"Degrees of freedom: {model.observation_count} total; {model.df_residual} residual",
        f"Residual standard error: {format_number(sigma)} ",
    ]


def table_lines(rows: Sequence[str], columns: Mapping[str, Array], least_p: str = "") -> list[str]:
    """p-values have four decimals, and one that rounds to 0 is shown as `least_p`, if given."""
    cells = []
    for name, values in columns.items():
        if values.dtype.kind not in "fi":
            cells.append(values.tolist())
            continue
        is_p, is_known = name == "p-value", ~np.isnan(values)
        shown = round_decimals(values, 4) if is_p else zap_small(values, settings.digits)
        texts = np.full(len(values), "", dtype=object)
        texts[is_known] = format_numbers(shown[is_known])
        if is_p and least_p:
            texts[shown == 0] = least_p
        cells.append(texts.tolist())
    return matrix_lines(rows, list(columns), cells)
