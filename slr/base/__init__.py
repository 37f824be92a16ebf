"""slr, with R's everyday functions, graphics and distributions: `from slr.base import *`."""

from math import pi

import slr
from slr import *  # noqa: F403
from slr.base import graphics, probability
from slr.base.binding import cbind, rbind
from slr.base.frames import as_data_frame, colnames, expand_grid, ncol, nrow, row_names, rownames
from slr.base.graphics import *  # noqa: F403
from slr.base.groups import aggregate, split, tapply
from slr.base.loops import apply, lapply, replicate, sapply
from slr.base.matrices import (
    as_matrix,
    attr,
    crossprod,
    diag,
    hat,
    matrix,
    scale,
    solve,
    t,
    with_colnames,
    with_rownames,
)
from slr.base.pasting import cat, paste, paste0
from slr.base.positions import (
    diff,
    head,
    order,
    rev,
    sort,
    tail,
    unique,
    which,
    which_max,
    which_min,
)
from slr.base.probability import *  # noqa: F403
from slr.base.quoted import subset, with_
from slr.base.rowwise import (
    as_character,
    as_integer,
    as_numeric,
    ceiling,
    exp,
    floor,
    ifelse,
    is_na,
    jitter,
    log,
    log10,
    logit,
    signif,
    sqrt,
)
from slr.base.structure import class_, str_
from slr.base.summaries import (
    IQR,
    colMeans,
    colSums,
    max_,
    mean,
    median,
    min_,
    range_,
    rowMeans,
    rowSums,
    sum_,
    weighted_mean,
)
from slr.base.tables import prop_table, table, xtabs
from slr.base.vectors import (
    as_vector,
    c,
    gl,
    length,
    numeric,
    rep,
    seq,
    seq_along,
    seq_len,
    setNames,
    unlist,
)

__all__ = [  # noqa: RUF022
    "c", "unlist", "numeric", "seq", "seq_len", "seq_along", "rep", "gl", "length", "setNames",
    "as_vector",
    "which", "which_max", "which_min", "order", "sort", "rev", "unique", "diff", "head", "tail",
    "sqrt", "exp", "log", "log10", "floor", "ceiling", "signif", "logit", "ifelse", "is_na",
    "as_numeric", "as_integer", "as_character", "jitter",
    "mean", "median", "IQR", "weighted_mean", "sum_", "min_", "max_", "range_", "colSums",
    "rowSums", "colMeans", "rowMeans",
    "matrix", "as_matrix", "with_rownames", "with_colnames", "t", "diag", "crossprod", "solve",
    "hat", "scale", "attr",
    "cbind", "rbind",
    "table", "xtabs", "prop_table",
    "split", "tapply", "aggregate",
    "lapply", "sapply", "apply", "replicate",
    "as_data_frame", "expand_grid", "subset", "with_", "nrow", "ncol", "rownames", "colnames",
    "row_names",
    "class_", "str_",
    "paste", "paste0", "cat",
    "pi",
]  # fmt: skip
__all__ += slr.__all__
__all__ += graphics.__all__
__all__ += probability.__all__
