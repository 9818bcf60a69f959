"""The character in its whole material, with a sun that goes round it."""

from pathlib import Path

import bpy

from ..common.characters.filming import preview_character
from ..common.characters.showing import show_character
from ..declaration import Sources
from ..stored import Stored
from .shader import material


def show(stored: Stored, sources: Sources, bearing: float, collection: bpy.types.Collection) -> None:
    show_character(stored, material(stored.settings, stored.baked), sources.main, bearing, collection)


def preview(stored: Stored, sources: Sources, out: Path) -> list[Path]:
    return preview_character(stored, material(stored.settings, stored.baked), sources.main, out)
