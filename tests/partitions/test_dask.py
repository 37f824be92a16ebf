"""A Dask frame gives what the whole frame gives in memory, or a refusal, and never its rows."""

import inspect
import os
import pickle
import re
import threading
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, glm, lm, summary
from slr.command import main
from slr.partitions import quantiles

dask = pytest.importorskip("dask")
dd = pytest.importorskip("dask.dataframe")

COUNT = 4400
DEGREE = 2


@pytest.fixture(autouse=True)
def quick_graphs():
    with dask.config.set({"dataframe.convert-string": False}):
        yield


@pytest.fixture(scope="module")
def whole():
    """Its third quarter is all missing in `m`. `g` is sorted, so each quarter lacks levels."""
    rng, n = np.random.default_rng(1), COUNT
    x, z, k = rng.normal(size=n), rng.lognormal(size=n), rng.integers(1, 6, n)
    return pd.DataFrame(
        {
            "y": x + z + k + rng.normal(size=n),
            "x": x,
            "z": z,
            "k": k,
            "g": np.sort(rng.choice(list("abcdefgh"), n)),
            "c": pd.Categorical(rng.choice(["u", "v", "t"], n), ["v", "unused", "u", "t"]),
            "w": rng.integers(0, 4, n).astype(float),
            "m": np.where((np.arange(n) // 1100 == 2) | (rng.random(n) < 0.1), np.nan, z + k * k),
            "year": rng.integers(1990, 2020, n),
            "stamp": 1.7e9 + 50 * rng.random(n),
            "rounded": x.astype(np.float32).astype(float),
            "time": pd.Timestamp("2020-01-01")
            + pd.to_timedelta(np.arange(n) * 24 + (np.arange(n) > 4000), "h"),
            "gappy": (pd.array(k, "Int64") * 100_000).take(np.r_[: n - 1, -1], allow_fill=True),
            "hit": rng.random(n) < 1 / (1 + np.exp(-x)),
            "count": rng.poisson(np.exp(0.3 * x + 0.5)),
        }
    )


class Reads:
    """The frame in five partitions, of which one is empty, with a tally of what is read."""

    ENDS = (0, 1100, 1100, 2200, 3300, COUNT)

    def __init__(self, whole):
        self.log = log = []

        def part(k, columns=None):
            log.append(columns)
            return whole.iloc[Reads.ENDS[k] : Reads.ENDS[k + 1]][columns or whole.columns]

        part.__dask_tokenize__ = lambda: id(log)
        self.data = dd.from_map(part, range(5), meta=whole.iloc[:0])

    def passes(self):
        count = len(self.log) / 5
        self.log.clear()
        return count


@pytest.fixture
def reads(whole):
    return Reads(whole)


@pytest.fixture
def parts(reads):
    return reads.data


def said(call, d):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = call(d)
        except SlrError as error:
            result = error
        if hasattr(result, "compute"):
            result = result.compute()
        if isinstance(result, pd.Series | pd.DataFrame):
            result = pd.DataFrame(result).round(7).replace(-0.0, 0.0).to_csv()
        text = re.sub(r"\d\.\d{9,}", lambda digits: f"{float(digits[0]):.7f}", str(result))
        return text, [str(one.message) for one in caught]


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ x * g + c + hit + m",
        "y ~ poly(z, 4) + scale(x) + factor(k) + bs(stamp, df = 5) + cut(year, 3)",
        "y ~ I(x - mean(x)) + I((m > median(m, na.rm = TRUE)) / sd(z)) + ns(z, 3)",
        "y ~ relevel(factor(g), 'd') + as.numeric(c) + interaction(hit, k, drop = TRUE)",
        "y ~ stamp + x + rounded + year + I(year^DEGREE) + I(year^3)",
        "y ~ log(x) + time + factor(gappy) + offset(z)",
        "cbind(y, z) ~ 0 + x",
        *["g ~ x", "y ~ log(w)", "y ~ poly(m, 2)", "y ~ poly(k, 5)", "y ~ nothing"],
    ],
)
def test_the_same_text_warnings_and_errors(whole, parts, formula):
    def call(d):
        return summary(lm(formula, d))

    assert said(call, parts) == said(call, whole)


