"""Which kinds suit the selection, and a new job's source from it. Reads bounds, names and materials, but no mesh."""

import re
from pathlib import Path
from typing import Any

import bpy

from ..bakers import BAKERS
from ..bakers.declaration import Baker, Suits, Takes
from ..pipeline.job import default_name
from ..scene.previews import PREVIEW_MARK
from ..scene.selection import selected_objects
from .jobs import add_job, settings_of
from .links import link
from .preferences import preferences
from .properties import is_image_editor, kinds_in
from .sources import group_of, set_objects

HAS_FACES = ("MESH", "CURVE", "SURFACE", "META", "FONT")
PLANT_WORDS = re.compile(
    r"(?<![a-z])(tree|bush|shrub|plant|grass|blade|lea(f|ves)|branch|twig|trunk|bark|fern|flower|foliage|palm|reed)",
    re.IGNORECASE,
)
FLATNESS = 4.0
"""Ground is this many times as wide and as long as it is high."""
MOST_JUDGED = 200
"""Of a larger selection, so many objects stand for all."""


def image_in(context: Any) -> bpy.types.Image | None:
    """The one that the Image Editor shows, unless it is a render or a preview's."""
    image = context.space_data.image if is_image_editor(context) else None
    return image if image and image.type in ("IMAGE", "UV_TEST") and PREVIEW_MARK not in image else None


def suited_kinds(context: bpy.types.Context) -> list[Baker]:
    """Those that suit more than just any model come first."""
    traits = traits_of_selection(context)
    suited = [baker for baker in kinds_in(context).values() if baker.suits & traits]
    return sorted(suited, key=lambda baker: not baker.suits & traits & ~Suits.MODEL)


def traits_of_selection(context: bpy.types.Context) -> Suits:
    if image_in(context):
        return Suits.MAPS | Suits.HEIGHTS  # Any image can be read as heights.
    if not (selected := selected_objects(context)):
        return Suits.NOTHING
    traits = _traits(selected)
    # A plant's leaves are no pieces of a building, and its bark is no ground.
    return traits & ~Suits.PIECES if Suits.PLANT in traits else traits | _map_traits(_active_material(context))


def add_from_selection(context: Any, kind: str) -> Any:
    baker, stored, image = BAKERS[kind], settings_of(context.scene), image_in(context)
    if not stored.jobs and not stored.is_property_set("folder"):
        stored.folder = preferences().folder
    selected, material = selected_objects(context), _active_material(context)
    chosen = (image or _source_material(baker, material)) if Takes.MAPS in baker.takes else None
    named_after = chosen or (context.active_object if context.active_object in selected else next(iter(selected), None))
    stem = Path(image.name).stem if image else named_after.name if named_after else Path(bpy.data.filepath).stem
    wrapped = _wrapped(stored) if baker.wraps else ""
    stem = wrapped or stem
    job = add_job(
        context.scene,
        kind,
        default_name(stem or "scene", kind) if (named_after and baker.takes) or wrapped or baker.needs_source else kind,
    )
    job.common.target = preferences().target
    rest = _fill_inputs(job, selected)
    if baker.wraps:
        if wrapped:
            link(job, "path", stored.jobs[wrapped])
    elif chosen:
        job.source = chosen.id_type.lower()
        setattr(job, job.source, chosen)
    elif rest and Takes.MODEL in baker.takes:
        set_objects(job, rest)
    elif not baker.needs_source:
        job.source = "none"
    return job


def _wrapped(stored: Any) -> str:
    """The name of the job whose bake is most likely to be handed on: the active one, or else the last that suits."""
    jobs = [*stored.jobs[stored.active : stored.active + 1], *stored.jobs[:][::-1]]
    suited = (each for each in jobs if (baker := BAKERS.get(each.kind)) and baker.passes_through and not baker.wraps)
    return next((each.name for each in suited), "")


def _fill_inputs(job: Any, selected: list[Any]) -> list[Any]:
    """One that is a bake gets the list's last of its kind. Gives the objects that no input took."""
    group, baker = group_of(job), BAKERS[job.kind]
    last = {other.kind: other for other in settings_of(job.id_data).jobs}
    for each in (each for each in baker.inputs if each.bake_of and each.bake_of in last):
        link(group, each.name, last[each.bake_of])
    for each in (each for each in baker.inputs if each.suits and Takes.MODEL in each.takes):
        suited = [item for item in selected if _traits([item]) & each.suits]
        if suited and each.many:
            set_objects(getattr(group, each.name), suited)
        elif suited:
            suited = [max(suited, key=lambda item: item.dimensions.length)]
            setattr(group, each.name, suited[0])
        selected = [item for item in selected if item not in suited]
    return selected


def _traits(selected: list[Any]) -> Suits:
    from ..scene.materials import used_nodes
    from ..scene.surface import cuts_out

    tops = selected[:MOST_JUDGED]
    objects = list({*tops, *(child for item in tops[:8] for child in item.children_recursive[:MOST_JUDGED])})
    lines = set(filter(_is_line, objects))
    shapes = [item for item in objects if (item.type in HAS_FACES or item.instance_collection) and item not in lines]
    materials = {slot.material for item in shapes for slot in item.material_slots if slot.material}
    leafy = {
        material
        for material in materials
        if PLANT_WORDS.search(material.name) or any(map(cuts_out, used_nodes(material, "EEVEE")))
    }
    plants = [
        item
        for item in shapes
        if PLANT_WORDS.search(item.name) or any(slot.material in leafy for slot in item.material_slots)
    ]
    is_plant = 2 * len(plants) >= len(shapes)
    found = {
        Suits.MODEL: shapes,
        Suits.CURVE: lines,
        Suits.PIECES: len(shapes) > 1 or any(item.instance_collection for item in shapes),
        Suits.PLANT: shapes and is_plant,
        Suits.GROUND: any(_is_flat(item) for item in shapes if item not in plants),
        Suits.ANIMATED: any(item.animation_data or item.constraints or item.rigid_body for item in objects),
        Suits.FORCE_FIELD: any(item.field and item.field.type != "NONE" for item in objects),
    }
    return Suits(sum(trait.value for trait, is_so in found.items() if is_so))


def _is_line(item: Any) -> bool:
    if item.type != "CURVE" or item.modifiers:
        return False
    curve = item.data
    is_filled = curve.dimensions == "2D" and curve.fill_mode != "NONE"
    return not (curve.bevel_depth or curve.bevel_object or curve.extrude or is_filled)


def _is_flat(item: Any) -> bool:
    x, y, z = (sum(abs(a) * b for a, b in zip(row, item.dimensions, strict=True)) for row in _turn(item))
    return min(x, y) > FLATNESS * z


def _turn(item: Any) -> Any:
    return item.matrix_world.to_3x3().normalized()


def _active_material(context: bpy.types.Context) -> bpy.types.Material | None:
    active = context.active_object
    material = active and active.select_get() and PREVIEW_MARK not in active and active.active_material
    return material if material and PREVIEW_MARK not in material else None


def _map_traits(material: bpy.types.Material | None) -> Suits:
    from ..scene.material_maps import image_purposes

    roles = {purpose.role for purpose in image_purposes(material, "EEVEE").values()} if material else set()
    return (Suits.MAPS if roles else Suits(0)) | (Suits.HEIGHTS if "height" in roles else Suits(0))


def _source_material(baker: Baker, material: bpy.types.Material | None) -> bpy.types.Material | None:
    """A kind that takes models too wants a material only for its heights."""
    return material if baker.takes == Takes.MAPS or Suits.HEIGHTS in _map_traits(material) else None
