"""Random draws that equal R's for the same seed."""

from collections.abc import Callable, Sequence, Sized
from typing import TypeGuard, overload

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.arrays import Array, cycled, shape_of
from slr.columns.convert import ColumnLike, to_pandas, to_value
from slr.columns.source import is_frame
from slr.errors import SlrError, warn
from slr.results.pairing import check_paired
from slr.results.values import OneBased, RowNumbers, Values, unnamed
from slr.settings import Room, checked_size
from slr.stats import stream
from slr.stats.moments import numbers_of
from slr.stats.weighted_draws import falling_order, without_replacement


@r_arguments
def set_seed(seed: int | None) -> None:
    """Start the random numbers where R's set.seed() starts them. numpy's own are not touched.

    None starts them afresh, at a place that cannot be foretold.

    >>> set_seed(42)
    >>> rnorm(2)
    [1]  1.3709584 -0.5646982
    """
    if seed is None:
        seed = int(np.random.default_rng().integers(2**31))
    stream.get_generator().set_state(convert_seed(seed))


def convert_seed(seed: int) -> stream.Place:
    if abs(seed) >= 2**31:
        raise SlrError(f"The seed must be a whole number within ±2147483647, not {seed!r}.")
    return stream.make_seeded_state(int(seed))


def _is_number(x: object) -> TypeGuard[float]:
    return bool(pd.api.types.is_number(x))


def count_of(n: object, name: str = "n") -> int:
    return checked_size("draws", _whole(n, name), room=Room.WORKED)


def _whole(n: object, name: str) -> int:
    if isinstance(n, Sized) and shape_of(n):
        return len(n)
    if not (_is_number(n) and 0 <= n < 2**40):
        raise SlrError(f"{name} must be a count, not {n!r}.")
    return int(n)


def recycled(values: ColumnLike, count: int, name: str) -> Array:
    numbers = numbers_of(values, name)
    if count and not len(numbers):
        raise SlrError(f"{name} is empty.")
    return numbers if len(numbers) in (1, count) else cycled(numbers, count)


def scaled_draws(draw: Callable[[int], Array], count: int, start: Array, scale: Array) -> Values:
    """`start + scale * draw`. As in R, no draw is spent where the result is already settled."""
    needed = np.isfinite(start) & np.isfinite(scale) & (scale > 0)
    if needed.all():
        return unnamed(start + scale * draw(count))
    needed, draws = np.broadcast_to(needed, count), np.zeros(count)
    draws[needed] = draw(int(needed.sum()))
    with np.errstate(invalid="ignore"):
        return unnamed(start + scale * draws)


@r_arguments
def runif(n: ColumnLike, min: ColumnLike = 0, max: ColumnLike = 1) -> Values:
    """Uniform random numbers.

    >>> set_seed(1)
    >>> runif(3)
    [1] 0.2655087 0.3721239 0.5728534
    """
    count = count_of(n)
    check_paired(min=min, max=max)
    low, high = recycled(min, count, "min"), recycled(max, count, "max")
    if (high < low).any():
        raise SlrError("max must not be less than min.")
    return scaled_draws(stream.uniforms, count, low, high - low)


@r_arguments
def rnorm(n: ColumnLike, mean: ColumnLike = 0, sd: ColumnLike = 1) -> Values:
    """Normal random numbers.

    >>> set_seed(1)
    >>> rnorm(3, mean=10)
    [1]  9.373546 10.183643  9.164371
    """
    count = count_of(n)
    check_paired(mean=mean, sd=sd)
    spread = recycled(sd, count, "sd")
    if (spread < 0).any():
        raise SlrError("sd must not be negative.")
    return scaled_draws(stream.normals, count, recycled(mean, count, "mean"), spread)


