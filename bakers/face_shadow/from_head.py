"""The map of a head's own shape."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked
from ...core.targets import Target
from ...scene.model import Model
from ..common.characters.heading import head_bone
from .axes import NO_MIRROR, Mirror
from .head import find_head
from .layout import Layout, layout_of, round_head
from .pattern import Pattern
from .settings import Settings

Paint = Callable[[Array], Array]


def read_layout(model: Model, settings: Settings, is_painted: bool = False) -> tuple[Layout, Mirror]:
    layout = layout_of(find_head(model, settings), settings, is_painted)
    return layout, layout.mirror() if settings.mirror else NO_MIRROR


def paint_of(layout: Layout, settings: Settings, has_both_sides: bool) -> Paint:
    """From points in the head's frame to their crisp and soft angles, and then perhaps those for the right side."""
    left = Pattern(layout.head.corners, layout.scan, settings)
    if not has_both_sides:
        return left.at
    right, flip = Pattern.from_right(layout.head.corners, settings), np.array([-1, 1, 1], np.float32)
    return lambda points: np.hstack([left.at(points), right.at(points * flip)])


def face_data(layout: Layout) -> dict[str, Array]:
    """At all the character's corners: its UV in the map, with V down, and 1 where it is the face."""
    shape = layout.head.whole.triangles.shape
    uvs, shares = np.full((*shape, 2), 0.5, np.float32), np.zeros(shape, np.float32)
    uvs[layout.head.chosen], shares[layout.head.chosen] = layout.uvs, 1
    if layout.is_new:  # What is drawn on the face takes its shadow, or the edge would break there.
        features = layout.head.features
        uvs[features], shares[features] = round_head(layout.head.in_frame(features)), 1
    return {"face_uv": uvs * np.float32((1, -1)) + np.float32((0, 1)), "face_share": shares}


def head_record(layout: Layout) -> dict[str, Any]:
    """The document that names the bone which the head's axes follow, if there is one."""
    bone = head_bone(layout.head.whole, layout.head.chosen)
    return {"head": {"bone": bone}} if bone else {}


def with_mesh(baked: Baked, layout: Layout, target: Target) -> Baked:
    """A shader reads only the first UVs of the user's own mesh. For any others, the character passes through."""
    if layout.is_first:
        return baked
    mesh = layout.head.whole
    return replace(
        baked,
        meshes={"mesh": replace(mesh, skin=mesh.skin and mesh.skin.for_file(target))},
        vertex_data={"mesh": {**face_data(layout)}},
        metrics=baked.metrics | {"unwrapped": len(layout.uvs) * layout.is_new},
    )
