"""Integers above 2^53 keep their digits in a formula, or raise an error."""

import numpy as np
import pytest

from slr import SlrError
from slr.base import with_

DATA = {"id": 10**17 + np.array([0, 5, 40]), "chosen": 10**17 + 5}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("id == chosen", [False, True, False]),
        ("id %in% chosen", [False, True, False]),
        ("id - id[1]", [0, 5, 40]),
        ("id %% 10", [0, 5, 0]),
        ('as.character(id) == "100000000000000005"', [False, True, False]),
    ],
)
def test_operators_are_exact(code, expected):
    assert with_(DATA, code).tolist() == expected


def test_a_literal_that_is_rounded_is_refused():
    with pytest.raises(SlrError, match="rounded"):
        with_(DATA, "id == 100000000000000005")
