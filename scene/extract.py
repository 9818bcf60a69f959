"""From the user's objects to a Model, exactly as a render would see them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import bpy
import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError
from ..core.placement import Origin, Placement
from .last_lods import Chain, chains_of, pose_in
from .materials import engine_of, is_volume_only, require_images, used_nodes
from .model import Model, Part, world_points
from .object_inputs import keep_generated_coordinates, object_readers, read_inputs, wanted_inputs
from .pieces import Showing, indices_of, pieces_of
from .rendering import new_scene, render
from .scratch import remove
from .selection import lineage

MOST_VERTICES = 50_000_000
"""Counting every instance. Bakers hold them all, at about 80 bytes each."""
PREFIX = "bakehouse_"
NOT_MESHES = {"CURVES": "hair curves", "POINTCLOUD": "a point cloud"}


def extract(
    source: bpy.types.Scene, objects: Sequence[bpy.types.Object], placement: Placement, as_pieces: bool = False
) -> Model:
    """Evaluate objects with their render settings. Call it inside `scratch_data`.

    `as_pieces` also finds the pieces and the artist's last LODs, and takes no lower LOD for a part.
    """
    collector = _Collector(source, as_pieces)
    _evaluate_for_render(source, collector.shown(objects), collector.collect)
    parts = collector.parts
    if not parts:
        raise InputError("There are no faces to bake. Pick objects that have faces and that render.")
    if (vertices := sum(len(part.mesh.vertices) for part in parts)) > MOST_VERTICES:
        raise InputError(
            f"It has {vertices:,} vertices with its instances, and the limit is {MOST_VERTICES:,}. Bake a lower LOD."
        )
    bounds = np.array([(points.min(axis=0), points.max(axis=0)) for points in world_points(parts)])
    if not np.isfinite(bounds).all():
        broken = next(part for part in parts if not np.isfinite(next(world_points([part]))).all())
        raise InputError(f"Object {broken.name!r} has coordinates that are not numbers. Delete those vertices.")
    low, high = bounds[:, 0].min(axis=0), bounds[:, 1].max(axis=0)
    if (low == high).all():
        raise InputError(f"Object {parts[0].name!r} has no size. Check its scale.")
    units = source.unit_settings
    metres = 1.0 if units.system == "NONE" else units.scale_length
    model = Model(parts, collector.origin(placement.origin, low, high), metres * placement.scale, source)
    for material in filter(None, model.materials()):
        require_images(material, model.engine)
    if as_pieces:
        return replace(model, pieces=pieces_of(collector.showings), last_lods=_last_lods(source, collector))
    return model


def _last_lods(source: bpy.types.Scene, collector: "_Collector") -> dict[bpy.types.Mesh, Part]:
    if not collector.chains:
        return {}
    lows = _Collector(source, as_pieces=False)
    _evaluate_for_render(source, lows.shown(list({each.lods[-1] for each in collector.chains.values()})), lows.collect)
    evaluated = {each.owner: part for each, part in zip(lows.showings, lows.parts, strict=True) if not each.indices}
    # Of a mesh's placements, the LOD is most likely laid out by the one that names it.
    users = [
        (part, showing.shown, collector.chains[showing.shown])
        for part, showing in zip(collector.parts, collector.showings, strict=True)
        if showing.shown in collector.chains and (showing.shown != showing.owner or not part.is_instance)
    ]
    found: dict[bpy.types.Mesh, Part] = {}
    for part, shown, chain in sorted(users, key=lambda each: not each[2].is_own):
        if part.mesh in found:
            continue
        lod = evaluated.get(chain.lods[-1])
        laid_out = replace(part, matrix=np.array(shown.matrix_world, np.float64)) if part.is_instance else part
        pose = lod and pose_in(laid_out, lod)
        if lod and pose is not None:
            found[part.mesh] = replace(lod, matrix=pose)
        elif chain.is_own:
            raise InputError(
                f"{chain.lods[-1].name!r} is the last LOD of {shown.name!r}, but has no faces or does not fill the "
                "same bounds. Give both the same origin and size, or rename it."
            )
    return found


class _Collector:
    """Copies what a depsgraph shows. Its instances live only while they are iterated."""

    def __init__(self, source: bpy.types.Scene, as_pieces: bool) -> None:
        self.engine, self.as_pieces = engine_of(source), as_pieces
        # Thousands of meshes can share a material.
        self.object_readers = cache(lambda material: object_readers(used_nodes(material, self.engine)))
        self.simulated = _rigid_body_poses(source)
        self.parts: list[Part] = []
        self.showings: list[Showing] = []
        self.chains: dict[bpy.types.Object, Chain] = {}
        self.originals: dict[bpy.types.Object, bpy.types.Object] = {}
        self.owners: set[bpy.types.Object] = set()
        self.locations: dict[bpy.types.Object, Array] = {}
        self.copies: dict[tuple[Any, ...], tuple[bpy.types.Mesh, set[tuple[str, str]]]] = {}

    def shown(self, objects: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
        """One that is hidden was asked for by name. A copy can be shown without changing the source."""
        copies = {item: item.copy() for item in objects if item.hide_render}
        for item, copy in copies.items():
            copy.hide_render, self.originals[copy] = False, item
        return [copies.get(item, item) for item in objects]

    def collect(self, depsgraph: bpy.types.Depsgraph) -> None:
        lineages, owners = [], []
        for instance in depsgraph.object_instances:
            shown: Any = instance.object
            owner: Any = instance.parent if instance.is_instance else shown
            if not all(
                item.visible_camera and not (item.is_holdout or item.is_shadow_catcher) for item in (shown, owner)
            ):
                continue
            _refuse_strands(instance, owner.name)
            if shown.type != "MESH" or not instance.show_self:
                continue
            mesh, wanted = self._copy(shown)
            if not mesh.polygons:  # Only the copy can tell: in Edit Mode, the evaluated mesh looks empty.
                continue
            if all(is_volume_only(material, self.engine) for material in mesh.materials):
                continue
            matrix = self._moved(owner.original, depsgraph) @ np.array(instance.matrix_world, np.float64)
            lineages.append(_lineage(instance))
            is_instance, properties = lineages[-1][0] != owner.original, _properties(shown.original)
            self.parts.append(
                Part(owner.name, mesh, matrix, read_inputs(instance, wanted), -1, is_instance, properties)
            )
            owners.append(owner.original)
            whose, what = (self.originals.get(item.original, item.original) for item in (owner, shown))
            frame = np.array(owner.matrix_world, np.float64) if instance.is_instance else matrix
            self.showings.append(Showing(whose, what, indices_of(instance), frame))
        order = sorted(self._kept(), key=lambda index: self.parts[index].name)
        self.owners, self.showings = {owners[index] for index in order}, [self.showings[index] for index in order]
        places = {lineages[index][0]: place for place, index in enumerate(order)}
        parents = [next((places[above] for above in lineages[index][1:] if above in places), -1) for index in order]
        self.parts = [replace(self.parts[index], parent=parent) for index, parent in zip(order, parents, strict=True)]
        for owner in self.owners:
            for item in lineage(owner):
                self.locations[item] = (
                    self._moved(item, depsgraph) @ np.array(item.evaluated_get(depsgraph).matrix_world)
                )[:3, 3]

    def origin(self, choice: Origin, low: Array, high: Array) -> Array:
        if choice == Origin.WORLD:
            return np.zeros(3)
        # A lone object keeps its own origin, and several keep that of the top of their hierarchy.
        anchors = set(self.owners) if len(self.owners) == 1 else {lineage(owner)[-1] for owner in self.owners}
        if choice == Origin.AUTO and len(anchors) == 1:
            return self.locations[anchors.pop()]
        center = (low + high) / 2
        return center if choice == Origin.CENTER else np.array([center[0], center[1], low[2]])

    def _kept(self) -> list[int]:
        """Neither a lower LOD nor an instance that is hidden by a scale of 0 is a piece."""
        if not (self.as_pieces and self.parts):
            return list(range(len(self.parts)))
        self.chains = chains_of({showing.shown for showing in self.showings})
        lower = {lod for chain in self.chains.values() for lod in chain.lods}
        linear = np.array([part.matrix[:3, :3] for part in self.parts])
        has_area = np.cross(linear, np.roll(linear, 1, axis=1)).any(axis=(1, 2))
        return [index for index, each in enumerate(self.showings) if has_area[index] and each.shown not in lower]

    def _moved(self, item: bpy.types.Object, depsgraph: bpy.types.Depsgraph) -> Array:
        """What a rigid-body simulation adds to an object's place. The scratch scene has no simulation."""
        if item not in self.simulated:
            return np.eye(4)
        return self.simulated[item] @ np.linalg.pinv(np.array(item.evaluated_get(depsgraph).matrix_world))

    def _copy(self, shown: Any) -> tuple[bpy.types.Mesh, set[tuple[str, str]]]:
        materials = [slot.material and slot.material.original for slot in shown.material_slots] or [None]
        key = (shown.data.as_pointer(), *materials)
        if key not in self.copies:
            mesh = bpy.data.meshes.new_from_object(shown)
            for index, material in enumerate(materials):
                if index == len(mesh.materials):
                    mesh.materials.append(None)
                mesh.materials[index] = material
            nodes = [node for material in materials for node in self.object_readers(material)]
            keep_generated_coordinates(shown.data, mesh, nodes)
            self.copies[key] = mesh, wanted_inputs(nodes)
        return self.copies[key]


