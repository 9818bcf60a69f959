"""Loads Blender as a module, on first need."""

import importlib

from ..core.errors import BakeError


def require_blender() -> None:
    try:
        importlib.import_module("bpy")
    except ModuleNotFoundError as error:
        raise BakeError("The bpy package is missing. Install Bakehouse with Python 3.13 or 3.11.") from error
    except ImportError as error:
        raise BakeError(
            f"Blender needs a system library: {error}.\n"
            "On Debian or Ubuntu: apt-get install libgl1 libsm6 libxfixes3 libxi6 libxkbcommon0 libxrender1"
        ) from error
