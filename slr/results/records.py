"""R's lists: results whose fields are found by name, or by the start of one."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd

from slr.errors import SlrError, as_refusal, completions, listing, suggestion
from slr.results.containers import Vector, lines_of, list_tag
from slr.results.display import Printable, as_pandas_shows, is_long
from slr.results.workbook import plain_frame


class Record[Field]:
    """`x$fitted.values` is `x.fitted_values`, and a unique prefix will do.

    Iterating gives the names of the fields, as R spells them.
    """

    _methods: ClassVar[tuple[str, ...]] = ()  # what completion offers beside the fields

    def __iter__(self) -> Iterator[str]:
        raise NotImplementedError

    def _field(self, name: str) -> Field:
        value: Field = getattr(self, name.replace(".", "_"))
        return value

    def _cure_for(self, name: str) -> str:
        """For a name that is no field."""
        return ""

    def _full_name(self, name: str) -> str:
        fields = {field.replace(".", "_"): field for field in self}
        wanted = str(name).replace(".", "_")
        matches = completions(wanted, fields)
        if len(matches) == 1:
            return fields[matches[0]]
        if matches:
            raise KeyError(f"'{name}' could be any of {', '.join(matches)}.")
        hint = self._cure_for(wanted) or suggestion(wanted, fields)
        hint = hint or f" Its fields are {', '.join(fields)}."
        raise KeyError(f"{type(self).__name__} has no field '{name}'.{hint}")

    def __getitem__(self, name: str) -> Field:
        return self._field(self._full_name(name))

    def __dir__(self) -> list[str]:
        return [*(field.replace(".", "_") for field in self), *self._methods]

    if not TYPE_CHECKING:  # so that a name which is no field fails the type check

        def __getattr__(self, name: str) -> object:
            if name.startswith("_"):
                raise AttributeError(name)
            if hasattr(type(self), name):
                # The field is there, so Python came here because working it out failed.
                try:
                    return object.__getattribute__(self, name)
                except AttributeError as error:
                    raise RuntimeError(f"slr failed to work out '{name}': {error}") from error
            try:
                full_name = self._full_name(name)
            except KeyError as error:
                raise as_refusal(AttributeError(*error.args)) from None
            return self._field(full_name)


class Tabular:
    """A result that is a table at heart, though it is no DataFrame."""

    def table(self) -> pd.DataFrame:
        raise NotImplementedError

    def to_frame(self) -> pd.DataFrame:
        """That table, as a plain DataFrame of its own."""
        return plain_frame(self.table())


class Fields[Field](Printable, Tabular, Record[Field]):
    """A record of ready values. A subclass annotates its fields, for editors to offer."""

    def __init__(self, values: Mapping[str, Field]) -> None:
        self._values = dict(values)

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def _field(self, name: str) -> Field:
        return self._values[name]

    def lines(self, digits: int | None = None) -> list[str]:
        fields = {name: self._field(name) for name in self}
        return lines_of(fields, digits) if fields else ["named list()"]

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """A plain list shows its long fields as each would show alone."""
        if type(self).lines is not Fields.lines:
            return {}
        lines, is_shortened = [], False
        for name in self:
            part = self._field(name)
            if isinstance(part, pd.Series | pd.DataFrame) and is_long(len(part)):
                lines += [list_tag(name), as_pandas_shows(part)["text/plain"], ""]
                is_shortened = True
            else:
                lines += lines_of({name: part})
        return {"text/plain": "\n".join(lines)} if is_shortened else {}

    def table(self) -> pd.DataFrame:
        """The first table among the fields with the vectors beside it, or else the plain values."""
        fields = {name: self._field(name) for name in self}
        tables = [part for part in fields.values() if isinstance(part, pd.DataFrame)][:1]
        vectors = [part.rename(name) for name, part in fields.items() if isinstance(part, Vector)]
        if tables or vectors:
            return pd.concat([*tables, *vectors], axis=1)
        plain = {
            name: part
            for name, part in fields.items()
            if pd.api.types.is_scalar(part) or isinstance(part, np.ndarray)
        }
        shapes = {part.shape for part in plain.values() if isinstance(part, np.ndarray)}
        if len(shapes) > 1 or any(len(shape) > 1 for shape in shapes):
            raise SlrError(f"This result is not one table. Pick from its fields: {listing(self)}.")
        return pd.DataFrame(plain, index=None if shapes else [0])
