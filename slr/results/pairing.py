"""Which rows go together, where R would pair by position and pandas by label.

Operands of arithmetic and assignment pair by label (`check_alignable`). Arguments of one function
pair by position (`check_paired`). Each rule raises an error where the labels contradict it.
"""

import itertools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.errors import SlrError
from slr.printing.cells import label_texts
from slr.printing.values import is_position_labels

_MAX_LEVEL_COUNT = 10_000
_PANDAS = pd.Series, pd.DataFrame
_REMEDIES = (
    "To pair by position, as R does, write x.to_numpy(). To pair by label, write"
    " x.reindex(index=other.index)."
)


class Origin(NamedTuple):
    """The data that a result's rows came from."""

    labels: pd.Index  # of all its rows
    is_labeled: bool  # False for arrays, dicts and polars, whose `labels` count from 1
    omitted: pd.Index | None = None  # the labels of the rows dropped for missing values
    is_order_fixed: bool = False  # whether aligning by label would undo an intended order
    is_table: bool = False  # whether `labels` count from 0 and print from 1


def numbered(count: int) -> pd.Index:
    """Return R's row numbers, 1 to `count`."""
    return set_first_row_number(pd.RangeIndex(1, count + 1), 1)


def get_first_row_number(index: pd.Index) -> int | None:
    """Return 1 if slr numbered these rows, 0 if pandas renumbered slr's frame, else None."""
    number: int | None = vars(index).get("slr_first_row_number")
    return number


def set_first_row_number(index: pd.Index, number: int | None) -> pd.Index:
    """Record the numbering on `index`, as pandas shows an assigned value only the frame's index."""
    vars(index)["slr_first_row_number"] = number
    return index


def copy_labels(index: pd.Index) -> pd.Index:
    return set_first_row_number(index.view(), get_first_row_number(index))


def is_default_numbering(index: pd.Index) -> bool:
    """Return whether `index` is 0 to n - 1 or 1 to n."""
    if not len(index):
        return True
    first, count = index[0], len(index)
    if not (pd.api.types.is_number(first) and first in (0, 1)):
        return False
    if isinstance(index, pd.RangeIndex):
        return count == 1 or index.step == 1
    return bool(index.equals(pd.RangeIndex(int(first), int(first) + count)))


def get_origin(result: object) -> Origin | None:
    origin: Origin | None = getattr(result, "_origin", None)
    return origin


def get_row_labels(given: object) -> pd.Index | None:
    """Return the row labels of a pandas object, or None if its rows have only positions."""
    if not isinstance(given, _PANDAS):
        return None
    origin = get_origin(given)
    is_unlabeled = origin is not None and not origin.is_labeled
    return None if is_unlabeled or is_position_labels(given.index) else given.index


def is_among(some: pd.Index, others: pd.Index) -> bool:
    if isinstance(others, pd.RangeIndex) and others.step == 1 and some.dtype == np.int64:
        return not len(some) or bool(others.start <= some.min() and some.max() < others.stop)
    return some.nlevels == others.nlevels and bool(some.is_(others) or some.isin(others).all())


def _to_comparable(first: pd.Index, second: pd.Index) -> tuple[pd.Index, pd.Index]:
    """A table's labels are text, where those of pandas' value_counts() may be numbers."""
    is_mixed = (first.inferred_type == "string") != (second.inferred_type == "string")
    if is_mixed and len(first) <= _MAX_LEVEL_COUNT:
        first, second = (pd.Index(label_texts(index), dtype=object) for index in (first, second))
    return first, second


def is_same_as_text(first: pd.Index, second: pd.Index) -> bool:
    return len(first) == len(second) and bool(pd.Index.equals(*_to_comparable(first, second)))


def is_permutation(first: pd.Index, second: pd.Index) -> bool:
    """Return whether the labels have equal lengths and unequal order, and one has the other's."""
    if first is second or len(first) != len(second) or first.equals(second):
        return False
    first, second = _to_comparable(first, second)
    return not first.equals(second) and (is_among(first, second) or is_among(second, first))


def is_disjoint(first: pd.Index, second: pd.Index) -> bool:
    return first.nlevels != second.nlevels or not first.isin(second).any()


def check_same_order(indexes: Mapping[str, pd.Index | None]) -> None:
    """Raise unless the labels of equally long arguments are identical or disjoint."""
    distinct: dict[str, pd.Index] = {}
    for name, index in indexes.items():
        if index is None or any(index is seen or index.equals(seen) for seen in distinct.values()):
            continue
        for other, seen in distinct.items():
            if len(index) != len(seen) or len(index) == 1:
                continue
            first, second = _to_comparable(index, seen)
            if not (first.equals(second) or is_disjoint(first, second)):
                raise SlrError(f"{_describe_mismatch(name, first, other, second)} {_REMEDIES}")
        distinct[name] = index


def _list_extra(index: pd.Index, other: pd.Index) -> str:
    """Return the first labels that `index` has and `other` lacks."""
    extra = index if index.nlevels != other.nlevels else index[~index.isin(other)]
    return ", ".join(map(repr, extra[:3].tolist())) + ", ..." * (len(extra) > 3)


def _describe_mismatch(name: str, index: pd.Index, other: str, other_index: pd.Index) -> str:
    if is_among(index, other_index):
        return f"'{name}' has the same row labels as '{other}', but in another order."
    return f"'{name}' has other rows than '{other}', which lacks {_list_extra(index, other_index)}."


