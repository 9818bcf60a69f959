"""The light in a source's scene: its lamps, its world, and all that shades or glows, as scratch copies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError
from ..core.lit import Lit
from ..core.placement import Placement
from ..core.settings import unknown
from . import versions
from .evaluating import evaluate_for_render, unhidden
from .extract import (
    MeshCopier,
    NoFacesError,
    extract,
    metres_per_unit,
    own_properties,
    rigid_body_poses,
    simulated_move,
)
from .materials import require_image, require_images
from .model import Lamp, Lighting, Model, Part, ProbeVolume
from .nodes import Nodes, upstream
from .object_inputs import read_inputs
from .paint import use_twins
from .previews import PREVIEW_MARK
from .selection import first_view_layer, shown_objects

RAYS = ("camera", "diffuse", "glossy", "transmission", "shadow")
"""An object has a `visible_NAME` for each."""


def extract_lit(scene: bpy.types.Scene, picked: Sequence[bpy.types.Object], placement: Placement, lit: Lit) -> Model:
    """With a lighting for each scenario. Call it inside `scratch_data`."""
    scenarios = {name: _scenario(scene, name, lit.scenarios) for name in lit.scenarios or [""]}
    try:
        model = extract(scene, picked, placement)
    except NoFacesError:  # A world alone is something to see.
        model = Model([], np.zeros(3), metres_per_unit(scene) * placement.scale, scene)
    lightings = (_Reader(scene, picked, lit).read(name, *each) for name, each in scenarios.items())
    return replace(model, lightings=tuple(lightings))


def light_nodes(owner: Any) -> list[Any]:
    """Those that Cycles uses of a lamp's data or a world."""
    if not (owner and versions.uses_nodes(owner)):
        return []
    return list(upstream(owner.node_tree.get_output_node("CYCLES") or owner.node_tree.get_output_node("EEVEE")))


def even_light(world: Any) -> float | None:
    """The brightest channel of a world that is one colour all round. None for any other."""
    nodes = light_nodes(world)
    if [node.type for node in nodes] == ["OUTPUT_WORLD", "BACKGROUND"]:
        color, strength = nodes[1].inputs[:2]
        return max(color.default_value[:3]) * strength.default_value
    return None if len(nodes) > 1 else max(world.color) if world and not nodes else 0.0


def materials_of(lighting: Lighting) -> set[bpy.types.Material | None]:
    return {each for parts in lighting.parts.values() for part in parts for each in part.mesh.materials}


def _scenario(scene: Any, name: str, names: Sequence[str]) -> tuple[set[bpy.types.Object], bpy.types.World | None]:
    """A view layer is taken as it renders. A collection is switched on, and the other scenarios' are switched off."""
    layer: Any = scene.view_layers.get(name) or first_view_layer(scene)
    objects = set(_lighting(layer.layer_collection))
    if name and name not in scene.view_layers:
        if name not in bpy.data.collections:
            raise unknown("view layer or collection", name, [*scene.view_layers.keys(), *bpy.data.collections.keys()])
        for other in filter(None, (bpy.data.collections.get(each) for each in names if each not in scene.view_layers)):
            objects -= set(other.all_objects)
        objects |= set(shown_objects(bpy.data.collections[name]))
    return {each for each in objects if not each.hide_render}, layer.world_override or scene.world


def _lighting(layer: bpy.types.LayerCollection) -> Iterator[bpy.types.Object]:
    """What is a holdout or indirect only still casts shadows."""
    if not layer.collection.hide_render:
        yield from () if layer.exclude else layer.collection.objects
        for child in layer.children:
            yield from _lighting(child)


