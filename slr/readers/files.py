"""The contents of a path, a URL or an open file, and bytes as text."""

import bz2
import contextlib
import gzip
import io
import lzma
import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit
lazy import ssl
lazy import zipfile
lazy from compression import zstd
lazy from urllib.request import urlopen
lazy from urllib.response import addinfourl

lazy import truststore
lazy from bs4 import UnicodeDammit

from slr.errors import SlrError, suggestion

type File = str | os.PathLike[str] | IO[str] | IO[bytes] | None

_URL_SCHEMES = ("http://", "https://", "ftp://", "file://")
_TIMEOUT_SECONDS = 60


def get_suffix(source: str) -> str:
    """Return the lowercase extension of a path, or of a URL without its query."""
    return Path(urlsplit(source).path if source.startswith(_URL_SCHEMES) else source).suffix.lower()


def open_url(url: str) -> addinfourl:
    """Open `url` with a timeout, verifying HTTPS against the system's certificates."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    response: addinfourl = urlopen(url, timeout=_TIMEOUT_SECONDS, context=context)
    return response


def _read_source(source: str) -> bytes:
    if not source.startswith(_URL_SCHEMES):
        return Path(source).expanduser().read_bytes()
    with open_url(source) as response:
        return bytes(response.read())


def _decompress(raw: bytes, suffix: str) -> bytes:
    match suffix:
        case ".gz":
            return gzip.decompress(raw)
        case ".bz2":
            return bz2.decompress(raw)
        case ".xz":
            return lzma.decompress(raw)
        case ".zst":
            return zstd.decompress(raw)
        case ".zip":
            archive = zipfile.ZipFile(io.BytesIO(raw))
            if len(names := archive.namelist()) != 1:
                raise ValueError(f"it holds {len(names)} files, so extract the one to read")
            return archive.read(names[0])
    return raw


def contents(file: File) -> bytes | str:
    if file is None or not (isinstance(file, str | os.PathLike) or hasattr(file, "read")):
        raise SlrError(f"file must be a path, a URL or an open file, not a {type(file).__name__}.")
    try:
        if not isinstance(file, str | os.PathLike):
            return file.read()
        return _decompress(_read_source(source := os.fspath(file)), get_suffix(source))
    except FileNotFoundError as error:
        path = Path(error.filename or "")
        hint = suggestion(path.name, map(os.path.basename, path.parent.glob("*")))
        raise SlrError(f"Cannot read '{file!s:.200}': there is no such file.{hint}") from None
    except Exception as error:  # each protocol and each kind of compression has its own
        raise SlrError(f"Cannot read '{file!s:.200}': {error}.") from error


@contextlib.contextmanager
def open_binary(path: str, file_type: str) -> Iterator[io.BytesIO]:
    """Yield the contents of `path`, and report a parser's exception as an SlrError."""
    raw = contents(path)
    assert isinstance(raw, bytes)  # only an open file gives text
    try:
        yield io.BytesIO(raw)
    except SlrError:
        raise
    except Exception as error:  # a corrupt file can raise any type
        raise SlrError(f"'{path}' is not {file_type} that can be read: {error}") from error


def decoded(raw: bytes, *likely: str) -> tuple[str, str | None]:
    """The text and its encoding. Latin-1 takes any bytes, so it means that nothing else did."""
    # UnicodeDammit logs a failure for empty input, so it gets a line break.
    found = UnicodeDammit(raw or b"\n", user_encodings=[*likely, "utf-8", "cp1252", "latin-1"])
    return found.unicode_markup or "", found.original_encoding


def text_of(file: File, encoding: str | None) -> str:
    if isinstance(raw := contents(file), str) and encoding:
        raise SlrError('fileEncoding= cannot apply to text. Give a path, or open it with "rb".')
    try:
        if encoding and isinstance(raw, bytes):  # R spells some encodings in its own way
            raw = raw.decode(encoding.lower().removesuffix("-bom").replace("ucs-2", "utf-16"))
        text, found = (raw, None) if isinstance(raw, str) else decoded(raw)
    except (UnicodeError, LookupError) as error:
        raise SlrError(f"fileEncoding={encoding!r} does not fit the file: {error}.") from None
    if "\0" in text:
        raise SlrError(
            "The file holds NUL bytes. If it is a workbook, save it as CSV; if compressed, end its"
            ' name in .gz, .bz2 or .xz; if in another encoding, try fileEncoding="utf-16-le".'
        )
    if found == "latin-1":
        raise SlrError("The encoding is not UTF-8, UTF-16 or Windows-1252. Pass fileEncoding=.")
    return unicodedata.normalize("NFC", text)  # or an accent, stored in two ways, splits a level
