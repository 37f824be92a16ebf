"""Packages' archives in the user's cache folder, each downloaded on first use."""

import hashlib
import re
import tempfile
from pathlib import Path

import platformdirs

from slr.datasets.archive import files_in
from slr.datasets.repository import download_release, find_release
from slr.errors import SlrError
from slr.settings import settings


def package_files(package: str) -> dict[str, bytes]:
    # The name goes into a path and a URL.
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9.]{0,99}", package):
        raise SlrError(
            'package must be the name of one R package, such as "faraway": a letter, then letters,'
            f" digits and dots. It is {package!r:.60}."
        )
    # A folder for each choice of repositories, as two may hold different packages of one name.
    key = hashlib.sha256("\n".join(settings.repos).encode()).hexdigest()[:16]
    folder = platformdirs.user_cache_path("slr", appauthor=False) / "packages" / key
    try:
        if path := max(folder.glob(f"{package}_*.tar.gz"), default=None):
            return _read(path.read_bytes(), package, path, "Delete it, and slr downloads it again.")
        return _download(package, folder)
    except OSError as error:
        raise SlrError(
            f"Cannot use the cache folder {folder}: {error}. Make it writable, with room to spare,"
            " or on Linux set XDG_CACHE_HOME to a folder that is."
        ) from error


def _download(package: str, folder: Path) -> dict[str, bytes]:
    folder.mkdir(parents=True, exist_ok=True)
    release = find_release(package, settings.repos)
    raw = download_release(release)
    files = _read(raw, package, release.url, "Name another repository with options(repos=).")
    # The name appears at once, so neither an interruption nor another process meets half a file.
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        (draft := Path(scratch, "draft")).write_bytes(raw)
        draft.replace(folder / release.file_name)
    return files


def _read(raw: bytes, package: str, place: Path | str, cure: str) -> dict[str, bytes]:
    try:
        return files_in(raw, package)
    except SlrError as error:
        raise SlrError(f"Cannot read {place}. {error} {cure}") from error
