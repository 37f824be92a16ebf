"""Results do not depend on the partitioning, on repeated labels, or on files that changed."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, coef, glm, lm

dask = pytest.importorskip("dask")
dd = pytest.importorskip("dask.dataframe")

FILE_COUNT, ROWS_PER_FILE = 6, 20


@pytest.fixture
def frame():
    """Simulated. The unused columns make Dask join files when it reads only the others."""
    rng, row_count = np.random.default_rng(4), FILE_COUNT * ROWS_PER_FILE
    frame = pd.DataFrame(rng.normal(size=(row_count, 14))).add_prefix("unused")
    frame["id"], frame["x"] = np.arange(row_count), rng.normal(size=row_count)
    frame["y"] = frame["x"] + rng.normal(size=row_count)
    frame["z"] = np.where(rng.random(row_count) < 0.2, np.nan, rng.normal(size=row_count))
    frame["outcome"] = np.where((frame["id"] < 50) | (frame["y"] > 1), "yes", "no")
    frame["dose"] = np.array([100_000, 20, 3])[frame["id"] // 40]
    return frame


def write_files(frame, directory, categorical_columns=()):
    """The labels restart at 0 in each file."""
    for index in range(FILE_COUNT):
        rows = frame[index * ROWS_PER_FILE :][:ROWS_PER_FILE]
        rows = rows.astype(dict.fromkeys(categorical_columns, "category"))
        rows.to_parquet(directory / f"{index}.parquet", index=False)
    return dd.read_parquet(directory)


@pytest.mark.parametrize("partition_count", [1, 3, 7])
def test_unknown_categories_are_sorted(frame, partition_count):
    dtypes = {"outcome": "category", "dose": "category"}
    data = dd.from_pandas(frame, npartitions=partition_count).astype(dtypes)
    for model, formula, options in (glm, "outcome ~ x", [slr.binomial]), (lm, "y ~ dose", []):
        actual, expected = (coef(model(formula, *options, d)) for d in (data, frame.astype(dtypes)))
        assert list(actual.index) == list(expected.index)
        assert_allclose(actual, expected)


def test_categories_of_each_file_are_sorted(frame, tmp_path):
    data = write_files(frame, tmp_path, ["outcome"])
    assert list(coef(lm("y ~ outcome", data)).index) == ["(Intercept)", "outcomeyes"]


def test_a_category_order_stored_in_the_files_is_kept(frame, tmp_path):
    frame["outcome"] = pd.Categorical(frame["outcome"], ["yes", "no"])
    data = write_files(frame, tmp_path)
    assert list(coef(lm("y ~ outcome", data)).index) == ["(Intercept)", "outcomeno"]


def test_conflicting_category_orders_raise(frame):
    parts = [
        frame.assign(outcome=pd.Categorical(frame["outcome"], order))
        for order in (["yes", "no"], ["no", "yes"])
    ]
    data = dd.from_map(parts.__getitem__, [0, 1], meta=parts[0][:0])
    data["outcome"] = data["outcome"].cat.as_unknown()
    with pytest.raises(SlrError, match=r"categories of 'outcome'.*set_categories"):
        lm("y ~ outcome", data)


@pytest.mark.parametrize("na_action", [slr.na_omit, slr.na_exclude])
@pytest.mark.parametrize("subset", [None, "id < 20", "id %% 3 > 0", "z > -0.5"])
@pytest.mark.parametrize("layout", ["files", "one partition", "sorted index"])
def test_assigned_residuals_belong_to_their_rows(frame, tmp_path, layout, subset, na_action):
    data = write_files(frame, tmp_path)
    if layout == "one partition":
        data = data.repartition(npartitions=1)
    elif layout == "sorted index":
        data = dd.from_pandas(frame.set_index(frame["id"].to_numpy() // 2), npartitions=4)
    options = {"subset": subset, "na_action": na_action}
    fit, expected_fit = (lm("y ~ x + z", d, **options) for d in (data, frame))
    data["residual"] = slr.resid(fit)
    data["standard_error"] = slr.predict(fit, se_fit=True).se_fit
    frame["residual"] = slr.resid(expected_fit)
    frame["standard_error"] = slr.predict(expected_fit, se_fit=True).se_fit
    columns = ["id", "residual", "standard_error"]
    assert_allclose(data.compute()[columns], frame[columns])
    assert_allclose(data[columns].compute(), frame[columns])
    assert len(slr.fitted(fit).compute()) == len(frame)


@pytest.mark.parametrize("change", ["x", "y", "row count"])
def test_changed_files_raise(frame, tmp_path, change):
    data = write_files(frame, tmp_path)
    fit = lm("y ~ x", data)
    earlier_residuals = slr.resid(fit)
    rows = frame[:ROWS_PER_FILE]
    rows = rows[1:] if change == "row count" else rows.assign(**{change: rows[change] + 1})
    rows.to_parquet(tmp_path / "0.parquet", index=False)
    for call in (
        earlier_residuals.compute,
        lambda: slr.fitted(fit).compute(),
        lambda: slr.predict(fit, interval="confidence").compute(),
        lambda: slr.update(fit),
        lambda: slr.anova(fit, slr.update(fit, ". ~ . + id")),
    ):
        with pytest.raises(SlrError, match="has changed"):
            call()
    assert_allclose(coef(slr.update(fit, data=data)), coef(lm("y ~ x", data.compute())))
