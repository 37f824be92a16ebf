"""The random generator in threads and child processes."""

import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import slr
from slr import base

R_NORMALS_FOR_SEED_42 = [1.3709584, -0.5646982]

WORKER_SCRIPT = """
import multiprocessing, sys
import slr

def put_draws(queue):
    unseeded = slr.rnorm(1)[0]
    slr.set_seed(42)
    queue.put(f"{unseeded} {slr.rnorm(1)[0]}")

if __name__ == "__main__":
    slr.set_seed(42)
    context = multiprocessing.get_context(sys.argv[1])
    queue = context.Queue()
    for _ in range(2):
        context.Process(target=put_draws, args=[queue]).start()
    print(queue.get(), queue.get(), slr.rnorm(1)[0])
"""


@pytest.fixture
def executor():
    switch_interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(4) as executor:
        yield executor
    sys.setswitchinterval(switch_interval)


@pytest.mark.parametrize("start_method", multiprocessing.get_all_start_methods())
def test_child_processes_are_reseeded(start_method, tmp_path):
    (script := tmp_path / "script.py").write_text(WORKER_SCRIPT)
    output = subprocess.check_output([sys.executable, script, start_method], timeout=120)
    first, first_seeded, second, second_seeded, parent = map(float, output.split())
    assert len({first, second, parent}) == 3
    assert_allclose([first_seeded, second_seeded, parent], R_NORMALS_FOR_SEED_42[0])


@pytest.mark.parametrize("draw", [base.rexp, slr.rnorm, lambda count: base.rpois(count, 1e6)])
def test_threads_share_the_draws_of_a_serial_run(draw, executor):
    slr.set_seed(1)
    expected = np.sort(draw(100 * 200))
    slr.set_seed(1)
    assert_array_equal(np.sort(np.concatenate(list(executor.map(draw, [200] * 100)))), expected)


def test_seeded_simulate_repeats_in_threads_and_leaves_the_shared_generator(executor):
    fit = slr.lm("mpg ~ wt", slr.data("mtcars"))

    def simulate_with_seed(seed):
        return slr.simulate(fit, 200, seed=seed).to_numpy()

    expected = list(map(simulate_with_seed, range(40)))
    slr.set_seed(42)
    results = executor.map(simulate_with_seed, range(40))
    first_draw = slr.rnorm(1)[0]
    assert_array_equal(list(results), expected)
    assert_allclose([first_draw, slr.rnorm(1)[0]], R_NORMALS_FOR_SEED_42)