class _Reader:
    def __init__(self, scene: bpy.types.Scene, picked: Sequence[bpy.types.Object], lit: Lit) -> None:
        self.scene, self.picked, self.lit = scene, set(picked), lit
        self.copier, self.simulated = MeshCopier(scene, {}), rigid_body_poses(scene)
        self.originals: dict[bpy.types.Object, bpy.types.Object] = {}
        self.lamps: list[Lamp] = []
        self.parts: dict[tuple[str, ...], list[Part]] = {}
        self.volumes: list[ProbeVolume] = []
        self.camera: Array | None = None

    def read(self, name: str, objects: set[bpy.types.Object], world: bpy.types.World | None) -> Lighting:
        shown = sorted((each for each in objects | self.picked if PREVIEW_MARK not in each), key=lambda each: each.name)
        self.originals = unhidden(shown)
        evaluate_for_render(self.scene, list(self.originals), self._collect)
        meshes = {part.mesh for parts in self.parts.values() for part in parts}
        for material in filter(None, {each for mesh in meshes for each in mesh.materials}):
            require_images(material, self.copier.engine)
        volumes = sorted(self.volumes, key=lambda each: each.name)
        frozen = world and _frozen(world, f"world {world.name!r}")
        return Lighting(name, self.lamps, frozen, self.parts, volumes, self.camera)

    def _collect(self, depsgraph: bpy.types.Depsgraph) -> None:
        if self.lit.camera and self.scene.camera:
            self.camera = np.array(self.scene.camera.evaluated_get(depsgraph).matrix_world, np.float64)[:3, 3]
        for instance in depsgraph.object_instances:
            shown: Any = instance.object
            owner: Any = instance.parent if instance.is_instance else shown
            if not instance.show_self or PREVIEW_MARK in shown:
                continue
            moved = simulated_move(owner.original, self.simulated, depsgraph)
            matrix = moved @ np.array(instance.matrix_world, np.float64)
            if not np.isfinite(matrix).all():
                raise InputError(f"Object {owner.name!r} has a transform that is not numbers. Reset it.")
            unseen_by = tuple(ray for ray in RAYS if not all(getattr(o, f"visible_{ray}") for o in (shown, owner)))
            if shown.type == "LIGHT":
                self.lamps.append(Lamp(shown.name, _frozen(shown.data, f"light {shown.name!r}"), matrix, unseen_by))
            elif shown.type == "LIGHT_PROBE" and shown.data.type == "VOLUME" and self.lit.volumes:
                counts = shown.data.resolution_x, shown.data.resolution_y, shown.data.resolution_z
                self.volumes.append(ProbeVolume(shown.name, matrix, counts, own_properties(shown.original)))
            elif shown.type == "MESH" and (self.lit.surroundings or self.originals.get(owner.original) in self.picked):
                mesh, wanted = self.copier.copy(shown)
                if self.copier.has_surface(mesh):
                    part = Part(owner.name, mesh, matrix, read_inputs(instance, wanted))
                    self.parts.setdefault(unseen_by, []).append(part)


def _frozen(owner: Any, called: str) -> Any:
    """A copy of a lamp's data or a world, as it is at this frame."""
    copy = owner.copy()
    copy.animation_data_clear()
    if copy.node_tree:
        _own_tree(copy.node_tree)
        use_twins(copy.node_tree, {})
    for node in (node for node in light_nodes(copy) if hasattr(node, "image")):
        if node.image is None:
            raise InputError(f"The {called} has a texture with no image. Give it one.")
        require_image(node.image, f"Image {node.image.name!r} of the {called}")
    return copy


def _own_tree(tree: Any) -> None:
    """Also cuts off images at 0. Cycles reads what is not a number as black, but would let the negative darken."""
    tree.animation_data_clear()
    nodes = Nodes(tree)
    for node in list(tree.nodes):
        if getattr(node, "node_tree", None):
            node.node_tree = node.node_tree.copy()
            _own_tree(node.node_tree)
        elif getattr(node, "image", None) and (readers := [link.to_socket for link in node.outputs[0].links]):
            positive = nodes.vector("MAXIMUM", node.outputs[0], 0.0)
            for reader in readers:
                nodes.feed(reader, positive)