def _properties(item: bpy.types.Object) -> dict[str, float]:
    ours = ((key, value) for key, value in item.items() if key.startswith(PREFIX) and isinstance(value, int | float))
    return {key.removeprefix(PREFIX): float(value) for key, value in sorted(ours)}


def _lineage(instance: Any) -> list[Any]:
    """Keys for an object or an instance, and for all above it: within its instanced collection first."""
    item = instance.object.original
    if not instance.is_instance:
        return lineage(item)
    owner, path = instance.parent.original, instance.persistent_id[:]
    if item != owner:
        return [*((owner, path[1:], each) for each in lineage(item)), *lineage(owner)]
    # A curve's surface is an instance of the curve.
    is_surface = owner.type != "MESH" and instance.matrix_world == instance.parent.matrix_world
    return lineage(owner) if is_surface else [(owner, path), *lineage(owner)]


def _rigid_body_poses(scene: bpy.types.Scene) -> dict[bpy.types.Object, Array]:
    bodies = [
        item for item in scene.objects if scene.rigidbody_world and any(each.rigid_body for each in lineage(item))
    ]
    if bodies:
        scene.view_layers[0].update()
    depsgraph = scene.view_layers[0].depsgraph
    return {item: np.array(item.evaluated_get(depsgraph).matrix_world, np.float64) for item in bodies}


