"""The files in a package's source archive. They are read in memory, and never extracted."""

import io
import lzma
import tarfile
import zlib
from compression import zstd

from slr.errors import SlrError
from slr.readers.r_parser import COMPRESSIONS

MOST_BYTES = 500_000_000  # of a download, and of anything unpacked


def unpacked(raw: bytes) -> bytes:
    """By content, as R lets a compressed file go without an ending that says so."""
    module = next((one for magic, one in COMPRESSIONS.items() if raw.startswith(magic)), None)
    if module is None:
        return raw
    try:
        raw = bytes(module.open(io.BytesIO(raw)).read(MOST_BYTES + 1))
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        raise SlrError(f"It is damaged ({error}).") from error
    if len(raw) > MOST_BYTES:
        raise SlrError(f"It unpacks to more than the limit of {MOST_BYTES:,} bytes.")
    if raw.startswith(tuple(COMPRESSIONS)):  # a reader would unpack that, with no limit
        raise SlrError("It is compressed twice.")
    return raw


def files_in(archive: bytes, package: str) -> dict[str, bytes]:
    """The data files and help pages, by paths such as data/gala.rda. Links are not followed."""
    files = {}
    try:
        with tarfile.open(fileobj=io.BytesIO(unpacked(archive)), mode="r:") as tar:
            if f"{package}/DESCRIPTION" not in tar.getnames():
                raise SlrError(f"It is not the source of a package called '{package}'.")
            for member in tar:
                is_wanted = member.name.rpartition("/")[0] in (f"{package}/data", f"{package}/man")
                is_plain = member.isfile() and not member.issparse()
                if is_wanted and is_plain and (file := tar.extractfile(member)):
                    files[member.name.partition("/")[2]] = file.read()
    except tarfile.TarError as error:
        raise SlrError(f"It is damaged ({error}).") from error
    return files
