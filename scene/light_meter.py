"""How much light falls here? Cycles answers for a whole batch of points in one render.

A ray from the portal hits a white receiver, which no other ray sees. What it shows is the irradiance over π, with
every lamp and the sky sampled as for any surface.
"""

from collections.abc import Collection
from dataclasses import replace
from enum import Enum
from functools import partial
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..core.arrays import Array, blocks
from ..core.mesh import Mesh
from ..core.progress import Progress
from ..core.rays import Rays
from . import meshes, versions
from .lit_scene import add_lamps, add_surfaces, hide_from
from .matte import close_with, is_sheet, matte, read_matte
from .model import Lighting, Model
from .nodes import Nodes
from .portal import WIDTH, Portal, cycles_scene
from .scratch import add_object

RAYS_AT_ONCE = WIDTH * 512
LAMPS, COVERAGE = "lamps", "Coverage"
BOUNCED_RAYS = ("diffuse", "glossy", "transmission", "volume_scatter", "shadow")


class Share(Enum):
    """Of the light."""

    ALL = "all"
    LAMPS = "straight from the lamps"
    REST = "the sky's, that of what glows, and every bounce"


class Setup(NamedTuple):
    share: Share
    bounces: int
    sky: float
    """Unless it is 0, an even white sky stands for the world."""
    near: float = 0.0
    """For `Reading.seen`, in metres."""


class Reading(NamedTuple):
    light: Array
    """(rays, 3)."""
    coverage: Array
    """The share of each bundle that met a receiver. The rest are means over that."""
    seen: Array
    """Only with Share.LAMPS: the shares of the view that are backs of faces, near backs, and anything near."""


class Meter(Portal):
    """Make it inside `scratch_data`. `receivers` are in bake space, and a ray must meet one within `depth` metres."""

    def __init__(
        self, model: Model, lighting: Lighting, receivers: Mesh, depth: float, setup: Setup, seed: int
    ) -> None:
        scene, self.share = cycles_scene("Bakehouse meter", model.scene), setup.share
        super().__init__(scene, model, model.to_world(receivers.positions), seed)
        # A lone probe's receivers span too little for the camera's clipping.
        self.reach = max(self.reach, 4e-3 * float(np.abs(model.to_world(receivers.positions)).max()), 1e-3)
        hide_from(self.square, BOUNCED_RAYS)
        set_paths(scene, 0 if setup.share == Share.LAMPS else setup.bounces)
        scene.render.film_transparent = True
        coverage = scene.view_layers[0].aovs.add()
        coverage.name, coverage.type = COVERAGE, "VALUE"
        receiver = add_object(scene.collection, "Receivers", _receivers(receivers, depth / model.scale), model.place())
        hide_from(receiver, BOUNCED_RAYS)
        self.lamps = lamps = add_lamps(scene.collection, lighting)
        if setup.share == Share.LAMPS:
            scene.view_layers[0].lightgroups.add(name=LAMPS)
            for lamp in lamps:
                lamp.lightgroup = LAMPS
            dress = partial(_surveyed, near=setup.near / model.scale)
        else:
            scene.world, dress = even_sky(setup.sky) if setup.sky else lighting.world, matte
        add_surfaces(scene.collection, model, lighting, dress)
        for item in {*scene.objects} - {receiver, self.square}:
            item.visible_camera = False
        if setup.share == Share.REST:
            _keep_off(lamps, receiver)

    def switch_on(self, kinds: Collection[str]) -> None:
        """The lamps of these types, and no others."""
        for lamp in self.lamps:
            lamp.hide_render = lamp.data.type not in kinds

    def read(self, rays: Rays, samples: int, progress: Progress) -> Reading:
        count = len(rays.origins)
        found = Reading(*(np.zeros(shape, np.float32) for shape in ((count, 3), count, (count, 3))))
        for batch in blocks(count, RAYS_AT_ONCE):
            passes = self.trace(rays[batch], samples)
            coverage = found.coverage[batch] = passes[COVERAGE][:, 0]
            light, per_hit = passes["Combined"][:, :3], 1 / np.maximum(coverage, 1e-6)[:, None]
            if self.share == Share.LAMPS:
                lamps = passes[f"Combined_{LAMPS}"][:, :3]
                light, found.seen[batch] = lamps, np.clip((light - lamps) * per_hit, 0, 1)
            np.maximum(np.nan_to_num(light * per_hit, posinf=0), 0, out=found.light[batch])
            progress.report(batch.stop / count)
        return found


def kinds_of_lamp(lighting: Lighting) -> list[set[str]]:
    """Suns apart from the others. A path asks one lamp, and indoors it would mostly ask a sun that is not there."""
    kinds: set[str] = {lamp.data.type for lamp in lighting.lamps}
    return [each for each in (kinds & {"SUN"}, kinds - {"SUN"}) if each]


def even_sky(brightness: float) -> bpy.types.World:
    world = bpy.data.worlds.new("Even sky")
    nodes = Nodes(versions.empty_tree(world))
    nodes.add("OutputWorld", nodes.value("Background", 1.0, brightness))
    return world


def set_paths(scene: Any, bounces: int) -> None:
    """Nothing is clamped or skipped, so that a scene that is twice as bright bakes twice as bright."""
    cycles = scene.cycles
    cycles.max_bounces = cycles.diffuse_bounces = cycles.transmission_bounces = bounces
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = cycles.light_sampling_threshold = 0.0


def _receivers(mesh: Mesh, depth: float) -> bpy.types.Mesh:
    """White from the front, and clear from behind. One that is hit from afar is another ray's."""
    material = bpy.data.materials.new("Receiver")
    nodes = Nodes(versions.empty_tree(material))
    is_front = nodes.math("SUBTRACT", 1.0, nodes.add("NewGeometry").outputs["Backfacing"])
    is_near = nodes.math("LESS_THAN", nodes.add("LightPath").outputs["Ray Length"], depth)
    nodes.add("OutputAOV", None, nodes.math("MULTIPLY", is_front, is_near), aov_name=COVERAGE)
    close_with(nodes, nodes.add("OutputMaterial"), nodes.value("BsdfDiffuse", is_near), is_front)
    made = meshes.to_blender(replace(mesh, uvs={}, colors={}, slots=None), "Receivers")
    made.materials.append(material)
    return made


def _surveyed(material: bpy.types.Material | None, engine: str, near: float) -> bpy.types.Material:
    """It casts its shadow, and glows with the three values of `Reading.seen`."""
    copy, nodes, output, bundle = read_matte(material, engine)
    is_back = 0.0 if is_sheet(material, engine) else nodes.add("NewGeometry").outputs["Backfacing"]
    is_near = nodes.math("LESS_THAN", nodes.add("LightPath").outputs["Ray Length"], near)
    seen = nodes.value("CombineXYZ", is_back, nodes.math("MULTIPLY", is_back, is_near), is_near)
    close_with(nodes, output, nodes.value("Emission", seen, 1.0), bundle["opacity"])
    settings: Any = copy.cycles
    settings.emission_sampling = "NONE"
    return copy


def _keep_off(lamps: list[Any], receiver: bpy.types.Object) -> None:
    """The lamps light all else, and so still bounce."""
    unlit: Any = bpy.data.collections.new("Unlit")
    unlit.objects.link(receiver)
    unlit.collection_objects[0].light_linking.link_state = "EXCLUDE"
    for lamp in lamps:
        lamp.light_linking.receiver_collection = unlit
