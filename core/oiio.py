"""OpenImageIO, which Blender bundles but the bpy package hides until asked."""

import importlib
import importlib.util
import sys
import threading
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from .errors import BakeError

_LOADING = threading.Lock()


def library() -> Any:
    """Threads that write images may be the first to ask."""
    with _LOADING:
        module = _load()
    module.attribute("debug", 0)  # Debian's build would report on stderr that each EXR's date is left empty.
    return module


@cache
def _load() -> Any:
    if importlib.util.find_spec("OpenImageIO") is None:
        if module := _from_the_package():
            return module
        expose = getattr(importlib.import_module("bpy").utils, "expose_bundled_modules", None)
        if expose:
            expose()
    try:
        return importlib.import_module("OpenImageIO")
    except ModuleNotFoundError:
        raise BakeError("This Blender lacks OpenImageIO's Python module. Install python3-openimageio.") from None


def _from_the_package() -> Any:
    """Importing bpy takes a second, which a bake of images has no other need of. Elsewhere, it finds the libraries."""
    package = sys.platform == "linux" and "bpy" not in sys.modules and importlib.util.find_spec("bpy")
    folders = Path(package.origin or "").parent.glob("*/python/lib/*/site-packages") if package else ()
    spec = PathFinder.find_spec("OpenImageIO", list(map(str, folders)))
    if not (spec and spec.loader):
        return None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
