"""Keeps the idle process small."""

import ctypes
import gc

M_ARENA_MAX = -8  # from glibc's malloc.h


def use_one_heap() -> None:
    """Call it before any thread starts. glibc would keep 30 MB for each one that ever spoke."""
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(M_ARENA_MAX, 1)


def collect_rarely() -> None:
    """Imports make a million objects that stay, and each wake ends with a collection anyway."""
    gc.set_threshold(50_000)


def settle_memory() -> None:
    """What exists now lives until a setting changes, so each wake's collection need not walk it."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    return_free_memory()


def return_free_memory() -> None:
    """Speech models use 100 MB for a moment, and glibc would keep that."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # other C libraries have none
        trim(0)
