"""R's readers of delimited files."""

import io
from typing import Unpack

from slr.arguments import r_arguments
from slr.errors import SlrError
from slr.readers.delimited import read_frame
from slr.readers.dialect import WHITESPACE
from slr.readers.files import File, text_of
from slr.readers.options import Options, check_option
from slr.readers.table_text import TableText
from slr.results.containers import DataTable


def _read(file: File, header: bool | None, sep: str | None, usual: str, more: Options) -> DataTable:
    for name, value in {"header": header, "sep": sep, **more}.items():
        check_option(name, value)
    text, encodings = more.get("text"), (more.get("fileEncoding"), more.get("encoding"))
    if (file is None) == (text is None) or all(encodings):
        raise SlrError("Give either a file or text=, and either fileEncoding= or encoding=.")
    text = text_of(file if text is None else io.StringIO(text), encodings[0] or encodings[1])
    return read_frame(TableText(text, header, sep, default_sep=usual, options=more))


@r_arguments
def read_table(
    file: File = None, header: bool | None = None, sep: str | None = None, **more: Unpack[Options]
) -> DataTable:
    r"""Read a table separated by white space, from a path, a URL, an open file or `text=`.

    As in R, there is a header if `header=True` or the first line is one field short, and `#` starts
    a comment. The options are R's: quote, dec, row_names, col_names, na_strings, colClasses, nrows,
    skip, check_names, fill, strip_white, comment_char, stringsAsFactors and fileEncoding.

    >>> read_table(text="weight girth\n30 76\n24 71", header=True)
      weight girth
    1     30    76
    2     24    71
    """
    return _read(file, header, sep, WHITESPACE, more)


@r_arguments
def read_csv(
    file: File = None, header: bool | None = None, sep: str | None = None, **more: Unpack[Options]
) -> DataTable:
    r"""Read a CSV file, with the options of read_table().

    Unless they are given, the separator, the decimal mark and any title lines are worked out from
    the file. Where it could be read in two ways, the error names the argument that settles it.

    >>> read_csv(text="Weights in May\nbody mass;sex\n3,5;None\n4,25;NA")
      body.mass  sex
    1      3.50 None
    2      4.25 <NA>
    """
    return _read(file, header, sep, ",", more)


@r_arguments
def read_csv2(
    file: File = None, header: bool | None = None, sep: str | None = None, **more: Unpack[Options]
) -> DataTable:
    r"""As read_csv(), but expecting semicolons and decimal commas.

    >>> read_csv2(text="x;y\n1,250;1.000,5")
         x      y
    1 1.25 1000.5
    """
    return _read(file, header, sep, ";", more)


@r_arguments
def read_delim(
    file: File = None, header: bool | None = None, sep: str | None = None, **more: Unpack[Options]
) -> DataTable:
    r"""As read_csv(), but expecting tabs.

    >>> read_delim(text="town\tsize\nNew York\t8.3")
          town size
    1 New York  8.3
    """
    return _read(file, header, sep, "\t", more)
