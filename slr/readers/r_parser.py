"""Parse R's serialization formats with rdata, extended by the item types that it lacks.

rdata raises on parts of functions and fits, such as any glm, and would lose the data beside them.
Its public functions have no hook for those, so this subclasses its private parsers, and
pyproject.toml pins rdata to the tested versions.
"""

import functools
import re
from compression import bz2, gzip, lzma, zstd
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from rdata.missing import R_FLOAT_NA, R_INT_NA
from rdata.parser import DEFAULT_ALTREP_MAP, RObject, RObjectType
from rdata.parser._ascii import ParserASCII
from rdata.parser._binary import ParserBinary
from rdata.parser._parser import BYTECODE_SPECIAL_SET, Parser, parse_r_object_info
from rdata.parser._xdr import ParserXDR

from slr.arrays import Array

COMPRESSIONS = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma, b"\x28\xb5\x2f\xfd": zstd}
_HEADER = re.compile(rb"(RD[XAB][23]\r?\n)?([XAB])\r?\n")
# Type codes that rdata does not implement.
_WEAK_REFERENCE, _PERSISTENT, _PACKAGE, _BASE_NAMESPACE, _UNBOUND = 23, 247, 248, 250, 252
_HAS_ATTRIBUTES, _HAS_TAG = 0x200, 0x400
_CHAR, _RAW = RObjectType.CHAR.value, RObjectType.RAW.value
_VECTORS = {RObjectType[name].value for name in "CHAR LGL INT REAL CPLX STR VEC".split()}
_TRUNCATED = "it ends too soon"


class ParsedFile(NamedTuple):
    root: RObject
    is_workspace: bool
    encoding: str | None  # native encoding of the writer, from R 3.5 on


def parse_file(raw: bytes) -> ParsedFile:
    for magic, module in COMPRESSIONS.items():
        raw = module.decompress(raw) if raw.startswith(magic) else raw
    if not (header := _HEADER.match(raw)):
        raise ValueError("it has no serialization header")
    parsers: dict[bytes, type[_XdrParser | _AsciiParser | _NativeParser]]
    parsers = {b"X": _XdrParser, b"A": _AsciiParser, b"B": _NativeParser}
    parser = parsers[header[2]](
        memoryview(raw)[header.end() :],
        expand_altrep=False,
        altrep_constructor_dict=DEFAULT_ALTREP_MAP,
    )
    parsed = parser.parse_all()
    return ParsedFile(parsed.object, bool(header[1]), parsed.extra.encoding)


@functools.lru_cache(maxsize=1024)
def _intern_string(flags: int, raw: bytes | None) -> RObject:
    """Return one object for all the elements that hold the same string."""
    return RObject(parse_r_object_info(flags), raw, None)


class _ExtendedParser(Parser):
    _lookahead: int | None = None  # flags that were read here, and are left for rdata to handle

    def _read_int(self) -> int:
        return super().parse_int()

    def parse_int(self) -> int:
        value, self._lookahead = self._lookahead, None
        return self._read_int() if value is None else value

    def _parse_array(self, dtype: DTypeLike) -> Array:
        length = self.parse_int()
        if len(values := self._parse_array_values(dtype, length)) < length:
            raise EOFError(_TRUNCATED)
        return values

    def parse_R_object(
        self,
        reference_list: list[RObject] | None = None,
        bytecode_rep_list: list[RObject | None] | None = None,
        info_int: int | None = None,
    ) -> RObject:
        references = [] if reference_list is None else reference_list
        if info_int == RObjectType.ATTRLIST.value:
            info_int = RObjectType.ATTRLANG.value  # the two have the same layout
        if info_int is not None and RObjectType(info_int) in BYTECODE_SPECIAL_SET:
            return super().parse_R_object(references, bytecode_rep_list, info_int)
        # A function within byte code has its own bytecode_rep_list.
        return self._parse_extension(references) or super().parse_R_object(references)

    def _parse_extension(self, references: list[RObject]) -> RObject | None:
        """Parse the next item, or return None to leave it to rdata."""
        flags = self.parse_int()
        type_code = flags & 0xFF
        if type_code == _CHAR and not flags & _HAS_ATTRIBUTES:
            length = self.parse_int()
            raw = None if length < 0 else self.parse_string(length)
            if len(raw or b"") < length:
                raise EOFError(_TRUNCATED)
            return _intern_string(flags, raw)
        if type_code == _RAW:
            item = RObject(parse_r_object_info(flags), self._parse_array(np.uint8), None)
        elif type_code in (_WEAK_REFERENCE, _PERSISTENT, _PACKAGE, _BASE_NAMESPACE, _UNBOUND):
            item = RObject(parse_r_object_info(RObjectType.GLOBALENV.value), None, None)  # opaque
            if type_code in (_PERSISTENT, _PACKAGE):
                self.parse_int()
                self._parse_vector_value(references)  # its name
            if type_code in (_WEAK_REFERENCE, _PERSISTENT, _PACKAGE):
                references.append(item)
        else:
            # Old files set the tag flag on vectors, where it has no meaning, and rdata would warn.
            self._lookahead = flags & ~_HAS_TAG if type_code in _VECTORS else flags
            return None
        if flags & _HAS_ATTRIBUTES:
            item.attributes = self.parse_R_object(references)
        return item


class _XdrParser(_ExtendedParser, ParserXDR):
    def _read_int(self) -> int:
        """rdata's version calls numpy, which is slow for a character vector."""
        if len(raw := self.file.read(4)) < 4:
            raise EOFError(_TRUNCATED)
        return int.from_bytes(raw, signed=True)


class _NativeParser(_ExtendedParser, ParserBinary):
    """The format of serialize(xdr = FALSE)."""


class _AsciiParser(_ExtendedParser, ParserASCII):
    def _parse_array_values(self, dtype: DTypeLike, length: int) -> Array:
        """rdata's version lacks raw vectors and the hexadecimal doubles of `ascii = NA`."""
        if dtype is np.complex128:
            return self._parse_array_values(np.float64, 2 * length).view(dtype)
        return np.array([self._read_number(dtype) for _ in range(length)], dtype)

    def _read_number(self, dtype: DTypeLike) -> float | np.number:
        if not (token := self.file.readline()).endswith("\n"):
            raise EOFError(_TRUNCATED)
        if token == "NA\n":
            return R_FLOAT_NA if dtype is np.float64 else R_INT_NA
        if dtype is np.float64:
            return float.fromhex(token) if "x" in token else float(token)
        return int(token, 16 if dtype is np.uint8 else 10)
