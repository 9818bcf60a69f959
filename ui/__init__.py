"""Panels and menus. They only draw, and only from what is already known: none reads a mesh or a file."""

from typing import Any

import bpy

from .bakes import BAKEHOUSE_UL_jobs, Bakes
from .menus import MENUS
from .node_menu import BAKEHOUSE_MT_features, BAKEHOUSE_MT_library, BAKEHOUSE_MT_nodes, draw_entry
from .preview import Preview
from .result import Findings, Importing, Result
from .settings import Limits, More, Settings

PANELS = (Bakes, Preview, Settings, More, Limits, Result, Findings, Importing)
SPACES = {"VIEW_3D": "BAKEHOUSE_PT_", "IMAGE_EDITOR": "BAKEHOUSE_PT_image_"}


def _panel(drawing: Any, space: str, order: int) -> type:
    prefix, parent = SPACES[space], getattr(drawing, "parent", None)
    place = {"bl_space_type": space, "bl_order": order}
    place |= {"bl_parent_id": prefix + parent.__name__.lower()} if parent else {}
    return type(prefix + drawing.__name__.lower(), (drawing, bpy.types.Panel), place)


CLASSES = (
    BAKEHOUSE_UL_jobs,
    *MENUS,
    BAKEHOUSE_MT_nodes,
    BAKEHOUSE_MT_library,
    BAKEHOUSE_MT_features,
    *(_panel(drawing, space, order) for space in SPACES for order, drawing in enumerate(PANELS)),
)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.NODE_MT_add.append(draw_entry)  # pyright: ignore[reportArgumentType]


def unregister() -> None:
    bpy.types.NODE_MT_add.remove(draw_entry)  # pyright: ignore[reportArgumentType]
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
