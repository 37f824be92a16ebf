"""Cells of text as a Markdown, LaTeX or HTML table. Unless asked, what they hold stays text."""

import html
import re
from collections.abc import Callable, Sequence

import pandas as pd

from slr.errors import SlrError, choose
from slr.results.workbook import plain_frame

_LATEX = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "|": r"\textbar{}", "<": r"\textless{}", ">": r"\textgreater{}",
    '"': r"\texttt{\char34}", "`": r"\textasciigrave{}",
    **{char: "\\" + char for char in "&%$#_{}"},
    # At the start of a row, these would be read as part of the line break before it.
    **{char: "{" + char + "}" for char in "[]*"},
}  # fmt: skip
_MATH = {
    "\\": r"\backslash{}", "~": r"{\sim}", "^": r"{}^{\wedge}", "-": r"\textrm{-}",
    '"': r'\texttt{"}', "`": r"\grave{\;}", "\n": r"\;",
    **{char: "\\" + char for char in "&%$#_{}"},
    **{char: "{" + char + "}" for char in "|<>"},
}  # fmt: skip
_SIGNS = re.escape("".join(_MATH))
_MATH_PARTS = rf"\^(-?\d+(?:\.\d+)?)|([{_SIGNS}])|([^{_SIGNS}]+)"


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in text).replace("--", "-{}-")


def math_text(text: str) -> str:
    """For math mode. MathJax knows few of LaTeX's commands for text, so signs stay outside it."""
    parts = []
    for power, sign, plain in re.findall(_MATH_PARTS, text):
        if plain:
            parts.append(f"\\textrm{{{plain}}}")
        else:
            parts.append(f"{{}}^{{{power}}}" if power else _MATH[sign])
    return "".join(parts)


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]|$~^@]", r"\\\g<0>", text.replace("&", "&amp;").replace("<", "&lt;"))


def _within_cell(markdown: str) -> str:
    """A bare bar would end the cell."""
    return re.sub(r"(?<!\\)\|", r"\\|", markdown)


_ESCAPES: dict[str, Callable[[str], str]] = {
    "pipe": markdown_text,
    "latex": latex_text,
    "html": html.escape,
}


class Markup(str):
    """Text that prints as it is and that a notebook renders."""

    kind = "text"
    _cells: Sequence[Sequence[str]] = ()  # of a table, from its header down, as plain text

    def __repr__(self) -> str:
        return str(self)

    def to_frame(self) -> pd.DataFrame:
        """The cells of a table as text, with any note as a last row."""
        if not self._cells:
            raise SlrError("This is not a table. For the coefficients as a frame, use tidy(fit).")
        header, *rows = self._cells
        frame = plain_frame(pd.DataFrame(rows, columns=header))
        if header[0]:
            return frame
        return frame.iloc[:, 1:].set_axis(frame.iloc[:, 0].tolist())

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        types = {"pipe": "text/markdown", "html": "text/html"}
        if self.kind == "math":
            return {"text/latex": f"$${self}$$"}
        return {types[self.kind]: str(self)} if self.kind in types else {}


def markup(text: str, kind: str) -> Markup:
    result = Markup(text)
    result.kind = kind
    return result


def format_named(given: str, also: Sequence[str] = ()) -> str:
    return choose(
        "format", "pipe" if given == "markdown" else given, [*also, "pipe", "latex", "html"]
    )


def table_markup(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    align: Sequence[str],
    kind: str,
    caption: str | None,
    note: str = "",
    *,
    escape: bool = True,
    booktabs: bool = False,
) -> Markup:
    from tabulate import tabulate

    escapes = _ESCAPES if escape else {"pipe": _within_cell}

    def safe(text: str) -> str:
        return escapes.get(kind, str)(re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text))

    cells = [[safe(cell) for cell in row] for row in rows]
    style = {"text": "simple", "latex": "latex_raw", "html": "unsafehtml"}.get(kind, kind)
    table = str(
        tabulate(
            cells,
            list(map(safe, header)),
            style,
            disable_numparse=True,
            colalign=align if cells else None,
        )
    )
    plain = [header, *rows, *([[note, *[""] * (len(header) - 1)]] if note else [])]
    caption, note = safe(caption or ""), safe(note)
    if kind == "html":
        titled = f"<table>\n<caption>{caption}</caption>" if caption else "<table>"
        parts = [table.replace("<table>", titled, 1), note and f"<p>{note}</p>"]
    elif kind == "latex":
        for rule in ["top", "mid", "bottom"] if booktabs else []:
            table = table.replace("\n\\hline\n", f"\n\\{rule}rule\n", 1)
        parts = [table, note and f"\\par {note}"]
        parts = (
            ["\\begin{table}", "\\centering", f"\\caption{{{caption}}}", *parts, "\\end{table}"]
            if caption
            else parts
        )
    else:
        parts = [
            caption and f"{'Table: ' * (kind == 'pipe')}{caption}\n",
            table,
            note and f"\n{note}",
        ]
    result = markup("\n".join(filter(None, parts)), kind)
    result._cells = plain
    return result
