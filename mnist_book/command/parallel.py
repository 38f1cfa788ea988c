"""Mapping a function over files in worker processes, with the results in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager, suppress

MAX_WORKER_COUNT = 4  # each has an image open, which may take a gigabyte
MAX_SERIAL_FILE_COUNT = 3  # this many files take less time than starting the workers
MAX_PENDING_PER_WORKER = 16  # bounds the results held in memory while an earlier file is slow


def map_in_processes[Result](
    function: Callable[[str], Result], paths: list[str]
) -> Generator[Result | ChildProcessError]:
    """Yield ``function(path)`` for each path, or an error if its worker dies on a retry as well."""
    worker_count = min(os.process_cpu_count() or 1, MAX_WORKER_COUNT)
    if worker_count == 1 or len(paths) <= MAX_SERIAL_FILE_COUNT:
        yield from map(function, paths)
        return
    buffer_size = MAX_PENDING_PER_WORKER * worker_count
    remaining_paths = deque(paths)
    while remaining_paths:
        with suppress(BrokenProcessPool), _start_pool(worker_count) as pool:
            for result in pool.map(function, list(remaining_paths), buffersize=buffer_size):
                remaining_paths.popleft()
                yield result
        # A dead worker fails every pending path. Only a retry in isolation shows if the next was the cause.
        if remaining_paths:
            yield _run_in_isolation(function, remaining_paths.popleft())


def _run_in_isolation[Result](function: Callable[[str], Result], path: str) -> Result | ChildProcessError:
    try:
        with _start_pool(1) as pool:
            return pool.submit(function, path).result()
    except BrokenProcessPool:
        return ChildProcessError(f"{path}: the worker process crashed or was killed, possibly out of memory")


@contextmanager
def _start_pool(worker_count: int) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(worker_count, initializer=_initialize_worker)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _initialize_worker() -> None:
    """Leave SIGINT to the parent process, and exit when it does, even if it is killed."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
