"""Reading a fit's data again, and telling whether it is still what the fit read.

R would look each name up again, and a Python user may expect the fit to remember. While nothing
has changed, those agree. Once something has, only the user can say which is meant.
"""

from collections.abc import Collection, Iterable, Mapping

import pandas as pd

from slr.columns.convert import to_pandas
from slr.columns.source import Source, is_frame
from slr.columns.values import Value, same_values
from slr.design.frame import ModelData
from slr.design.row_arguments import given_node, is_given
from slr.errors import SlrError, listing, muted
from slr.expressions.evaluate import evaluate
from slr.expressions.lookup import Lookup, UserFunction, variable_named
from slr.expressions.public_functions import holds_draw
from slr.fits.naming import is_same
from slr.fits.request import Request
from slr.partitions.frame import PartitionedFrame
from slr.results.containers import DataTable
from slr.syntax.deparse import deparse, plain_name
from slr.syntax.site import GONE, Site
from slr.syntax.tree import Name, Node, names_in, walk


def _named_data(request: Request) -> object:
    """The frame that `data=` names now, if that can be told, or else the one that was given."""
    found = None
    if "data" in request.namings:
        found = request.namings["data"].now()
    elif request.data is None and "data" in request.sources and request.env is None:
        # After a pickle, all that is left is the name in the call.
        found = variable_named(deparse(request.sources["data"]), Site().variables())
    return found if is_frame(found) or isinstance(found, Mapping) else request.data


def _has_other_rows(frame: ModelData, source: Source) -> bool:
    labels = frame.snapshot.labels
    return labels is not None and not labels.equals(source.index)


def _changed_columns(then: Lookup, source: Source, among: Collection[Node]) -> list[str]:
    changed = []
    source.expect(node.name for node in then.inputs if isinstance(node, Name) and node in among)
    for node, value in then.inputs.items():
        if isinstance(node, Name) and node in among:
            if node.name in source:
                if not is_same(value, source.column(node.name)):
                    changed.append(node.name)
            elif node in then.columns_read:
                changed.append(node.name)
    return changed


def change_in(frame: ModelData, data: object, among: Collection[Node]) -> str:
    """What differs between `data` and what the fit read, in words; empty if nothing does."""
    if data is None:
        return ""
    source = Source(data)
    if isinstance(frame, PartitionedFrame):
        return "" if frame.was_read_from(source.partitioned) else "its rows or values"
    if _has_other_rows(frame, source):
        return "its rows"
    return listing(_changed_columns(frame.snapshot.lookup(env={}), source, among))


def parts_of(expressions: Iterable[Node]) -> set[Node]:
    return {part for node in expressions for part in walk(node)}


def data_for_update(request: Request, frame: ModelData, needed: Collection[Node]) -> object:
    """The frame that the call names now, provided that it still holds what the fit read."""
    data = _named_data(request)
    change = change_in(frame, data, needed)
    if not change and "data" in request.namings:
        columns = [node.name for node in needed if isinstance(node, Name)]
        change = listing(request.namings["data"].changed(columns))
    if change:
        raise SlrError(
            f"The data has changed since the fit ({change}). Say which is meant: update(fit, ...,"
            f" data=fit.data) for the data as it was, or data={deparse(request.sources['data'])}"
            " for the data as it is now."
        )
    if isinstance(frame, PartitionedFrame) and data is not None:
        frame.place.make_change_check().compute()  # type: ignore[no-untyped-call]
    return data


def check_arguments_unchanged(request: Request, lookup: Lookup, restated: Collection[str]) -> None:
    """Those given as values, such as `weights=w`."""
    for name in request.row_arguments.keys() & request.namings.keys() - set(restated):
        naming, then = request.namings[name], lookup.inputs.get(given_node(name))
        then, now = request.series.get(name, then), naming.now()
        if naming.changed(()) or not (now is None or then is None or is_same(then, now)):
            raise SlrError(
                f"{deparse(request.sources[name])} has changed since the fit. Pass {name}= to"
                " update(), with the values that are meant."
            )


def check_variables_unchanged(lookup: Lookup, needed: Collection[Node]) -> None:
    """The caller's variables that the fit read, where they can still be reached."""
    in_reach: dict[str, object] = {}
    for name, site in lookup.sites.items():
        value = variable_named(name, site.variables())
        if value is not None and value is not GONE:
            in_reach[name] = value
            if name in lookup.functions and callable(value):
                lookup.functions[name] = UserFunction(value)
    now = Lookup(None, in_reach)
    now.inputs = {node: lookup.inputs[node] for node in lookup.columns_read}
    for node, then in lookup.inputs.items():
        if node not in needed or node in lookup.columns_read or is_given(node) or holds_draw(node):
            continue
        names = [name for name in names_in(node) if Name(name) not in lookup.columns_read]
        if all(name in in_reach for name in names) and not _still_gives(node, now, then):
            raise SlrError(
                f"'{plain_name(node)}' has changed since the fit. Say which value is meant, the old"
                f' or the new, as in update(fit, ..., env={{"{names[0]}": {names[0]}}}).'
            )


def _still_gives(node: Node, lookup: Lookup, then: Value) -> bool:
    try:
        with muted():
            return same_values(evaluate(node, lookup), then)
    except SlrError:
        return False


def lookup_on_own_rows(request: Request, frame: ModelData, expressions: Iterable[Node]) -> Lookup:
    """A lookup for more variables beside those that the fit read, which keep their values."""
    lookup = frame.snapshot.lookup(env=request.env)
    new = [n.name for n in parts_of(expressions) if isinstance(n, Name) and n not in lookup.inputs]
    change = ""
    for data in (_named_data(request), request.data) if new else ():
        if columns := sorted(name for name in new if name in Source(data)):
            if not (change := change_in(frame, data, lookup.columns_read)):
                return frame.snapshot.lookup(data, request.env)
            doubtful = columns
    if change:
        raise SlrError(
            f"The data has changed since the fit ({change}), so {listing(doubtful)} may not line"
            " up with the fit's rows. Fit again on the data as it is now."
        )
    return frame.snapshot.lookup(request.data, request.env)


def data_at_fit(request: Request, frame: ModelData) -> pd.DataFrame | None:
    """The data with the values that the fit read. If its rows have changed, only those columns."""
    if "data" not in request.sources:
        return None
    if isinstance(frame, PartitionedFrame):
        return frame.place.data[[c for c in frame.place.data.columns if not is_given(Name(c))]]
    then, source = frame.snapshot.lookup(env={}), Source(request.data)
    read = {plain_name(n): value for n, value in then.inputs.items() if n in then.columns_read}
    if request.data is None or _has_other_rows(frame, source):
        return DataTable({name: to_pandas(v) for name, v in read.items()}, frame.all_labels.view())
    changed = _changed_columns(then, source, then.columns_read)
    return source.frame().assign(**{name: to_pandas(read[name]) for name in changed})
