"""Measures and bounds this process's memory, and makes it cheap to fork."""

import ctypes
import gc
import os
import resource
from pathlib import Path

MADV_COLLAPSE = 25
LIBC = ctypes.CDLL(None)


class DataLimit:
    """Keeps RLIMIT_DATA a given distance above what this process has."""

    def __init__(self) -> None:
        self.statistics = os.open("/proc/self/statm", os.O_RDONLY)
        self.limit = 0

    def size(self) -> int:
        """The bytes that the limit counts."""
        return int(os.pread(self.statistics, 256, 0).split()[5]) * resource.getpagesize()

    def set(self, limit: int) -> None:
        """Makes allocations past `limit` fail."""
        if limit != self.limit:
            self.limit = limit
            _, hard = resource.getrlimit(resource.RLIMIT_DATA)
            soft = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
            resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


def prepare_to_fork(is_shared: bool = False) -> None:
    """Reduces what each child has to copy. Moving shared memory to huge pages would copy it all."""
    gc.freeze()  # or each child's collector would write to every object of the parent
    if is_shared:
        return
    # Huge pages halve the cost of a fork. A kernel without them refuses, which does no harm.
    for mapping in Path("/proc/self/maps").read_bytes().splitlines():
        addresses, permissions, _, _, inode, *_ = mapping.split()
        if permissions == b"rw-p" and inode == b"0":
            start, end = (int(address, 16) for address in addresses.split(b"-"))
            LIBC.madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), MADV_COLLAPSE)
