"""Every kind of model against every verb: R's answer, or a clear refusal."""

import inspect
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError
from slr.design.coding import Design
from slr.fits.model import Model
from slr.fits.request import new_request
from slr.verbs.methods import FitWithVerbs

# For each kind and verb, the numbers that R gives. transcripts/contract.R records them.
R = json.loads((Path(__file__).parent / "transcripts/recorded/contract.json").read_text())
RIGHT = "wt + factor(cyl)"
KINDS = {
    "lm": lambda d: slr.lm(f"carb ~ {RIGHT}", d),
    "aov": lambda d: slr.aov(f"carb ~ {RIGHT}", d),
    "several": lambda d: slr.lm(f"cbind(carb, mpg) ~ {RIGHT}", d),
    "poisson": lambda d: slr.glm(f"carb ~ {RIGHT}", slr.poisson, d),
    "Gamma": lambda d: slr.glm(f"carb ~ {RIGHT}", slr.Gamma("log"), d),
    "negative binomial": lambda d: slr.glm_nb(f"hp ~ {RIGHT}", d),
    "gls": lambda d: slr.gls(f"carb ~ {RIGHT}", d, slr.corAR1(0.3, fixed=True), method="ML"),
    "loess": lambda d: slr.loess("carb ~ wt + qsec", d),
    "strata": lambda d: slr.aov("carb ~ wt + Error(factor(cyl))", d),
    "manova": lambda d: slr.manova(f"cbind(carb, mpg) ~ {RIGHT}", d),
}
NEEDS_MORE = {
    "add1": ["~ . + qsec"],
    "linearHypothesis": ["wt = 1"],
    "update": [". ~ . - wt"],
    "step": [None, 0, None, 0],
    "stepAIC": [None, 0, None, 0],
    "model_tables": ["effects", False, "factor(cyl)"],
    "emmeans": ["cyl"],
    "emtrends": ["cyl", "wt"],
    "glht": ["wt = 0"],
    "avPlot": ["wt"],
    "crPlot": ["wt"],
}
ALSO_TAKE_FITS = ["summary", "formula", "model_frame", "model_matrix", "tidy", "kable", "plot"]
VERBS = [
    name
    for name in slr.__all__
    if inspect.isfunction(verb := getattr(slr, name))
    and (
        next(iter(inspect.signature(verb).parameters), None) in ("fit", "fits")
        or name in ALSO_TAKE_FITS
    )
]
ONLY_LEAST_SQUARES = {
    *"TukeyHSD bgtest boxcox bptest dwtest hccm model_tables ncvTest predict_lm".split(),
    *"resettest summary_aov summary_lm sums_of_squares".split(),
}
FOR_ANY = {"formula", "model_frame", "model_matrix", "nobs", "summary", "update"}
FOR_CURVES = {*FOR_ANY, *"fitted fitted_values predict resid residuals".split()}
FOR_COEFFICIENTS = {
    *FOR_CURVES,
    *"coef coefficients compareCoefs confint confint_default df_residual kable vcov".split(),
}
FOR_SEVERAL = {
    *FOR_COEFFICIENTS,
    *"Anova Manova anova deviance sigma summary_aov summary_lm".split(),
}
FOR_GLS = {
    *FOR_COEFFICIENTS,
    *"AIC Anova BIC anova coefci coeftest compare_models confidenceEllipse emmeans".split(),
    *"emtrends equation glance glht intervals linearHypothesis logLik lrtest plot".split(),
    *"sigma tidy".split(),
}
FOR_OTHER_KINDS = {"Manova", "intervals"}
REFUSED = {
    "lm": FOR_OTHER_KINDS | {"predict_glm", "summary_glm"},
    "aov": FOR_OTHER_KINDS | {"predict_glm", "summary_glm", "sumary"},
    "several": set(VERBS) - FOR_SEVERAL,
    "manova": set(VERBS) - FOR_SEVERAL - {"tidy"},
    **dict.fromkeys(["poisson", "Gamma"], FOR_OTHER_KINDS | ONLY_LEAST_SQUARES),
    "negative binomial": FOR_OTHER_KINDS | ONLY_LEAST_SQUARES | {"summary_glm"},
    "gls": set(VERBS) - FOR_GLS,
    "loess": set(VERBS) - FOR_CURVES,
    "strata": set(VERBS) - FOR_ANY - {"coef", "coefficients", "kable", "tidy"},
}
REFUSALS = (
    "does not take a fit|has no coefficients|with others by loess|cannot make a table|one stratum"
)