CALLS = {
    "quoted": lambda d: summary(lm("y ~ x + g", d, weights="w", subset="m > 5", offset="z")),
    "series": lambda d: summary(slr.update(lm("y ~ x", d, d.x > 0, d.w), ". ~ . + k")),
    "few rows": lambda d: summary(lm("y ~ x", d, subset="z > 19")),
    "negative weight": lambda d: lm("y ~ x", d, weights="x"),
    "na_fail": lambda d: lm("y ~ m", d, na_action=slr.na_fail),
    "logistic": lambda d: summary(glm("hit ~ x + g", slr.binomial, d, weights="w * (g > 'b')")),
    "trials": lambda d: summary(glm("cbind(count, w) ~ x", slr.binomial, d)),
    "rate": lambda d: summary(glm("count ~ m + offset(log(z))", slr.poisson, d)),
    "aliased": lambda d: summary(glm("z ~ x + I(2 * x)", slr.Gamma("log"), d)),
    "separated": lambda d: glm("I(hit & g != 'c') ~ x + g", slr.binomial, d).iter,
    "careful": lambda d: summary(glm("count ~ x", slr.poisson("identity"), d)),
    "nested": lambda d: slr.anova(lm("y ~ x", d), lm("y ~ poly(x, 2)", d), lm("y ~ z + k + w", d)),
    "null model": lambda d: slr.lrtest(glm("count ~ x", slr.poisson, d, subset="k > 1")),
    "term dropped": lambda d: slr.waldtest(lm("y ~ x + m", d, weights=d.z), "x"),
    "wider series": lambda d: summary(lm("y ~ x", d[d.x > 0], weights=d.z)),
    "other rows": lambda d: slr.anova(lm("y ~ x", d), lm("y ~ x + m", d)),
    "forward": lambda d: summary(slr.step(lm("y ~ x", d), "~ x * z + c + k", trace=0)),
    "rows would return": lambda d: slr.step(lm("w ~ x + m", d), trace=0),
    "clusters": lambda d: slr.vcovCL(lm("y ~ m", d, weights=d.w), "~ g + factor(k)"),
    "cluster series": lambda d: summary(lm("y ~ x", d), vcov=lambda f: slr.vcovCL(f, d.year)),
    "subsets": lambda d: summary(slr.regsubsets("y ~ x + z + k + w", d)),
    "padded": lambda d: slr.resid(lm("y ~ m", d, subset="g > 'b'", na_action=slr.na_exclude)),
    "lazy": lambda d: slr.predict(lm("y ~ scale(x) + g", d), d, interval="prediction"),
    "beyond": lambda d: slr.predict(lm("y ~ poly(x, 2) + c", d), {"x": [0, 9], "c": ["u", "t"]}),
}


@pytest.mark.parametrize("name", CALLS)
def test_the_same_results(whole, parts, name):
    assert said(CALLS[name], parts) == said(CALLS[name], whole)


def test_a_removed_column_may_have_any_number_of_levels(whole, monkeypatch):
    monkeypatch.setattr("slr.settings.settings.max_columns", 20)
    table = whole[["y", "x"]].assign(id=whole.m.astype(str).where(whole.m.notna()))

    def call(d):
        return summary(lm("y ~ . - id", d))

    assert said(call, dd.from_pandas(table, npartitions=2)) == said(call, table)
    with pytest.raises(SlrError, match="over 200 levels"):
        lm("y ~ id", dd.from_pandas(table, npartitions=2))


def test_unknown_categories_and_arrow_columns(whole):
    arrow = whole[["y", "m", "k", "g", "hit"]].convert_dtypes(dtype_backend="pyarrow")
    data = dd.from_pandas(arrow, npartitions=4)
    data["h"] = data["g"].astype("category")

    def call(d):
        return summary(lm("y ~ m * h + factor(k) + hit", d))

    assert said(call, data) == said(call, data.compute())


def test_a_fit_in_memory_predicts_lazily(whole, reads):
    fit = lm("y ~ x + g", whole)
    found = slr.predict(fit, reads.data, se_fit=True)
    assert not reads.log
    assert_allclose(found.se_fit.compute(), slr.predict(fit, whole, se_fit=True).se_fit)
    assert {tuple(columns) for columns in reads.log} == {("x", "g")}


def own(x):
    return x


