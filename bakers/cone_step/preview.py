"""Four floors at a grazing angle in EEVEE: flat, parallax occlusion, cone steps, and displaced geometry."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.arrays import Array, normalized
from ...core.images import write_image
from ...core.maps import Maps
from ...core.mesh import Mesh, grid_quads, halved
from ...core.poses import placed
from ...core.texture import Content, Sampling, Texture, to_bytes
from ...scene import meshes, versions
from ...scene.controls import Dial, add_holder, follow
from ...scene.model import Model
from ...scene.scratch import add_object
from ...shading.captions import add_caption, add_label
from ...shading.driven import Driven
from ...shading.images import texture_image
from ...shading.studio import Studio
from ..stored import Stored
from .checks import trial_of
from .heights import height_map
from .marches import parallax_march
from .settings import MOST_STEPS, March
from .shader import material, variant_of
from .tracing import Rays

TO_SUN = (-0.75, -0.25, 0.5)
PANEL, GAP = (480, 290), 6
EYE, LOOKS_AT, LENS = np.array([0.0, -0.8, 0.26]), np.array([0.0, -0.08, 0.0]), 50.0
"""For a floor whose longer side is 1, about its centre."""
SPACING = 1.1
GRID = 384
"""The most quads along the displaced floor."""
CHAINED_STEPS, CHAINED_LAYERS = 12, 24
"""Before Blender 5.0, a march is a chain of groups, and a longer one, or a shadow's, takes minutes to compile."""
CLAY = 170
HEAT = np.array([(0.0, 0.0, 0.1), (0.3, 0.05, 0.5), (0.8, 0.2, 0.35), (1.0, 0.6, 0.05), (1.0, 1.0, 0.75)])


class Budget(NamedTuple):
    """Cone steps, and as many layers of parallax occlusion as make the same texture reads in the preview's view."""

    steps: int
    layers: int
    reads: float
    layer_reads: float


def show(stored: Stored, source: Model | Maps, bearing: float, collection: bpy.types.Collection) -> None:
    assert bpy.context.scene
    floors, place = Floors(stored, source), np.eye(4)
    if isinstance(source, Model):
        side = max(stored.baked.shader["tile_metres"])
        place[:3] *= side
        place[:3, 3] = side * SPACING * np.cos(bearing), side * SPACING * np.sin(bearing), source.points()[:, 2].max()
        place = source.place() @ place
    else:
        place[:3, 3] = bpy.context.scene.cursor.location
    holder, driven, depth = add_holder(collection), Driven("Relief Controls"), float(stored.baked.shader["depth"])
    help = "The relief's depth over the map's longer side"
    driven.dial("relief_depth", holder, Dial("depth", depth, help, least=1e-4, most=max(3 * depth, 0.15)))
    for index, (name, mesh) in enumerate(floors.meshes(driven.controls()).items()):
        title, pose = name.split(":")[0], place @ placed((0, 0, 0), bearing) @ placed((SPACING * index, 0, 0))
        floor = add_object(collection, f"{stored.name} {title.lower()}", mesh, pose)
        if title == "Displaced":
            follow(floor, "delta_scale", 2, holder, '["depth"]', 1 / depth)
        add_label(collection, title, pose @ placed((0, -0.5 * floors.sides[1] - 0.16, 0), scale=0.13))


