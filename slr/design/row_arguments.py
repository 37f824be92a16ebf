"""Arguments with a value for each row, such as weights, as expressions that a frame can read."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from slr.columns.values import stored
from slr.errors import SlrError
from slr.expressions.lookup import Labelling, Lookup, variable_named
from slr.results.pairing import get_first_row_number, numbered
from slr.results.values import is_row_numbers
from slr.syntax.formula import Formula
from slr.syntax.parser import parse
from slr.syntax.tree import Call, Name, Node

# An R expression in quotes, or a list, array, Series or single number.
type RowValues = str | Formula | Iterable[object] | float

# An Index as subset. It holds labels, so it has no values of its own.
SUBSET_LABELS = Name("(subset labels)")
_GIVEN = frozenset([SUBSET_LABELS, Name("(subset)"), Name("(weights)"), Name("(offset)")])


def given_node(name: str) -> Name:
    """The name under which an argument is read, if it was given as values and not in quotes."""
    return Name(f"({name})")


def is_given(node: Node) -> bool:
    return node in _GIVEN


def quoted_expression(given: str | Formula) -> Node:
    node = given.node if isinstance(given, Formula) else parse(given)
    return node.arguments[-1] if isinstance(node, Call) and node.function == "~" else node


def row_argument(name: str, value: object, lookup: Lookup) -> Node:
    if isinstance(value, str | Formula):
        node = quoted_expression(value)
        if name == "subset" and isinstance(node, Name) and node.name not in lookup.source:
            held = variable_named(node.name, lookup.variables)
            if isinstance(held, pd.Index):
                return row_argument(name, held, lookup)  # labels, in quotes or not
        return node
    if name == "subset" and isinstance(value, pd.Index) and value.dtype != bool:
        lookup.inputs[SUBSET_LABELS] = np.empty(0)
        lookup.series[SUBSET_LABELS] = Labelling(value.view(), name)
        return SUBSET_LABELS
    node = given_node(name)
    lookup.series.pop(node, None)
    lookup.admit(node, value.squeeze(axis=1) if isinstance(value, pd.DataFrame) else value)
    values = lookup.keep(node, value)
    is_bare_numbers = isinstance(values, np.ndarray) and not is_row_numbers(value)
    if name == "subset" and is_bare_numbers and (stored(values) >= 0).any():
        raise SlrError(
            "subset holds row numbers, which R counts from 1 and Python from 0. To count from 1,"
            ' put them in quotes: subset="c(1, 2, 3)", or subset="rows" for a variable. To count'
            " from 0, write subset=d.index[rows]. Or pass True and False for each row."
        )
    if name == "subset" and is_bare_numbers and _may_count_from_zero(lookup.labels):
        raise SlrError(
            f"subset={value} could count the rows from 1, as R does, or name the data's row labels,"
            ' which differ. To count from 1, put it in quotes: subset="-c(1, 2)". To drop rows by'
            " label, write subset=~d.index.isin(labels)."
        )
    return node


def _may_count_from_zero(labels: pd.Index | None) -> bool:
    if labels is None or labels.dtype.kind not in "iu" or get_first_row_number(labels) == 1:
        return False
    return not labels.equals(numbered(len(labels)))
