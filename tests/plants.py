"""Small plants for the tests."""

import bpy
import numpy as np
from build import linked
from generated_trees import generated_tree
from mathutils import Matrix

from bakehouse import api
from bakehouse.bakers.common.plants.decoding import decoded
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes

SAPLING = (4, 12, 40)


def sapling(seed=1, name="Tree", **options):
    """The object, and the truth about it."""
    tree = generated_tree(seed, SAPLING, **options)
    return linked(name, meshes.to_blender(tree.mesh, name)), tree


def from_faces(name, points, faces, **properties):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(np.asarray(points, float).tolist(), [], np.asarray(faces).tolist())
    return linked(name, mesh, **properties)


def rod(name, pivot, axis, length, parent=None, radius=0.02):
    """An object whose origin is at one end, and whose X runs along it."""
    rings = [
        (x, radius * y, radius * z) for x in np.linspace(0, length, 6) for y, z in ((1, 0), (0, 1), (-1, 0), (0, -1))
    ]
    faces = [
        [4 * ring + side, 4 * ring + (side + 1) % 4, 4 * ring + 4 + (side + 1) % 4, 4 * ring + 4 + side]
        for ring, side in np.ndindex(5, 4)
    ]
    made, across = from_faces(name, rings, faces, parent=parent), np.cross(axis, (0.3, 0.5, 0.1))
    across /= np.linalg.norm(across)
    bpy.context.view_layer.update()
    made.matrix_world = Matrix(
        np.vstack([np.column_stack([axis, across, np.cross(axis, across), pivot]), (0, 0, 0, 1)]).tolist()
    )
    return made


def blades(roots, height=0.4, width=0.02, name="Grass"):
    """Leaning ribbons, each turned its own way."""
    turns = np.random.default_rng(0).uniform(0, 7, (len(roots), 1, 1))
    shares, sides = np.repeat(np.linspace(0, 1, 4), 2)[:, None], np.tile([-0.5, 0.5], 4)[:, None]
    across, ahead = (
        np.concatenate([np.cos(each), np.sin(each), 0 * each], axis=-1) for each in (turns, turns + np.pi / 2)
    )
    points = (
        np.asarray(roots)[:, None]
        + across * sides * width
        + (ahead * 0.3 * shares + np.array([0, 0, 1])) * shares * height
    )
    faces = np.array([0, 1, 3, 2]) + 2 * np.arange(3)[:, None] + 8 * np.arange(len(roots))[:, None, None]
    return from_faces(name, points.reshape(-1, 3), faces.reshape(-1, 4))


FORKS = {
    "low": ((0, 0, 1.5), (1.4, 0, 2.2)),
    "high": ((0, 0, 2.5), (-0.6, 1.0, 3.2)),
    "twig": ((0.7, 0, 1.85), (0.9, 0.7, 2.0)),
}
"""Where each branch of `welded_tree` starts and ends."""


def welded_tree():
    """One skin, by Blender's own Skin modifier: a trunk with a surface root, two branches, and a twig on the lower."""
    points = [
        (0, 0, 0),
        FORKS["low"][0],
        FORKS["high"][0],
        (0, 0, 4),
        FORKS["twig"][0],
        *(end for _, end in FORKS.values()),
        (0, 0, 0.45),
        (0, -0.9, 0.3),
    ]
    mesh = bpy.data.meshes.new("Welded")
    mesh.from_pydata(points, [(0, 8), (8, 1), (1, 2), (2, 3), (1, 4), (4, 5), (2, 6), (4, 7), (8, 9)], [])
    made = linked("Welded", mesh)
    made.modifiers.new("Skin", "SKIN")
    made.modifiers.new("Smooth", "SUBSURF").render_levels = 1
    for vertex, radius in zip(
        mesh.skin_vertices[0].data, (0.16, 0.15, 0.13, 0.08, 0.07, 0.04, 0.04, 0.025, 0.16, 0.05), strict=True
    ):
        vertex.radius = radius, radius
    return made


def baked(source, out, **settings):
    """The bake, its files, and the skeleton that they hold."""
    bake = api.bake("pivot-painter", source, out=out, **settings)
    stored = read_files(bake)
    return bake, stored, decoded(stored)


def nearest(skeleton, point):
    return int(np.linalg.norm(skeleton.pivots - point, axis=1).argmin())


def failures(bake):
    return [finding.name for finding in api.check(bake).findings if not finding.passed]
