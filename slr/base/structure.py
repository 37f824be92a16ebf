"""What kind of thing a value is, in R's words."""

from collections.abc import Mapping
from typing import cast

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array, shape_of
from slr.base.frames import nrow
from slr.base.shapes import cells_of
from slr.columns.coercion import labels_of
from slr.columns.convert import ColumnLike, to_value
from slr.columns.dimnames import is_data_frame, is_matrix
from slr.columns.source import Data, Source
from slr.columns.values import Factor, Time, Value, missing, stored
from slr.models.linear.lm import LinearFit
from slr.printing.numbers import format_numbers, round_significant
from slr.printing.text import pad_right, plural, printable, quoted, text_width
from slr.results.display import Printable
from slr.results.records import Record
from slr.results.values import Values, unnamed

_CLASSES = {
    "text": ["character"],
    "logical": ["logical"],
    "factor": ["factor"],
    "ordered": ["ordered", "factor"],
}
# R's classes of each class of result. A subclass that is not listed has those of its base.
_RESULT_CLASSES = {
    "AliasResult": "listof",
    "AnovaTable": "anova data.frame",
    "AovFit": "aov lm",
    "AovSeveralFit": "maov aov mlm lm",
    "AovSummary": "summary.aov listof",
    "AovTables": "summary.aov listof",
    "Bootstrap": "boot",
    "BootstrapIntervals": "bootci",
    "CallText": "call",
    "CoefficientTests": "coeftest",
    "Counts": "table",
    "CrossTable": "table",
    "Density": "density",
    "Description": "summaryDefault table",
    "Family": "family",
    "Formula": "formula",
    "FrameDescription": "table",
    "GeneralHypotheses": "glht",
    "GlmFit": "glm lm",
    "GlmSummary": "summary.glm",
    "GlsAnova": "anova.lme data.frame",
    "GlsFit": "gls",
    "GlsSummary": "summary.gls gls",
    "InfluenceMeasures": "infl",
    "Intervals": "intervals.gls",
    "LetterDisplay": "cld",
    "LinearFit": "lm",
    "LinearSummary": "summary.lm",
    "LoessFit": "loess",
    "LoessSummary": "summary.loess",
    "LogLikelihood": "logLik",
    "ManovaFit": "manova maov aov mlm lm",
    "ManovaSummary": "summary.manova",
    "MarginalMeans": "emmGrid",
    "MeansList": "emm_list list",
    "ModelTables": "tables_aov list.of",
    "NegativeBinomialFit": "negbin glm lm",
    "NegativeBinomialSummary": "summary.negbin summary.glm",
    "NoneType": "NULL",
    "OutlierTest": "outlierTest",
    "PairwiseTests": "pairwise.htest",
    "RidgeFit": "ridgelm",
    "SimultaneousIntervals": "confint.glht glht",
    "SimultaneousTests": "summary.glht glht",
    "StrataFit": "aovlist listof",
    "StrataSummary": "summary.aovlist",
    "SubsetSearch": "regsubsets",
    "SubsetSummary": "summary.regsubsets",
    "SummaryList": "listof",
    "Terms": "terms formula",
    "TestResult": "htest",
    "TukeyResult": "TukeyHSD multicomp",
    "VarianceTest": "chisqTest",
    "function": "function",
}
_SHORT = {"numeric": "num", "integer": "int", "character": "chr", "logical": "logi"}
# How many entries R shows. Numbers that need more than three digits get half as many.
_SHOWN = {"num": 10, "int": 10, "chr": 4, "logi": 6}


def _classes(value: Value) -> list[str]:
    if isinstance(value, Factor):
        return _CLASSES[value.kind]
    if isinstance(value, Time):
        return (
            ["difftime"]
            if value.is_span
            else ["POSIXct", "POSIXt"]
            if value.unit == 1
            else ["Date"]
        )
    return ["integer" if stored(value).dtype.kind in "iu" else "numeric"]