@overload
def sample(
    x: float | Array | Sequence[object],
    size: float | None = None,
    replace: bool = False,
    prob: ColumnLike | None = None,
) -> Values: ...
@overload
def sample(
    x: ColumnLike, size: float | None = None, replace: bool = False, prob: ColumnLike | None = None
) -> Values | pd.Index | pd.api.extensions.ExtensionArray: ...
@r_arguments
def sample(
    x: ColumnLike, size: float | None = None, replace: bool = False, prob: ColumnLike | None = None
) -> Values | pd.Index | pd.api.extensions.ExtensionArray:
    """A random sample of the items of `x`, or of 1 to `x` if it is a number.

    >>> set_seed(123)
    >>> sample(10, 4)
    [1]  3 10  2  8
    """
    if is_frame(x):
        raise SlrError("To sample the rows of a frame d, write d.iloc[sample(len(d), size) - 1].")
    items = None if _is_number(x) and x >= 1 else to_pandas(to_value(x))
    total = _whole(x, "x") if items is None else len(items)
    count = count_of(total if size is None else size, "size")
    if count > total and not (replace and total):
        raise SlrError(
            f"A sample of {count} cannot be taken from {total} items without replace=True."
        )
    if prob is not None:
        check_paired(x=x, prob=prob)
        picked = _weighted(numbers_of(prob, "prob"), total, count, replace)
    else:
        picked = (
            stream.positions_below(total, count) if replace else distinct_positions(total, count)
        )
    if items is None:
        return (picked + 1).view(RowNumbers)
    if isinstance(x, pd.Index):
        return x[picked]  # still labels
    if _counts_from_one(x, items):
        return np.asarray(items[picked], np.intp).view(RowNumbers)
    return unnamed(items[picked]) if isinstance(items, np.ndarray) else items[picked]


def _counts_from_one(x: object, items: object) -> bool:
    """Whether the items are row numbers: slr's own, or the port of R's `1:n`."""
    if isinstance(x, OneBased):
        return True
    if not isinstance(items, np.ndarray) or not (items.dtype.kind in "iu" or isinstance(x, Values)):
        return False
    return np.array_equal(items, np.arange(1, len(items) + 1))


def distinct_positions(total: int, count: int) -> Array:
    """`count` positions below `total`, drawn without replacement."""
    if total > 1e7 and count <= total / 2:
        # From so many, R draws with replacement and skips repeats.
        picked = np.empty(0, dtype=np.int64)
        while len(picked) < count:
            picked = pd.unique(
                np.concatenate([picked, stream.positions_below(total, count - len(picked))])
            )
        return picked
    # Step i takes the item in slots[i], and the last item, in slot total - 1 - i, fills the gap.
    slots, steps = stream.positions_below_falling(total, count), np.arange(count)
    bits = count.bit_length()
    by_slot = np.sort(slots << bits | steps)
    sorted_slots, sorted_steps = by_slot >> bits, by_slot & (2**bits - 1)
    repeats = np.flatnonzero(sorted_slots[1:] == sorted_slots[:-1])
    earlier = np.full(count, -1)  # the step that last filled this step's slot
    earlier[sorted_steps[repeats + 1]] = sorted_steps[repeats]
    # Each filler came from the end, where it may itself have been put by an earlier step.
    fillers = np.flatnonzero((slots > total - 1 - count) & (slots != total - 1 - steps))
    source = np.full(count, -1)
    np.maximum.at(source, total - 1 - slots[fillers], fillers)
    source = np.where(source < 0, steps, source)
    while not np.array_equal(further := source[source], source):
        source = further
    return np.where(earlier < 0, slots, total - 1 - source[earlier])


def _weighted(prob: Array, total: int, count: int, replace: bool) -> Array:
    if len(prob) != total or not (np.isfinite(prob) & (prob >= 0)).all():
        raise SlrError(f"prob needs {total} probabilities, none of them negative or NA.")
    if np.count_nonzero(prob) < (1 if replace else count):
        raise SlrError("Too few of the probabilities are above zero.")
    order = falling_order(prob.tolist())
    shares = prob[order] / prob.sum()
    if replace:
        if np.count_nonzero(total * shares > 0.1) > 200:
            warn(
                "With prob= for over 200 items R changes its method, so this sample is valid but is"
                " not R's."
            )
        return order[np.searchsorted(np.cumsum(shares[:-1]), stream.uniforms(count))]
    return order[without_replacement(shares, stream.uniforms(count))]