def _refuse_strands(instance: Any, name: str) -> None:
    """Leaving these out would give a bake with a part silently missing."""
    shown = instance.object
    what = NOT_MESHES.get(shown.type) if instance.show_self and len(getattr(shown.data, "points", ())) else None
    for modifier in shown.modifiers:
        if modifier.type == "PARTICLE_SYSTEM" and modifier.show_render:
            particles = modifier.particle_system.settings
            what = "particle hair" if (particles.type, particles.render_type) == ("HAIR", "PATH") else what
    if what:
        raise InputError(f"Object {name!r} renders {what}. Convert that to a mesh, or leave the object out.")


def _evaluate_for_render(
    source: bpy.types.Scene, objects: Sequence[bpy.types.Object], use: Callable[[bpy.types.Depsgraph], None]
) -> None:
    """Python is handed a render's depsgraph in one place only: inside a render engine."""
    errors: list[Exception] = []

    class Evaluator(bpy.types.RenderEngine):
        bl_idname = "BAKEHOUSE_EVALUATOR"
        bl_label = "Bakehouse"

        def render(self, depsgraph: bpy.types.Depsgraph) -> None:
            try:
                use(depsgraph)
            except Exception as error:  # Blender would print it and carry on.
                errors.append(error)

    scene = new_scene("Bakehouse source", like=source)
    scene.camera = source.camera or scene.camera  # Geometry Nodes can read it.
    scene.render.resolution_x = scene.render.resolution_y = 4
    # An operator first evaluates its view layer as a viewport, which writes keyed values over unkeyed poses.
    scene.collection.children.link(sources := bpy.data.collections.new("Bakehouse source"))
    idle = scene.view_layers.new("Idle")
    idle.use, idle.layer_collection.children[0].exclude = False, True
    for item in objects:
        sources.objects.link(item)
    bpy.utils.register_class(Evaluator)
    try:
        scene.render.engine = Evaluator.bl_idname  # pyright: ignore[reportAttributeAccessIssue]
        render(scene, write=False)
    finally:
        remove([scene, sources])
        bpy.utils.unregister_class(Evaluator)
    if errors:
        raise errors[0]
