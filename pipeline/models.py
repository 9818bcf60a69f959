"""A job's sources that need Blender: from the open file, from another file, or from another bake."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ..bakers import baker_of
from ..bakers.declaration import Reads, Takes
from ..core.baked import Earlier
from ..core.curves import Curves
from ..core.errors import InputError
from ..core.maps import Maps
from ..core.motion import Motion
from ..core.placement import Origin, Placement
from ..core.settings import unknown
from ..scene import fbx_tiling
from ..scene.curves import read_curves
from ..scene.extract import extract
from ..scene.files import imported_scene
from ..scene.lighting import extract_lit
from ..scene.markers import has_marker
from ..scene.material_maps import image_maps, image_roles, material_maps
from ..scene.materials import SOURCE_NAME, engine_of
from ..scene.model import Model
from ..scene.resting import extract_at_rest
from ..scene.sampling import Timing, fps_of, own_frames, sample_motion
from ..scene.scratch import remove
from ..scene.selection import pick_objects, scene_named
from .job import Job, Source
from .record import read_bake
from .storage import read_files

NUMBERED = re.compile(r"\.\d{3,}$")


class Loader:
    """Loads one job's sources. The first that moves settles the frames of all."""

    def __init__(self, job: Job) -> None:
        self.job, self.baker = job, baker_of(job.kind)
        self.span = self.baker.frames(job.settings)
        self.timing: Timing | None = None

    def from_open_file(self, source: Source, takes: Takes) -> Model | Motion | Curves | Maps:
        scene = scene_named(source.scene)
        if source.image:
            return image_maps(_named("image", source.image, bpy.data.images))
        if source.material:
            return material_maps(_named("material", source.material, bpy.data.materials), engine_of(scene))
        objects = pick_objects(scene, source.objects, source.collection, self._moves(takes))
        if Takes.MODEL not in takes:
            return material_maps(_only_material(objects, engine_of(scene)), engine_of(scene))
        if source is self.job.source:
            objects = self._without_inputs(scene, objects) or ([] if self._moves(takes) else objects)
        is_imported = bool(source.files) and all(path.suffix.lower() != ".blend" for path in source.files)
        return self._read(scene, objects, takes, is_imported)

    def from_file(self, path: Path, takes: Takes) -> Model | Motion | Curves:
        objects, materials = set(bpy.data.objects.keys()), set(bpy.data.materials.keys())
        scene = imported_scene(path)
        read = self._read(scene, pick_objects(scene, moving=self._moves(takes)), takes, is_imported=True)
        remove([scene, *scene.objects])
        if self.baker.at_rest:  # A character's parts are known by their names.
            read = _with_model(read, lambda model: _as_its_file_names(model, objects, materials))
        return _with_model(read, lambda model: replace(model, scene=scene_named("")))

    def from_bake(self, source: Source, takes: Takes) -> Model | Motion | Curves:
        bake, role = read_bake(source.files[0]), source.role or "mesh"
        if source.objects or source.collection or source.scene:
            raise InputError("a bake is one mesh, so --objects, --collection and --scene pick nothing. Leave them out.")
        if not (baker_of(bake.job.kind).passes_through or self.baker.wraps):
            raise InputError(
                f"a bake of {bake.job.kind} holds no whole model. Give {self.job.kind} that bake's source."
            )
        if altered := bake.altered_files():
            raise InputError(f"{altered[0].name} is not as it was baked. Make that bake again.")
        baked = read_files(bake).baked
        if role not in baked.meshes:
            raise unknown("mesh", role, baked.meshes)
        imports = {role: file.import_settings for role, file in bake.files.items()}
        earlier = Earlier(bake.job.kind, bake.job.settings, bake.job.common.target, baked, imports, tuple(bake.origin))
        return _with_model(self.from_file(bake.files[role].path, takes), lambda model: _as_baked(model, earlier, role))

    def _moves(self, takes: Takes) -> bool:
        return Takes.MOTION in takes and self.span is not None

    def _without_inputs(self, scene: bpy.types.Scene, objects: list[bpy.types.Object]) -> list[bpy.types.Object]:
        inputs = [each for each in self.job.inputs.values() if each.objects or each.collection]
        taken = {item for each in inputs for item in pick_objects(scene, each.objects, each.collection, moving=True)}
        named = set(self.job.source.objects) - {name for each in inputs for name in each.objects}
        return [each for each in objects if each not in taken or each.name in named]

    def _read(
        self, scene: bpy.types.Scene, objects: list[bpy.types.Object], takes: Takes, is_imported: bool
    ) -> Model | Motion | Curves:
        common = self.job.common
        placement = Placement(self.baker.origin if common.origin == Origin.AUTO else common.origin, common.scale)
        if self.baker.lit:
            return extract_lit(scene, objects, placement, self.baker.lit(self.job.settings))
        if self.span and self._moves(takes):
            if self.timing is None:
                fps = fps_of(scene)
                self.timing = Timing(self.span.within(own_frames(scene, is_imported), fps), fps, self.span.per_frame)
                if self.baker.admit:
                    self.baker.admit(self.job.settings, len(self.timing.frames), common.target)
            objects = objects if self.span.bodies else list(filter(has_marker, objects))
            return sample_motion(scene, objects, placement, self.timing, self.baker.passes_through)
        needs_materials = self.baker.reads == Reads.LOOKS
        if self.baker.at_rest:
            return extract_at_rest(scene, objects, placement, needs_materials=needs_materials)
        if Takes.CURVES in takes:
            return read_curves(scene, objects, placement, needs_materials=needs_materials)
        first = self.timing.in_scene(scene)[0] if self.timing else scene.frame_start if self.span else None
        as_pieces, takes_fog = bool(self.baker.ledger), self.baker.takes_fog
        return extract(
            scene, objects, placement, as_pieces, first, needs_materials=needs_materials, takes_fog=takes_fog
        )


def _with_model(read: Model | Motion | Curves, change: Callable[[Model], Model]) -> Model | Motion | Curves:
    return change(read) if isinstance(read, Model) else replace(read, model=read.model and change(read.model))


def _as_its_file_names(model: Model, objects: set[str], materials: set[str]) -> Model:
    """An importer numbers a name that the open file has already. The sets hold the open file's."""

    def own(name: str, taken: set[str]) -> str:
        return bare if (bare := NUMBERED.sub("", name)) in taken else name

    for material in filter(None, model.materials()):
        material[SOURCE_NAME] = own(material.name, materials)
    return replace(model, parts=[replace(part, name=own(part.name, objects)) for part in model.parts])


def _as_baked(model: Model, earlier: Earlier, role: str) -> Model:
    for material in filter(None, model.materials()):
        # The open file may have had a material of that name already.
        names = (material.name, NUMBERED.sub("", material.name))
        material[SOURCE_NAME] = next((name for name in names if name in earlier.baked.meshes[role].materials), names[0])
        if earlier.target.conventions.mesh_suffix == ".fbx":
            fbx_tiling.from_file(material)
    return replace(model, earlier=earlier)


def _named(what: str, name: str, blocks: Any) -> Any:
    if name not in blocks:
        raise unknown(what, name, blocks.keys())
    return blocks[name]


def _only_material(objects: list[bpy.types.Object], engine: str) -> bpy.types.Material:
    used = {slot.material for item in objects for slot in item.material_slots if slot.material}
    textured = sorted((each for each in used if image_roles(each, engine)), key=lambda each: each.name)
    if len(textured) != 1:
        listed = ", ".join(repr(each.name) for each in textured[:8])
        raise InputError(f"Choose a material with --material: {listed}." if listed else "No material uses an image.")
    return textured[0]
