"""The command line: `slr "y ~ x" data.csv` prints the summary of a fit."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import cast

from slr.columns.source import Data, is_frame
from slr.datasets.bundled import catalogue, data
from slr.errors import SlrError, listing
from slr.fits.fit import AnyFit, model_of
from slr.fits.model import Model
from slr.models.glm.families import Family, as_family, family_function
from slr.models.glm.glm import glm
from slr.models.linear.lm import lm
from slr.partitions.data import read_parquet_folder
from slr.readers.files import get_suffix
from slr.readers.other_formats import convert_partition_keys, read_parquet, read_spss, read_stata
from slr.readers.r_files import load, readRDS
from slr.readers.text_files import read_csv
from slr.readers.workbooks import read_workbook
from slr.syntax.deparse import deparse, plain_name
from slr.syntax.parser import parse
from slr.syntax.tree import Call, Name, Node, Number, Text, names_in

_READER_OPTIONS = (
    "sep",
    "dec",
    "skip",
    "nrows",
    "header",
    "fill",
    "quote",
    "comment_char",
    "na_strings",
    "fileEncoding",
    "sheet",
    "hidden_rows",
)
_WORKBOOK_OPTIONS = {"sheet", "hidden_rows"}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="slr", description="Fit a linear model and print R's summary of it."
    )
    parser.add_argument("formula", help='an R formula in quotes, such as "mpg ~ wt + hp"')
    parser.add_argument(
        "data",
        nargs="?",
        default="-",
        help="a file or URL (text, .rds, .RData, .xlsx, .dta, .sav or .parquet), a directory of"
        " Parquet files, a bundled set such as mtcars, or - for standard input",
    )
    parser.add_argument(
        "--family", help='fit glm() with this family, such as binomial or "poisson(link = sqrt)"'
    )
    parser.add_argument("--subset", help='an R expression, such as "cyl != 8"')
    parser.add_argument("--weights", help='an R expression, such as "1 / wt"')
    reading = parser.add_argument_group(
        "reading a file", "The arguments of read_csv(), for when the file leaves a doubt."
    )
    reading.add_argument("--sep", type=lambda text: text.replace(r"\t", "\t"), help="the separator")
    reading.add_argument("--dec", help="the decimal mark")
    reading.add_argument("--quote", help="the quote character")
    reading.add_argument("--comment-char", help="the character that starts a comment, such as #")
    reading.add_argument("--skip", type=int, help="how many lines to skip")
    reading.add_argument("--nrows", type=int, help="how many rows to read")
    reading.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether the first line holds names"
    )
    reading.add_argument(
        "--fill", action="store_true", default=None, help="take what short lines lack as missing"
    )
    reading.add_argument(
        "--na-strings", action="append", help="text that means missing; may be repeated"
    )
    reading.add_argument("--fileEncoding", help="the encoding, such as cp1250")
    workbook = parser.add_argument_group("reading a workbook")
    workbook.add_argument("--sheet", help="the name of the sheet")
    workbook.add_argument(
        "--hidden-rows",
        action=argparse.BooleanOptionalAction,
        help="whether to include hidden and filtered rows",
    )
    return parser


def _load(arguments: argparse.Namespace) -> object:
    source: str = arguments.data
    options = {
        name: value for name in _READER_OPTIONS if (value := getattr(arguments, name)) is not None
    }
    suffix = get_suffix(source)
    if Path(source).is_dir() and (source not in catalogue() or any(Path(source).glob("*.parq*"))):
        _refuse(options, "a directory of Parquet files")
        return convert_partition_keys(read_parquet_folder(source), source)
    if suffix == ".xlsx":
        supported = _WORKBOOK_OPTIONS | {"dec", "skip", "nrows", "header", "na_strings"}
        _refuse(options.keys() - supported, "a workbook")
        return read_workbook(source, set(names_in(parse(arguments.formula))), **options)
    if suffix in _WHOLE_FILE_READERS:
        _refuse(options, f"a file that ends in {suffix}")
        return _WHOLE_FILE_READERS[suffix](source)
    if source in catalogue() and not Path(source).is_file():
        _refuse(options, "a bundled set")
        return data(source)
    _refuse(options.keys() & _WORKBOOK_OPTIONS, "a text file")
    if source == "-" and sys.stdin.isatty():
        raise SlrError("Give a data file or the name of a bundled set, or pipe the data in.")
    return read_csv(sys.stdin.buffer if source == "-" else source, **options)


def _refuse(options: Collection[str], source: str) -> None:
    if options:
        flags = listing(f"--{name.replace('_', '-')}" for name in sorted(options))
        raise SlrError(f"{flags} cannot apply to {source}. Leave it out.")


def _only_frame(path: str) -> object:
    frames = {name: item for name, item in load(path).items() if is_frame(item)}
    if len(frames) != 1:
        raise SlrError(
            f"The workspace must hold one data frame, but it holds {listing(frames) or 'none'}."
            " In R, save the one to fit with saveRDS()."
        )
    return next(iter(frames.values()))


_WHOLE_FILE_READERS: dict[str, Callable[[str], object]] = {
    ".rds": readRDS,
    ".rdata": _only_frame,
    ".rda": _only_frame,
    ".parquet": read_parquet,
    ".dta": read_stata,
    ".sav": read_spss,
}


def _fit(arguments: argparse.Namespace) -> AnyFit:
    formula, frame = arguments.formula, cast(Data, _load(arguments))
    subset, weights = arguments.subset, arguments.weights
    if arguments.family is None:
        return lm(formula, frame, subset, weights, env={})
    family, written = _family(arguments.family)
    fit = glm(formula, family, frame, weights, subset, env={})
    model_of(fit, "slr", Model).request.sources["family"] = written
    return fit


def _family(text: str) -> tuple[Family, Node]:
    """From R's way to write it: `poisson`, `binomial(probit)` or `negative.binomial(theta = 2)`."""
    node = parse(text)
    if not isinstance(node, Call):
        return as_family(plain_name(node)), node
    values = [a.value if isinstance(a, Number | Text) else deparse(a) for a in node.arguments]
    given = list(zip(node.names or [""] * len(values), values))
    named = {name: value for name, value in given if name}
    try:
        return family_function(node.function)(*(v for name, v in given if not name), **named), node
    except TypeError as error:
        raise SlrError(f"In --family: {error}.") from None


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"slr: warning: {message}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    usual_display, warnings.showwarning = warnings.showwarning, _show_warning
    try:
        fit = _fit(arguments)
        name = "stdin" if arguments.data == "-" else Path(arguments.data).stem
        model_of(fit, "slr", Model).request.sources["data"] = Name(name)
        print(fit.summary(), flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        return 1
    except SlrError as error:
        print(f"slr: {error}", file=sys.stderr)
        return 1
    except Exception as error:  # Dask opens a partition during the fit, and can raise any type
        if sys.flags.dev_mode:
            raise
        cause = f"{type(error).__name__}: {error}"
        print(f"slr: Cannot fit the model to '{arguments.data}'. {cause}", file=sys.stderr)
        return 1
    finally:
        warnings.showwarning = usual_display
    return 0
