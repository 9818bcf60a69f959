"""From the user's objects to a Motion: each one's place, and where it deforms its shape, over a range of frames."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError
from ..core.motion import Body, Marker, Motion
from ..core.placement import Placement
from ..core.spool import Spool
from . import meshes, simulations
from .digest import digest, far_places
from .evaluating import evaluate_for_render, unhidden
from .extract import MOST_VERTICES, MeshCopier, is_seen, metres_per_unit, origin_among, own_properties, refuse_strands
from .markers import MarkerTrack, has_marker
from .materials import require_images
from .model import Model, Part, world_points
from .object_inputs import read_inputs
from .selection import lineage
from .shapes import ShapeTrack

MOST_PLACES = 4_000_000
"""Objects and instances, times samples. Each takes 200 bytes at the peak."""
Key = tuple[str, tuple[int, ...], str]


@dataclass(frozen=True)
class Timing:
    frames: range
    fps: float
    per_frame: int = 1

    def in_scene(self, scene: bpy.types.Scene) -> list[float]:
        """The scene's frames at those times. An imported file may have a rate of its own."""
        steps = np.arange((len(self.frames) - 1) * self.per_frame + 1) / self.per_frame
        return ((self.frames[0] + steps) * (fps_of(scene) / self.fps)).tolist()


def fps_of(scene: bpy.types.Scene) -> float:
    return scene.render.fps / scene.render.fps_base


def own_frames(scene: bpy.types.Scene, is_imported: bool) -> range:
    """Importers bring an animation, but leave the scene's range as it was."""
    owners = [owner for item in scene.objects for owner in (item, getattr(item.data, "shape_keys", None))]
    animated: list[Any] = [each.animation_data for each in owners if is_imported and each and each.animation_data]
    ends = [end for each in animated if each.action for end in each.action.frame_range]
    first, last = (round(min(ends)), round(max(ends))) if ends else (scene.frame_start, scene.frame_end)
    return range(first, last + 1)


def sample_motion(
    source: bpy.types.Scene, objects: Sequence[bpy.types.Object], placement: Placement, timing: Timing, whole: bool
) -> Motion:
    """Call it inside `scratch_data`. `whole` refuses what could not pass through: missing images, and hair."""
    frames = timing.in_scene(source)
    if simulations.is_simulated(source, objects):
        with simulations.private_copy(source) as copy:
            copies = {original: each for each, original in copy.originals.items()}
            picked = [copies.get(item, item) for item in objects]
            for item in (each for each in picked if each.hide_render and not each.library):
                item.hide_render = False
            sampler = _Sampler(source, picked, copy.originals, len(frames), whole)
            simulations.play(copy, picked, sampler.collect, frames)
    else:
        shown = unhidden(objects) if whole else dict(_quickly_subdivided(*each) for each in unhidden(objects).items())
        sampler = _Sampler(source, list(shown), shown, len(frames), whole)
        evaluate_for_render(source, list(shown), sampler.collect, frames)
    return sampler.motion(placement, timing)


def _quickly_subdivided(shown: Any, own: bpy.types.Object) -> tuple[bpy.types.Object, bpy.types.Object]:
    """Smoothing the UVs is half the work of a last Subdivision modifier, and moves no vertex. A copy skips it."""
    last = shown.modifiers[-1] if shown.modifiers else None
    if not last or last.type != "SUBSURF" or shown.is_instancer:
        return shown, own
    copy = shown.copy() if shown == own else shown
    copy.modifiers[-1].uv_smooth = "NONE"
    return copy, own


@dataclass
class _Thing:
    row: int
    owner: bpy.types.Object
    above: list[Key]
    part: Part | None = None
    shapes: ShapeTrack | None = None
    marker: MarkerTrack | None = None


