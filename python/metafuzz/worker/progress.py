"""The page of memory through which a client learns where its child was when it died.

docs/worker-protocol.md describes its fields.
"""

import mmap

CASE, CALL, WAIT_STATUS, HEARTBEAT = range(4)
FIELD_COUNT = 4
UNSET = -1


def attach(descriptor: int) -> memoryview:
    """Maps the page as an array of integers."""
    return memoryview(mmap.mmap(descriptor, 4 * FIELD_COUNT)).cast("i")
