"""Saves a sample so that it opens on its subject, and says nothing of where it was made."""

from pathlib import Path

import bpy

import bakehouse


def save_sample(path: Path, center: tuple[float, float, float], distance: float, shading: str = "SOLID") -> None:
    for area in (area for screen in bpy.data.screens for area in screen.areas):
        space = area.spaces[0]
        if area.type == "VIEW_3D":
            space.region_3d.view_location, space.region_3d.view_distance, space.shading.type = center, distance, shading
        elif area.type == "FILE_BROWSER":
            space.params.directory = b"//"  # Or the file would name its maker's home folder.
    bpy.context.preferences.filepaths.save_version = 0
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=True)
    bakehouse.unregister()