@pytest.mark.parametrize(
    "term",
    [
        *"cumsum(x) rank(x) x[-1] own(x) rnorm(4400) I(x*c(1,2))".split(),
        *"outside I(x+outside) I(k%in%year)".split(),
    ],
)
def test_terms_that_need_other_rows_are_refused_by_name(reads, term):
    env = {"own": own, "outside": np.arange(COUNT)}
    with pytest.raises(SlrError, match="column of the Dask frame") as refusal:
        lm(f"y ~ {term}", reads.data, env=env)
    assert term[:5].strip("I(").partition("%")[0] in str(refusal.value).replace(" ", "")
    assert not reads.log


def test_arguments_that_cannot_be_paired_are_refused(whole, parts):
    for given in (
        {"weights": whole.w},
        {"subset": "1:10"},
        {"weights": parts.w.repartition(npartitions=2)},
        {"weights": parts[parts.x > 0].w},
    ):
        with pytest.raises(SlrError, match="Dask"):
            lm("y ~ x", parts, **given)
    for call in (slr.gls, slr.loess, slr.glm_nb, slr.t_test):
        with pytest.raises(SlrError, match="Dask"):
            call("count ~ k", data=parts)
    with pytest.raises(SlrError, match="no rows"):
        lm("y ~ x + g", parts[parts.x > 99])


def test_a_series_reads_no_other_columns(reads):
    lm("y ~ x", reads.data, weights=1 / reads.data.z)
    assert {name for columns in reads.log for name in columns} == {"y", "x", "z"}
    assert reads.passes() == 1.2


def test_what_is_read(reads):
    fit = lm("y ~ x + z + k + w", reads.data)
    assert {tuple(columns) for columns in reads.log} == {("y", "x", "z", "k", "w")}
    assert reads.passes() == 1.2  # the first partition is read twice
    for verb in "anova drop1 vif confint logLik AIC Anova tidy glance resid fitted predict".split():
        assert str(getattr(slr, verb)(fit))
    slr.linearHypothesis(fit, "x = z")
    slr.emmeans(fit, "k")
    slr.predict(fit, {"x": 0, "z": 1, "k": 2, "w": 1})
    smaller = slr.step(fit, trace=0, k=20)
    assert str(slr.formula(smaller)) == "y ~ x + z + k"
    slr.anova(smaller, fit)
    assert reads.passes() == 0
    assert str(summary(fit)) == str(summary(fit))
    assert reads.passes() == 1
    slr.vcovHC(fit)
    assert reads.passes() == 1


