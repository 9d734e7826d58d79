"""Measures and bounds this process's memory, and makes it cheap to fork."""

import ctypes
import gc
import resource
from pathlib import Path

MADV_COLLAPSE = 25


def data_size() -> int:
    """The bytes of this process that RLIMIT_DATA counts."""
    return int(Path("/proc/self/statm").read_bytes().split()[5]) * resource.getpagesize()


def limit_data(size: int) -> None:
    """Makes allocations past `size` fail."""
    _, hard = resource.getrlimit(resource.RLIMIT_DATA)
    soft = size if hard == resource.RLIM_INFINITY else min(size, hard)
    resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


def prepare_to_fork() -> None:
    """Leaves a child less to copy."""
    gc.freeze()  # or each child's collector would write to every object of the parent
    # Huge pages halve the cost of a fork. A kernel without them refuses, which does no harm.
    madvise = ctypes.CDLL(None).madvise
    for mapping in Path("/proc/self/maps").read_bytes().splitlines():
        addresses, permissions, _, _, inode, *_ = mapping.split()
        if permissions == b"rw-p" and inode == b"0":
            start, end = (int(address, 16) for address in addresses.split(b"-"))
            madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), MADV_COLLAPSE)
