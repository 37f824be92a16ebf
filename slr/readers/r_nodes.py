"""An object of a parsed R file, with its text decoded and its compact forms written out."""

import functools
from collections.abc import Iterator

import numpy as np
from rdata.parser import CharFlags, RObject, RObjectType

from slr.arrays import Array
from slr.printing.numbers import number_label
from slr.readers.files import decoded

_VECTORS = ("LGL", "INT", "REAL", "CPLX", "RAW", "STR")
_S4_FLAG = 1 << 4


class Node:
    """`kind` is rdata's name for R's type. `values` holds a vector's, and is else empty."""

    def __init__(self, source: RObject, encoding: str | None) -> None:
        self._source, self._encoding = source.referenced_object or source, encoding
        self._attributes = self._source.attributes
        self.kind: str = self._source.info.type.name
        self.is_s4 = bool(self._source.info.gp & _S4_FLAG)
        self.values: Array = np.empty(0)
        if self.kind == "ALTREP":
            self._expand(*self._source.value)
        elif self.kind == "STR":
            distinct = {id(item): item for item in self._source.value}
            texts = {key: self._text(item) for key, item in distinct.items()}
            self.values = np.array([texts[id(item)] for item in self._source.value], object)
        elif self.kind in _VECTORS:
            self.values = self._source.value
        if self.kind == "REAL" and "integer64" in self.classes:  # bit64 stores int64 in doubles
            self.kind = "INT"
            self.values = np.ma.masked_equal(self.values.view(np.int64), np.iinfo(np.int64).min)

    @property
    def is_vector(self) -> bool:
        return self.kind in _VECTORS

    @functools.cached_property
    def attributes(self) -> dict[str, Node]:
        return dict(self._pairs(self._attributes))

    @functools.cached_property
    def classes(self) -> list[str]:
        """The class, then the S3 classes that an S4 object extends or a zoo series wraps."""
        return [cls for name in ("class", ".S3Class", "oclass") for cls in self.get_strings(name)]

    def to_floats(self) -> Array:
        """Return the values with NA as a quiet NaN. numpy warns at R's NA, which is signalling."""
        numbers: Array = np.ma.filled(np.ma.asarray(self.values, float), np.nan)
        return np.where(np.isnan(numbers), np.nan, numbers)

    def get_strings(self, attribute: str) -> list[str]:
        return self.attributes[attribute].labels() if attribute in self.attributes else []

    def labels(self) -> list[str]:
        return ["NA" if label is None else str(label) for label in self.values.tolist()]

    def items(self) -> list[tuple[str, Node]]:
        """The parts of a list, each with its name or ''."""
        if self.kind != "VEC":
            return list(self._pairs(self._source))
        parts = [Node(part, self._encoding) for part in self._source.value]
        return list(zip(self.get_strings("names") or [""] * len(parts), parts))

    def _pairs(self, link: RObject | None) -> Iterator[tuple[str, Node]]:
        while link is not None and link.info.type == RObjectType.LIST:
            tag, (first, link) = link.tag, link.value
            name = self._text((tag.referenced_object or tag).value) if tag else None
            yield name or "", Node(first, self._encoding)

    def _text(self, characters: RObject) -> str | None:
        raw: bytes | None = characters.value
        if raw is None or raw.isascii():
            return None if raw is None else raw.decode()
        if characters.info.gp & CharFlags.LATIN1:
            return decoded(raw, "cp1252")[0]  # as R reads it
        is_native = self._encoding and not characters.info.gp & CharFlags.UTF8
        return decoded(raw, str(self._encoding) if is_native else "utf-8")[0]

    def _expand(self, about: RObject, state: RObject, attributes: RObject) -> None:
        """rdata can do this, but cuts 5:1 short and misspells numbers that became text."""
        symbol = about.value[0]
        form = self._text((symbol.referenced_object or symbol).value) or ""
        self._attributes = attributes
        if form in ("compact_intseq", "compact_realseq"):
            count, start, step = state.value
            self.kind = "INT" if form == "compact_intseq" else "REAL"
            self.values = (start + step * np.arange(count)).astype(
                int if self.kind == "INT" else float
            )
        elif form == "deferred_string":
            numbers, penalty = Node(state.value[0], None).values, int(state.value[1].value[0])
            self.kind = "STR"
            self.values = np.array([_as_character(x, penalty) for x in _with_none(numbers)], object)
        elif form.startswith("wrap_"):
            inner = Node(state.value[0], self._encoding)
            self._source, self.kind, self.values = inner._source, inner.kind, inner.values


def _with_none(numbers: Array) -> list[float | None]:
    """R's NA is one particular NaN, whose low word is 1954."""
    if numbers.dtype.kind == "f":
        numbers = np.ma.array(
            numbers, mask=np.isnan(numbers) & (numbers.view(np.int64) & 0xFFFF == 1954)
        )
    return list(numbers.tolist())


def _as_character(number: float | None, scipen: int) -> str | None:
    if number is None:
        return None
    if isinstance(number, int):  # R never writes an integer in scientific notation
        return str(number)
    label = number_label(number)
    if "e" not in label:
        return label
    in_full = np.format_float_positional(float(label), trim="-")
    return in_full if len(in_full) <= len(label) + scipen else label