class _Sampler:
    """Takes one depsgraph after another. Only what may deform is visited in Python."""

    def __init__(
        self, source: bpy.types.Scene, objects: Sequence[Any], originals: dict[Any, Any], count: int, whole: bool
    ) -> None:
        self.source, self.originals, self.count, self.whole = source, originals, count, whole
        self.picked = set(objects)
        self.copier, self.spool = MeshCopier(source, originals), Spool()
        self.things: dict[Key, _Thing] = {}
        self.first_shapes: dict[bpy.types.Mesh, ShapeTrack] = {}
        self.plain_rows: dict[int, int] = {}
        self.places: list[tuple[Array, Array]] = []
        self.anchors: dict[bpy.types.Object, Array] = {}
        self.vertices = 0

    def collect(self, depsgraph: Any) -> None:
        rows, matrices = [], []
        self.copier.forget()
        read: dict[int, Any] = {}
        for instance in depsgraph.object_instances if len(self.plain_rows) < len(self.picked) else ():
            owner = instance.parent if instance.is_instance else instance.object
            if owner.as_pointer() in self.plain_rows or owner.original not in self.picked or owner.hide_render:
                continue
            if thing := self._visit(instance, owner, depsgraph, read):
                rows.append(thing.row)
                matrices.append(instance.matrix_world.transposed())
        plain_rows, plain_matrices = self._plain(depsgraph)
        matrices = np.concatenate([np.array(matrices, np.float32).reshape(-1, 4, 4), plain_matrices])
        self.places.append((np.concatenate([np.array(rows, np.int32), plain_rows]), matrices))
        if len(self.things) * self.count > MOST_PLACES:
            raise InputError(
                f"{len(self.things):,} objects and instances at {self.count:,} moments are more than the limit of "
                f"{MOST_PLACES:,} in all. Pick fewer objects, or fewer frames."
            )

    def _plain(self, depsgraph: Any) -> tuple[Array, Array]:
        """All at once, since there may be thousands."""
        if not self.plain_rows:
            return np.empty(0, np.int32), np.empty((0, 4, 4), np.float32)
        objects = depsgraph.objects
        rows = np.array([self.plain_rows.get(each.as_pointer(), -1) for each in objects], np.int32)
        kept = (rows >= 0) & ~meshes.read(objects, "hide_render", dtype=bool).ravel()
        return rows[kept], meshes.read(objects, "matrix_world", 16).reshape(-1, 4, 4)[kept]

    def _visit(self, instance: Any, owner: Any, depsgraph: Any, read: dict[int, Any]) -> _Thing | None:
        shown, sample = instance.object, len(self.places)
        if self.whole:
            refuse_strands(instance, self._own(owner).name)
        has_faces = shown.type == "MESH" and instance.show_self and is_seen(shown) and is_seen(owner)
        if not (has_faces or has_marker(shown)):
            return None
        key = (
            self._own(owner).name_full,
            instance.persistent_id[:] if instance.is_instance else (),
            self._own(shown).name_full,
        )
        thing = self.things.get(key)
        if thing is None:
            above = [(each.name_full, (), each.name_full) for each in lineage(self._own(owner))]
            thing = self.things[key] = _Thing(
                len(self.things), self._own(owner), [each for each in above if each != key]
            )
        if has_faces and thing.part is None:
            self._add_part(thing, instance, owner, depsgraph)
        elif has_faces and thing.shapes and not _keeps_shape(shown.original):
            thing.shapes.add(sample, shown.data, read)
        if has_marker(shown):
            thing.marker = thing.marker or MarkerTrack(self._own(shown).name, self.count)
            thing.marker.add(sample, shown)
        if thing.part and not instance.is_instance and not thing.marker and _is_plain(shown.original):
            self.plain_rows[shown.as_pointer()] = thing.row
            return None
        return thing

    def _add_part(self, thing: _Thing, instance: Any, owner: Any, depsgraph: Any) -> None:
        mesh, wanted = self.copier.copy(instance.object)
        if not self.copier.has_surface(mesh):
            return
        self.vertices += len(mesh.vertices)
        if self.vertices > MOST_VERTICES:
            raise InputError(
                f"It has more vertices with its instances than the limit of {MOST_VERTICES:,}. Pick fewer."
            )
        matrix, inputs = (
            np.array(instance.matrix_world, np.float64),
            read_inputs(instance, wanted if self.whole else set()),
        )
        is_instance = instance.is_instance and (owner.type == "MESH" or instance.object.original != owner.original)
        thing.part = Part(
            thing.owner.name, mesh, matrix, inputs, -1, is_instance, own_properties(instance.object.original)
        )
        if mesh not in self.first_shapes:
            self.first_shapes[mesh] = ShapeTrack(thing.owner.name, mesh, self.spool, self.count)
        thing.shapes = self.first_shapes[mesh].forked(thing.owner.name)
        for item in lineage(owner.original):
            self.anchors.setdefault(self._own(item), np.array(item.evaluated_get(depsgraph).matrix_world)[:3, 3])

    def _own(self, item: Any) -> Any:
        return self.originals.get(item.original, item.original)

    def motion(self, placement: Placement, timing: Timing) -> Motion:
        things = [self.things[key] for key in sorted(self.things)]
        model = self._model(placement)
        origin = model.origin if model else np.zeros(3)
        scale = metres_per_unit(self.source) * placement.scale
        matrices, shown = self._tracks(origin, scale)
        bodies, markers, digests = list[Body](), list[Marker](), list[str]()
        for thing in things:
            track = matrices[thing.row], shown[thing.row]
            if not np.isfinite(track[0]).all():
                raise InputError(f"Object {thing.owner.name!r} has a place that is not a number. Check its animation.")
            moves = digest(np.round(track[0], 5), track[1], *far_places(track[0][:, :3, 3]))
            if thing.shapes:
                bodies.append(Body(thing.owner.name, *track, thing.shapes.at, thing.shapes.is_rigid))
                digests.append(digest(moves, thing.shapes.digest, *[thing.owner.name] * self.whole))
            if thing.marker:
                markers.append(marker := thing.marker.finished(*track))
                said = marker.name, marker.field, marker.words, list(marker.values)
                digests.append(digest(moves, *said, *marker.values.values()))
        whole = digest(*sorted(digests), timing.frames, timing.per_frame, np.array([timing.fps, scale]))
        return Motion(timing.frames, timing.fps, bodies, markers, origin, scale, timing.per_frame, model, whole)

    def _model(self, placement: Placement) -> Model | None:
        found = [(key, thing, thing.part) for key, thing in sorted(self.things.items()) if thing.part]
        if not found:
            return None
        places = {key: place for place, (key, _, _) in enumerate(found)}
        parts = [
            replace(part, parent=next((places[key] for key in thing.above if key in places), -1))
            for _, thing, part in found
        ]
        bounds = np.array([(points.min(axis=0), points.max(axis=0)) for points in world_points(parts)])
        owners = {thing.owner for _, thing, _ in found}
        origin = origin_among(
            placement.origin, owners, self.anchors, bounds[:, 0].min(axis=0), bounds[:, 1].max(axis=0)
        )
        model = Model(parts, origin, metres_per_unit(self.source) * placement.scale, self.source)
        for material in filter(None, model.materials() if self.whole else ()):
            require_images(material, model.engine)
        return model

    def _tracks(self, origin: Array, scale: float) -> tuple[Array, Array]:
        matrices, shown = np.zeros((len(self.things), self.count, 4, 4)), np.zeros((len(self.things), self.count), bool)
        for sample, (rows, by_column) in enumerate(self.places):
            matrices[rows, sample], shown[rows, sample] = by_column.transpose(0, 2, 1), True
        for row in np.flatnonzero(~shown.all(axis=1)):
            seen = np.maximum.accumulate(np.where(shown[row], np.arange(self.count), shown[row].argmax()))
            matrices[row] = matrices[row, seen]
        matrices[..., :3, 3] -= origin
        matrices[..., :3, :] *= scale
        return matrices, shown


def _keeps_shape(item: Any) -> bool:
    return item.type == "MESH" and not (
        item.modifiers
        or item.data.shape_keys
        or item.data.animation_data
        or item.parent_type in ("ARMATURE", "LATTICE")
    )


def _is_plain(item: Any) -> bool:
    """Its matrix is all that there is to sample."""
    return _keeps_shape(item) and not item.is_instancer
