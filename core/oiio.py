"""OpenImageIO, which Blender bundles but the bpy package hides until asked."""

import importlib
import importlib.util
from typing import Any

from .errors import BakeError


def library() -> Any:
    if importlib.util.find_spec("OpenImageIO") is None:
        expose = getattr(importlib.import_module("bpy").utils, "expose_bundled_modules", None)
        if expose:
            expose()
    try:
        return importlib.import_module("OpenImageIO")
    except ModuleNotFoundError:
        raise BakeError("This Blender lacks OpenImageIO's Python module. Install python3-openimageio.") from None
