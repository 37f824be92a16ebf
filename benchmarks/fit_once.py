"""One tool on one job: python fit_once.py TOOL FOLDER. Prints its figures as JSON."""

import contextlib
import io
import json
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from measure import median_seconds, peak_bytes


def load_job(folder):
    job = json.loads((folder / "job.json").read_text())
    columns = {}
    for name in job["columns"]:
        if name in job["levels"]:
            labels = [f"L{k:03d}" for k in range(job["levels"][name])]
            factor = pd.Categorical.from_codes(np.fromfile(folder / name, np.int32), labels)
            columns[name] = np.asarray(factor) if job["twist"] == "text" else factor
        else:
            columns[name] = np.fromfile(folder / name)
    return job, pd.DataFrame(columns)


# Each gives four functions: to fit, for the coefficients, to print a summary, and for the
# estimate and standard error of x0.
def slr_calls(formula, weighted):
    from slr import coef, lm, summary

    weights = "w" if weighted else None
    return (
        lambda d: lm(formula, d, weights=weights),
        coef,
        lambda fit: print(summary(fit)),
        lambda fit: coef(summary(fit)).loc["x0"].iloc[:2],
    )


def statsmodels_calls(formula, weighted):
    from statsmodels.formula.api import ols, wls

    sys.setrecursionlimit(10_000)  # its parser needs this for 500 terms
    formula = formula.replace("^", "**").replace("log(", "np.log(")
    return (
        lambda d: (wls(formula, d, weights=d["w"]) if weighted else ols(formula, d)).fit(),
        lambda fit: fit.params,
        lambda fit: print(fit.summary()),
        lambda fit: [fit.params["x0"], fit.bse["x0"]],
    )


def pyfixest_calls(formula, weighted):
    from pyfixest import feols

    formula = formula.replace("^", "**")
    return (
        lambda d: feols(formula, d, vcov="iid", weights="w" if weighted else None),
        lambda fit: fit.coef(),
        lambda fit: fit.summary(),
        lambda fit: [fit.coef()["x0"], fit.se()["x0"]],
    )


def hea_calls(formula, weighted):
    from hea.models import lm

    return (
        lambda d: lm(formula, d, weights=d["w"].to_numpy() if weighted else None),
        lambda fit: fit.coef,
        lambda fit: print(fit.summary()),
        lambda fit: [fit.bhat["x0"][0], fit.se_bhat["x0"][0]],
    )


def slr_glm_calls(formula, family):
    from slr import glm

    return lambda d: glm(formula, family, d), *slr_calls(formula, False)[1:]


def statsmodels_glm_calls(formula, family):
    from statsmodels.api import families
    from statsmodels.formula.api import glm

    family, text = getattr(families, family.title())(), formula.replace("log(", "np.log(")
    return lambda d: glm(text, d, family=family).fit(), *statsmodels_calls(formula, False)[1:]


def pyfixest_glm_calls(formula, family):
    from pyfixest import feglm, fepois, ssc

    plain = {"vcov": "iid", "ssc": ssc(k_adj=False)}

    def fit(d):
        if family == "poisson":
            return fepois(formula, d, **plain)
        return feglm(formula, d, "logit", **plain)

    return fit, *pyfixest_calls(formula, False)[1:]


def hea_glm_calls(formula, family):
    import hea.family
    from hea.models import glm

    family = getattr(hea.family, family.title())()
    return lambda d: glm(formula, d, family=family), *hea_calls(formula, False)[1:]


def glum_glm_calls(formula, family):
    from glum import GeneralizedLinearRegressor

    def fit(d):
        model = GeneralizedLinearRegressor(family=family, formula=formula, drop_first=True)
        return model.fit(d).coef_table(d, robust=False, dispersion=1)

    return fit, None, print, lambda table: table.loc["x0", ["coef", "se"]]


def main(tool, folder):
    job, data = load_job(Path(folder))
    if tool == "hea" or (tool == "slr" and job["twist"] == "polars"):
        import polars as pl  # hea's own kind of frame, so it is not charged for converting

        enums = {n: pl.Enum(list(data[n].cat.categories)) for n in data.select_dtypes("category")}
        data = pl.from_pandas(data).cast(enums)
    if job["family"]:
        calls = globals()[f"{tool}_glm_calls"](job["formula"], job["family"])
    else:
        calls = globals()[f"{tool}_calls"](job["formula"], job["twist"] == "weights")
    fit, coefficients, report, answer = calls
    finish = coefficients if job["twist"] == "coefficients only" else report
    warnings.simplefilter("ignore")
    with contextlib.redirect_stdout(io.StringIO()):
        finish(fit(data.head(5000)))  # so that imports are not counted as memory
        figures = {
            "bytes": peak_bytes(lambda: finish(fit(data))),
            "seconds": median_seconds(lambda: finish(fit(data))),
            "answer": list(map(float, answer(fit(data)))),
        }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
