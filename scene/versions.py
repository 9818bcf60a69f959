"""Everything that differs between Blender 4.3 and 5.x."""

import importlib
from pathlib import Path
from typing import Any

import bpy

VERSION: tuple[int, int, int] = tuple(bpy.app.version)  # pyright: ignore[reportAssignmentType]
EEVEE: Any = "BLENDER_EEVEE" if VERSION >= (5, 0, 0) else "BLENDER_EEVEE_NEXT"
HAS_REPEAT_ZONES = VERSION >= (5, 0, 0)
SHADOWS_KNOW_THEIR_LIGHT = VERSION >= (5, 2, 0)
RENDERS_KEEP_PAINT = VERSION >= (5, 2, 0)
RELATIVE_PATH_OPTIONS: Any = {"PATH_SUPPORTS_BLEND_RELATIVE"} if VERSION >= (4, 5, 0) else set()


def has_denoiser() -> bool:
    """Some distributions build Cycles without it."""
    return importlib.import_module("_cycles").with_openimagedenoise


def uses_nodes(owner: bpy.types.Material | bpy.types.World) -> bool:
    return owner.node_tree is not None and (VERSION >= (5, 0, 0) or owner.use_nodes)


def empty_tree(owner: bpy.types.Material | bpy.types.World) -> bpy.types.NodeTree:
    """Give a material or a world a node tree with nothing in it."""
    if VERSION < (5, 0, 0):
        owner.use_nodes = True
    assert owner.node_tree
    owner.node_tree.nodes.clear()
    return owner.node_tree


def write_multilayer_exr(settings: bpy.types.ImageFormatSettings) -> None:
    """Set a render to save every pass as floats, uncompressed, in a file of one part."""
    if VERSION >= (5, 0, 0):
        settings.media_type = "MULTI_LAYER_IMAGE"
        settings.use_exr_interleave = True
    settings.file_format = "OPEN_EXR_MULTILAYER"
    settings.color_depth = "32"
    settings.exr_codec = "NONE"


def use_samples(cycles: Any, first: int, count: int) -> None:
    """Render this stretch of Cycles' sequence."""
    cycles.sample_offset, cycles.samples = first, count
    if VERSION >= (4, 4, 0):
        cycles.use_sample_subset, cycles.sample_subset_length, cycles.samples = first > 0, count, first + count


def import_fbx(path: Path) -> Any:
    if VERSION >= (4, 5, 0):
        return bpy.ops.wm.fbx_import(filepath=str(path))
    return bpy.ops.import_scene.fbx(filepath=str(path))


def animated_curves(owner: Any) -> list[Any]:
    """The F-curves of its drivers, its action and its NLA strips."""
    data = owner.animation_data
    players = [data, *(strip for track in data.nla_tracks for strip in track.strips)] if data else []
    curves = list(data.drivers) if data else []
    for player in (each for each in players if each.action):
        if VERSION < (4, 4, 0):
            curves += player.action.fcurves
        elif player.action_slot:
            bags = (strip.channelbag(player.action_slot) for layer in player.action.layers for strip in layer.strips)
            curves += [curve for bag in bags if bag for curve in bag.fcurves]
    return curves


def set_normals(mesh: Any, normals: Any) -> None:
    """One for each corner. From 4.5 they can be stored as they are, which is exact and far quicker."""
    if VERSION >= (4, 5, 0):
        stored = mesh.attributes.new("custom_normal", "FLOAT_VECTOR", "CORNER")
        stored.data.foreach_set("vector", normals.astype("float32").ravel())
    else:
        mesh.normals_split_custom_set(normals)


def keep_hard_normals(mesh: Any) -> None:
    """In a scratch mesh. Where normals are stored as they are, 4.5's Cycles parts them only at edges marked sharp."""
    stored = mesh.attributes.get("custom_normal")
    if VERSION < (5, 2, 0) and stored and stored.data_type == "FLOAT_VECTOR" and stored.domain != "POINT":
        sharp = mesh.attributes.get("sharp_edge") or mesh.attributes.new("sharp_edge", "BOOLEAN", "EDGE")
        sharp.data.foreach_set("value", [True] * len(mesh.edges))
