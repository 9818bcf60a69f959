"""From a model to an impostor's maps, card and shader parameters."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked, Length, Point, for_target
from ...core.channels import Channel
from ...core.errors import InputError
from ...core.mesh import Mesh
from ...core.sphere import Sphere, smallest_sphere
from ...core.targets import Target
from ...core.texture import Content, Texture, to_srgb
from ...scene.model import Model
from ...scene.view_capture import ViewCapture
from ..declaration import Run
from .atlas import Atlas
from .card import Profile, area_share, card_mesh, card_outline
from .coverage import alpha_scales, alpha_table
from .drawing import Drawing
from .frames import Texels, bake_frames
from .godot_octahedral import godot_octahedral
from .layouts import OVERHANG, SCHEMES
from .masks import channels_for, mask_values, routes
from .occlusion import Occlusion
from .settings import Mask, Settings

CARD_MARGIN = 1.25
"""In texels: a hit is the mean of a texel, and filtering spreads it further."""


def bake(model: Model, settings: Settings, run: Run) -> Baked:
    progress = run.progress
    atlas = Atlas(settings.layout, settings.frames, settings.size)
    points = model.points()
    tight = smallest_sphere(points)
    sphere = atlas.with_gutter(tight)
    needed = settings.mask + ((Mask.OCCLUSION, Mask.ROUGHNESS, Mask.METALLIC) if settings.godot_octahedral else ())
    capture = ViewCapture(model, tight, channels_for(needed, model), run.seed)
    progress.step(0.0, 0.1, "Occlusion")
    occlusion = Occlusion(capture, tight) if Mask.OCCLUSION in needed else None
    heights = float(points[:, 2].min()), float(points[:, 2].max())
    profile = Profile(sphere)

    def encode(texels: Texels) -> list[Array]:
        profile.add(texels.values[Channel.POSITION])
        masks = (mask_values(mask, texels, occlusion, heights) for mask in settings.mask)
        return [to_srgb(texels.values[Channel.COLOR]), texels.normal / 2 + 0.5, texels.depth / 2 + 0.5, *masks]

    frames_end = 0.5 if settings.godot_octahedral else 0.9
    frames_step = progress.step(0.1, frames_end, "Frames")
    coverage, maps = bake_frames(capture, atlas, atlas.views(sphere), settings.samples, encode, 10, frames_step)
    if not coverage.any():
        raise InputError("Nothing shows in any frame. The faces have no area, or their materials are transparent.")
    outline = card_outline(profile, SCHEMES[settings.layout].highest + OVERHANG, CARD_MARGIN * 2 / atlas.cell)
    baked = Baked(
        textures={
            "color": Texture(np.dstack([maps[..., :3], coverage]), Content.COLOR),
            "normal": Texture(maps[..., 3:7], Content.MESH_NORMAL),
            "mask": Texture(maps[..., 7:]),
        },
        meshes=_cards(outline, sphere, settings),
        shader={
            "center": Point(sphere.center),
            "radius": Length(sphere.radius),
            "frames": atlas.frames,
            "last_level": atlas.last_level,
            "aligned_levels": atlas.aligned_levels,
            **alpha_table(np.ones(1)),
            **routes(settings.mask),
        },
        channels={"lightmap": ["uv1.x", "uv1.y"]} if settings.lightmap_card else {},
        metrics={"card_area": area_share(outline), "card_corners": len(outline), "frame_pixels": atlas.cell},
    )
    if settings.godot_octahedral:
        assert occlusion
        extra = godot_octahedral(
            capture, atlas, points, occlusion, settings.samples, progress.step(0.5, 0.9, "Godot maps")
        )
        baked = replace(baked, textures=baked.textures | extra.textures, shader=baked.shader | extra.shader)
    progress.step(0.9, 1.0, "Coverage")
    # Coverage is the same for every target.
    unscaled = Drawing(settings.layout, for_target(baked, Target.GLTF), Target.GLTF)
    return replace(baked, shader=baked.shader | alpha_table(alpha_scales(unscaled, atlas, coverage)))


def _cards(outline: Array, sphere: Sphere, settings: Settings) -> dict[str, Mesh]:
    card = card_mesh(outline, sphere, settings.lightmap_share if settings.lightmap_card else None)
    turning = {"mesh": replace(card, reach=sphere.radius)}
    return turning | {"lightmap_card": card} if settings.lightmap_card else turning