def numbers_in(result):
    """As contract.R picks them."""
    if isinstance(result, slr.Fit):
        result = slr.coef(result)
    elif isinstance(result, slr.LinearSummary | slr.GlmSummary):
        result = result.coefficients
    elif isinstance(result, slr.TestResult):
        result = result.p_value
    elif isinstance(result, slr.InfluenceParts):
        result = np.concatenate([numbers_in(result[name]) for name in result])
    if hasattr(result, "select_dtypes"):
        result = result.select_dtypes("number")
    return np.asarray(result, dtype=float).ravel(order="F")


@pytest.mark.filterwarnings("ignore:These tests keep theta")
@pytest.mark.parametrize("verb", VERBS)
@pytest.mark.parametrize("kind", KINDS)
def test_rs_answer_or_a_refusal(mtcars, kind, verb):
    fit = KINDS[kind](mtcars)
    if verb in REFUSED[kind]:
        with pytest.raises(SlrError, match=REFUSALS):
            getattr(slr, verb)(fit, *NEEDS_MORE.get(verb, []))
        return
    result = getattr(slr, verb)(fit, *NEEDS_MORE.get(verb, []))
    assert str(result)
    if verb in R[kind]:
        expected = np.array(R[kind][verb], dtype=float)
        assert_allclose(numbers_in(result), expected, rtol=1e-6, atol=1e-9)


def test_most_verbs_are_held_to_rs_numbers():
    assert len(R["lm"]) > 40
    assert all(R[kind].keys() <= set(VERBS) for kind in KINDS)


@pytest.mark.parametrize("kind", KINDS)
def test_a_fit_offers_its_fields_and_nothing_internal(mtcars, kind):
    fit = pickle.loads(pickle.dumps(KINDS[kind](mtcars)))
    fields = [name.replace(".", "_") for name in slr.names(fit)]
    assert sorted(dir(fit)) == sorted([*fields, "summary", "predict", "confint"])
    for name in fields:
        assert str(getattr(fit, name)) == str(fit[name])
    public = {name for name in dir(type(fit)) if name[0] != "_"} - set(dir(fit))
    assert public <= {*dir(slr.Fit), "formula", "y"}


def test_a_fault_inside_a_field_is_not_a_missing_field(mtcars, monkeypatch):
    monkeypatch.setattr("slr.fits.fit.frame_table", lambda frame: frame.nonsense)
    fit = slr.lm("mpg ~ wt", mtcars)
    with pytest.raises(RuntimeError, match="nonsense"):
        fit.model  # noqa: B018
    with pytest.raises(AttributeError, match="has no field 'nonsense'"):
        fit.nonsense  # noqa: B018


class MedianModel(Model):
    """A whole kind of model, to show that one needs no edit to any verb."""

    description = "a fit by median_fit()"
    kept, test_df = (0,), np.inf

    @property
    def estimates(self):
        return np.median(self.frame.columns[0], keepdims=True)

    def covariance(self):
        return np.array([[np.pi / 2 * self.frame.columns[0].var(ddof=1) / self.frame.row_count]])

    def fitted(self):
        return self.by_row(np.full(self.frame.row_count, self.estimates[0]))

    def residuals(self, type):
        return self.by_row(self.frame.columns[0] - self.estimates[0])

    def predict(self, newdata, options):
        return self.padded(self.fitted())

    def lines(self, digits=None):
        return self.coefficients().lines(digits)


class MedianFit(FitWithVerbs):
    @classmethod
    def _of(cls, request, lookup):
        frame = request.frame(lookup)
        return cls(MedianModel(request, frame, Design(frame, None)))


def median_fit(formula, data=None, subset=None):
    return MedianFit._of(*new_request(median_fit, locals()))


def test_a_new_kind_gets_the_verbs_that_it_can_serve_and_refusals_from_the_rest(mtcars):
    fit = median_fit("mpg ~ 1", mtcars)
    assert str(fit.call).startswith("median.fit(formula = mpg ~ 1, data = ")
    assert slr.coef(slr.update(fit, subset="cyl == 4")).item() == 26
    assert fit.confint().to_numpy().mean() == pytest.approx(19.2)
    for verb in set(VERBS) - FOR_COEFFICIENTS | {"summary"}:
        with pytest.raises(SlrError, match=r"does not take a fit by median_fit\(\)"):
            getattr(slr, verb)(fit, *NEEDS_MORE.get(verb, []))
