"""R's own .rds and .RData files. What reads them is imported late, as rdata brings in xarray."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

from slr.arguments import r_arguments
from slr.errors import SlrError, listing, warn
from slr.readers.files import File, contents

if TYPE_CHECKING:
    from slr.readers.r_objects import Saved

_RECURSION_LIMIT_LOCK = threading.Lock()


@contextlib.contextmanager
def _lift_recursion_limit() -> Iterator[None]:
    """rdata recurses for each object of a workspace and each term of a formula.

    Those are pure Python calls, which use the heap and cannot overflow the C stack.
    """
    with _RECURSION_LIMIT_LOCK:
        previous_limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(previous_limit, 1_000_000))
        try:
            yield
        finally:
            sys.setrecursionlimit(previous_limit)


def _read(file: File, is_workspace: bool) -> dict[str, Saved]:
    from slr.readers.r_nodes import Node
    from slr.readers.r_objects import Converter, NotData
    from slr.readers.r_parser import parse_file

    raw, converter = contents(file), Converter()
    if isinstance(raw, str):
        raise SlrError('Open an R file in binary mode, with "rb".')
    try:
        with _lift_recursion_limit():
            parsed = parse_file(raw)
            root = Node(parsed.root, parsed.encoding)
            objects = (
                converter.named_parts(root, "")
                if parsed.is_workspace
                else {"": converter.convert(root, "")}
            )
    except NotData:
        raise SlrError(
            "The file holds a function, a fit or another object that is not data. In R, save the"
            " data that it came from."
        ) from None
    except Exception as error:  # a damaged file can fail anywhere
        kind = ".RData" if is_workspace else ".rds"
        raise SlrError(
            f"This is not an R {kind} file that can be read: {error}. Read text with read_csv(), or"
            " save it again in R."
        ) from error
    if parsed.is_workspace and not is_workspace:
        raise SlrError("This file is a workspace of named objects. Read it with load().")
    if is_workspace and not parsed.is_workspace:
        raise SlrError("This file holds one object and no names. Read it with readRDS().")
    messages = converter.losses
    if paths := converter.skipped_paths:
        messages.append(f"Left out, as only data can be read: {listing(paths, len(paths))}.")
    if messages:
        warn(" ".join(messages))
    return objects


@r_arguments
def readRDS(file: File) -> Saved:
    """The object in an .rds file, with its factors, contrasts, dates and matrix columns.

    >>> readRDS("tests/files/plants.rds")["group"].cat.categories.tolist()
    ['ctrl', 'trt1', 'trt2']
    """
    return _read(file, is_workspace=False)[""]


@r_arguments
def load(file: File) -> dict[str, Saved]:
    """The data in an .RData file, by name. Unlike R's load(), it creates no variables.

    A warning names any functions and fits, which are left out.

    >>> dim(load("tests/files/course.RData")["visits"])
    [1] 4 6
    """
    return _read(file, is_workspace=True)
