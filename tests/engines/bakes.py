"""The bakes and the shots of every `of_GROUP.py`. BAKEHOUSE_SHOTS may name the only group to draw.

A group has the shots RIGHT and WRONG, and `bake_all(bake, folder)`, whose `folder` is for its sources.
"""

import os
from importlib import import_module
from pathlib import Path

import bpy

from bakehouse import api

FILES = sorted(Path(__file__).parent.glob(f"of_{os.environ.get('BAKEHOUSE_SHOTS', '*')}.py"))
GROUPS = [import_module(path.stem) for path in FILES]
RIGHT, WRONG, THREE_ONLY = (
    [shot for group in GROUPS for shot in getattr(group, name, ())] for name in ("RIGHT", "WRONG", "THREE_ONLY")
)
NAMED = {shot.name: shot for shot in RIGHT}


def bake_all(out, target):
    """By the name that the shots use."""
    made = {}

    def bake(name, kind, source, **settings):
        made[name] = api.bake(kind, source, out=out, name=settings.pop("called", name), target=target, **settings)
        return made[name]

    for group in GROUPS:
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        group.bake_all(bake, out.parent)
    return made
