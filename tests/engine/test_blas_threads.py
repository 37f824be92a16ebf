"""BLAS gets its threads back, however a fit ends and whichever thread ends last."""

import threading

import pytest
from threadpoolctl import threadpool_info

from slr import threads


def counts():
    return {one["num_threads"] for one in threadpool_info() if one["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def two_threads():
    libraries = threads._get_libraries(is_per_thread=False)
    before = [library.num_threads for library in libraries]
    if not before:
        pytest.skip("This BLAS has no process-wide thread limit.")
    threads._set_threads(libraries, [2] * len(before))
    yield
    threads._set_threads(libraries, before)


def test_the_last_to_leave_need_not_be_the_first_to_enter():
    entered, may_leave = threading.Event(), threading.Event()
    other = threading.Thread(
        target=threads.on_one_blas_thread, args=[lambda: (entered.set(), may_leave.wait(10))]
    )
    threads.on_one_blas_thread(lambda: (other.start(), entered.wait(10)))
    meanwhile = counts()
    may_leave.set()
    other.join()
    assert (meanwhile, counts()) == ({1}, {2})


@pytest.mark.parametrize("interrupted_call", [1, 2])
def test_an_interrupt_while_setting_or_restoring(interrupted_call, monkeypatch):
    calls, set_threads = [], threads._set_threads

    def halfway(libraries, numbers):
        calls.extend([numbers] if libraries else [])
        if libraries and len(calls) == interrupted_call:
            set_threads(libraries, numbers[:1])
            raise KeyboardInterrupt
        set_threads(libraries, numbers)

    monkeypatch.setattr(threads, "_set_threads", halfway)
    with pytest.raises(KeyboardInterrupt):
        threads.on_one_blas_thread(lambda: None)
    assert counts() == {2}
