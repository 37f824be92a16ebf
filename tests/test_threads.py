"""The BLAS thread limit, with mock libraries whose limit is per thread or per process."""

import threading
from types import SimpleNamespace
from unittest import mock

import pytest

from slr import threads

DEFAULT_LIMIT = 8


class MockLibrary:
    def __init__(self, internal_api, threading_layer, is_per_thread):
        self.internal_api, self.threading_layer = internal_api, threading_layer
        self.state = threading.local() if is_per_thread else SimpleNamespace()
        if internal_api == "openblas":
            self.clear_controlling_thread = mock.Mock()

    @property
    def num_threads(self):
        return getattr(self.state, "limit", DEFAULT_LIMIT)

    def set_num_threads(self, limit):
        self.state.limit = limit


@pytest.fixture(
    params=[
        ("mkl", "intel", True, "linux"),
        ("openblas", "openmp", True, "linux"),
        ("openblas", "openmp", False, "win32"),
        ("openblas", "pthreads", False, "linux"),
        ("blis", "pthreads", False, "linux"),
    ],
    ids=str,
)
def library(request, monkeypatch):
    *description, platform = request.param
    library, controller = MockLibrary(*description), mock.Mock()
    controller.return_value.select.return_value.lib_controllers = [library]
    monkeypatch.setattr(threads, "ThreadpoolController", controller)
    monkeypatch.setattr(threads, "sys", SimpleNamespace(platform=platform))
    threads._get_libraries.cache_clear()
    yield library
    threads._get_libraries.cache_clear()


def test_every_worker_is_limited(library, monkeypatch):
    monkeypatch.setattr(threads, "worker_count", lambda: 3)
    assert threads.in_parts_on_blas(lambda _: library.num_threads, 3) == [1, 1, 1]
    assert library.num_threads == DEFAULT_LIMIT


def test_overlapping_calls_restore_the_limit_in_both_threads(library):
    entered, first_has_left, limits = threading.Event(), threading.Event(), []

    def record_limit_after_first_leaves():
        entered.set()
        first_has_left.wait(10)
        limits.append(library.num_threads)

    def run_second_call():
        threads.on_one_blas_thread(record_limit_after_first_leaves)
        limits.append(library.num_threads)

    second = threading.Thread(target=run_second_call)
    threads.on_one_blas_thread(lambda: (second.start(), entered.wait(10)))
    first_has_left.set()
    second.join()
    assert [*limits, library.num_threads] == [1, DEFAULT_LIMIT, DEFAULT_LIMIT]


def test_an_exception_restores_the_limit(library):
    with pytest.raises(ZeroDivisionError):
        threads.on_one_blas_thread(lambda: 1 / 0)
    assert library.num_threads == DEFAULT_LIMIT
