"""Where a fit's rows are. Code that may meet rows beyond memory hands its work to their place.

The work is a function of no arguments, written as if the rows were at hand. In memory they are,
and it is simply called. Over partitions it is called beside each one, and every array that it can
reach then holds the rows of that partition alone. slr/partitions/shipping.py tells how.
"""

import operator
from collections.abc import Callable


class Place:
    is_partitioned = False

    def gather[Result](
        self, work: Callable[[], Result], merge: Callable[[Result, Result], Result] = operator.add
    ) -> Result:
        """One pass, for a small result. `merge` joins those of two parts, and may change either."""
        return work()

    def rowwise[Result](self, work: Callable[[], Result]) -> Result:
        """An array with a value for each row, or a tuple or list of them, for other work to use."""
        return work()

    def lazily[Result](self, work: Callable[[], Result]) -> Result:
        """A labelled result for each row, for the user."""
        return work()

    def on_sample[Result](self, work: Callable[[], Result]) -> Result:
        """For when some of the rows will do."""
        return work()

    def count_rows(self, estimate: int) -> int:
        """Partitions know how many rows they have only once a pass has been made."""
        return estimate


IN_MEMORY = Place()
