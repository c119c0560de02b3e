"""Stopping glibc from hoarding the memory that indexing frees. Other C libraries do not need it."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
# Arrays this large go back to the system when freed. The many smaller ones are reused, which is
# quicker. Left alone, glibc raises the size to 32 MiB and keeps a heap for each thread.
LARGE_BYTES = 8 << 20
SPARE_BYTES = 32 << 20


def economise() -> None:
    """Call before the work starts its threads."""
    if glibc := _glibc():
        glibc.mallopt(_M_ARENA_MAX, 1)
        glibc.mallopt(_M_MMAP_THRESHOLD, LARGE_BYTES)
        glibc.mallopt(_M_TRIM_THRESHOLD, SPARE_BYTES)


def hand_back() -> None:
    if glibc := _glibc():
        glibc.malloc_trim(0)


def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
