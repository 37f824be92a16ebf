"""The fitted equation."""

import re

from slr.arguments import r_arguments
from slr.design.frame import offset_columns
from slr.errors import choose
from slr.fits.capabilities import OneResponse
from slr.fits.fit import AnyFit, model_of
from slr.report.estimates import estimate_text
from slr.report.markup import Markup, markup, math_text
from slr.syntax.deparse import deparse


@r_arguments
def equation(fit: AnyFit, format: str = "text", digits: int = 3) -> Markup:
    r"""The equation as "text", or as "latex" for use in math mode. NA coefficients are left out.

    >>> fit = lm("dist ~ speed", data("cars"))
    >>> equation(fit)
    dist = -17.579 + 3.932 speed
    >>> equation(fit, "latex", digits=1)
    \widehat{\textrm{dist}} = -17.6 + 3.9\,\textrm{speed}
    """
    model = model_of(fit, "equation", OneResponse)
    is_latex = choose("format", format, ["text", "latex"]) == "latex"

    def name(text: str) -> str:
        return math_text(text) if is_latex else text

    parts = []
    for j, (label, value) in enumerate(zip(model.kept_names, model.estimates.tolist())):
        number = estimate_text(abs(value), digits)
        if is_latex:
            number = re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", number)
        times = (
            "" if j == 0 and model.design.intercept else ("\\," if is_latex else " ") + name(label)
        )
        parts.append(f"{'-' if value < 0 else '+'} {number}{times}")
    parts += [f"+ {name(deparse(model.frame.nodes[j]))}" for j in offset_columns(model.frame)]
    right = re.sub(r"^- ", "-", " ".join(parts)).removeprefix("+ ") or "0"
    response = name(model.terms.response_name)
    before, after = (name(part) if part else "" for part in model.link_written.split("{}"))
    left = before + (f"\\widehat{{{response}}}" if is_latex else response) + after
    return markup(f"{left} = {right}", "math" if is_latex else "text")
