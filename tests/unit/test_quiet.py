import os
from concurrent.futures import ThreadPoolExecutor

from helpers.quiet import quietly

import pytest


def test_quietly_discards_stderr_and_restores_it_after_exception(capfd):
    with pytest.raises(KeyError), quietly():
        os.write(2, b"discarded")
        raise KeyError
    os.write(2, b"after")
    assert capfd.readouterr().err == "after"


def test_quietly_restores_stderr_after_overlapping_blocks_in_two_threads(capfd):
    first_block, second_block = quietly(), quietly()
    with ThreadPoolExecutor(1) as first_thread, ThreadPoolExecutor(1) as second_thread:
        first_thread.submit(first_block.__enter__).result()
        second_thread.submit(second_block.__enter__).result()
        first_thread.submit(first_block.__exit__, None, None, None).result()
        os.write(2, b"still inside the second")
        second_thread.submit(second_block.__exit__, None, None, None).result()
    os.write(2, b"after")
    assert capfd.readouterr().err == "after"
