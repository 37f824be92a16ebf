"""Download a package's source archive from repositories that have CRAN's layout."""

import contextlib
import hashlib
import re
import ssl
from collections.abc import Sequence
from http.client import HTTPException
from typing import NamedTuple
from urllib.error import HTTPError, URLError
from urllib.parse import quote

from tqdm import tqdm

from slr.datasets import archive
from slr.datasets.names import nearest
from slr.errors import SlrError, listing, warn
from slr.readers.files import open_url

_HINT = "Try again, or name another repository with options(repos=)."


class Release(NamedTuple):
    file_name: str  # in the cache
    url: str
    md5: str | None


class _MissingFileError(SlrError):
    """The repository responded, and has no such file."""


def find_release(package: str, repos: Sequence[str]) -> Release:
    """Return the newest version in the first repository that has `package`."""
    package_names: list[str] = []
    index_errors = ""
    for contrib_url in (f"{repository}/src/contrib" for repository in repos):
        try:
            entries = _download_index(contrib_url)
        except _MissingFileError as error:
            index_errors += f"{error} "
            continue
        if matches := [entry for entry in entries if entry["Package"] == package]:
            if index_errors:
                warn(f"{index_errors}The package '{package}' comes from {contrib_url}.")
            entry = max(matches, key=_rank_entry)
            name = f"{package}_{entry['Version']}.tar.gz"
            path = "/".join(filter(None, [entry.get("Path"), entry.get("File", name)]))
            return Release(name, f"{contrib_url}/{quote(path)}", entry.get("MD5sum"))
        package_names += [entry["Package"] for entry in entries]
    raise SlrError(
        f"{index_errors}There is no package '{package}' in {listing(repos)}."
        f"{nearest(package, package_names)} If it is in another repository, name that with"
        " options(repos=)."
    )


def download_release(release: Release) -> bytes:
    try:
        raw = _download_file(release.url)
    except _MissingFileError as error:
        raise SlrError(f"{error} {_HINT}") from error
    if release.md5 and release.md5.lower() != hashlib.md5(raw, usedforsecurity=False).hexdigest():
        raise SlrError(f"{release.url} is damaged: its MD5 sum is not the one listed. {_HINT}")
    return raw


def _download_index(contrib_url: str) -> list[dict[str, str]]:
    with contextlib.suppress(_MissingFileError):
        return _read_index(f"{contrib_url}/PACKAGES.gz")
    return _read_index(f"{contrib_url}/PACKAGES")


def _read_index(url: str) -> list[dict[str, str]]:
    raw = _download_file(url)
    try:
        text = archive.unpacked(raw).decode(errors="replace")
    except SlrError as error:
        raise SlrError(f"Cannot read {url}. {error} {_HINT}") from error
    records = (
        # A value may start on a continuation line.
        dict(re.findall(r"(?m)^(\w+):[ \t]*(?:\r?\n[ \t]+)?(\S(?:.*\S)?)", paragraph))
        for paragraph in re.split(r"\n\s*\n", text)
    )
    entries = [
        entry
        for entry in records
        # The version becomes part of a path in the cache.
        if "Package" in entry and re.fullmatch(r"\d{1,20}([.-]\d{1,20})+", entry.get("Version", ""))
    ]
    if text.strip() and not entries:
        raise SlrError(f"{url} is not a list of R packages. {_HINT}")
    return entries


def _rank_entry(entry: dict[str, str]) -> tuple[bool, list[int]]:
    """CRAN lists a few packages again, under a Path, for other versions of R."""
    return "Path" not in entry, [int(part) for part in re.split("[.-]", entry["Version"])]


def _download_file(url: str) -> bytes:
    raw = bytearray()
    try:
        with open_url(url) as response:
            size = int(response.headers.get("Content-Length", 0))
            with tqdm(desc=url.rpartition("/")[2], total=size, unit="B", unit_scale=True) as bar:
                while max(size, len(raw)) <= archive.MOST_BYTES and (part := response.read(2**16)):
                    raw += part
                    bar.update(len(part))
    except (OSError, HTTPException, ValueError) as error:
        if isinstance(error, HTTPError):
            error.close()  # it holds the open response
        raise _translate_error(url, error) from error
    if max(size, len(raw)) > archive.MOST_BYTES:
        raise SlrError(
            f"{url} is over the limit of {archive.MOST_BYTES:,} bytes. Download it yourself, and"
            " read its data with load()."
        )
    if len(raw) < size:
        raise SlrError(f"The download of {url} broke off at {len(raw):,} bytes. {_HINT}")
    return bytes(raw)


def _translate_error(url: str, error: Exception) -> SlrError:
    match error:
        # Object stores answer 403 for a missing file.
        case HTTPError(code=403 | 404 | 410) | URLError(reason=FileNotFoundError()):
            return _MissingFileError(f"Cannot download {url}: {error}.")
        case URLError(reason=ssl.SSLCertVerificationError() as reason):
            return SlrError(
                f"Cannot download {url}: the server's TLS certificate failed verification"
                f" ({reason}). If you trust its issuer, add that to the system's certificate store."
                " Otherwise name another repository with options(repos=)."
            )
    return SlrError(
        f"Cannot download {url}: {error}. A package's first use needs its repository. Check the"
        " connection, or name another repository with options(repos=)."
    )
