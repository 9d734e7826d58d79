"""The page of memory through which a client learns where its child was when it died.

docs/contributing/worker-protocol.md describes its fields.
"""

import mmap

CASE, CALL, WAIT_STATUS, HEARTBEAT = range(4)
FIELD_COUNT = 4
UNSET = -1


def attach(descriptor: int) -> memoryview:
    """Maps the page as an array of integers."""
    return memoryview(mmap.mmap(descriptor, 4 * FIELD_COUNT)).cast("i")


def private_page() -> memoryview:
    """A page that no client reads, for a run that is not one of the client's cases."""
    return memoryview(bytearray(4 * FIELD_COUNT)).cast("i")