NEEDS_MORE = {
    "add1": ["~ . + z"],
    "linearHypothesis": ["x = 1"],
    "update": [". ~ . - x"],
    "vcovCL": ["~ year"],
    "emmeans": ["c"],
    "emtrends": ["c", "x"],
    "glht": ["x = 0"],
    "model_tables": ["effects", False, "c"],
    **dict.fromkeys(["avPlot", "crPlot"], ("x",)),
    **dict.fromkeys(["step", "stepAIC"], (None, 0, None, 0)),
}
VERBS = [
    name
    for name in slr.__all__
    if inspect.isfunction(verb := getattr(slr, name))
    and next(iter(inspect.signature(verb).parameters), None) in ("fit", "fits")
] + "summary formula model_frame model_matrix tidy kable plot".split()
KINDS = {
    "lm": lambda d: lm("y ~ x + c", d, weights="w", subset="k > 1"),
    "aov": lambda d: slr.aov("y ~ c + x", d),
    "glm": lambda d: glm("count ~ x + c", slr.quasipoisson, d),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_verb_and_field_gives_the_same_or_refuses(whole, kind):
    whole = whole.iloc[:300]
    with dask.config.set(scheduler="sync"):
        apart, together = KINDS[kind](dd.from_pandas(whole, npartitions=2)), KINDS[kind](whole)
        more = NEEDS_MORE | {"confint": ["x"]}
        calls = {name: lambda fit, n=name: getattr(slr, n)(fit, *more.get(n, [])) for name in VERBS}
        calls |= {f"${name}": lambda fit, n=name: fit[n] for name in together if name != "data"}
        for name in summary(together) if kind != "aov" else ():
            calls[f"summary${name}"] = lambda fit, n=name: summary(fit)[n]
        refused = set()
        for name, call in calls.items():
            text, caught = said(call, apart)
            if "Dask frame" in text:
                refused.add(name)
            elif "Ellipse" not in name:
                assert (name, text, caught) == (name, *said(call, together))
    assert {"hatvalues", "plot", "augment", "$model", "$qr"} <= refused
    assert not {"summary", "anova", "drop1", "vcovHC", "emmeans", "predict", "$residuals"} & refused


def test_a_refusal_names_what_was_asked(parts):
    fit = lm("y ~ x", parts)
    with pytest.raises(SlrError, match=r"^cooks_distance\(\) needs the rows in memory.*compute"):
        slr.cooks_distance(fit)
    with pytest.raises(SlrError, match=r"^The field 'model' needs"):
        fit.model  # noqa: B018


def test_separation_that_is_too_large_to_check_is_refused(parts, monkeypatch):
    monkeypatch.setattr("slr.models.glm.separation._MOST_GATHERED", 100)
    with pytest.raises(SlrError, match="seem to separate"):
        glm("I(x > 0) ~ x", slr.binomial, parts, maxit=3)


def test_a_pickle_holds_no_data(whole, parts):
    fit = glm("z ~ poly(x, 2) + g", slr.Gamma("log"), parts)
    packed = pickle.dumps(fit)
    assert len(packed) < 0.7 * len(pickle.dumps(whole[["z", "x", "g"]]))
    again = pickle.loads(packed)
    assert str(summary(again)) == str(summary(fit))
    assert slr.predict(again, whole[:3]).equals(slr.predict(fit, whole[:3]))
    with pytest.raises(SlrError, match="pickled without"):
        slr.resid(again)


def test_a_pickled_summary_lacks_only_quartiles_that_were_never_found(parts):
    fit = lm("y ~ x", parts)
    before, lines = pickle.dumps(fit), str(summary(fit)).splitlines()
    assert str(summary(pickle.loads(pickle.dumps(fit)))).splitlines() == lines
    start = lines.index("Residuals:")
    lines[start : start + 3] = ["Residuals: not kept in the pickle of a fit to a Dask frame"]
    assert str(summary(pickle.loads(before))).splitlines() == lines


def test_changes_to_the_data(whole, parts):
    fit = lm("y ~ x", parts)
    parts["more"] = parts.z * 2
    assert slr.update(fit, ". ~ . + more").rank == 3
    parts["x"] = parts.z
    with pytest.raises(SlrError, match="has changed"):
        slr.update(fit, ". ~ . + k")
    assert_allclose(slr.coef(slr.update(fit, data=fit.data)), slr.coef(fit))
    assert_allclose(slr.coef(slr.update(fit, data=whole)), slr.coef(fit))
    sizes = iter(range(100, 200))
    shifting = dd.from_map(lambda _: whole[: next(sizes)], [0], meta=whole[:0])
    with pytest.raises(SlrError, match="other rows than at the last pass"):
        str(summary(lm("y ~ x", shifting)))


@pytest.mark.parametrize("column", ["y", "x", "g", "w"])
def test_values_that_change_between_passes_are_refused(whole, column):
    table = whole[["y", "x", "g", "w"]].copy()
    data = dd.from_map(lambda k: table[k::2], [0, 1], meta=table[:0], label=column)
    fit = lm("y ~ x + g", data, weights="w")
    table[column] = table[column].to_numpy()[::-1]
    for verb in (slr.vcovHC, lambda fit: slr.add1(fit, "~ . + I(x^2)")):
        with pytest.raises(SlrError, match="other rows than at the last pass"):
            verb(fit)


@pytest.mark.parametrize(
    ("first", "second"),
    [("int64", "float64"), ("int32", "Int64"), ("category", "float32"), ("M8[s]", "M8[ns]")],
)
def test_a_cluster_is_one_whatever_its_type_in_each_partition(whole, first, second):
    firm = (whole.year - 2000).astype("M8[s]" if "M8" in first else int)
    table = whole[["y", "x"]].assign(firm=firm)
    halves = [table[:2000].astype({"firm": first}), table[2000:].astype({"firm": second})]
    data = dd.from_map(lambda k: halves[k], [0, 1], meta=halves[0][:0], enforce_metadata=False)
    assert_allclose(*(slr.vcovCL(lm("y ~ x", d), "~ firm") for d in (data, table)))


def test_limits_on_clusters(whole, parts, monkeypatch):
    fits = [lm("y ~ x", d) for d in (whole, parts)]
    ways = " + ".join(f"I(k + {j})" for j in range(13))
    for fit in fits:
        with pytest.raises(SlrError, match="13 variables, and the limit is 12"):
            slr.vcovCL(fit, f"~ {ways}")
    for most in (40, 200):  # passed in one partition, or only in all
        monkeypatch.setattr("slr.settings.settings.max_length", most)
        for fit in fits:
            with pytest.raises(SlrError, match="4,400 by 2 sums"):
                slr.vcovCL(fit, "~ z")


def test_readings_with_rare_values_keep_their_column(whole):
    rng = np.random.default_rng(0)
    table = whole[["y"]].assign(
        north=5.4e6 + (0.09 * rng.normal(size=COUNT)).round(2),
        clock=1.7e9 + 0.5,
    )
    table.loc[[100, 200, 300, 400], "clock"] += [1, 2, 3, 4]
    data = dd.from_pandas(table, npartitions=3)
    for formula in ("y ~ north", "y ~ clock"):
        assert lm(formula, data).rank == lm(formula, table).rank == 2


def test_variables_that_part_only_in_rare_rows_keep_their_products(whole):
    table = whole[["y"]].assign(a=whole.year + whole.x, b=whole.year + whole.x)
    table.loc[[700, 1400, 2100, 2800], "b"] += [0.5, -1, 2, 1]
    formula = "y ~ a + I(b) + I(a^2) + I(a^2 * b)"
    apart, together = (slr.coef(lm(formula, d)) for d in (dd.from_pandas(table, 3), table))
    assert not together.isna().any()
    assert_allclose(apart, together, rtol=1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_quantiles_are_exact_whatever_the_sample_and_the_room(seed, monkeypatch):
    monkeypatch.setattr(quantiles, "_MOST_KEPT", 1)
    rng = np.random.default_rng(seed)
    numbers = np.sort(rng.standard_cauchy(20_001 + seed).round([0, 1, 9][seed % 3]))

    def sweeper(work, merge):
        found = merge(work(numbers[:7000]), work(numbers[7000:]))
        assert all(len(catch.kept) <= 400 for catch in found.catches)
        return found

    sample, probs = numbers[: 500 * (seed % 2)], [0, 0.001, 0.25, 0.5, 0.75, 1]
    found = quantiles.exact_quantiles(sweeper, probs, len(numbers), sample)
    assert_allclose(found, np.quantile(numbers, probs), rtol=1e-13)


def test_no_threads_are_started_inside_a_task(monkeypatch):
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(200_000, 4)), columns=list("yabc"))
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("a thread was started"))
    with dask.config.set(scheduler="sync"):
        assert str(summary(lm("y ~ .", dd.from_pandas(data, npartitions=1))))


