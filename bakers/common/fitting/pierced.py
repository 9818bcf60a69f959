"""Shapes with a subject's windows and doorways cut through them."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ....core.mesh import Mesh
from ....scene import meshes
from ....scene.scratch import add_object, scratch_data
from .low import Shape, joined
from .outlines import outlines
from .subject import SIDE, Subject
from .sweeps import swept, through
from .tidy import flat_faces_merged

MOST_OPENINGS = 6


def pierced(subject: Subject, bases: list[Shape], most: int) -> Iterator[tuple[str, Shape]]:
    """With at most this many vertices. The openings are four-sided, and rounder in another family."""
    made = []
    with scratch_data():
        scene = bpy.data.scenes.new("Pierce")
        holder, knife = (add_object(scene.collection, name, bpy.data.meshes.new(name)) for name in ("Shape", "Knife"))
        modifier: Any = holder.modifiers.new("Pierce", "BOOLEAN")
        modifier.object = knife
        for corners, cutter in _cutters(subject).items():
            knife.data = meshes.to_blender(Mesh(*cutter), "Knife")
            for base in (each for each in bases if len(each.positions) + corners <= most):
                holder.data = meshes.to_blender(Mesh(*base), "Shape")
                scene.view_layers[0].update()
                made.append((corners, flat_faces_merged(holder.evaluated_get(scene.view_layers[0].depsgraph).data)))
    return (
        (f"pierced {corners}", shape) for corners, shape in made if shape.is_closed and len(shape.positions) <= most
    )


def _cutters(subject: Subject) -> dict[int, Shape]:
    """By their count of vertices."""
    sizes = np.bincount(subject.openings.ravel())[1:]
    found: dict[int, list[Shape]] = {4: [], 6: []}
    for label in np.argsort(-sizes, kind="stable")[:MOST_OPENINGS] + 1:
        axis = int((subject.openings == label).any(axis=(1, 2)).argmax())
        rings = through(axis, subject, 1.0)
        loops = [outline[0] for outline in outlines(subject.openings[axis] == label, max(found)) if len(outline) == 1]
        for corners, prisms in found.items():
            for loop in [each for each in loops if len(each) <= corners][:1]:
                # A doorway is cut on through the ground.
                prisms.extend(filter(None, [swept([loop + 9j * (loop.imag > SIDE - 4)], axis, rings, subject)]))
    return {len(shape.positions): shape for shape in map(joined, filter(None, found.values()))}
