"""From the user's objects to a Model, exactly as a render would see them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError
from ..core.placement import Origin, Placement
from .evaluating import evaluate_for_render, unhidden
from .last_lods import Chain, chains_of, pose_in
from .materials import engine_of, is_volume_only, require_images, used_nodes
from .meshes import Dresser
from .model import Model, Part, world_points
from .object_inputs import keep_generated_coordinates, object_readers, read_inputs, wanted_inputs
from .pieces import Showing, indices_of, pieces_of
from .previews import PREVIEW_MARK
from .selection import lineage

MOST_VERTICES = 50_000_000
"""Counting every instance. Bakers hold them all, at about 80 bytes each."""
PREFIX = "bakehouse_"
NOT_MESHES = {"CURVES": "hair curves", "POINTCLOUD": "a point cloud"}


class NoFacesError(InputError):
    pass


def extract(
    source: bpy.types.Scene,
    objects: Sequence[bpy.types.Object],
    placement: Placement,
    as_pieces: bool = False,
    frame: float | None = None,
    *,
    needs_materials: bool = True,
    takes_fog: bool = False,
) -> Model:
    """Evaluate objects with their render settings, by default at the current frame. Call it inside `scratch_data`.

    `as_pieces` also finds the pieces and the artist's last LODs, and takes no lower LOD for a part.
    Without `needs_materials`, nothing is refused for what a material lacks.
    With `takes_fog`, a mesh whose material is only a volume counts too.
    """
    collector = _Collector(source, as_pieces, needs_materials, takes_fog)
    evaluate_for_render(source, collector.shown(objects), collector.collect, () if frame is None else [frame])
    parts = collector.parts
    if not parts:
        raise NoFacesError("There are no faces to bake. Pick objects that have faces and that render.")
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
    origin = origin_among(placement.origin, collector.owners, collector.locations, low, high)
    model = Model(parts, origin, metres_per_unit(source) * placement.scale, source)
    if needs_materials:
        require_materials(model)
    if as_pieces:
        return replace(model, pieces=pieces_of(collector.showings), last_lods=_last_lods(source, collector))
    return model


def require_materials(model: Model) -> None:
    for material in filter(None, model.materials()):
        require_images(material, model.engine)


def _last_lods(source: bpy.types.Scene, collector: "_Collector") -> dict[bpy.types.Mesh, Part]:
    if not collector.chains:
        return {}
    lows = _Collector(source, as_pieces=False)
    evaluate_for_render(source, lows.shown(list({each.lods[-1] for each in collector.chains.values()})), lows.collect)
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


class _Shared(NamedTuple):
    """What one owner's instances of one mesh have in common. There can be a hundred thousand of them."""

    mesh: bpy.types.Mesh
    wanted: set[tuple[str, str]]
    properties: dict[str, float]
    owner: bpy.types.Object
    shown: bpy.types.Object
    moved: Array
    frame: Array


