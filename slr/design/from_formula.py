"""The terms and model frame of a formula, as a user gives it to a fit, a test or a plot."""

from slr.design.frame import ModelData
from slr.design.row_arguments import row_argument
from slr.errors import choose, refuse_given, warn
from slr.expressions.lookup import Lookup
from slr.syntax.formula import Formula, as_formula, is_formula
from slr.syntax.site import Env
from slr.syntax.terms import Terms, terms_of


def checked_terms(formula: Formula, lookup: Lookup) -> Terms:
    terms = terms_of(formula, lookup.source.names if formula.has_dot else ())
    for message in terms.warnings:
        warn(message)
    return terms


def na_action_name(given: object) -> str:
    name = str(getattr(given, "__name__", given)).removeprefix("na.").removeprefix("na_")
    return "na." + choose("na_action", name, ["omit", "exclude", "fail"])


def frame_in(
    lookup: Lookup, terms: Terms, subset: object, na_action: object, drops_levels: bool
) -> ModelData:
    arguments = {} if subset is None else {"subset": row_argument("subset", subset, lookup)}
    return ModelData(terms, lookup, arguments, na_action_name(na_action or "omit"), drops_levels)


def formula_frame(
    formula: object, data: object, subset: object = None, env: Env | None = None
) -> ModelData:
    lookup = Lookup(data, env)
    return frame_in(lookup, checked_terms(as_formula(formula), lookup), subset, None, True)


def check_formula_arguments(x: object, **arguments: object) -> None:
    """Those such as `data` and `subset` have no use beside vectors."""
    if not is_formula(x):
        refuse_given('it goes with a formula, such as "y ~ x"', **arguments)
