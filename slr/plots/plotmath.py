"""The common part of R's plotmath, as matplotlib's mathtext."""

import re

from slr.arguments import r_arguments
from slr.errors import SlrError
from slr.plots.labels import Expression
from slr.syntax.deparse import deparse
from slr.syntax.parser import parse
from slr.syntax.tree import Call, Name, Node, Number, Sum, Text

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi"
    " chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
).split()
# Each # stands for an argument.
_FORMS = {
    "[": "{#}_{#}", "^": "{#}^{#}", "(": "(#)", "-": "-#", "*": "# #", "/": "#/#", "~": r"#\ #",
    "==": "#=#", "<": "#<#", ">": "#>#", "<=": r"#\leq #", ">=": r"#\geq #", "!=": r"#\neq #",
    "hat": r"\hat{#}", "bar": r"\bar{#}", "tilde": r"\tilde{#}", "sqrt": r"\sqrt{#}",
    "frac": r"\frac{#}{#}", "abs": "|#|", "log": r"\log(#)", "exp": r"\exp(#)",
}  # fmt: skip


@r_arguments
def expression(text: str, *more: str) -> str | list[str]:
    """A mathematical label from R's plotmath in quotes, or a list of several.

    >>> ax = plot([1, 2], [3, 4], xlab=expression("beta[1]"), ylab=expression("hat(y)"))
    """
    labels: list[str] = [Expression(rf"$\mathrm{{{_math(parse(t))}}}$") for t in (text, *more)]
    return labels if more else labels[0]


def _math(node: Node) -> str:
    match node:
        case Name(name) if name in _GREEK:
            return rf"\{name} "
        case Name(words) | Text(words) if not re.search(r"[\\^~\n]", words):
            return re.sub(r"([ $%#_{}])", r"\\\1", words) or r"\,"
        case Number():
            return deparse(node)
        case Sum(terms, signs):
            return "".join(sign + _math(term) for sign, term in zip(["", *signs], terms))
        case Call("paste", parts):
            return " ".join(map(_math, parts))
        case Call(name, parts) if parts and _FORMS.get(name, "").count("#") == len(parts):
            pieces = zip(_FORMS[name].split("#"), [*map(_math, parts), ""])
            return "".join(before + part for before, part in pieces)
    raise SlrError(
        f"expression() cannot draw {deparse(node)}. It takes Greek letters, text, paste and"
        f" {' '.join(_FORMS)}. For more, use matplotlib's mathtext on the axes."
    )