def preview(stored: Stored, source: Model | Maps, out: Path) -> list[Path]:
    assert bpy.context.scene
    floors = Floors(stored, source)
    paths = [out / f"{stored.name}_{part}" for part in ("grazing.png", "steps.png", "preview.blend")]
    studio = Studio("Preview", bpy.context.scene, TO_SUN, shadows=False, samples=2)
    studio.scene.camera.data.lens = LENS
    added, panels = [], []
    for index, (name, mesh) in enumerate(floors.meshes().items()):
        middle = np.array([(index - 1.5) * SPACING, 0, 0])
        added.append(add_object(studio.scene.collection, name.split(":")[0], mesh, placed(middle)))
        added.append(add_caption(studio.scene.collection, name, middle + np.array([0, 0.5, 0.025]), 0.04))
        studio.aim((middle[0], EYE[1], EYE[2]), (middle[0], LOOKS_AT[1], LOOKS_AT[2]))
        panels.append(studio.render(*PANEL)[..., :3])
        for each in added:
            each.hide_render = True
    for each in added:
        each.hide_render = False
    write_image(paths[0], _sheet([panels[:2], panels[2:]]))
    write_image(paths[1], floors.heat_maps())
    studio.aim((0, -6.4, 2.8), (0, 0, 0))
    studio.scene.render.resolution_x, studio.scene.render.resolution_y = 1920, 480
    studio.save(paths[2])
    return paths


