"""A factor as pandas holds it. Its levels are text, and compare with numbers as R's do."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.printing.cells import label_text


class FactorArray(pd.Categorical):  # type: ignore[misc]
    """A Categorical whose level "1" equals the number 1. A plain one equals no number."""

    def _to_level(self, value: object) -> object:
        """Return the level that a number or a truth value spells, and else `value`."""
        if not isinstance(value, int | float | np.number | np.bool_) or value in self.categories:
            return value
        texts = [label_text(value)]
        if float(value).is_integer():  # the levels of integers have 100000, and of floats 1e+05
            texts += [label_text(int(value)), label_text(float(value))]
        return next((text for text in texts if text in self.categories), value)

    def _to_levels(self, values: object) -> object:
        if not isinstance(values, list | tuple | set | range | np.ndarray | pd.Index):
            return self._to_level(values)
        codes, distinct = pd.factorize(np.fromiter(values, object), use_na_sentinel=False)
        return np.fromiter(map(self._to_level, distinct), object)[codes]

    @classmethod
    def _concat_same_type(cls, to_concat: Sequence[pd.Categorical], axis: int = 0) -> FactorArray:
        """Part of pandas' documented interface for extension arrays."""
        return cls(super()._concat_same_type(to_concat, axis))

    def isin(self, values: Iterable[object]) -> Array:
        return np.asarray(super().isin(self._to_levels(list(values))))


def _make_comparison(name: str) -> Callable[[FactorArray, object], object]:
    compare = getattr(pd.Categorical, name)
    return lambda self, other: compare(self, self._to_levels(other))


for _name in ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"):
    setattr(FactorArray, _name, _make_comparison(_name))
