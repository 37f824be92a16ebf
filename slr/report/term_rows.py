"""Which coefficients a table of models shows, and under what names."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from slr.design.coding import INTERCEPT
from slr.errors import SlrError, listing, suggestion
from slr.fits.model import Model

# In a variable such as log(wt): text in quotes, or a name that is no function's or argument's.
_NAME = re.compile(r'"[^"]*"|`[^`]*`|[\w.]+(?![\w.(]| = )')


class Coefficient(NamedTuple):
    name: str
    use: int  # which use of that name it is, as two columns can share one


class ChosenRows(NamedTuple):
    shown: list[Coefficient]
    hidden_terms: dict[str, list[bool]]  # those with a factor, and whether each fit has them
    hidden_others: dict[str, bool]  # and whether some of each is shown


class _Place(NamedTuple):
    """Where a coefficient comes from."""

    term: str
    variables: list[str]
    has_factor: bool


def coefficients_of(model: Model) -> list[Coefficient]:
    uses: Counter[str] = Counter()
    coefficients = []
    for name in model.names:
        coefficients.append(Coefficient(name, uses[name]))
        uses[name] += 1
    return coefficients


def _places(model: Model) -> dict[Coefficient, _Place]:
    terms, places = model.terms, [_Place(INTERCEPT, [INTERCEPT], False)]
    for label, term in zip(terms.term_labels, terms.terms):
        has_factor = any(v in model.design.levels for v in term)
        places.append(_Place(label, [terms.labels[v] for v in term], has_factor))
    return {one: places[t] for one, t in zip(coefficients_of(model), model.design.assign)}


def _all_places(models: Sequence[Model]) -> dict[Coefficient, _Place]:
    places = {one: place for model in models for one, place in _places(model).items()}
    return dict(sorted(places.items(), key=lambda item: item[0].name != INTERCEPT))


def _matching(
    argument: str, given: str | Sequence[str], places: Mapping[Coefficient, _Place]
) -> list[Coefficient]:
    """Text is a regular expression only if it is no term or coefficient, as factor(g) would be."""
    found = []
    for text in [given] if isinstance(given, str) else given:
        own = [one for one, place in places.items() if text in (one.name, place.term)]
        try:
            own = own or [one for one in places if re.search(text, one.name)]
        except re.error:
            own = []
        if not own:
            terms = dict.fromkeys(place.term for place in places.values())
            hint = suggestion(text, terms) or f" The terms are {listing(terms, 20)}."
            raise SlrError(f"{argument} has '{text}', which matches no coefficient.{hint}")
        found += own
    return list(dict.fromkeys(found))


def chosen_rows(
    models: Sequence[Model], keep: str | Sequence[str] | None, omit: str | Sequence[str] | None
) -> ChosenRows:
    """In the order of `keep`. A reader must still see what else each fit adjusts for."""
    places = _all_places(models)
    omitted = set(() if omit is None else _matching("omit", omit, places))
    kept = list(places) if keep is None else _matching("keep", keep, places)
    shown = dict.fromkeys(one for one in kept if one not in omitted)
    partly_shown = {places[one].term for one in shown}
    hidden_terms, hidden_others = {}, {}
    for one, place in places.items():
        if one in shown or one.name == INTERCEPT:
            continue
        if place.has_factor and place.term not in partly_shown:
            hidden_terms[place.term] = [place.term in model.terms.term_labels for model in models]
        else:
            hidden_others[place.term] = place.term in partly_shown
    return ChosenRows(list(shown), hidden_terms, hidden_others)


class Labels:
    """The user's names. That of a variable also serves its levels and its interactions."""

    def __init__(self, given: Mapping[str, str], models: Sequence[Model]) -> None:
        self.places = _all_places(models)
        self.variables = {place.term: place.variables for place in self.places.values()}
        known = {*self.variables, *(one.name for one in self.places)}
        known |= {name for variables in self.variables.values() for name in variables}
        known |= {model.terms.response_name for model in models}
        known |= {name for variable in known for name in _NAME.findall(variable)}
        if not isinstance(given, Mapping):
            raise SlrError('labels must be a dict, such as {"wt": "Weight"}.')
        self.given = {}
        for name, label in given.items():
            written = name if name in known else f"`{name}`"
            if written not in known:
                hint = suggestion(name, known)
                raise SlrError(f"labels has '{name}', which is in none of the fits.{hint}")
            self.given[written] = str(label)

    def _of_variable(self, variable: str) -> str:
        inside = _NAME.sub(lambda name: self.given.get(name[0], name[0]), variable)
        return self.given.get(variable, inside)

    def of_term(self, term: str) -> str:
        parts = map(self._of_variable, self.variables.get(term, [term]))
        return self.given.get(term, ":".join(parts))

    def of_coefficient(self, coefficient: Coefficient) -> str:
        name, place = coefficient.name, self.places[coefficient]
        if name in self.given:
            return self.given[name]
        # Each variable is followed by its level, if it has one.
        found = re.fullmatch(":".join(f"{re.escape(v)}(.*?)" for v in place.variables), name, re.S)
        levels = found.groups() if found else ()
        if place.term in self.given:
            return f"{self.given[place.term]} {':'.join(filter(None, levels))}".rstrip()
        return ":".join(map(self._of_level, place.variables, levels)) or name

    def _of_level(self, variable: str, level: str) -> str:
        gap = " " if level and variable in self.given else ""
        return self.given.get(variable + level, self._of_variable(variable) + gap + level)
