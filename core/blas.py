"""Keeps numpy's linear algebra on one thread, for work that is thousands of small products.

OpenBLAS's other threads spin between them, and on a busy machine each product waits for the slowest thread.
"""

import ctypes
import importlib
from collections.abc import Iterator
from contextlib import contextmanager

NAMES = ("scipy_openblas_{}_num_threads64_", "openblas_{}_num_threads64_", "openblas_{}_num_threads")


@contextmanager
def one_thread() -> Iterator[None]:
    """Also a decorator. It does nothing where numpy's own library does not lead to OpenBLAS."""
    library = ctypes.CDLL(importlib.import_module("numpy.linalg._umath_linalg").__file__)
    found = [name for name in NAMES if hasattr(library, name.format("set"))]
    before = {name: library[name.format("get")]() for name in found}
    try:
        for name in before:
            library[name.format("set")](1)
        yield
    finally:
        for name, count in before.items():
            library[name.format("set")](count)
