"""The array-level parts of multiple comparisons, against exact results and R's letters."""

import itertools

import numpy as np
import pytest
from scipy import stats

from slr.stats.largest_t import LargestT
from slr.stats.letters import compact_letters
from slr.stats.multiplicity import adjusted_p_values


def all_pairs(count):
    rows = np.array([a - b for a, b in itertools.combinations(np.eye(count), 2)])
    return rows @ rows.T / 2


@pytest.mark.parametrize(("count", "df"), [(3, 5), (4, np.inf), (10, 40)])
def test_all_pairs_give_the_studentized_range(count, df):
    largest, points = LargestT(all_pairs(count), df), np.array([0.5, 2, 3, 6])
    exact = stats.studentized_range.sf(points * 2**0.5, count, df)
    assert largest.tail(points) == pytest.approx(exact, abs=2e-4)
    assert largest.tail(points) == pytest.approx(exact, rel=2e-3, abs=0)
    covered = stats.studentized_range.cdf(largest.quantile(0.95) * 2**0.5, count, df)
    assert covered == pytest.approx(0.95, abs=1e-4)


def test_independent_statistics_on_one_side():
    points = np.array([-np.inf, -1, 0, 1, 4, np.inf, np.nan])
    found = LargestT(np.eye(4), np.inf, two_sided=False).tail(points)
    assert found == pytest.approx(1 - stats.norm.cdf(points) ** 4, abs=3e-4, nan_ok=True)


def test_repeated_and_opposite_statistics():
    signs = np.outer([1, 1, -1], [1, 1, -1])
    for two_sided in (True, False):
        assert LargestT(signs, 7, two_sided).quantile(0.95) == pytest.approx(stats.t.ppf(0.975, 7))


def test_the_largest_t_is_the_same_on_every_run():
    assert LargestT(all_pairs(4), 9).tail(2.0) == LargestT(all_pairs(4), 9).tail(2.0)


def differences(count, flags):
    differs = np.zeros((count, count), dtype=bool)
    differs[np.triu_indices(count, 1)] = flags
    return differs | differs.T


@pytest.mark.parametrize(
    ("flags", "decreasing", "from_r"),
    [
        ("0110100110", False, "a ab c b ab"),
        ("011110110110101", True, "d cd c b a bc"),
        ("011001111010010010000", False, "ab b c c acd bd cd"),
        ("001010011100010000101", True, "cd d bd ab bc a bd"),
    ],
)
def test_letters_are_those_of_multcomp(flags, decreasing, from_r):
    differs = differences(len(from_r.split()), [flag == "1" for flag in flags])
    assert compact_letters(differs, decreasing) == from_r.split()


def test_groups_share_a_letter_unless_they_differ():
    random = np.random.default_rng(1)
    for _ in range(100):
        differs = differences(8, random.random(28) < random.random())
        letters = list(map(set, compact_letters(differs)))
        assert [[not a & b for a in letters] for b in letters] == differs.tolist()


def test_hommel_is_the_closure_of_the_simes_test():
    p = np.random.default_rng(2).random(7) ** 3
    sets = [list(s) for size in range(1, 8) for s in itertools.combinations(range(7), size)]
    simes = [min(len(s) * np.sort(p[s]) / np.arange(1, len(s) + 1)) for s in sets]
    exact = [max(value for s, value in zip(sets, simes) if k in s) for k in range(7)]
    assert adjusted_p_values(p, "hommel") == pytest.approx(exact)
