"""A plot of coverage over distance, with the mask and with hard switches."""

from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.texture import to_bytes
from ...scene import versions
from ...scene.nodes import Nodes
from ...scene.scratch import add_object
from ...shading.captions import add_caption
from ...shading.studio import Studio, on_backdrop
from .pull_back import PullBack

POINTS = 33
LEFT, RIGHT, BOTTOM, TOP = 0.09, 0.97, 0.07, 0.29
"""Of the axes, in widths of the picture, which is a third as tall."""
MASK, HARD, GRID = (0.0, 0.2, 0.03), (0.6, 0.03, 0.01), (0.33, 0.38, 0.45)
TEXT = 0.023


def coverage_plot(pull_back: PullBack, like: bpy.types.Scene, width: int) -> Array:
    """sRGB bytes. Distance runs from LEFT to RIGHT, by its logarithm."""
    distances, switches = pull_back.distances.series(POINTS), pull_back.distances.switches
    masked = np.array([pull_back.coverage(pull_back.masked(each)) for each in distances])
    hard = np.array(list(map(pull_back.coverage, pull_back.hard)))
    studio = Studio("Plot", like, (0, 0, 1), shadows=False, samples=8)
    studio.scene.render.film_transparent = True
    studio.aim((0.5, -2, 1 / 6), (0.5, 0, 1 / 6), ortho_width=1.0)
    collection, most = studio.scene.collection, max(1.15, masked.max())

    def at(distance: Any, coverage: Any, shift: tuple[float, float, float] = (0, 0, 0)) -> Array:
        x = np.interp(np.log(distance), np.log(distances[[0, -1]]), (LEFT, RIGHT))
        return np.stack(np.broadcast_arrays(x, 0, np.interp(coverage, (0, most), (BOTTOM, TOP))), axis=-1) + shift

    shares, marks = np.linspace(0, 1, 5), [pull_back.distances.start, *switches]
    grid = [at(distances[[0, -1]], share) for share in shares] + [at(mark, (0, most)) for mark in marks]
    _add_lines(collection, grid, GRID, 0.0008)
    steps = np.repeat([distances[0], *switches, distances[-1]], 2)[1:-1]
    _add_lines(collection, [at(steps, np.repeat(hard, 2), (0, -0.01, 0))], HARD, 0.002)
    _add_lines(collection, [at(distances, masked, (0, -0.02, 0))], MASK, 0.002)
    labels = [(f"{share:.0%}", at(distances[0], share, (-0.04, 0, -0.007))) for share in shares]
    labels += [(metres(mark), at(mark, 0, (0, 0, -0.033))) for mark in marks]
    labels += [("Coverage against LOD0: the mask in green, hard switches in red", np.array([0.53, 0, TOP + 0.012]))]
    for words, place in labels:
        add_caption(collection, words, place, TEXT)
    return to_bytes(on_backdrop(studio.render(width, width // 3)))


def metres(distance: float) -> str:
    return f"{distance:,.0f} m" if distance >= 10 else f"{distance:.2g} m"


def _add_lines(collection: bpy.types.Collection, lines: list[Array], color: tuple[float, ...], radius: float) -> None:
    curve: Any = bpy.data.curves.new("Lines", "CURVE")
    curve.dimensions, curve.bevel_depth = "3D", radius
    for line in lines:
        points = curve.splines.new("POLY").points
        points.add(len(line) - 1)
        points.foreach_set("co", np.insert(line, 3, 1.0, axis=1).ravel())
    curve.materials.append(ink := bpy.data.materials.new("Line"))
    nodes = Nodes(versions.empty_tree(ink))
    nodes.add("OutputMaterial", nodes.value("Emission", color, 1.0))
    add_object(collection, "Lines", curve)
