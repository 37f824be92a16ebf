"""What users say about the errors: their correlation, and their variance."""

from dataclasses import dataclass

from slr.arguments import OwnMethods, r_arguments
from slr.errors import SlrError
from slr.results.containers import Vector
from slr.results.display import Printable
from slr.syntax.formula import Formula, as_formula, is_formula
from slr.syntax.parser import parse
from slr.syntax.tree import Call, Node, Number, Sum

# The name that R prints for each class, and that of its parameter.
_NAMES = {
    "corAR1": ("AR(1)", "Phi"),
    "corARMA": ("ARMA(1,0)", "Phi1"),
    "corCompSymm": ("Compound symmetry", "Rho"),
}


@dataclass(frozen=True, repr=False)
class Correlation(Printable, OwnMethods):
    """A correlation structure for gls(). In a fit, `value` is the estimate."""

    kind: str
    value: float
    form: Formula
    fixed: bool
    unconstrained: float | None = None  # the estimate, on the scale of the search

    @property
    def title(self) -> str:
        return _NAMES[self.kind][0]

    @property
    def parameter(self) -> Vector:
        return Vector([self.value], [_NAMES[self.kind][1]])

    @property
    def time(self) -> Node | None:
        node, *_ = _arguments(self.form.right, "|") or [self.form.right]
        return None if node == Number(1) else node

    @property
    def groups(self) -> list[Node]:
        sides = _arguments(self.form.right, "|")
        return _nested(sides[1]) if sides else []

    def lines(self, digits: int | None = None) -> list[str]:
        if self.unconstrained is None and not self.value:
            return [f"Uninitialized correlation structure of class {self.kind}"]
        heading = f"Correlation structure of class {self.kind} representing"
        return [heading, *self.parameter.lines(digits)]


def _arguments(node: object, *functions: str) -> tuple[Node, ...]:
    """Empty unless the node calls one of these functions."""
    return node.arguments if isinstance(node, Call) and node.function in functions else ()


def _nested(node: Node) -> list[Node]:
    return [group for part in _arguments(node, "/", ":", "(") for group in _nested(part)] or [node]


def _correlation(kind: str, value: float, form: str | Formula, fixed: bool) -> Correlation:
    if not -1 < value < 1:
        raise SlrError(f"The value of {kind}() must lie between -1 and 1, not {value!r}.")
    if not is_formula(form) or as_formula(form).response is not None:
        raise SlrError(f'form must be as in "~ 1", "~ t", "~ 1 | g" or "~ t | g", not {form!r}.')
    result = Correlation(kind, float(value), as_formula(form), fixed)
    if any(isinstance(node, Sum) for node in (result.time, *result.groups)):
        raise SlrError(
            "form takes one time, and groups nested as in a/b. Put arithmetic inside I()."
        )
    return result


@r_arguments
def corAR1(value: float = 0, form: str | Formula = "~1", fixed: bool = False) -> Correlation:
    """For gls(): errors k steps apart have the correlation Phi^k.

    `form` is "~ t" for integer times or dates, or "~ 1" for the order of the rows. With dates, a
    step is the sampling interval. With "| g", each group is a series of its own. If `fixed`, Phi
    is `value` and is not estimated.

    >>> corAR1(0.5, form="~ Year")
    Correlation structure of class corAR1 representing
    Phi
    0.5
    """
    return _correlation("corAR1", value, form, fixed)


@r_arguments
def corARMA(
    value: float = 0, form: str | Formula = "~1", p: int = 0, q: int = 0, fixed: bool = False
) -> Correlation:
    """corAR1() under its other name. Only p=1 and q=0 are taken.

    >>> corARMA(p=1) == corAR1()
    True
    """
    if (p, q) != (1, 0):
        raise SlrError(
            f"corARMA() takes only p=1 and q=0, not p={p} and q={q}. For other orders, use ARIMA"
            " in statsmodels."
        )
    return _correlation("corAR1", value, form, fixed)


@r_arguments
def corCompSymm(value: float = 0, form: str | Formula = "~1", fixed: bool = False) -> Correlation:
    """For gls(): any two errors in a group, as in form="~ 1 | g", have the correlation Rho.

    >>> corCompSymm(0.3, form="~ 1 | Tree")
    Correlation structure of class corCompSymm representing
    Rho
    0.3
    """
    return _correlation("corCompSymm", value, form, fixed)


@r_arguments
def varFixed(value: str | Formula) -> Formula:
    """For the weights of gls(): the variance of an error is in proportion to a variable.

    >>> varFixed("~ speed")
    ~speed
    """
    if not is_formula(value) or as_formula(value).response is not None:
        raise SlrError(f'varFixed() takes a formula such as "~ v", not {value!r}.')
    return as_formula(value)


def checked_correlation(given: object) -> Correlation | None:
    if given is None or isinstance(given, Correlation):
        return given
    written = repr(given) if isinstance(given, str) else f"a {type(given).__name__}"
    raise SlrError(
        f"correlation must be corAR1(...) or corCompSymm(...), with no quotes, not {written}."
        " gls() has no other structure."
    )


def variance_of(weights: object) -> Node | None:
    """The variable in "~ v" or "varFixed(~ v)"."""
    if weights == "NULL":
        return None
    node = parse(weights) if isinstance(weights, str) else getattr(weights, "node", None)
    if len(inside := _arguments(node, "varFixed")) == 1:
        node = inside[0]
    if len(sides := _arguments(node, "~")) == 1:
        variable = sides[0]
        if isinstance(variable, Sum) or _arguments(variable, "|"):
            raise SlrError("weights takes one variable and no groups. Put arithmetic inside I().")
        return variable
    if isinstance(node, Call) and node.function[:3] == "var" and node.function[3:4].isupper():
        raise SlrError(
            f'gls() does not fit {node.function}(). It takes a known variance, as in weights="~ v".'
        )
    raise SlrError(
        'In gls(), weights is a formula for the variance, as in weights="~ v". That is the'
        ' inverse of the weights of lm(): for weights w, write "~ I(1/w)".'
    )
