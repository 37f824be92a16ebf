"""What a kind of model was asked to fit, kept so that the call can be printed and made again.

A kind declares its arguments once, in the signature of its public function. They are printed in
that order, and they are the ones that update() takes.
"""

import functools
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from slr.columns.convert import is_dask
from slr.columns.source import Source, is_frame
from slr.design.frame import ModelData
from slr.design.from_formula import checked_terms, na_action_name
from slr.design.row_arguments import given_node, quoted_expression, row_argument
from slr.errors import SlrError
from slr.expressions.lookup import Lookup
from slr.fits.bar_terms import check_bar_terms
from slr.fits.naming import Naming
from slr.partitions.data import DaskSeries
from slr.partitions.frame import partitioned_frame
from slr.results.display import Printable
from slr.syntax.caller import written_arguments
from slr.syntax.deparse import deparse, deparse_lines
from slr.syntax.formula import Formula, as_formula
from slr.syntax.site import Env, as_env
from slr.syntax.terms import is_offset
from slr.syntax.tree import DOT, Call, Name, Node, Text, Word, walk

ROW_ARGUMENTS = ("subset", "weights", "offset")
# na_omit, na_exclude or na_fail, or the name of one.
type NaAction = str | Callable[..., object]


@functools.lru_cache(maxsize=256)
def _call_lines(node: Call) -> tuple[str, ...]:
    return tuple(deparse_lines(node))


class CallText(Printable):
    def __init__(self, node: Call) -> None:
        self.node = node

    def lines(self, digits: int | None = None) -> list[str]:
        return list(_call_lines(self.node))


@functools.cache
def parameters_of_kind(function: Callable[..., object]) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)


def _formula_parameter(function: Callable[..., object]) -> str:
    """What a kind calls its formula."""
    return "model" if parameters_of_kind(function)[0] == "model" else "formula"


@dataclass
class Request:
    function: Callable[..., object]
    formula: Formula
    written: Formula  # as the call shows it, where a dot may still be a dot
    sources: dict[str, Node] = field(default_factory=dict)  # how each argument is written
    row_arguments: dict[str, Node] = field(default_factory=dict)
    options: dict[str, object] = field(default_factory=dict)
    # Only for finding variables that the fit did not use, so not part of its pickle.
    data: object = None
    env: Env | None = None
    namings: dict[str, Naming] = field(default_factory=dict)  # of data, and of arrays for each row
    series: dict[str, DaskSeries] = field(default_factory=dict)  # row arguments that are on Dask
    last: tuple[str, ...] = ()  # arguments that the kind added, which print after the others
    is_of_frame: bool = False  # whether the call had the data in place of a formula

    def __getstate__(self) -> dict[str, object]:
        env: Env | None = None if self.env is None else {}
        return {**vars(self), "data": None, "env": env, "namings": {}, "series": {}}

    @property
    def function_name(self) -> str:
        return self.function.__name__.replace("_", ".")

    @property
    def call(self) -> CallText:
        first = _formula_parameter(self.function)
        written = {first: self.written.node, **self.sources}
        if self.is_of_frame and "data" in written:
            written[first] = written.pop("data")
        names = [name for name in parameters_of_kind(self.function) if name in written]
        names.sort(key=self.last.__contains__)
        r_names = tuple(name.replace("_", ".") for name in names)
        return CallText(Call(self.function_name, tuple(written[name] for name in names), r_names))

    def with_formula(self, formula: Formula) -> Request:
        """A copy that can be changed without changing this one."""
        return replace(
            self,
            formula=formula,
            written=formula,
            is_of_frame=False,
            sources=dict(self.sources),
            row_arguments=dict(self.row_arguments),
            options=dict(self.options),
            namings=dict(self.namings),
            series=dict(self.series),
        )

    def note_sources(self, parameters: tuple[str, ...], given: Mapping[str, object]) -> None:
        """Record how the user wrote these arguments."""
        for name, written in written_arguments(parameters, given).items():
            self.sources[name] = written.as_r
            self.namings.pop(name, None)
            holds_rows = name in ("data", *ROW_ARGUMENTS) and not isinstance(given[name], str)
            if holds_rows and written.as_python is not None:
                self.namings[name] = Naming(written.as_python)

    def take(self, given: Mapping[str, object], lookup: Lookup) -> None:
        """Take in the arguments other than formula, data and env. None removes one."""
        for name, value in given.items():
            self.series.pop(name, None)
            if value is None:
                for held in (self.sources, self.row_arguments, self.options, self.namings):
                    held.pop(name, None)
            elif name in ROW_ARGUMENTS and is_dask(value) and lookup.source.partitioned is not None:
                self.row_arguments[name], self.series[name] = given_node(name), value
            elif name in ROW_ARGUMENTS:
                self.row_arguments[name] = row_argument(name, value, lookup)
                _reject_misplaced_offset(name, self.row_arguments[name])
                # A kind may give the text a meaning of its own.
                self.options[name] = value if isinstance(value, str | Formula) else None
                if isinstance(value, str):
                    self.sources[name] = quoted_expression(value)
            elif name == "na_action":
                self.options[name] = action = na_action_name(value)
                self.sources[name] = Text(action) if isinstance(value, str) else Word(action)
            else:
                self.options[name] = _detached(value)

    def frame(self, lookup: Lookup, solves_next: bool = False) -> ModelData:
        """The model frame of a formula that must have a response.

        With `solves_next`, a frame on Dask may leave the counting and checking of its rows to the
        first pass of least squares. Only its design and problem may be made before that.
        """
        if self.formula.response is None:
            raise SlrError(
                f'The formula needs a response before the ~, as in "y {self.formula.text}".'
            )
        action = str(self.options.get("na_action", "na.omit"))
        terms, arguments = checked_terms(self.formula, lookup), self.row_arguments
        if lookup.source.partitioned is None:
            frame = ModelData(terms, lookup, arguments, action)
        else:
            frame = partitioned_frame(terms, lookup, arguments, action, self.series, solves_next)
        check_bar_terms(frame)
        return frame


