"""Random draws follow R's recipes and keep to their own stream."""

import numpy as np
import pytest

import slr
from slr import base
from slr.stats import stream


def test_random_numbers_leave_numpys_alone():
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    slr.set_seed(1)
    slr.rnorm(700)
    np.testing.assert_array_equal(np.random.get_state()[1], before)  # noqa: NPY002


def test_sample_equals_the_plain_recipe():
    for seed, (total, count) in enumerate(
        [(1, 1), (2, 2), (9, 9), (64, 64), (1000, 700), (70_000, 9000)]
    ):
        slr.set_seed(seed)
        got, following = slr.sample(total, count), slr.runif(1)[0]
        slr.set_seed(seed)
        uniforms, pool, expected = (
            iter(slr.runif(6 * count + 50).tolist()),
            list(range(1, total + 1)),
            [],
        )
        while len(expected) < count:
            bits, drawn = (len(pool) - 1).bit_length(), 0
            for _ in range(bits // 16 + 1):
                drawn = 65536 * drawn + int(65536 * next(uniforms))
            if (place := drawn % 2**bits) < len(pool):
                expected.append(pool[place])
                pool[place] = pool[-1]
                pool.pop()
        assert (got.tolist(), following) == (expected, next(uniforms))


@pytest.mark.parametrize(
    ("draw", "total", "following"),
    [
        (lambda: base.rexp(30_000), 29808.98355809203, 0.5936306789517403),
        (lambda: base.rpois(30_000, [0, 3, 40]), 430305, 0.4386997597757727),
        (lambda: base.rbinom(30_000, [0, 1, 25], 0.7), 181841, 0.2106027458794415),
        (lambda: base.rbinom(30_000, 9, 0.5), 134823, 0.4153090214822441),
        (lambda: slr.sample(40_000)[-11:], 294049, 0.9065787084400654),
    ],
)
def test_long_runs_are_rs_and_leave_the_stream_where_r_does(draw, total, following):
    slr.set_seed(1)
    assert [draw().sum(), slr.runif(1)[0]] == pytest.approx([total, following], rel=1e-13)


def test_uniforms_that_were_only_looked_at_are_rewound_and_reseeded():
    slr.set_seed(1)
    expected = base.rexp(10)
    slr.set_seed(1)
    first = base.rexp(4)
    with stream.rewinding(stream.place()):
        base.rexp(100)
    np.testing.assert_array_equal([*first, *base.rexp(6)], expected)
