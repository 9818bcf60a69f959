"""The character in two tones, under a sun that goes round it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core.apng import write_animation
from ...core.images import write_image
from ...core.mesh import Mesh
from ...core.poses import beside, placed
from ...core.texture import Content, Texture
from ...core.vertex_data import packed
from ...scene import meshes
from ...scene.controls import Dial
from ...scene.node_layout import arrange
from ...scene.rigged import Follower
from ...scene.scratch import add_object
from ...scene.surface import read_surface
from ...shading.backends.nodes import Groups
from ...shading.driven import Driven
from ...shading.eevee_inputs import Inputs
from ...shading.images import texture_image
from ...shading.studio import Studio
from ...shading.sun_turn import to_light_of, turn_sun
from ..common.characters.heading import following_head, front_angle
from ..declaration import Sources
from ..stored import Stored
from .drawing import Portrait
from .shader import face_and_body, material
from .sitter import SKIN, Sitter, sitter_of

SIDE, FRAMES, RATE = 256, 48, 12
SHEET = ((0, 30, 45, 60, 75, 90), (105, 120, 150, 180, -120, -75))
"""The light's bearings."""
DIALS = {"face_blend": 1.0, "face_softness": 0.3}
"""With each slider's end."""


def show(stored: Stored, sources: Sources, bearing: float, collection: bpy.types.Collection) -> None:
    sitter, scene = sitter_of(stored, sources), bpy.context.scene
    assert scene
    offset = beside(sitter.mesh.positions, bearing)
    follower = Follower(sitter.model, collection, offset) if sitter.model else None
    pose = follower.place if follower else placed(tuple(scene.cursor.location))
    above = sitter.center + sitter.frame[2] * 0.7 * sitter.span
    sun: Any = add_object(collection, "Sun", None, pose @ placed(above, scale=0.4 * sitter.span))
    sun.empty_display_type, sun.show_name = "SINGLE_ARROW", True
    mesh = _shaded(stored, sitter, sun, scene, following_head(stored, follower) if follower else {})
    if follower:
        follower.add(f"{stored.name} preview", mesh)
    else:
        add_object(collection, f"{stored.name} preview", meshes.worn(mesh, stored.name), pose)


def preview(stored: Stored, sources: Sources, out: Path) -> list[Path]:
    assert bpy.context.scene
    paths = [out / f"{stored.name}_{name}" for name in ("angles.png", "turn.png", "eevee.png", "preview.blend")]
    sitter = sitter_of(stored, sources)
    portrait = Portrait(stored, sitter, SIDE)
    write_image(paths[0], np.vstack([np.hstack([portrait.lit_from(each) for each in row]) for row in SHEET]))
    write_animation(paths[1], [portrait.lit_from(360 * index / FRAMES) for index in range(FRAMES)], RATE)
    studio = Studio("Preview", bpy.context.scene, (0, 0, 1), shadows=False, samples=8)
    scene = studio.scene
    sun = next(each for each in scene.objects if each.type == "LIGHT")
    scene.frame_current, scene.frame_end = 1, round(8 * scene.render.fps / scene.render.fps_base)
    studio.add_mesh(stored.name, meshes.worn(_shaded(stored, sitter, sun, scene, {}), stored.name), np.eye(4))
    studio.aim(tuple(sitter.center + sitter.frame[1] * 8 * sitter.span), tuple(sitter.center), sitter.span)
    write_image(paths[2], studio.render(2 * SIDE, 2 * SIDE)[..., :3])
    studio.save(paths[3])
    return paths


def _shaded(
    stored: Stored, sitter: Sitter, sun: bpy.types.Object, scene: bpy.types.Scene, axes: dict[str, Any]
) -> Mesh:
    """In copies of its materials, whose colours go through the runtime shader."""
    turn_sun(sun, scene, front_angle(stored))
    shader, driven = replace(material(stored.settings, stored.baked), surface=face_and_body), Driven("Face Controls")
    for name, most in DIALS.items():
        driven.dial(name, sun, Dial(name, shader.controls[name].default, shader.controls[name].help, most=most))
    mesh, channels = packed(sitter.mesh, sitter.data, stored.target)
    white = texture_image("White", Texture(np.full((1, 1, 3), 255, np.uint8), Content.COLOR))
    values = {**driven.controls(), **axes, "to_light": to_light_of(sun, stored.target)}
    bindings = stored.bindings(shader, values, {"color": white})
    bindings, groups = replace(bindings, channels=channels, uv_names=list(mesh.uvs), has_colors=False), Groups()
    copies = []
    for each in mesh.materials or (None,):
        copy, nodes, output, bundle = read_surface(each, sitter.model.engine if sitter.model else "EEVEE")
        tint = bundle["color"] if sitter.model else SKIN
        (color,) = Inputs(nodes, groups, shader, bindings).call(face_and_body, tint=tint)["color"]
        shown = nodes.value("Emission", nodes.vector("ADD", color, bundle["emission"]), 1.0)
        cut = nodes.value("MixShader", bundle["opacity"], nodes.value("BsdfTransparent"), shown)
        nodes.feed(output.inputs["Surface"], cut)
        arrange(nodes.tree)
        copies.append(copy)
    return replace(mesh, materials=tuple(copies))
