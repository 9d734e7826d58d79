"""Waiting for another process, with no regard to how fast the machine is."""

import time

import pytest


def wait_until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("gave up waiting")
