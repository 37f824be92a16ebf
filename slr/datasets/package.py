"""The sets in the data/ folder of an R package. None of the package's code is run."""

import contextlib
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from slr.datasets.archive import unpacked
from slr.datasets.cache import package_files
from slr.datasets.names import Catalogue, nearest
from slr.datasets.tables import parse_table
from slr.errors import SlrError, listing, muted
from slr.readers.files import decoded
from slr.readers.r_files import load
from slr.readers.r_objects import Saved

_SCRIPTS, _WORKSPACES = ("R", "r"), ("RData", "rdata", "rda")
# Of two files with one name, R takes the first in this order.
_ENDINGS = (*_SCRIPTS, *_WORKSPACES, "tab", "txt", "TXT", "csv", "CSV")
_DATA_FILE = re.compile(rf"data/([^.].*)\.({'|'.join(_ENDINGS)})(?:\.gz|\.bz2|\.xz)?")
_TITLE = re.compile(r"\\title\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_EXPORT_HINT = "Load it in R, save it with saveRDS(), and read that with readRDS()."


class _File(NamedTuple):
    path: str
    stem: str
    ending: str


class Package:
    def __init__(self, name: str) -> None:
        self._name, self._contents = name, package_files(name)
        found = [
            _File(match[0], match[1], match[2])
            for match in map(_DATA_FILE.fullmatch, sorted(self._contents))
            if match
        ]
        self._files: dict[str, _File] = {}
        for file in sorted(found, key=lambda file: _ENDINGS.index(file.ending)):
            self._files.setdefault(file.stem, file)
        if not self._files:
            raise SlrError(f"The package '{name}' has no data sets. Check which package is meant.")

    def read(self, name: str) -> Saved:
        """The object of that name or, failing that, all that the file of that name holds."""
        file = self._files.get(name) or self._holder(name)
        objects = self._objects(file)
        if name in objects:
            return objects[name]
        if not objects:
            raise SlrError(f"{file.path} in the package '{self._name}' holds no data. Use it in R.")
        return objects if len(objects) > 1 else next(iter(objects.values()))

    def catalogue(self) -> Catalogue:
        titles = self._titles()
        names = sorted({name for name, _ in self._sets()}, key=lambda name: (name.lower(), name))
        return Catalogue({"title": [titles.get(name, "") for name in names]}, names)

    def _holder(self, name: str) -> _File:
        known = set()
        for other, file in self._sets():
            if other == name:
                return file
            known.add(other)
        hint = nearest(name, known) or f" It has {listing(sorted(known))}."
        if scripts := [file.path for file in self._files.values() if file.ending in _SCRIPTS]:
            hint += (
                f" An R script ({listing(scripts)}) may create it, but slr never runs a package's"
                f" code. {_EXPORT_HINT}"
            )
        raise SlrError(
            f"The package '{self._name}' has no data set {name!r}.{hint}"
            f' data(package="{self._name}") lists them all.'
        )

    def _sets(self) -> Iterator[tuple[str, _File]]:
        """Each name with its file. Only opening a workspace tells what it holds."""
        for file in self._files.values():
            names = [file.stem]
            if file.ending in _WORKSPACES:
                with muted(), contextlib.suppress(SlrError):  # one bad file hides no other
                    names = list(self._objects(file))
            yield from ((name, file) for name in names)

    def _objects(self, file: _File) -> dict[str, Saved]:
        source = f"{file.path} in the package '{self._name}'"
        if file.ending in _SCRIPTS:
            raise SlrError(
                f"{source} is an R script, and slr never runs a package's code. {_EXPORT_HINT}"
            )
        try:
            raw = unpacked(self._contents[file.path])
            if file.ending in _WORKSPACES:
                return load(io.BytesIO(raw))
            return {file.stem: parse_table(decoded(raw)[0], file.ending.lower() == "csv")}
        except SlrError as error:
            raise SlrError(f"Cannot read {source}. {_EXPORT_HINT} The cause: {error}") from error

    def _titles(self) -> dict[str, str]:
        """From the help pages, without their markup."""
        titles: dict[str, str] = {}
        for path, raw in self._contents.items():
            if path.startswith("man/") and (title := _TITLE.search(page := decoded(raw)[0])):
                plain = re.sub(r"\\\w+(?=\{)|[\\{}]", "", re.sub(r"(?<!\\)%.*", "", title[1]))
                for alias in re.findall(r"\\alias\{([^{}]*)\}", page):
                    titles[alias] = " ".join(plain.split())
        return titles
