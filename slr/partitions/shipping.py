"""Sending work to the partitions, so that code written for rows in memory runs on each.

A partitioned fit has the usual frame, columns and problem, but where those would hold an array it
holds an `Elsewhere`, which refuses every use. Work is pickled with all that it can reach. In that
pickle each stand-in is written as the way to make its own part, so unpickling beside a partition
gives the same objects with that partition's real arrays in them.
"""

import contextvars
import pickle
import sys
from collections.abc import Callable
from types import FrameType, MethodType
from typing import NamedTuple, NoReturn

import numpy as np
import pandas as pd

from slr.errors import SlrError
from slr.partitions.reading import PartFrame
lazy from slr.expressions.serialization import ValuePickler

# A function and its arguments, as __reduce__ gives them.
type Making = tuple[Callable[..., object], tuple[object, ...]]


class StandIn:
    """Something that each partition has its own of."""

    def in_partition(self) -> Making:
        raise NotImplementedError

    def owners(self) -> tuple[object, ...]:
        """The places whose data it needs."""
        return ()


class Parcel(NamedTuple):
    work: bytes
    owners: tuple[object, ...]


def packed(work: Callable[[], object]) -> Parcel:
    owners: list[object] = []

    class Packer(ValuePickler):
        def reducer_override(self, thing: object) -> object:
            if isinstance(thing, StandIn):
                owners.extend(one for one in thing.owners() if one not in owners)
                return thing.in_partition()
            if isinstance(thing, MethodType) and isinstance(thing.__self__, StandIn):
                return getattr, (thing.__self__, thing.__name__)
            return super().reducer_override(thing)

    return Parcel(Packer.serialize(work), tuple(owners))


class Partition:
    """Some rows of the data. What several stand-ins need of them is made once."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self.rows = rows
        self._frames: dict[bytes, PartFrame] = {}
        self._results: dict[bytes, object] = {}

    def frame(self, recipe: bytes) -> PartFrame:
        if recipe not in self._frames:
            self._frames[recipe] = PartFrame(pickle.loads(recipe), self.rows)
        return self._frames[recipe]

    def run(self, work: bytes) -> object:
        if work not in self._results:
            token = _CURRENT.set(self)
            try:
                with np.errstate(all="ignore"):
                    self._results[work] = pickle.loads(work)()
            finally:
                _CURRENT.reset(token)
        return self._results[work]


_CURRENT = contextvars.ContextVar[Partition]("partition")


def local_frame(recipe: bytes) -> PartFrame:
    return _CURRENT.get().frame(recipe)


def _local_count(recipe: bytes) -> int:
    return local_frame(recipe).row_count


def _local_array(work: bytes, keys: tuple[object, ...]) -> object:
    found = _CURRENT.get().run(work)
    for key in keys:
        found = found[key]  # type: ignore[index]
    return found


class RowCount(int, StandIn):
    """The number of rows in all, or beside a partition the number there."""

    recipe: bytes

    def in_partition(self) -> Making:
        return _local_count, (self.recipe,)

    def __reduce__(self) -> Making:
        return int, (int(self),)


def no_rows(*_: object, **__: object) -> NoReturn:
    raise SlrError(
        f"{_asker()} needs the rows in memory, and those of this fit are in a Dask frame. Fit to"
        " data.compute(), or to a part that fits, such as data.sample(frac=0.01).compute()."
    )


def _asker() -> str:
    """The outermost of slr's functions that are running, which is the one that the user called."""
    name = "This"
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        module, own = frame.f_globals.get("__name__", ""), frame.f_code.co_name
        if module.startswith("slr.") and not module.endswith((".arguments", ".arrays", ".command")):
            kind = type(frame.f_locals.get("self"))
            if isinstance(getattr(kind, own, None), property) and own[0] != "_":
                name = f"The field '{own}'"
            elif own[0] not in "_<" and own != "lines":
                name = f"{own}()"
        frame = frame.f_back
    return name


class Elsewhere(StandIn):
    """An array with a row for each of a fit's: a part of what some work gives in each partition."""

    def __init__(self, parcel: Parcel | None, keys: tuple[object, ...], columns: tuple[int, ...]):
        self._parcel, self._keys = parcel, keys
        self.shape, self.ndim = (None, *columns), 1 + len(columns)

    @property
    def values(self) -> Elsewhere:
        """For stored(), which takes what is not an array to have one inside."""
        return self

    def in_partition(self) -> Making:
        assert self._parcel is not None  # a place that was pickled refuses before it packs
        return _local_array, (self._parcel.work, self._keys)

    def owners(self) -> tuple[object, ...]:
        return () if self._parcel is None else self._parcel.owners

    def __reduce__(self) -> Making:
        return Elsewhere, (None, (), self.shape[1:])

    def __getitem__(self, key: object) -> Elsewhere:
        match key:
            case (slice(start=None, stop=None, step=None), int()) if self.ndim == 2:
                return Elsewhere(self._parcel, (*self._keys, key), ())
        no_rows()

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        no_rows()


_USES = """array array_ufunc array_function len iter bool float neg abs invert eq ne lt le gt ge
add radd sub rsub mul rmul truediv rtruediv pow rpow matmul rmatmul and or setitem"""
for _name in _USES.split():
    setattr(Elsewhere, f"__{_name}__", no_rows)
