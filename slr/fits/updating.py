"""The request and the lookup for fitting again with a changed formula or arguments."""

from collections.abc import Mapping, Sequence

from slr.arguments import convert_keywords, full_names
from slr.design.row_arguments import is_given, quoted_expression
from slr.errors import SlrError, suggestion, warn
from slr.expressions.lookup import Lookup
from slr.expressions.public_functions import holds_draw
from slr.fits.carrying import carry_over
from slr.fits.changes import (
    check_arguments_unchanged,
    check_variables_unchanged,
    data_for_update,
    parts_of,
)
from slr.fits.model import Model
from slr.fits.request import ROW_ARGUMENTS, Request, parameters_of_kind
from slr.syntax.formula import Formula, as_formula
from slr.syntax.site import as_env
from slr.syntax.terms import terms_of
from slr.syntax.tree import Call, Node, names_in


def updated_formula(old: Formula, change: object) -> Formula:
    merged = as_formula(change).with_dots_from(old)
    if merged.has_dot:
        return merged
    terms = terms_of(merged)
    for message in terms.warnings:
        warn(message)
    return terms.simplified()


def updated_request(
    model: Model, formula: str | Formula | None, changes: Mapping[str, object]
) -> tuple[Request, Lookup]:
    old, known = model.request, parameters_of_kind(model.request.function)
    changes = dict(zip(full_names(changes, known, "update"), changes.values()))
    for name in changes.keys() - known:
        hint = suggestion(name, known)
        raise TypeError(f"update() got an unexpected keyword argument '{name}'.{hint}")
    changes = convert_keywords(old.function, changes)
    if formula is not None:
        request = old.with_formula(updated_formula(model.terms.formula, formula))
    else:
        # A dot stays a dot only if it is to be read against other data.
        request = old.with_formula(old.written if "data" in changes else model.terms.formula)
        request.written = old.written
    request.env = as_env(changes.get("env", request.env))
    given = {name: value for name, value in changes.items() if value is not None and name != "env"}
    request.note_sources((), given)
    new_terms = [] if formula is None else [as_formula(formula).node]
    lookup = _lookup_for(model, request, changes, new_terms)
    if "data" in changes and "data" not in given:
        request.take({"data": None}, lookup)
    request.take({n: v for n, v in changes.items() if n not in ("data", "env")}, lookup)
    return request, lookup


def _lookup_for(
    model: Model, request: Request, changes: Mapping[str, object], new_terms: Sequence[Node]
) -> Lookup:
    """What the fit read, and the update does not name again, must be as it was."""
    kept = [node for name, node in request.row_arguments.items() if name not in changes]
    texts = (value for name, value in changes.items() if name in ROW_ARGUMENTS)
    quoted = [quoted_expression(text) for text in texts if isinstance(text, str)]
    needed = parts_of([request.formula.node, *kept, *quoted])
    restated = parts_of([*quoted, *new_terms])
    old_terms = needed.intersection(model.terms.variables) - parts_of(new_terms)
    carried = parts_of([*old_terms, *kept])
    has_other_data = "data" in changes
    if has_other_data:
        request.data = changes["data"]
    else:
        request.data = data_for_update(request, model.frame, needed)
    lookup = model.frame.snapshot.lookup(request.data, request.env)
    for node in list(lookup.inputs):
        names, is_column = names_in(node), node in lookup.columns_read
        if holds_draw(node):
            lookup.forget(node)  # the call is made again, so it draws again
        elif has_other_data and (is_column or any(name in lookup.source for name in names)):
            lookup.forget(node)
        elif is_column or is_given(node) or not lookup.can_find(names[0]):
            continue
        elif "env" in changes or node in restated - carried:
            lookup.forget(node)
        elif node in restated:
            # The old terms and the new share this name, so it must mean the same to both.
            lookup.sites[names[0]] = lookup.site
    check_variables_unchanged(lookup, needed)
    check_arguments_unchanged(request, lookup, changes)
    called = {node.function for node in restated - carried if isinstance(node, Call)}
    for name in list(lookup.functions):
        if (name in called or "env" in changes) and lookup.can_find(name):
            del lookup.functions[name]
    if has_other_data and model.frame.place.is_partitioned:
        for name, node in request.row_arguments.items():
            if is_given(node) and name not in changes:
                raise SlrError(
                    f"{name} was given for the old data. Pass {name}= to update() again."
                )
    elif has_other_data:
        lookup.labels = lookup.source.index
        carry_over(model.frame, lookup, needed)
    return lookup
