"""Loads Blender as a module, on first need, and as quickly as it can be."""

import gc
import importlib
import os
import sys
import threading

from ..core.errors import BakeError

_OWN_PROCESS = threading.Event()


def own_process() -> None:
    """Say, before numpy and Blender load, that this is the command or a worker, and not a user's script."""
    _OWN_PROCESS.set()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Bakes keep it to one thread, and the others would only spin.


def require_blender() -> None:
    if "bpy" in sys.modules or not _OWN_PROCESS.is_set():
        _import()
        return
    gc.disable()  # Blender's modules stay for good. To search them for garbage, now and at the exit, takes 0.2 s.
    try:
        _import()
        gc.freeze()
    finally:
        gc.enable()


def _import() -> None:
    try:
        importlib.import_module("bpy")
    except ModuleNotFoundError as error:
        raise BakeError("The bpy package is missing. Install Bakehouse with Python 3.13 or 3.11.") from error
    except ImportError as error:
        raise BakeError(
            f"Blender needs a system library: {error}.\n"
            "On Debian or Ubuntu: apt-get install libgl1 libsm6 libxfixes3 libxi6 libxkbcommon0 libxrender1"
        ) from error
