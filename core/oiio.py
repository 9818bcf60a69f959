"""OpenImageIO, which Blender bundles but the bpy package hides until asked."""

import importlib
import importlib.util
import threading
from functools import cache
from typing import Any

from .errors import BakeError

_LOADING = threading.Lock()


def library() -> Any:
    """Threads that write images may be the first to ask."""
    with _LOADING:
        return _load()


@cache
def _load() -> Any:
    if importlib.util.find_spec("OpenImageIO") is None:
        expose = getattr(importlib.import_module("bpy").utils, "expose_bundled_modules", None)
        if expose:
            expose()
    try:
        return importlib.import_module("OpenImageIO")
    except ModuleNotFoundError:
        raise BakeError("This Blender lacks OpenImageIO's Python module. Install python3-openimageio.") from None