def check_paired(**vectors: object) -> None:
    """Apply `check_same_order` to the arguments of a function."""
    labeled = {name: one for name, one in vectors.items() if isinstance(one, _PANDAS)}
    if len(labeled) > 1:
        check_same_order({name: get_row_labels(one) for name, one in labeled.items()})
        check_same_order({name: _get_complete_rows(one) for name, one in labeled.items()})


def _get_complete_rows(result: pd.Series | pd.DataFrame) -> pd.Index | None:
    """Return the row numbers of a whole result whose unlabeled data had missing values."""
    origin = get_origin(result)
    if origin is None or origin.is_labeled or origin.omitted is None:
        return None
    is_whole = len(result) + len(origin.omitted) == len(origin.labels)
    return result.index.sort_values() if is_whole else None


def find_shared_labels(columns: Mapping[str, object], count: int) -> pd.Index | None:
    """Return the labels that all the Series of `count` rows among `columns` have, or None."""
    check_paired(**{str(name): column for name, column in columns.items()})
    found = map(get_row_labels, columns.values())
    indexes = [index for index in found if index is not None and len(index) == count]
    if not indexes or not all(indexes[0].equals(index) for index in indexes):
        return None
    return copy_labels(indexes[0])


def match_labels(rows: pd.Index, given: pd.Index, name: str) -> Array:
    """Return the index in `given` of each label of `rows`."""
    if not (given.is_unique and rows.is_unique):
        raise SlrError(
            f"Row labels repeat, and {name} does not have the data's in the data's order. Give each"
            " row a label of its own, or use .to_numpy() to pair by position."
        )
    if not is_among(rows, given):
        raise SlrError(f"{name} has other row labels than the data. {_REMEDIES}")
    return np.asarray(given.get_indexer(rows))


def locate_rows(
    rows: pd.Index | None, given: pd.Index | None, name: str, allows_reordering: bool = False
) -> Array | None:
    """Return the index of each of the data's `rows` in the argument `name`; None for position.

    Unless `allows_reordering`, only an argument with more rows pairs by label: R would reject it.
    """
    if rows is None or given is None:
        return None
    if allows_reordering and not rows.equals(given) and is_among(rows, given):
        return match_labels(rows, given, name)
    if len(given) <= len(rows) or not is_among(rows, given):
        check_same_order({"the data": rows, name: given})
        return None  # the caller reports unequal lengths
    if is_default_numbering(rows) or _is_renumbered(rows, given):
        raise SlrError(
            f"{name} has {len(given)} rows and the data has {len(rows)}, which may have been"
            f" renumbered. Take {name} from the same frame, or write x.reindex(index=data.index)."
        )
    return match_labels(rows, given, name)


class Rows(NamedTuple):
    """The row labels of an operand, and their origin if it is a result."""

    labels: pd.Index
    origin: Origin | None = None

    @property
    def data_labels(self) -> pd.Index:
        return self.labels if self.origin is None else self.origin.labels

    @property
    def with_omitted(self) -> pd.Index:
        omitted = self.origin and self.origin.omitted
        return self.labels if omitted is None else self.labels.append(omitted)


def get_rows(x: pd.Series | pd.DataFrame) -> Rows:
    """pandas copies an origin also to results with new labels, such as those of groupby."""
    origin = get_origin(x)
    return Rows(x.index, origin if origin and is_among(x.index, origin.labels) else None)


def _is_nested(first: pd.Index, second: pd.Index) -> bool:
    shorter, longer = sorted((first, second), key=len)
    return is_among(shorter, longer) or (not longer.is_unique and is_among(longer, shorter))


def _is_renumbered(first: pd.Index, second: pd.Index) -> bool:
    """Return whether slr numbered `first` from 1, and `second` counts from 0."""
    if get_first_row_number(first) != 1:
        return False
    return get_first_row_number(second) == 0 or (second.dtype.kind == "i" and 0 in second)


def check_order_kept(result: pd.Series | pd.DataFrame, labels: pd.Index) -> None:
    origin = get_origin(result)
    if origin is not None and origin.is_order_fixed and is_permutation(result.index, labels):
        raise SlrError(f"Pairing by label would undo the new order of this result. {_REMEDIES}")


def check_alignable(first: Rows, second: Rows) -> None:
    """Raise unless two operands with unequal labels can pair by label."""
    for own, other in itertools.permutations((first, second)):
        if not own.data_labels.is_unique and (own.origin or not other.labels.is_unique):
            raise SlrError(
                "Row labels repeat, so they do not say which rows go together. Give each row a"
                " label of its own with .reset_index(drop=True) before the fit, or write"
                " x.to_numpy() to pair by position."
            )
        if _is_renumbered(own.data_labels, other.data_labels):
            raise SlrError(
                "One operand's rows are numbered from 1 and the other's from 0, as in a table of"
                " results or after merge() or reset_index(). If both have the same rows in the same"
                " order, write x.to_numpy(). Otherwise fit again on the renumbered frame."
            )
    # The same number of rows, under a fresh count: dropna() and then reset_index().
    may_be_renumbered = len(first.labels) == len(second.labels) and any(
        rows.origin is None and is_default_numbering(rows.labels) for rows in (first, second)
    )
    pairs = [(first.data_labels, second.data_labels)]
    if may_be_renumbered:
        pairs.append((first.labels, second.labels))
    elif first.origin or second.origin:
        pairs.append((first.with_omitted, second.with_omitted))
    for own_index, other_index in pairs:
        if not _is_nested(own_index, other_index):
            raise SlrError(
                "The operands have other labels, and neither has all the other's: one has"
                f" {_list_extra(own_index, other_index)} and the other"
                f" {_list_extra(other_index, own_index)}. {_REMEDIES}"
            )
