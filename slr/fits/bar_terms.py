"""Terms such as `(1 | g)` and `x | year`, in which other packages use `|` for grouping."""

from slr.columns.values import is_logical
from slr.design.frame import ModelData
from slr.errors import SlrError
from slr.expressions.evaluate import evaluate
from slr.syntax.deparse import deparse
from slr.syntax.tree import Call


def check_bar_terms(frame: ModelData) -> None:
    """Outside I(), `|` needs logical operands, since 0 and 1 can also be the labels of groups."""
    for index in frame.terms.predictors:
        node = frame.terms.variables[index]
        if isinstance(node, Call) and node.function == "|":
            lookup = frame.specimen.as_read()
            if not all(is_logical(evaluate(operand, lookup)) for operand in node.arguments):
                raise SlrError(
                    f"In {deparse(node)}, | has an operand that is not TRUE or FALSE, and this"
                    " model has no random effects or grouping. Add a group as a term, as in"
                    f" factor(g). For 'or', write I({deparse(node)})."
                )
