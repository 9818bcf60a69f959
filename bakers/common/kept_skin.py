"""Holds the bones, weights and morphs that have passed through a bake against its source's, by posing both."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.deforming import bent_pose, deformed, posed_points
from ...core.findings import Finding
from ...core.mesh import Mesh
from ...core.targets import Target
from .corner_rows import corner_rows, stray_layer
from .recorded import is_near

BEND = 0.35
"""In radians, at every bone."""


def skin_is_kept(source: Mesh, exported: Mesh, target: Target) -> Finding:
    """Both are in bake space."""
    own, found = source.skin, exported.skin
    if not (own and found):
        return Finding("skin", own is found, "neither it nor the source has one" if own is found else "only one has it")
    if (own.names, own.parents.tolist()) != (found.names, found.parents.tolist()):
        return Finding("skin", False, "its bones have other names or parents than the source's")
    if not is_near(found.rests, own.for_file(target).rests):
        return Finding("skin", False, "its bones rest elsewhere than the source's")
    morphs, others = ({one.name: one.weight for one in each.morphs} for each in (own, found))
    if [*morphs] != [*others] or not is_near([*others.values()], [*morphs.values()]):
        return Finding("skin", False, "its shape keys have other names or values than the source's")
    if len(found.names) and not 0 <= found.joints.min() <= found.joints.max() < len(found.names):
        return Finding("skin", False, "its weights name bones that it lacks")
    pose = bent_pose(own, BEND)
    mixed = dict(zip(morphs, np.random.default_rng(0).uniform(0.3, 1, len(own.morphs)).tolist(), strict=True))

    def rows(mesh: Mesh) -> dict[str, Array]:
        morphed = deformed(replace(mesh, tangents=None), None, mixed)
        layers = {
            "shape keys": morphed.positions.take(mesh.triangles, axis=0),
            "normals under shape keys": morphed.corner_normals(),
            "weights": posed_points(mesh, pose).take(mesh.triangles, axis=0),
        }
        return corner_rows(mesh, layers)

    if stray := stray_layer(rows(exported), rows(source), 0.0):
        return Finding("skin", False, f"posed, its {stray} differ from the source's")
    return Finding(
        "skin", True, f"its {len(own.names)} bones and {len(own.morphs)} shape keys move it as the source's do"
    )
