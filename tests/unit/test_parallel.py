import os

from mnist_book.command.parallel import map_in_processes


def convert_or_crash(path):
    if path == "crash":
        os._exit(1)
    return path.upper()


def test_map_in_processes_reports_only_paths_that_crash_their_worker(monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 2)
    paths = ["a", "crash", "b", "c", "crash"]
    results = list(map_in_processes(convert_or_crash, paths))
    assert [results[index] for index in (0, 2, 3)] == ["A", "B", "C"]
    assert len(results) == len(paths)
    for error in results[1], results[4]:
        assert isinstance(error, ChildProcessError)
        assert str(error).startswith("crash: the worker process crashed")