@r_arguments
def class_(x: object) -> Values:
    """R's `class` of data, of a fit or of another result.

    >>> class_(data("iris")["Species"])
    [1] "factor"
    """
    names = (kind.__name__ for kind in type(x).__mro__)
    if name := next((name for name in names if name in _RESULT_CLASSES), None):
        classes = _RESULT_CLASSES[name].split()
        if isinstance(x, LinearFit) and x.coefficients.ndim == 2:
            classes.insert(0, "mlm")
    elif is_data_frame(x):
        classes = ["data.frame"]
    elif isinstance(x, Mapping | Record):
        classes = ["list"]
    else:
        classes = ["matrix", "array"] if is_matrix(x) else _classes(to_value(x))
    return unnamed(np.array(classes, dtype=object))


class Structure(Printable):
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines

    def lines(self, digits: int | None = None) -> list[str]:
        return list(self._lines)


@r_arguments
def str_(x: ColumnLike | Data) -> Structure:
    """R's `str`: the type and the first values of a vector, or of each column of a frame.

    >>> str_(data("cars"))
    'data.frame':   50 obs. of  2 variables:
     $ speed: int  4 4 7 7 8 9 10 10 10 11 ...
     $ dist : int  2 10 4 22 16 10 18 26 34 17 ...
    """
    if not (is_data_frame(x) or isinstance(x, Mapping)):
        size = ", ".join(f"1:{count}" for count in shape_of(x))
        return Structure([" " + _glimpse(cells_of(x), "" if size in ("", "1:1") else f" [{size}]")])
    source = Source(x)
    if isinstance(x, Mapping):
        title = f"List of {len(x)}"
        texts = [str_(cast(ColumnLike, part)).lines()[0].lstrip() for part in x.values()]
    else:
        title = f"'data.frame':\t{nrow(x)} obs. of  {plural(len(source.names), 'variable')}:"
        texts = [_glimpse(cells_of(source.column(name)), " ") for name in source.names]
    width = max(map(text_width, source.names), default=0)
    rows = [
        f" $ {pad_right(printable(name), width)}: {text}" for name, text in zip(source.names, texts)
    ]
    return Structure([title, *rows])


def _glimpse(value: Value, size: str) -> str:
    kind = _classes(value)[0]
    if isinstance(value, Time):
        heading, cells = f"{kind}, format:", [quoted(text) for text in labels_of(value[:2])]
    elif isinstance(value, Factor) and kind in ("factor", "ordered"):
        heading, cells = _levels_heading(value), labels_of(value[:10].level_numbers())
    else:
        heading, first = _SHORT[kind] + size, value[: _SHOWN[_SHORT[kind]]]
        cells = _number_texts(stored(first)) if kind == "numeric" else labels_of(first)
        if kind == "character":
            cells = [
                text if absent else quoted(text) for text, absent in zip(cells, missing(first))
            ]
    return " ".join([heading, *cells, *(["..."] if len(value) > len(cells) else [])])


def _number_texts(numbers: Array) -> list[str]:
    sizes = np.abs(numbers[np.isfinite(numbers) & (numbers != 0)])
    are_short = (np.abs(np.log10(sizes)) < 10).all() and np.allclose(
        sizes, round_significant(sizes, 3), 9e-16, 0
    )
    texts = [text.strip() for text in format_numbers(numbers if are_short else numbers[:5], 3)]
    return [_without_idle_zeros(text) if "." in text else text for text in texts]


def _without_idle_zeros(text: str) -> str:
    return text.removesuffix("e+00") if "e" in text else text.rstrip("0").removesuffix(".")


def _levels_heading(value: Factor) -> str:
    """Levels are named until they take more than 13 characters, with quotes and commas."""
    ends = np.cumsum([len(level) + 3 for level in value.levels[:6]])
    shown = [quoted(level) for level in value.levels[: np.searchsorted(ends, 13, "right") + 1]]
    if len(shown) < len(value.levels):
        shown.append("..")
    name, separator = ("Ord.factor", "<") if value.kind == "ordered" else ("Factor", ",")
    return f"{name} w/ {plural(len(value.levels), 'level')} {separator.join(shown)}:"