class _Collector:
    """Copies what a depsgraph shows. Its instances live only while they are iterated."""

    def __init__(
        self, source: bpy.types.Scene, as_pieces: bool, needs_materials: bool = True, takes_fog: bool = False
    ) -> None:
        self.takes_fog = takes_fog
        self.copier, self.as_pieces, self.needs_materials = MeshCopier(source, {}), as_pieces, needs_materials
        self.simulated = rigid_body_poses(source)
        self.parts: list[Part] = []
        self.showings: list[Showing] = []
        self.chains: dict[bpy.types.Object, Chain] = {}
        self.originals: dict[bpy.types.Object, bpy.types.Object] = {}
        self.owners: set[bpy.types.Object] = set()
        self.locations: dict[bpy.types.Object, Array] = {}

    def shown(self, objects: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
        self.originals |= (shown := unhidden(objects))
        return list(shown)

    def collect(self, depsgraph: bpy.types.Depsgraph) -> None:
        lineages, owners, known = [], [], dict[Any, _Shared | None]()
        for instance in depsgraph.object_instances:
            shown: Any = instance.object
            owner: Any = instance.parent if instance.is_instance else shown
            key = (shown.original, owner.original, (data := shown.data) and data.as_pointer(), instance.show_self)
            if key not in known:
                known[key] = self._shared(instance, owner, depsgraph)
            if not (shared := known[key]):
                continue
            matrix = shared.moved @ np.array(instance.matrix_world, np.float64)
            lineages.append(_lineage(instance))
            inputs, is_instance = self._inputs(instance, shared.wanted), lineages[-1][0] != key[1]
            self.parts.append(Part(owner.name, shared.mesh, matrix, inputs, -1, is_instance, shared.properties))
            owners.append(key[1])
            frame = shared.frame if instance.is_instance else matrix
            self.showings.append(Showing(shared.owner, shared.shown, indices_of(instance), frame))
        order = sorted(self._kept(), key=lambda index: self.parts[index].name)
        self.owners, self.showings = {owners[index] for index in order}, [self.showings[index] for index in order]
        places = {lineages[index][0]: place for place, index in enumerate(order)}
        parents = [next((places[above] for above in lineages[index][1:] if above in places), -1) for index in order]
        kept = zip((self.parts[index] for index in order), parents, strict=True)
        self.parts = [part if parent < 0 else replace(part, parent=parent) for part, parent in kept]
        for owner in self.owners:
            for item in lineage(owner):
                moved = simulated_move(item, self.simulated, depsgraph)
                self.locations[item] = (moved @ np.array(item.evaluated_get(depsgraph).matrix_world))[:3, 3]

    def _shared(self, instance: Any, owner: Any, depsgraph: bpy.types.Depsgraph) -> _Shared | None:
        """None if it shows no surface."""
        shown = instance.object
        if not (is_seen(shown) and is_seen(owner)):
            return None
        refuse_strands(instance, owner.name)
        if shown.type != "MESH" or not instance.show_self:
            return None
        mesh, wanted = self.copier.copy(shown)
        if not (mesh.polygons if self.takes_fog else self.copier.has_surface(mesh)):
            return None
        whose, what = (self.originals.get(item) or item for item in (owner.original, shown.original))
        moved = simulated_move(owner.original, self.simulated, depsgraph)
        frame = np.array(owner.matrix_world, np.float64)
        return _Shared(mesh, wanted, own_properties(shown.original), whose, what, moved, frame)

    def _inputs(self, instance: Any, wanted: set[tuple[str, str]]) -> dict[str, Any]:
        """A preview draws the materials even where the bake needs none."""
        try:
            return read_inputs(instance, wanted)
        except InputError:
            if self.needs_materials:
                raise
            return {}

    def _kept(self) -> list[int]:
        """Neither a lower LOD nor an instance that is hidden by a scale of 0 is a piece."""
        if not (self.as_pieces and self.parts):
            return list(range(len(self.parts)))
        self.chains = chains_of({showing.shown for showing in self.showings})
        lower = {lod for chain in self.chains.values() for lod in chain.lods}
        linear = np.array([part.matrix[:3, :3] for part in self.parts])
        has_area = np.cross(linear, np.roll(linear, 1, axis=1)).any(axis=(1, 2))
        return [index for index, each in enumerate(self.showings) if has_area[index] and each.shown not in lower]


class MeshCopier:
    """Scratch copies of evaluated meshes, with the user's materials. What shares a mesh shares its copy."""

    def __init__(self, source: bpy.types.Scene, originals: Mapping[Any, Any]) -> None:
        """`originals` has the user's own for each material that is a copy."""
        self.engine, self.originals = engine_of(source), originals
        # Thousands of meshes can share a material.
        self.object_readers = cache(lambda material: object_readers(used_nodes(material, self.engine)))
        self.dresser = Dresser()
        self.copies: dict[tuple[Any, ...], tuple[bpy.types.Mesh, set[tuple[str, str]]]] = {}

    def copy(self, shown: Any) -> tuple[bpy.types.Mesh, set[tuple[str, str]]]:
        """Also gives what its materials read from their object."""
        used = [slot.material and slot.material.original for slot in shown.material_slots] or [None]
        materials = [self.originals.get(each, each) for each in used]
        key = (shown.data.as_pointer(), *materials)
        if key not in self.copies:
            mesh = bpy.data.meshes.new_from_object(shown)
            if mesh.materials[: len(materials)] != materials:
                self.dresser.dress(mesh, materials)
            nodes = [node for material in materials for node in self.object_readers(material)]
            keep_generated_coordinates(shown.data, mesh, nodes)
            self.copies[key] = mesh, wanted_inputs(nodes)
        return self.copies[key]

    def has_surface(self, copy: bpy.types.Mesh) -> bool:
        """Only the copy can tell: in Edit Mode, the evaluated mesh looks empty."""
        return bool(copy.polygons) and not all(is_volume_only(material, self.engine) for material in copy.materials)

    def forget(self) -> None:
        """At another frame, an address may be that of another mesh."""
        self.copies.clear()


def is_seen(item: bpy.types.Object) -> bool:
    """A preview is not, even as an instance of something that was picked."""
    return item.visible_camera and not (item.is_holdout or item.is_shadow_catcher or PREVIEW_MARK in item)


def metres_per_unit(scene: bpy.types.Scene) -> float:
    return 1.0 if scene.unit_settings.system == "NONE" else scene.unit_settings.scale_length


def origin_among(
    choice: Origin, owners: set[bpy.types.Object], locations: Mapping[bpy.types.Object, Array], low: Array, high: Array
) -> Array:
    """`locations` are those of the owners and of all above them."""
    if choice == Origin.WORLD:
        return np.zeros(3)
    # A lone object keeps its own origin, and several keep that of the top of their hierarchy.
    anchors = set(owners) if len(owners) == 1 else {lineage(owner)[-1] for owner in owners}
    if choice == Origin.AUTO and len(anchors) == 1:
        return locations[anchors.pop()]
    center = (low + high) / 2
    return center if choice == Origin.CENTER else np.array([center[0], center[1], low[2]])


def own_properties(item: bpy.types.Object) -> dict[str, float]:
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


def simulated_move(item: bpy.types.Object, poses: Mapping[Any, Array], depsgraph: bpy.types.Depsgraph) -> Array:
    """What a rigid-body simulation adds to an object's place. The scratch scene has no simulation."""
    if item not in poses:
        return np.eye(4)
    return poses[item] @ np.linalg.pinv(np.array(item.evaluated_get(depsgraph).matrix_world))


def rigid_body_poses(scene: bpy.types.Scene) -> dict[bpy.types.Object, Array]:
    bodies = [
        item for item in scene.objects if scene.rigidbody_world and any(each.rigid_body for each in lineage(item))
    ]
    if bodies:
        scene.view_layers[0].update()
    depsgraph = scene.view_layers[0].depsgraph
    return {item: np.array(item.evaluated_get(depsgraph).matrix_world, np.float64) for item in bodies}


def refuse_strands(instance: Any, name: str) -> None:
    """Leaving these out would give a bake with a part silently missing."""
    shown = instance.object
    what = NOT_MESHES.get(shown.type) if instance.show_self and len(getattr(shown.data, "points", ())) else None
    for modifier in shown.modifiers:
        if modifier.type == "PARTICLE_SYSTEM" and modifier.show_render:
            particles = modifier.particle_system.settings
            what = "particle hair" if (particles.type, particles.render_type) == ("HAIR", "PATH") else what
    if what:
        raise InputError(f"Object {name!r} renders {what}. Convert that to a mesh, or leave the object out.")
