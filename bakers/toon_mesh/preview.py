"""The character with its outline, in the source's pose."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.images import write_image
from ...core.mesh import Mesh
from ...core.poses import beside, placed
from ...core.settings import Unit
from ...core.texture import to_bytes
from ...core.vertex_data import unpacked
from ...scene import meshes, versions
from ...scene.controls import Dial, add_holder
from ...scene.model import Model
from ...scene.nodes import Nodes
from ...scene.rigged import Follower, as_posed
from ...shading.driven import Driven
from ...shading.library.outline import CONTROLS, hull_material
from ...shading.studio import Studio, on_backdrop
from ..common.characters.hulls import dressed, hull_of
from ..stored import Stored

TO_SUN = (-0.45, -0.7, 0.55)
WIDTH, HEIGHT, TURN = 1280, 640, 0.45
SHEET_ZOOM = 2.0
"""The picture is small, so its line is this much bolder than the setting."""
THIN, LOW = (1.0, 0.05, 0.02), (0.05, 0.15, 0.7)


def show(stored: Stored, model: Model, bearing: float, collection: bpy.types.Collection) -> None:
    mesh = dressed(stored, model)
    _add_character(stored, model, mesh, collection, beside(as_posed(mesh, model).positions, bearing), Driven("Outline"))


def preview(stored: Stored, model: Model, out: Path) -> list[Path]:
    paths = [out / f"{stored.name}_{name}" for name in ("outline.png", "preview.blend")]
    mesh = dressed(stored, model)
    posed = as_posed(mesh, model)
    write_image(paths[0], _sheet(stored, posed))
    studio = Studio("Preview", bpy.context.scene, TO_SUN, shadows=False, samples=16)
    center, size = _frame(posed)
    studio.aim(tuple(center + np.array([0.9, -2.8, 0.2]) * size), tuple(center))
    driven, in_metres = Driven("Outline"), replace(model, origin=np.zeros(3), scale=1.0, scene=studio.scene)
    driven.lens(studio.scene, stored.target.conventions.units_per_metre)
    _add_character(stored, in_metres, posed, studio.scene.collection, np.eye(4), driven)
    studio.save(paths[1])
    return paths


def _unmasked(stored: Stored, mesh: Mesh) -> Mesh:
    """With the alpha that the source's materials may read."""
    (name, first), *_ = mesh.colors.items()
    alpha = unpacked(mesh, stored.baked.channels, stored.target).get("source_alpha", np.ones(first.shape[:2]))
    return replace(mesh, colors=mesh.colors | {name: np.dstack([first[..., :3], alpha])})


def _add_character(
    stored: Stored, model: Model, mesh: Mesh, collection: bpy.types.Collection, offset: Array, driven: Driven
) -> None:
    holder, width = add_holder(collection), stored.settings.outline_width
    for dial in (
        Dial("outline_width", width, CONTROLS["outline_width"].help, most=20.0, unit=Unit.PIXELS),
        Dial("outline_depth", CONTROLS["outline_depth"].default, CONTROLS["outline_depth"].help, most=10.0),
    ):
        driven.dial(dial.key, holder, dial)
    follower = Follower(model, collection, offset)
    follower.add(f"{stored.name} preview", _unmasked(stored, mesh))
    follower.add(f"{stored.name} outline", hull_of(stored, mesh, hull_material(width), driven.controls(), model.scale))


def _frame(mesh: Mesh) -> tuple[Array, float]:
    low, high = mesh.positions.min(axis=0), mesh.positions.max(axis=0)
    return (low + high) / 2, float(max(high[2] - low[2], 1.5 * np.linalg.norm((high - low)[:2])))


def _sheet(stored: Stored, mesh: Mesh) -> Array:
    """A hull on the mesh's own normals with no mask, the bake's hull, and its mask and gradient."""
    (center, size), unit = _frame(mesh), stored.target.conventions.units_per_metre
    studio = Studio("Sheet", bpy.context.scene, TO_SUN, shadows=False, samples=6)
    studio.scene.render.film_transparent = True
    height = 1.06 * size
    studio.aim((0, -4 * size, 0.3 * size), (0, 0, 0), ortho_width=height * WIDTH / HEIGHT)
    values: dict[str, Any] = {"lens": (1.0, height * unit / 2, 0.0, 0.0)}
    hull = hull_of(stored, mesh, hull_material(SHEET_ZOOM * stored.settings.outline_width), values)
    plain = _unmasked(stored, mesh)
    whole_width = {name: np.ones_like(each) for name, each in hull.colors.items()}
    unbaked = replace(hull, normals=mesh.corner_normals()[:, ::-1], colors=whole_width)
    for column, pair in enumerate([(plain, unbaked), (plain, hull), (_charted(stored, mesh), hull)]):
        place = placed(((column - 1) * height * WIDTH / HEIGHT / 3, 0, 0), -TURN) @ placed(-center)
        for each in pair:
            studio.add_mesh("Sheet", meshes.worn(each, "Sheet"), place)
    return to_bytes(on_backdrop(studio.render(WIDTH, HEIGHT)))


def _charted(stored: Stored, mesh: Mesh) -> Mesh:
    """Blue where the gradient is low, and red where the line is thin."""
    data = unpacked(mesh, stored.baked.channels, stored.target)
    graded = LOW + (1 - np.array(LOW)) * data["gradient"][..., None]
    colors = THIN + (graded - THIN) * data["outline_mask"][..., None]
    material = bpy.data.materials.new("Chart")
    nodes = Nodes(versions.empty_tree(material))
    nodes.add("OutputMaterial", nodes.value("Emission", nodes.value("VertexColor"), 0.9))
    layer = {"Chart": np.dstack([colors, np.ones(colors.shape[:2])])}
    return replace(mesh, colors=layer, materials=(material,), slots=None)
