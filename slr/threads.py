"""Sharing array work among threads, which numpy allows by releasing the interpreter."""

import contextlib
import contextvars
import functools
import itertools
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

lazy from threadpoolctl import LibController, ThreadpoolController

WORTH_THREADS = 1_000_000  # numbers to go through
_MOST_WORKERS = 4
_IS_WORKER = contextvars.ContextVar("is_worker", default=False)


def is_worker() -> bool:
    return _IS_WORKER.get()


@contextlib.contextmanager
def as_worker() -> Iterator[None]:
    """For work whose scheduler has already given each core its share, so it starts no threads."""
    token = _IS_WORKER.set(True)
    try:
        yield
    finally:
        _IS_WORKER.reset(token)


def worker_count() -> int:
    return min(os.process_cpu_count() or 1, _MOST_WORKERS)


def in_parts[Result](work: Callable[[slice], Result], count: int) -> list[Result]:
    """Split `count` items into a run for each thread, and do `work` on each run."""

    def on_part(part: slice) -> Result:
        with as_worker():
            return work(part)

    workers = 1 if is_worker() else max(min(worker_count(), count), 1)
    ends = [count * k // workers for k in range(workers + 1)]
    first, *others = itertools.starmap(slice, itertools.pairwise(ends))
    with ThreadPoolExecutor(workers) as pool:
        # Each gets the caller's context, which holds numpy's handling of errors.
        running = [pool.submit(contextvars.copy_context().run, on_part, part) for part in others]
        own = contextvars.copy_context().run(on_part, first)
        return [own, *(one.result() for one in running)]


@functools.cache
def _get_libraries(*, is_per_thread: bool) -> list[LibController]:
    """The loaded BLAS libraries whose limit is per thread, or those whose limit is per process."""
    libraries = ThreadpoolController().select(user_api="blas").lib_controllers
    return [library for library in libraries if _has_per_thread_limit(library) == is_per_thread]


def _has_per_thread_limit(library: LibController) -> bool:
    """As threadpoolctl documents. Its own probe starts a thread and changes the limit."""
    if library.internal_api == "openblas":
        return library.threading_layer == "openmp" and sys.platform != "win32"
    return bool(library.internal_api == "mkl")


def _set_threads(libraries: list[LibController], counts: list[int]) -> None:
    for library, count in zip(libraries, counts):
        library.set_num_threads(count)
        if library.internal_api == "openblas":
            library.clear_controlling_thread()  # or only this thread could restore the limit


def _run_with_thread_limit[Result](work: Callable[[], Result]) -> Result:
    libraries = _get_libraries(is_per_thread=True)
    counts = [library.num_threads for library in libraries]
    try:
        _set_threads(libraries, [1] * len(counts))
        return work()
    finally:
        _set_threads(libraries, counts)


class _OneBlasThread:
    """BLAS's own threads would compete with slr's, and go on spinning long after each call.

    The first thread to enter sets a process-wide limit, and the last to leave restores it. Each
    thread sets and restores its own per-thread limit.
    """

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.holders: set[object] = set()
        self.counts: list[int] = []  # as they were

    def run[Result](self, work: Callable[[], Result]) -> Result:
        holder = object()
        try:
            with self.lock:
                self.holders.add(holder)
                if not self.counts:
                    libraries = _get_libraries(is_per_thread=False)
                    self.counts = [library.num_threads for library in libraries]
                    _set_threads(libraries, [1] * len(libraries))
            return _run_with_thread_limit(work)
        finally:
            try:
                self._release(holder)
            except KeyboardInterrupt:
                self._release(holder)
                raise

    def _release(self, holder: object) -> None:
        """It is safe to repeat, and to call however far the entry got."""
        with self.lock:
            self.holders.discard(holder)
            if self.counts and not self.holders:
                _set_threads(_get_libraries(is_per_thread=False), self.counts)
                self.counts = []

    def after_fork(self) -> None:
        """The threads that held the limit, and perhaps the lock, are not in the child."""
        self.lock, self.holders = threading.Lock(), set()
        self._release(None)


_limit = _OneBlasThread()
on_one_blas_thread = _limit.run
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_limit.after_fork)


def in_parts_on_blas[Result](work: Callable[[slice], Result], count: int) -> list[Result]:
    """As `in_parts`, for work that multiplies matrices."""

    def run_part(part: slice) -> Result:
        return _run_with_thread_limit(lambda: work(part))

    return on_one_blas_thread(lambda: in_parts(run_part, count))