def _reject_misplaced_offset(parameter: str, node: Node) -> None:
    """offset() returns its argument, so R uses it as whichever parameter it is matched to."""
    if parameter != "offset" and any(map(is_offset, walk(node))):
        raise SlrError(
            f'{parameter}="{deparse(node)}" contains offset(), which is not valid as {parameter}.'
            ' Add the offset to the formula, as in "y ~ x + offset(log(exposure))".'
        )


def _detached(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _detached(part) for key, part in value.items()}
    return (
        value.copy() if isinstance(value, np.ndarray | pd.Series | pd.DataFrame | list) else value
    )


def new_request(
    function: Callable[..., object], arguments: Mapping[str, object]
) -> tuple[Request, Lookup]:
    """`arguments` are all those of a call to `function`, with None for any that was left out."""
    given = {name: value for name, value in arguments.items() if value is not None}
    if (first := _formula_parameter(function)) in given:
        given["formula"] = given.pop(first)
    if "data" not in given and is_frame(given.get("formula")):
        return _request_of_frame(function, given)
    formula, env = as_formula(given.pop("formula", None)), as_env(given.pop("env", None))
    request = Request(function, formula, formula, data=given.get("data"), env=env)
    lookup = Lookup(request.data, env)
    if given:
        request.note_sources(parameters_of_kind(function), given)
    given.pop("data", None)
    request.take(given, lookup)
    return request, lookup


def _request_of_frame(
    function: Callable[..., object], given: dict[str, object]
) -> tuple[Request, Lookup]:
    """A frame in place of the formula stands for its first column against all the others."""
    frame = given.pop("formula")
    first = Source(frame).names[:1]
    if not first:
        raise SlrError("The frame has no columns.")
    formula = Formula(Name(*first), DOT)
    request, lookup = new_request(function, {**given, "formula": formula, "data": frame})
    parameters = parameters_of_kind(function)
    request.note_sources(("data", *parameters[1:]), {"data": frame})
    request.is_of_frame = True
    return request, lookup
