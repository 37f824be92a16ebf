import os
import sys

import numpy as np
import pandas as pd
import pytest

import slr

os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture(autouse=True)
def close_figures():
    yield
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")


@pytest.fixture
def d():
    """A small simulated frame with a column of each common kind."""
    rng = np.random.default_rng(7)
    n = 40
    frame = pd.DataFrame(
        {
            "x": rng.uniform(1, 9, n),
            "z": rng.normal(50, 8, n),
            "k": np.tile([1, 2, 3, 4], n // 4),
            "g": np.resize(["lo", "mid", "hi"], n),
            "wet": rng.random(n) < 0.5,
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.permutation(n) * 3, "D"),
        }
    )
    frame["y"] = 2 + frame["x"] + 0.1 * frame["z"] + (frame["g"] == "hi") + rng.normal(size=n)
    return frame


@pytest.fixture
def mtcars():
    """As pandas would read it: numbered from 0."""
    return pd.DataFrame(slr.data("mtcars")).reset_index(drop=True)