class Floors:
    """Each shows the map once, with its longer side 1 long and its top at a height of 0."""

    def __init__(self, stored: Stored, source: Model | Maps) -> None:
        self.stored, self.source, self.trial = stored, source, trial_of(stored)
        self.sides = 1 / np.array(stored.baked.shader["stretch"])
        self.rays, self.is_floor = self._camera_rays()
        self.parallax = parallax_march(self.trial.layout, MOST_STEPS)
        self.budget = self._equal_reads()

    def meshes(self, controls: Mapping[str, Any] | None = None) -> dict[str, bpy.types.Mesh]:
        """By caption. Only the way to the surface differs: all but the flat one have the same shadows."""
        steps, layers, reads, layer_reads = self.budget
        shaded = March.CONE_STEP if versions.HAS_REPEAT_ZONES else None
        floors = {
            "Flat": (None, None, 0),
            f"Parallax occlusion: {layers} layers, {layer_reads:.0f} reads": (March.PARALLAX, shaded, layers),
            f"Cone step: {steps} steps, {reads:.0f} reads": (March.CONE_STEP, shaded, steps),
            "Displaced": (None, shaded, 0),
        }
        baked, images, made = self.stored.baked, self._images(), {}
        for name, (march, shadow, count) in floors.items():
            variant = replace(variant_of(self.stored.settings, baked), march=march, shadow=shadow, silhouette=True)
            variant = replace(variant, most_steps=count, most_shadow_steps=steps)
            values = {"sun_direction": TO_SUN, "relief_steps": count, "shadow_steps": steps, **(controls or {})}
            if "normal" in images:
                values["green_up"] = 1.0
            shading = self.stored.material_in_blender(material(variant, baked), values=values, images=images)
            made[name] = self._floor(GRID if name == "Displaced" else 0)
            made[name].name = shading.name = f"{self.stored.name} {name.split(':')[0].lower()}"
            made[name].materials.append(shading)
        return made

    def heat_maps(self) -> Array:
        """The steps of parallax occlusion beside those of cone stepping, over a scale from 0 to `budget.steps`."""
        panels = []
        for steps, march in ((self.budget.layers, self.parallax), (self.budget.steps, None)):
            panel = np.full((*self.is_floor.shape, 3), 255, np.uint8)
            panel[self.is_floor] = _heat(self.trial.march(self.rays, steps, march)["steps"] / self.budget.steps)
            panels.append(panel)
        scale = _heat(np.linspace(0, 1, 2 * PANEL[0] + GAP))
        return _sheet([panels, [np.broadcast_to(scale, (3 * GAP, *scale.shape))]])

    def _camera_rays(self) -> tuple[Rays, Array]:
        """Those that enter the floor, and which pixels they are."""
        ahead, right = normalized(LOOKS_AT - EYE), np.array([1.0, 0.0, 0.0])
        y, x = (
            (np.indices(PANEL[::-1]) + 0.5 - np.array(PANEL[::-1])[:, None, None] / 2)[..., None] / PANEL[0] * 36 / LENS
        )
        directions = ahead + x * right + y * np.cross(ahead, right)
        slant = directions[..., :2] / np.maximum(-directions[..., 2:], 1e-6) * (1, -1) / self.sides
        uv = 0.5 + EYE[:2] * (1, -1) / self.sides + slant * EYE[2]
        is_floor = (abs(uv - 0.5) < 0.5).all(axis=-1)
        is_floor[PANEL[1] // 2, PANEL[0] // 2] = True  # Even the thinnest strip needs a ray to count reads on.
        return Rays(uv[is_floor], slant[is_floor] * self.stored.baked.shader["depth"]), is_floor

    def _equal_reads(self) -> Budget:
        steps = int(self.stored.baked.shader["steps"])
        steps = steps if versions.HAS_REPEAT_ZONES else min(steps, CHAINED_STEPS)
        some = self.rays[:: len(self.rays.uv) // 8192 + 1]
        hits = self.trial.march(some, steps)
        reads = float(hits["reads"].mean())
        # A ray reads every layer down to its hit, and on average one and a half more.
        peak = max(self.stored.baked.shader["peak"], 1e-6)
        share = max(float(hits["depth"].mean() - (1 - peak)) / peak, 1e-6)
        most = MOST_STEPS if versions.HAS_REPEAT_ZONES else CHAINED_LAYERS
        layers = int(np.clip(round((reads - 1.5) / share), 1, most))
        return Budget(steps, layers, reads, float(self.trial.march(some, layers, self.parallax)["reads"].mean()))

    def _floor(self, quads: int) -> bpy.types.Mesh:
        """With no quads asked for, it is one flat one."""
        scale = self.trial.texels_per_uv
        columns, rows = np.maximum(np.ceil(scale / max(scale.max() / quads, 1) if quads else (1, 1)), 1).astype(int)
        uv = np.stack(np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1)), axis=-1).reshape(-1, 2)
        sunk = self.trial.march(Rays(uv, uv * 0), MOST_STEPS)["depth"] if quads else np.zeros(len(uv))
        positions = np.column_stack([(uv - 0.5) * (1, -1) * self.sides, -sunk * self.stored.baked.shader["depth"]])
        triangles = halved(grid_quads(rows, columns))
        upward = np.broadcast_to(np.array([0.0, 0.0, 1.0]), (*triangles.shape, 3))
        return meshes.to_blender(
            Mesh(positions, triangles, {"UVMap": (uv * (1, -1) + (0, 1))[triangles]}, upward), "Floor"
        )

    def _images(self) -> dict[str, bpy.types.Image]:
        """The source's own maps, or else clay."""
        sampling = Sampling(wrap=self.stored.settings.wrap)
        textures = {
            "color": Texture(np.full((1, 1, 3), CLAY, np.uint8), Content.COLOR),
            "roughness": Texture(np.full((1, 1, 3), 255, np.uint8)),
        }
        if isinstance(self.source, Maps):
            others = {role: each for role, each in self.source.by_role.items() if each is not height_map(self.source)}
            drawn = {role: others[role] for role in ("color", "normal", "roughness") if role in others}
            textures |= {role: Texture(each.pixels, each.content, sampling) for role, each in drawn.items()}
        wanted = {role: each for role, each in textures.items() if role not in self.stored.baked.textures}
        return {role: texture_image(f"{self.stored.name} {role}", each) for role, each in wanted.items()}


def _heat(shares: Array) -> Array:
    stops = np.linspace(0, 1, len(HEAT))
    return to_bytes(np.stack([np.interp(shares, stops, channel) for channel in HEAT.T], axis=-1))


def _sheet(rows: list[list[Array]]) -> Array:
    def spaced(panel: Array) -> Array:
        return np.pad(panel, ((GAP, 0), (GAP, 0), (0, 0)), constant_values=255)

    return np.vstack([np.hstack([spaced(panel) for panel in row]) for row in rows])[GAP:, GAP:]
