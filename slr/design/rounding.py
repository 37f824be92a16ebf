"""Whether what is left of a column, where R would drop it, is data or only rounding.

R drops a column if less than 1e-7 of its raw length is left once the earlier ones are taken out.
That is right for values that were rounded on their way here, to float32 or to a few decimals.
But it also drops timestamps over a short span and the cube of a year, which carry no such error.
The engine cannot see the difference, so it asks here.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from slr.arrays import EPSILON, Array
from slr.columns.values import Factor, Matrix, Time, Value, stored
from slr.design.coding import Design
from slr.design.frame import ModelData
from slr.errors import muted
from slr.expressions.evaluate import evaluate
from slr.linear_algebra import triangularise
from slr.syntax.tree import Call, Node, Number

# A variable as the data gave it: an expression, and which of its columns.
type Ingredient = tuple[Node, int]

_FAR_ABOVE_WHOLE = 3  # ten times what rounding to whole numbers leaves
_FLOAT32_WHOLE = 2**24  # beyond this, float32 rounds even whole numbers
CLOCK_SIZE, CLOCK_READINGS = 1e5, 50  # the least size of a clock, and distinct values that show one


class Rounding:
    def __init__(self, frame: ModelData, design: Design, tolerance: float) -> None:
        self.whole, self.design, self.tolerance = frame, design, tolerance
        self._exact: dict[Ingredient, bool] = {}
        self._free: dict[frozenset[Ingredient], bool] = {}

    @property
    def frame(self) -> ModelData:
        return self.whole.specimen

    def spares(self, column: int, explaining: Sequence[int], left: float) -> bool:
        """Whether `column` differs from a mix of the columns `explaining` by more than rounding."""
        own = self._ingredients(column)
        others = set().union(*map(self._ingredients, explaining))
        if all(map(self._is_exact, own | others)):
            return (bool(others) and others <= own) or self._is_beyond_whole(
                own, bool(others), left
            )
        if not others:
            return all(self._is_exact(one) or _is_clock(stored(self._value(one))) for one in own)
        # Powers and products share the rounding of their variables, so it does not part them.
        return others <= own and self._vary_freely(frozenset(own))

    def _is_beyond_whole(self, own: set[Ingredient], is_explained: bool, left: float) -> bool:
        """Whole numbers may themselves have been rounded, which leaves 0.29 in a typical row."""
        values = list(map(self._value, own))
        if not is_explained and any(isinstance(v, Time) or stored(v).max() > 1e9 for v in values):
            return True
        typical = left / math.sqrt(self.whole.total_weight)
        return typical > (_FAR_ABOVE_WHOLE if is_explained else 1)

    def _ingredients(self, column: int) -> set[Ingredient]:
        """The variables whose powers make up a column."""
        for parts, span in zip(self.design.parts, self.design.spans):
            if column in span:
                widths = [len(part.names) for part in parts]
                places = np.unravel_index(column - span.start, widths, order="F")
                return {
                    ingredient
                    for part, place in zip(parts, places)
                    for ingredient in self._ingredients_of(part.variable, int(place))
                }
        return set()

    def _ingredients_of(self, variable: int, place: int) -> Iterator[Ingredient]:
        node = self.frame.nodes[variable]
        for base in bases_of(node):
            is_in_matrix = base is node and isinstance(self.frame.columns[variable], Matrix)
            yield base, place if is_in_matrix else 0

    def _value(self, ingredient: Ingredient) -> Value:
        node, place = ingredient
        frame = self.frame
        if node in frame.nodes:
            value = frame.columns[frame.nodes.index(node)]
        else:
            with np.errstate(all="ignore"), muted():
                value = evaluate(node, frame.as_read())
            value = value[frame.rows] if len(value) == len(frame.all_labels) else value
        return value.values[:, place] if isinstance(value, Matrix) else value

    def _is_exact(self, ingredient: Ingredient) -> bool:
        if ingredient not in self._exact:
            value = self._value(ingredient)
            is_given_exactly = isinstance(value, Factor | Time) or len(value) == 1
            self._exact[ingredient] = is_given_exactly or _is_whole(stored(value))
        return self._exact[ingredient]

    def _vary_freely(self, ingredients: frozenset[Ingredient]) -> bool:
        """Whether the variables themselves pass R's rule, those that may be centred being so."""
        if ingredients in self._free:
            return self._free[ingredients]
        scalings = []
        for one in sorted(ingredients, key=lambda one: (not self._is_exact(one), str(one))):
            value = self._value(one)
            if not isinstance(value, Factor) and len(value) > 1:
                numbers = stored(value).astype(float)
                origin = numbers[0] if self._is_exact(one) or _is_clock(numbers) else 0
                scalings.append((one, origin, np.abs(numbers - origin).max() or 1))

        def triangle() -> Array:
            columns = ((stored(self._value(one)) - origin) / size for one, origin, size in scalings)
            return triangularise(np.array([np.ones(self.frame.row_count), *columns]).T)

        is_free = self._has_full_rank(triangle())
        if not is_free and len(scalings) > 1 and self.frame is not self.whole:
            # They may part only in rare rows, which the specimen lacks.
            of_all = self.whole.place.gather(triangle, lambda *two: triangularise(np.vstack(two)))
            is_free = self._has_full_rank(of_all)
        self._free[ingredients] = is_free
        return is_free

    def _has_full_rank(self, triangle: Array) -> bool:
        left = np.abs(triangle.diagonal())
        limits = self.tolerance * np.linalg.norm(triangle, axis=0)
        return len(left) == len(limits) and bool((left > limits).all())


def bases_of(node: Node) -> Iterator[Node]:
    """What an expression multiplies together, or else the expression itself."""
    match node:
        case Number():
            return
        case Call("I" | "(" | "*", parts):
            for part in parts:
                yield from bases_of(part)
        case Call("^", (base, _)) | Call("/", (base, Number())):
            yield from bases_of(base)
        case Call("poly" | "polym", parts, names):
            for part, name in zip(parts, names or [""] * len(parts)):
                yield from () if name else bases_of(part)
        case _:
            yield node


def _is_whole(numbers: Array) -> bool:
    if numbers.dtype.kind != "f":
        return True
    largest = np.abs(numbers).max()
    if not largest < 2**53 or (numbers != np.rint(numbers)).any():
        return False
    return bool(largest <= _FLOAT32_WHOLE or (numbers != numbers.astype(np.float32)).any())


def _is_clock(numbers: Array) -> bool:
    """Readings from a distant origin, as against a constant that rounding has blurred.

    A blurred constant takes few values, all within some steps of its last digit.
    """
    size = float(np.abs(numbers).max())
    if size < CLOCK_SIZE or (numbers == numbers.astype(np.float32)).all():
        return False
    distinct = 1 + np.count_nonzero(np.diff(np.sort(numbers)) > 32 * EPSILON * size)
    enough = 4 if size >= 1e9 else max(4, min(len(numbers) // 2, CLOCK_READINGS))
    return bool(distinct >= enough and np.ptp(numbers) > 1000 * EPSILON * size)