def test_a_cluster_of_processes_that_loses_a_worker(whole, tmp_path):
    distributed = pytest.importorskip("distributed")
    token = tmp_path / "alive"
    token.touch()

    def fatal_once(rows):
        if len(rows) and rows.index[0] >= 3300 and "x" in rows:
            try:
                token.unlink()
            except FileNotFoundError:
                return rows
            os._exit(1)
        return rows

    def call(d):
        return summary(lm("y ~ scale(x) + g", d)), summary(glm("z ~ x", slr.gaussian, d))

    data = dd.from_pandas(whole, npartitions=4).map_partitions(fatal_once, meta=whole[:0])
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster),
    ):
        assert said(call, data)[0] == said(call, whole)[0]
    assert not token.exists()


def test_the_command_takes_a_folder(whole, tmp_path, capsys):
    folder = tmp_path / "d"
    dd.from_pandas(whole[["y", "x", "g"]], npartitions=3).to_parquet(folder)
    d = whole
    assert main(["y ~ x + g", str(folder)]) == 0
    assert capsys.readouterr().out == f"{summary(lm('y ~ x + g', d))}\n"
    (tmp_path / "empty").mkdir()
    assert main(["y ~ x", str(tmp_path / "empty")]) == 1
    assert "Parquet" in capsys.readouterr().err


def test_a_lazy_polars_frame_collects_only_what_is_used(whole):
    pl = pytest.importorskip("polars")
    d = pl.from_pandas(whole[["y", "x", "z", "g"]]).lazy()
    d = d.with_columns(broken=pl.col("g").cast(pl.Int64))
    fit = slr.update(lm("y ~ x", d, weights="z"), ". ~ . + g")
    assert_allclose(slr.coef(fit), slr.coef(lm("y ~ x + g", whole, weights="z")))
    assert_allclose(slr.predict(fit, d), slr.fitted(fit))
    with pytest.raises(SlrError, match="could not be collected"):
        lm("y ~ broken", d)
