"""Several fits side by side, as papers show them."""

from collections.abc import Mapping, Sequence

import numpy as np

from slr.arguments import r_arguments
from slr.errors import SlrError
from slr.fits.capabilities import OneResponse
from slr.fits.fit import AnyFit, model_of
from slr.fits.wald import Uncertainty, coefficient_tests
from slr.inference.covariances import Errors, resolve_covariance_per_fit
from slr.inference.reference_levels import warn_of_different_codings
from slr.report.estimates import estimate_text
from slr.report.markup import Markup, format_named, table_markup
from slr.report.term_rows import Coefficient, Labels, chosen_rows, coefficients_of


@r_arguments
def compare_models(
    *fits: AnyFit | Sequence[AnyFit],
    names: Sequence[str] | None = None,
    vcov: Errors | Sequence[Errors | None] | None = None,
    keep: str | Sequence[str] | None = None,
    omit: str | Sequence[str] | None = None,
    labels: Mapping[str, str] | None = None,
    digits: int = 3,
    stars: bool | Sequence[float] = True,
    format: str = "text",
    caption: str | None = None,
    booktabs: bool = False,
) -> Markup:
    """A column for each fit: estimates, standard errors, stars, n and figures such as R-squared.

    `vcov` is as in summary(), or a list with an entry for each fit. `keep` and `omit` take terms,
    coefficients or regular expressions. `labels` gives variables or coefficients other names.
    `stars` is False for none, or the p-value thresholds, such as [0.1, 0.05, 0.01].
    `format` is "text", "pipe", "latex" or "html"; `.to_frame()` of the result is a data frame.

    >>> cars = data("cars")
    >>> print(compare_models(lm("dist ~ speed", cars), lm("dist ~ 0 + speed", cars)))
                         (1)        (2)
    ------------------  --------  --------
    Response              dist      dist
    (Intercept)         -17.579*
                        (6.758)
    speed               3.932***  2.909***
                        (0.416)   (0.141)
    n                      50        50
    R-squared            0.651     0.896
    Adjusted R-squared   0.644     0.894
    Sigma                15.380    16.259
    <BLANKLINE>
    Standard errors in parentheses. *** p < 0.001, ** p < 0.01, * p < 0.05
    """
    kind = format_named(format, also=["text"])
    listed = [one for fit in fits for one in (fit if isinstance(fit, Sequence) else [fit])]
    models = [model_of(fit, "compare_models", OneResponse) for fit in listed]
    header = [f"({i + 1})" for i in range(len(models))] if names is None else list(map(str, names))
    if not 0 < len(models) == len(header):
        raise SlrError("compare_models() needs one fit or more, and as many names as fits.")
    thresholds = _validate_star_thresholds(stars)
    robust = resolve_covariance_per_fit(listed, vcov, "compare_models")
    columns = [_cells(model, own, digits, thresholds) for model, own in zip(models, robust)]
    label = Labels(labels or {}, models)
    chosen = chosen_rows(models, keep, omit)
    warn_of_different_codings(models, (coefficient.name for coefficient in chosen.shown))

    rows = [["Response", *(label.of_term(model.terms.response_name) for model in models)]]
    for coefficient in chosen.shown:
        estimates, errors = zip(*(column.get(coefficient, ("", "")) for column in columns))
        rows += [[label.of_coefficient(coefficient), *estimates], ["", *errors]]
    for term, is_in in chosen.hidden_terms.items():
        rows.append([label.of_term(term), *("Yes" if has else "No" for has in is_in)])
    rows.append(["n", *(str(model.observation_count) for model in models)])
    figures = [model.headline_figures() for model in models]
    for title in dict.fromkeys(title for own in figures for title in own):
        cells = (estimate_text(own[title], digits) if title in own else "" for own in figures)
        rows.append([title, *cells])

    note = _errors_note(header, robust)
    hidden = [
        "some of " * is_partial + label.of_term(term)
        for term, is_partial in chosen.hidden_others.items()
    ]
    if hidden:
        note += f" Not shown: {', '.join(hidden)}."
    note += ",".join(
        f" {'*' * (len(thresholds) - i)} p < {threshold:g}"
        for i, threshold in enumerate(thresholds)
    )
    sides = ["left", *["center"] * len(models)]
    return table_markup(["", *header], rows, sides, kind, caption, note, booktabs=booktabs)


def _validate_star_thresholds(stars: bool | Sequence[float]) -> list[float]:
    """Return the p-value thresholds in increasing order."""
    if isinstance(stars, bool):
        return [0.001, 0.01, 0.05] if stars else []
    values: list[float] = np.array(stars, dtype=object).ravel().tolist()
    if not all(isinstance(p, float) and 0 < p < 1 for p in values) or len({*values}) < len(values):
        raise SlrError(
            "stars must be True, False or distinct p-value thresholds between 0 and 1, such as"
            f" [0.1, 0.05, 0.01], not {stars!r}."
        )
    return sorted(values)


def _cells(
    model: OneResponse, robust: Uncertainty | None, digits: int, thresholds: Sequence[float]
) -> dict[Coefficient, tuple[str, str]]:
    basis = robust or model
    tests = model.spread(coefficient_tests(model.estimates, basis.errors, basis.test_df))
    cells = {}
    for coefficient, (estimate, error, _, p) in zip(coefficients_of(model), tests.tolist()):
        marks = "*" * sum(p < threshold for threshold in thresholds)
        cells[coefficient] = (
            estimate_text(estimate, digits) + marks,
            f"({estimate_text(error, digits)})" if estimate == estimate else "",
        )
    return cells


def _errors_note(header: Sequence[str], robust: Sequence[Uncertainty | None]) -> str:
    columns: dict[str, list[str]] = {}
    for name, own in zip(header, robust):
        if own:
            columns.setdefault(own.name, []).append(name)
    kinds = [f"{kind} in {', '.join(names)}" for kind, names in columns.items()]
    return "; ".join(["Standard errors in parentheses", *kinds]) + "."
